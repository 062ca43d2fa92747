package org.qferry.scheduler.demand;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.request.value.CountedResource;
import org.qferry.scheduler.capacity.Machine;

/**
 * What one chunk needs.
 *
 * @param counted resources that are counted on each node
 * @param choices the sizes to try in turn, if only some counts of nodes within {@code size} will do
 */
public record ChunkDemand(
    ChunkSize size,
    List<ChunkSize> choices,
    MemoryNeed memory,
    List<GpuNeed> gpus,
    List<CountedResource> counted,
    HostSet hosts) {
  /** The part at each of its sizes, the most wanted first. */
  public List<ChunkDemand> alternatives() {
    return choices.isEmpty()
        ? List.of(this)
        : choices.stream()
            .map(choice -> new ChunkDemand(choice, List.of(), memory, gpus, counted, hosts))
            .toList();
  }

  /**
   * Memory in bytes. A node gives the largest of these.
   *
   * @param mostPerCpu what one CPU may carry before the job must hold another; 0 for any amount
   */
  public record MemoryNeed(
      long perNode, long perTask, long perCpu, long perGpu, boolean wholeNode, long mostPerCpu) {
    /** What a node's share comes to, whatever its number of tasks. */
    public long fixedOn(Machine machine) {
      return wholeNode && machine.memory() != Machine.UNKNOWN_MEMORY ? machine.memory() : perNode;
    }
  }

  /**
   * GPUs of one type. A count of 0 is not asked for.
   *
   * @param bySocket those on a node are to be spread over its sockets
   */
  public record GpuNeed(
      Optional<String> type, int perNode, int perTask, int perJob, boolean bySocket) {
    public boolean accepts(Machine.Gpu gpu) {
      return type.isEmpty() || type.get().equalsIgnoreCase(gpu.type().orElse(""));
    }

    /** Every node of a job gets at least one of the GPUs that are counted for the whole job. */
    public long fewestFor(int tasks) {
      return Math.max(Math.max(perNode, (long) perTask * tasks), 1);
    }
  }

  /**
   * Where the chunk may run.
   *
   * @param required it must get all of these
   * @param alternatives if any, all its nodes must come from one of these sets
   * @param preference by node; higher is tried first
   */
  public record HostSet(
      BitSet eligible,
      BitSet required,
      List<BitSet> alternatives,
      List<Quota> quotas,
      Map<Integer, Integer> preference) {
    /** Lower is used sooner. */
    public long rank(Machine machine) {
      long wish = preference.isEmpty() ? 0 : preference.getOrDefault(machine.index(), 0);
      return machine.weight() - (wish << Integer.SIZE);
    }
  }

  /** At least {@code count} of the chunk's nodes must be among {@code nodes}. */
  public record Quota(BitSet nodes, int count) {}
}
