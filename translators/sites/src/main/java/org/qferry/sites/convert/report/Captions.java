package org.qferry.sites.convert.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.request.Hosts;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Span;
import org.qferry.model.text.English;
import org.qferry.sites.convert.slurm.nodes.GresFile;

/** The few words under a box of the {@link Diagram}. */
final class Captions {
  private Captions() {}

  static String of(Queue queue) {
    List<String> facts = new ArrayList<>();
    Settings<Bounds> least = queue.minimum();
    Settings<Bounds> most = queue.maximum();
    queue.origin(Queue.CLOSED).ifPresent(from -> facts.add("closed"));
    least.get(Bounds.WALLTIME).ifPresent(time -> facts.add("from " + SlurmValues.printTime(time)));
    most.get(Bounds.WALLTIME).ifPresent(time -> facts.add("up to " + SlurmValues.printTime(time)));
    least.get(Bounds.NODES).ifPresent(count -> facts.add("from " + English.counted(count, "node")));
    most.get(Bounds.NODES).ifPresent(count -> facts.add("up to " + English.counted(count, "node")));
    most.get(Bounds.CPUS).ifPresent(count -> facts.add("up to " + English.counted(count, "CPU")));
    Stream.of(Queue.USERS, Queue.GROUPS)
        .forEach(
            key -> queue.get(key).ifPresent(names -> facts.add("only " + SiteDraft.someOf(names))));
    queue
        .list(Queue.JOB_DEFAULTS)
        .forEach(request -> request.get(Hosts.ARCH).ifPresent(arch -> facts.add("arch " + arch)));
    return !facts.isEmpty()
        ? String.join(", ", facts)
        : queue.routes() ? "routes jobs on" : "any size and length";
  }

  static String of(Node node) {
    List<String> facts = new ArrayList<>();
    facts.add(
        node.origin(Node.CPUS).orElse(null) instanceof Span
            ? English.counted(node.cpus(), "CPU")
            : "CPUs unknown");
    facts.add(
        node.sourced(Node.MEMORY)
            .filter(size -> size.origin() instanceof Span)
            .map(size -> Math.round(size.value().megabytes() / 1024.0) + " GB")
            .orElse("memory unknown"));
    Optional.of(GresFile.gpus(node).size())
        .filter(count -> count > 0)
        .ifPresent(count -> facts.add(English.counted(count, "GPU")));
    node.get(Node.ARCH).ifPresent(facts::add);
    return String.join(", ", facts);
  }
}
