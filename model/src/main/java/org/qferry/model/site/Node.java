package org.qferry.model.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** A compute node. What its site's files do not tell is not set: hardware is never invented. */
public record Node(String name, Origin origin, Settings<Node> settings)
    implements HasSettings<Node> {
  /** How many the scheduler hands out. Zero takes no jobs. */
  public static final Key<Node, Integer> CPUS = new Key<>("cpus");

  /** How many the host says that it has, which may be fewer. It decides nothing. */
  public static final Key<Node, Integer> PROCESSORS = new Key<>("processors");

  public static final Key<Node, Topology> TOPOLOGY = new Key<>("topology");
  public static final Key<Node, Memory> MEMORY = new Key<>("memory");

  /** The part of {@link #MEMORY} that is kept from jobs. */
  public static final Key<Node, Memory> SYSTEM_MEMORY = new Key<>("system_memory");

  public static final Key<Node, Memory> TEMPORARY_DISK = new Key<>("temporary_disk");

  /** In the order of their indexes. */
  public static final Key<Node, List<Gpu>> GPUS = new Key<>("gpus");

  public static final Key<Node, List<String>> FEATURES = new Key<>("features");
  public static final Key<Node, String> ARCH = new Key<>("arch");

  /** Other facts that a job can select on, such as {@code type} and {@code model}. */
  public static final Key<Node, Map<String, String>> FACTS = new Key<>("facts");

  /** Consumables other than GPUs. */
  public static final Key<Node, Map<String, Long>> COUNTED = new Key<>("counted");

  /** Lighter nodes are used first. */
  public static final Key<Node, Integer> WEIGHT = new Key<>("weight");

  public static final Key<Node, State> STATE = new Key<>("state");
  public static final Key<Node, String> NOTE = new Key<>("note");

  /** Where each job gets a directory of its own, as its TMPDIR. */
  public static final Key<Node, String> SCRATCH = new Key<>("scratch");

  /** A program that prints ERROR if the node is not fit for jobs. */
  public static final Key<Node, String> HEALTH_CHECK = new Key<>("health_check");

  /** Where it is reached, if not by its name. */
  public static final Key<Node, String> ADDRESS = new Key<>("address");

  /** A CPU's id is its core's index times {@code threadsPerCore}, plus its thread. */
  public record Topology(int sockets, int coresPerSocket, int threadsPerCore) {
    public int cores() {
      return sockets * coresPerSocket;
    }

    public int threads() {
      return cores() * threadsPerCore;
    }
  }

  /**
   * @param cores the indexes of the cores next to it; none if that is not known
   */
  public record Gpu(Optional<String> type, List<Integer> cores) {}

  /** Whether a node takes jobs. */
  public enum State {
    UP,
    /** Its jobs may finish, but it takes no more. */
    DRAINED,
    DOWN
  }

  public int cpus() {
    return get(CPUS).or(() -> get(TOPOLOGY).map(Topology::threads)).orElse(1);
  }

  public State state() {
    return get(STATE).orElse(State.UP);
  }

  public <T> Node with(Key<Node, T> key, T value, Origin from) {
    return new Node(name, origin, settings.with(key, value, from));
  }
}
