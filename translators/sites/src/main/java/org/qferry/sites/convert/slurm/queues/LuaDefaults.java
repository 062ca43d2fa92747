package org.qferry.sites.convert.slurm.queues;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** Those of a queue's defaults that a partition cannot hold. */
final class LuaDefaults {
  private final Output out;
  private final Machines machines;
  private final Queue queue;
  private final JobRequest defaults;
  private final LuaTable table;
  private final List<String> features = new ArrayList<>();
  private final List<String> gres = new ArrayList<>();
  private final List<Origin> featureOrigins = new ArrayList<>();
  private final List<Origin> gresOrigins = new ArrayList<>();

  LuaDefaults(Output out, Machines machines, Queue queue) {
    this.out = out;
    this.machines = machines;
    this.queue = queue;
    this.defaults = QueueTerms.defaults(out.site(), queue);
    this.table = new LuaTable(out);
  }

  LuaTable table() {
    text(Hosts.ARCH, "arch", SlurmNames::feature);
    text(Labels.ACCOUNT, "account", SlurmNames::account);
    text(Labels.QOS, "qos", SlurmNames::account);
    defaults
        .sourced(Timing.RERUNNABLE)
        .ifPresent(again -> table.put("requeue", again.value(), again.origin()));
    defaults
        .sourced(Resources.SHARING)
        .filter(it -> it.value() == Resources.Sharing.EXCLUSIVE)
        .ifPresent(it -> table.put("exclusive", true, it.origin()));
    defaults
        .sourced(Resources.CHUNKS)
        .filter(chunks -> chunks.value().size() == 1)
        .ifPresent(chunks -> size(chunks.value().get(0), chunks.origin()));
    int ofSize = features.size() + gres.size();
    defaults
        .sourced(Hosts.SELECTION)
        .ifPresent(
            wanted -> constraint(wanted.value()).ifPresent(text -> feature(text, wanted.origin())));
    defaults
        .sourced(Resources.GPUS)
        .ifPresent(
            gpus -> gpus.value().forEach(each -> resource("gpu:" + each.count(), gpus.origin())));
    defaults.sourced(Resources.COUNTED).ifPresent(this::counted);
    if (ofSize > 0 && ofSize == features.size() + gres.size()) {
      table.put("part_of_size", true);
    }
    if (!features.isEmpty()) {
      table.put("features", String.join("&", features), featureOrigins.toArray(Origin[]::new));
    }
    if (!gres.isEmpty()) {
      table.put("gres", String.join(",", gres), gresOrigins.toArray(Origin[]::new));
    }
    return table;
  }

  private void text(Key<JobRequest, String> key, String field, UnaryOperator<String> name) {
    defaults
        .sourced(key)
        .ifPresent(value -> table.put(field, name.apply(value.value()), value.origin()));
  }

  private void size(Chunk chunk, Origin from) {
    chunk.list(Chunk.FEATURES).forEach(name -> feature(SlurmNames.feature(name), from));
    chunk.get(Chunk.GPUS).ifPresent(count -> resource("gpu:" + count, from));
    chunk
        .get(Chunk.HOST)
        .ifPresent(
            host ->
                table.put(
                    "host",
                    SlurmNames.node(out.site().node(host).map(Node::name).orElse(host)),
                    from));
    boolean packed = chunk.is(Chunk.PACKABLE) && !out.site().is(Placing.EXACT_NODE_COUNTS);
    // A route's default counts against its destinations' bounds on nodes, however small it is.
    if (chunk.fewestCpus() == 1 && !queue.routes()) {
      out.ledger().rule(from, Verdict.SLURM_DEFAULT);
    } else if ((packed && !queue.routes()) || !chunk.has(Chunk.NODES)) {
      table.put("tasks", chunk.fewestCpus(), from);
    } else {
      table.put("nodes", withinMaxNodes(chunk.fewestNodes(), from), from);
      table.put("tasks_per_node", Math.max(1, chunk.fewestCpus() / chunk.fewestNodes()), from);
    }
  }

  /** Torque holds a job to its queue's limits before it adds defaults, and Slurm afterwards. */
  private int withinMaxNodes(int nodes, Origin from) {
    int most = QueueTerms.maximum(out.site(), queue).get(Bounds.NODES).orElse(0);
    if (most == 0 || nodes <= most || queue.routes()) {
      return nodes;
    }
    out.approximated(
        from,
        "where it is above a partition's MaxNodes, that is the default",
        Outcome.ADMISSION,
        Outcome.DEFAULTS);
    return most;
  }

  private void counted(Sourced<List<CountedResource>> resources) {
    List<String> licences = new ArrayList<>();
    for (CountedResource resource : resources.value()) {
      if (out.site().get(Site.COUNTED).orElse(Map.of()).containsKey(resource.name())) {
        licences.add(SlurmNames.licence(resource.name()) + ":" + resource.count());
      } else if (machines.all().stream()
          .anyMatch(node -> node.get(Node.COUNTED).orElse(Map.of()).containsKey(resource.name()))) {
        resource(SlurmNames.gres(resource.name()) + ":" + resource.count(), resources.origin());
      } else {
        out.dropped(
            resources.origin(),
            "the files give no amount of " + resource.name(),
            "Add it to Licenses in slurm.conf, and to the defaults in job_submit.lua.");
      }
    }
    if (!licences.isEmpty()) {
      table.put("licenses", String.join(",", licences), resources.origin());
    }
  }

  private void feature(String expression, Origin from) {
    features.add(expression);
    featureOrigins.add(from);
  }

  private void resource(String request, Origin from) {
    gres.add(request);
    gresOrigins.add(from);
  }

  /** As {@code --constraint} has it, if it is features joined by one of "and" and "or". */
  private static Optional<String> constraint(Selection selection) {
    List<Selection> operands =
        selection instanceof Selection.All all
            ? all.operands()
            : selection instanceof Selection.Any any ? any.operands() : List.of(selection);
    List<String> names = new ArrayList<>();
    for (Selection operand : operands) {
      if (!(operand instanceof Selection.Name name)) {
        return Optional.empty();
      }
      names.add(SlurmNames.feature(name.name()));
    }
    return Optional.of(String.join(selection instanceof Selection.Any ? "|" : "&", names));
  }
}
