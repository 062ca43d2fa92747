package org.qferry.sites.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;

/** Queues whose limits or defaults no node can meet. */
final class QueueChecks {
  /** The most that some nodes offer. Memory is absent unless every node's is known. */
  private record Offer(
      int nodes,
      long cpus,
      int cpusOfOne,
      Optional<Memory> memoryOfOne,
      Set<String> arches,
      Set<String> features) {
    static Offer of(List<Node> nodes) {
      return new Offer(
          nodes.size(),
          nodes.stream().mapToLong(Node::cpus).sum(),
          nodes.stream().mapToInt(Node::cpus).max().orElse(0),
          SiteChecks.lacking(Node.MEMORY, nodes).isEmpty()
              ? nodes.stream()
                  .flatMap(node -> node.get(Node.MEMORY).stream())
                  .max(Comparator.naturalOrder())
              : Optional.empty(),
          nodes.stream()
              .flatMap(node -> node.get(Node.ARCH).stream())
              .collect(Collectors.toCollection(TreeSet::new)),
          nodes.stream()
              .flatMap(node -> node.list(Node.FEATURES).stream())
              .collect(Collectors.toSet()));
    }
  }

  private final Queue queue;
  private final List<Diagnostic> findings;

  private QueueChecks(Queue queue, List<Diagnostic> findings) {
    this.queue = queue;
    this.findings = findings;
  }

  static List<Diagnostic> of(Site site) {
    List<Diagnostic> findings = new ArrayList<>();
    Map<String, Node> nodes = new HashMap<>();
    site.nodes().stream()
        .filter(node -> node.cpus() > 0)
        .forEach(node -> nodes.put(node.name(), node));
    Offer whole = Offer.of(List.copyOf(nodes.values()));
    for (Queue queue : site.queues()) {
      QueueChecks checks = new QueueChecks(queue, findings);
      checks.ownLimits();
      if (!nodes.isEmpty() && !queue.routes()) {
        Offer offer =
            queue
                .get(Queue.NODES)
                .map(
                    names ->
                        Offer.of(names.stream().map(nodes::get).filter(Objects::nonNull).toList()))
                .orElse(whole);
        checks.against(
            offer,
            JobRequest.empty(Dialect.SLURM)
                .withDefaults(queue.list(Queue.JOB_DEFAULTS))
                .withDefaults(site.list(Site.JOB_DEFAULTS)));
      }
    }
    return findings;
  }

  private void ownLimits() {
    crossed(Bounds.WALLTIME, "walltime");
    crossed(Bounds.NODES, "number of nodes");
    crossed(Bounds.CPUS, "number of CPUs");
    crossed(Bounds.MEMORY, "memory");
    Optional<Duration> most = queue.maximum().get(Bounds.WALLTIME);
    queue.list(Queue.JOB_DEFAULTS).stream()
        .flatMap(request -> request.sourced(Limits.WALLTIME).stream())
        .filter(usual -> most.filter(limit -> usual.value().compareTo(limit) > 0).isPresent())
        .forEach(
            usual ->
                findings.add(
                    SiteCode.BAD_SETTING
                        .warning(
                            usual.origin(),
                            "the default walltime of " + queue.name() + " is above its limit")
                        .withRemedy("Lower it, or raise the limit.")));
  }

  private <T extends Comparable<T>> void crossed(Key<Bounds, T> measure, String what) {
    Optional<T> most = queue.maximum().get(measure);
    least(measure)
        .filter(least -> most.filter(limit -> least.value().compareTo(limit) > 0).isPresent())
        .ifPresent(
            least ->
                cannotRun(
                    least.origin(),
                    "its least " + what + " is above its greatest",
                    "Correct one of the two limits."));
  }

  private void against(Offer offer, JobRequest defaults) {
    if (offer.nodes() == 0) {
      cannotRun(
          queue.origin(Queue.NODES).filter(from -> from instanceof Span).orElse(queue.origin()),
          "it has no nodes",
          "Check the hosts and features that it names against the nodes'.");
      return;
    }
    least(Bounds.NODES)
        .filter(least -> least.value() > offer.nodes())
        .ifPresent(
            least ->
                cannotRun(
                    least.origin(),
                    "it needs at least " + least.value() + " nodes, and has " + offer.nodes(),
                    "Lower the limit, or add the missing nodes."));
    least(Bounds.CPUS)
        .filter(least -> least.value() > offer.cpus())
        .ifPresent(
            least ->
                cannotRun(
                    least.origin(),
                    "it needs at least " + least.value() + " CPUs, and has " + offer.cpus(),
                    "Lower the limit, or add the missing nodes."));
    defaults
        .sourced(Hosts.ARCH)
        .filter(arch -> !offer.arches().contains(arch.value()))
        .ifPresent(arch -> missingArch(arch, offer));
    defaults
        .sourced(Resources.CHUNKS)
        .ifPresent(
            chunks -> chunks.value().forEach(chunk -> defaultSize(chunk, chunks.origin(), offer)));
    Optional<Sourced<MemoryRequest>> memory = defaults.sourced(Resources.MEMORY);
    Optional<Memory> amount =
        memory
            .map(Sourced::value)
            .filter(request -> !(request instanceof MemoryRequest.PerGpu))
            .flatMap(MemoryRequest::size);
    if (amount.isPresent() && offer.memoryOfOne().filter(amount.get()::exceeds).isPresent()) {
      cannotRun(
          memory.orElseThrow().origin(),
          "its default of " + amount.get() + " is more than any of its nodes has",
          "Lower the default.");
    }
  }

  private void defaultSize(Chunk chunk, Origin from, Offer offer) {
    if (chunk.get(Chunk.TASKS_PER_NODE).orElse(1) > offer.cpusOfOne()) {
      cannotRun(
          from, "its default asks for more CPUs than any of its nodes has", "Lower the default.");
    }
    chunk.list(Chunk.FEATURES).stream()
        .filter(feature -> !offer.features().contains(feature))
        .forEach(
            feature ->
                cannotRun(
                    from,
                    "none of its nodes has the property " + feature,
                    Spelling.suggest(
                        feature,
                        new TreeSet<>(offer.features()),
                        "Give it to a node, or change the default.")));
  }

  private void missingArch(Sourced<String> arch, Offer offer) {
    String known =
        offer.arches().isEmpty()
            ? "no node has any arch"
            : "the nodes have " + String.join(", ", offer.arches());
    findings.add(
        SiteCode.ARCH_WITHOUT_NODES
            .warning(
                arch.origin(),
                "no node of queue %s has arch %s, so its jobs never start; %s"
                    .formatted(queue.name(), arch.value(), known))
            .withRemedy(
                Spelling.suggest(
                    arch.value(),
                    offer.arches(),
                    "Put \"arch "
                        + arch.value()
                        + "\" into the moms' config; if it is there, add those files or the output of pbsnodes -a.")));
  }

  private <T> Optional<Sourced<T>> least(Key<Bounds, T> measure) {
    return queue.minimum().sourced(measure);
  }

  private void cannotRun(Origin place, String why, String remedy) {
    findings.add(
        SiteCode.QUEUE_CANNOT_RUN
            .warning(place, "no node can serve queue " + queue.name() + ": " + why)
            .withRemedy(remedy));
  }
}
