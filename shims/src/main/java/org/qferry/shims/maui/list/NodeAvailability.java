package org.qferry.shims.maui.list;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.text.Text;

/**
 * The end of checkjob's report: how many processors each node could give a job now, and if none,
 * why.
 */
final class NodeAvailability {
  /** In the order in which Maui lists them. */
  private static final List<String> REJECTIONS =
      List.of("Features", "Class", "CPU", "Memory", "State", "Arch", "ReserveTime", "HostList");

  private final ShimCall call;
  private final MauiJob shown;
  private final JobRequest request;
  private final List<MauiReservation> inTheWay;

  NodeAvailability(ShimCall call, MauiJob shown, List<MauiReservation> reservations) {
    this.call = call;
    this.shown = shown;
    this.request = shown.job().request();
    Map<String, List<String>> credentials =
        MauiReservation.credentials(
            shown.user(),
            shown.group(),
            shown.account().stream().toList(),
            List.of(shown.job().queue()),
            List.of(shown.qos()));
    Instant end = call.now().toInstant().plus(shown.walltime());
    Predicate<MauiJob> isRival =
        other -> other.job().isWaiting() && !other.name().equals(shown.name());
    this.inTheWay =
        reservations.stream()
            .filter(each -> each.start().isBefore(end))
            .filter(
                each ->
                    each.keepsOut(credentials, shown.walltime())
                        || each.job().filter(isRival).isPresent())
            .toList();
  }

  /** Maui shares a job's memory out among its tasks. */
  static Optional<Memory> memoryPerTask(MauiJob shown) {
    JobRequest request = shown.job().request();
    Optional<Memory> share =
        request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerJob all
            ? Optional.of(all.amount().dividedBy(Math.max(1, shown.processors())))
            : Optional.empty();
    return Stream.concat(share.stream(), request.get(Resources.MEMORY_PER_PROCESS).stream())
        .max(Comparator.naturalOrder());
  }

  void print() {
    List<MauiNode> nodes = MauiNode.all(call.cluster());
    Map<String, Integer> rejections = new TreeMap<>(Comparator.comparing(REJECTIONS::indexOf));
    StringBuilder details = new StringBuilder("\nDetailed Node Availability Information:\n\n");
    int found = 0;
    for (MauiNode node : nodes) {
      Optional<Chunk> suited =
          request.chunks().stream().filter(chunk -> rejection(node, chunk).isEmpty()).findFirst();
      Optional<String> why =
          suited.isPresent() ? Optional.empty() : rejection(node, request.chunks().get(0));
      int tasks = suited.map(chunk -> node.free() - node.free() % together(chunk)).orElse(0);
      found += tasks;
      why.ifPresent(rejection -> rejections.merge(rejection, 1, Integer::sum));
      String verdict =
          why.map("rejected : "::concat).orElse("accepted : " + tasks + " tasks supported");
      details.append(Text.left(node.name(), 24)).append(' ').append(verdict).append('\n');
    }
    int idle = nodes.stream().mapToInt(MauiNode::free).sum();
    int needed = shown.processors();
    if (idle < needed) {
      call.printLine(
          "job cannot run in partition DEFAULT (insufficient idle procs available: %d < %d)",
          idle, needed);
    } else if (found >= needed) {
      call.printLine(
          "job can run in partition DEFAULT (%d procs available.  %d procs required)",
          found, needed);
    } else {
      call.printLine(
          "job cannot run in partition DEFAULT (idle procs do not meet requirements : %d of %d procs found)",
          found, needed);
      call.printLine("idle procs: %3d  feasible procs: %3d\n", idle, found);
      call.out().print("Rejection Reasons: ");
      rejections.forEach((why, count) -> call.out().print(Text.format("[%-13s:%5d]", why, count)));
      call.println("");
    }
    if (call.has("-v")) {
      call.out().print(details);
    }
  }

  private static int together(Chunk chunk) {
    return chunk.get(Chunk.TASKS_PER_NODE).orElse(1) * chunk.get(Chunk.CPUS_PER_TASK).orElse(1);
  }

  private Optional<String> rejection(MauiNode node, Chunk chunk) {
    Memory own = memoryPerTask(shown).orElse(Memory.ZERO).times(together(chunk));
    Memory memory = own.plus(node.heldMemory());
    if (chunk.get(Chunk.HOST).filter(host -> !host.equals(node.name())).isPresent()) {
      return Optional.of("HostList");
    } else if (request.has(Hosts.ARCH)
        && !request.get(Hosts.ARCH).equals(node.node().get(Node.ARCH))) {
      return Optional.of("Arch");
    } else if (!node.node().list(Node.FEATURES).containsAll(chunk.list(Chunk.FEATURES))) {
      return Optional.of("Features");
    } else if (call.site().queue(shown.job().queue()).filter(node::serves).isEmpty()) {
      return Optional.of("Class");
    } else if (node.free() == 0) {
      return Optional.of("State");
    } else if (node.free() < together(chunk)) {
      return Optional.of("CPU");
    } else if (node.node().get(Node.MEMORY).filter(memory::exceeds).isPresent()) {
      return Optional.of("Memory");
    }
    boolean isReserved = inTheWay.stream().anyMatch(each -> each.isOn(node));
    return isReserved ? Optional.of("ReserveTime") : Optional.empty();
  }
}
