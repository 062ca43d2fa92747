package org.qferry.shims.maui.list;

import static java.util.stream.Collectors.joining;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiNode;

/**
 * The end of checkjob's report: how many processors each node could give a job now, and if none,
 * why.
 */
final class NodeReview {
  /** In the order in which Maui lists them. */
  private enum Rejection {
    FEATURES("Features"),
    CLASS("Class"),
    CPU("CPU"),
    MEMORY("Memory"),
    STATE("State"),
    ARCH("Arch"),
    RESERVED("ReserveTime"),
    HOSTS("HostList");

    private final String label;

    Rejection(String label) {
      this.label = label;
    }
  }

  private final MauiJob shown;
  private final JobRequest request;
  private final Cluster cluster;
  private final List<Booking> inTheWay;

  NodeReview(MauiJob shown, Cluster cluster, List<Booking> bookings, Instant now) {
    this.shown = shown;
    this.request = shown.job().request();
    this.cluster = cluster;
    Map<String, List<String>> credentials =
        Map.of(
            "USER",
            List.of(shown.user()),
            "GROUP",
            List.of(shown.group()),
            "ACCOUNT",
            shown.account().stream().toList(),
            "CLASS",
            List.of(shown.job().queue()),
            "QOS",
            List.of(shown.qos()));
    this.inTheWay =
        bookings.stream()
            .filter(booking -> booking.start().isBefore(now.plus(shown.walltime())))
            .filter(
                booking ->
                    booking.keepsOut(credentials, shown.walltime())
                        || booking
                            .job()
                            .filter(
                                other ->
                                    other.job().isWaiting() && !other.name().equals(shown.name()))
                            .isPresent())
            .toList();
  }

  /** Maui shares a job's memory out among its tasks. */
  static Optional<Memory> memoryPerTask(MauiJob shown) {
    JobRequest request = shown.job().request();
    return Stream.concat(
            request
                .get(Resources.MEMORY)
                .filter(MemoryRequest.PerJob.class::isInstance)
                .flatMap(MemoryRequest::size)
                .map(all -> all.dividedBy(Math.max(1, shown.processors())))
                .stream(),
            request.get(Resources.MEMORY_PER_PROCESS).stream())
        .max(Comparator.naturalOrder());
  }

  void print(PrintStream out, boolean verbose) {
    List<MauiNode> nodes = MauiNode.all(cluster);
    Map<Rejection, Integer> rejections = new EnumMap<>(Rejection.class);
    StringBuilder details = new StringBuilder("\nDetailed Node Availability Information:\n\n");
    int found = 0;
    for (MauiNode node : nodes) {
      Optional<Chunk> suited =
          request.chunks().stream().filter(chunk -> rejection(node, chunk).isEmpty()).findFirst();
      Optional<Rejection> why =
          suited.isPresent() ? Optional.empty() : rejection(node, request.chunks().get(0));
      int tasks = suited.map(chunk -> node.free() - node.free() % together(chunk)).orElse(0);
      found += tasks;
      why.ifPresent(rejection -> rejections.merge(rejection, 1, Integer::sum));
      details.append(
          format(
              "%-24s %s\n",
              node.name(),
              why.map(rejection -> "rejected : " + rejection.label)
                  .orElse("accepted : " + tasks + " tasks supported")));
    }
    int idle = nodes.stream().mapToInt(MauiNode::free).sum();
    int needed = shown.processors();
    if (idle < needed) {
      out.println(
          format(
              "job cannot run in partition DEFAULT (insufficient idle procs available: %d < %d)",
              idle, needed));
    } else if (found >= needed) {
      out.println(
          format(
              "job can run in partition DEFAULT (%d procs available.  %d procs required)",
              found, needed));
    } else {
      out.println(
          format(
              "job cannot run in partition DEFAULT (idle procs do not meet requirements : %d of %d procs found)",
              found, needed));
      out.println(format("idle procs: %3d  feasible procs: %3d\n", idle, found));
      out.println(
          "Rejection Reasons: "
              + rejections.entrySet().stream()
                  .map(count -> format("[%-13s:%5d]", count.getKey().label, count.getValue()))
                  .collect(joining()));
    }
    if (verbose) {
      out.print(details);
    }
  }

  private static int together(Chunk chunk) {
    return chunk.get(Chunk.TASKS_PER_NODE).orElse(1) * chunk.get(Chunk.CPUS_PER_TASK).orElse(1);
  }

  private Optional<Rejection> rejection(MauiNode node, Chunk chunk) {
    Memory memory =
        memoryPerTask(shown)
            .orElse(Memory.ZERO)
            .times(together(chunk))
            .plus(node.dedicatedMemory());
    if (chunk.get(Chunk.HOST).filter(host -> !host.equals(node.name())).isPresent()) {
      return Optional.of(Rejection.HOSTS);
    } else if (request.has(Hosts.ARCH)
        && !request.get(Hosts.ARCH).equals(node.node().get(Node.ARCH))) {
      return Optional.of(Rejection.ARCH);
    } else if (!node.node().list(Node.FEATURES).containsAll(chunk.list(Chunk.FEATURES))) {
      return Optional.of(Rejection.FEATURES);
    } else if (cluster.site().queue(shown.job().queue()).filter(node::serves).isEmpty()) {
      return Optional.of(Rejection.CLASS);
    } else if (node.free() == 0) {
      return Optional.of(Rejection.STATE);
    } else if (node.free() < together(chunk)) {
      return Optional.of(Rejection.CPU);
    } else if (node.node().get(Node.MEMORY).filter(memory::exceeds).isPresent()) {
      return Optional.of(Rejection.MEMORY);
    }
    return Optional.of(Rejection.RESERVED)
        .filter(
            unused ->
                inTheWay.stream()
                    .anyMatch(booking -> booking.processors().containsKey(node.name())));
  }
}
