package org.qferry.sites.convert.upgrade;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.doctor.SlurmChecks;

/** Mends what would keep an old Slurm site from starting, or from running jobs side by side. */
final class Repairs {
  private static final Predicate<String> NEEDS_DATABASE =
      Pattern.compile("(?i)(gres|license)/.+").asMatchPredicate();

  private final Output out;
  private final Site site;
  private final Editor editor;
  private final boolean hasDatabase;
  private final Map<Origin, Written> settings = new HashMap<>();
  private final Map<String, Node> nodes = new HashMap<>();

  Repairs(Output out, Editor editor, boolean hasDatabase) {
    this.hasDatabase = hasDatabase;
    this.out = out;
    this.site = out.site();
    this.editor = editor;
    site.list(Site.AS_WRITTEN).forEach(setting -> settings.put(setting.place(), setting));
    site.nodes().forEach(node -> nodes.put(node.name(), node));
  }

  void makeAll() {
    dropUndefinedNodes();
    dropWeightsOfAbsentResources();
    addReportedHardware();
    List<Node> unknown = SlurmChecks.withoutMemory(site);
    if (unknown.isEmpty()) {
      SlurmChecks.withoutMemoryDefault(site).forEach(this::addMemoryDefault);
    } else {
      stopTrackingMemory(SiteDraft.someOf(unknown.stream().map(Node::name).toList()));
    }
  }

  private void dropUndefinedNodes() {
    Set<Origin> faulty =
        out.ledger().diagnostics().stream()
            .filter(found -> found.is(SiteCode.UNDEFINED_NAME))
            .map(Diagnostic::place)
            .collect(Collectors.toSet());
    for (Queue queue : site.queues()) {
      queue
          .sourced(Queue.NODES)
          .filter(list -> faulty.contains(list.origin()))
          .ifPresent(
              list -> {
                String hosts = list.value().isEmpty() ? "\"\"" : HostLists.compress(list.value());
                editor.replace(
                    setting(list.origin()),
                    "Nodes=" + hosts,
                    "the list named nodes that are not defined");
                out.approximated(
                    list.origin(),
                    "the nodes that are not defined are left out",
                    Outcome.ADMISSION,
                    Outcome.PLACEMENT);
              });
    }
  }

  /** Slurm does not start with a weight for a resource that accounting does not know yet. */
  private void dropWeightsOfAbsentResources() {
    Set<String> present = new HashSet<>();
    for (Node node : site.nodes()) {
      node.get(Node.COUNTED).ifPresent(counted -> present.addAll(counted.keySet()));
      node.get(Node.GPUS).ifPresent(gpus -> present.add("gpu"));
    }
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      if (setting.name().matches("(?i)TRESBillingWeights|PriorityWeightTRES")) {
        List<String> all = SettingValues.names(setting.value());
        List<String> kept =
            all.stream()
                .filter(
                    term ->
                        !term.matches("(?i)gres/.+")
                            || present.contains(
                                term.split("[/:=]", -1)[1].toLowerCase(Locale.ROOT)))
                .toList();
        if (!hasDatabase && kept.stream().anyMatch(NEEDS_DATABASE)) {
          String why =
              "without slurmdbd, Slurm does not start with a weight for a GRES or a licence";
          editor.replace(
              setting,
              weights(setting, kept.stream().filter(NEEDS_DATABASE.negate()).toList()),
              why);
          out.ledger()
              .rule(
                  setting.place(),
                  Verdict.approximated(why, Outcome.values())
                      .withRemedy(
                          "Put it back once slurmdbd is up, and name it in AccountingStorageTRES."));
        } else if (kept.size() < all.size()) {
          String why =
              "no node has a resource that it weighs, and Slurm would not start with it before accounting does";
          editor.replace(setting, weights(setting, kept), why);
          out.carried(setting.place(), "without the weights of resources that no node has");
        }
      }
    }
  }

  private static String weights(Written setting, List<String> terms) {
    return terms.isEmpty() ? "" : setting.name() + "=\"" + String.join(",", terms) + "\"";
  }

  /** What slurmd -C found goes on each NodeName line whose nodes lack it and are all alike. */
  private void addReportedHardware() {
    Map<Origin, List<Node>> byLine = new LinkedHashMap<>();
    site.nodes()
        .forEach(
            node -> byLine.computeIfAbsent(node.origin(), unused -> new ArrayList<>()).add(node));
    byLine.forEach(
        (line, group) -> {
          Map<String, List<String>> alike = new LinkedHashMap<>();
          group.forEach(
              node ->
                  alike
                      .computeIfAbsent(reported(node), unused -> new ArrayList<>())
                      .add(node.name()));
          if (!alike.keySet().equals(Set.of(""))) {
            List<String> heads =
                alike.entrySet().stream()
                    .map(it -> "NodeName=" + HostLists.compress(it.getValue()) + it.getKey())
                    .toList();
            editor.split(setting(line), heads, "with the hardware that slurmd -C found");
          }
        });
  }

  private String reported(Node node) {
    StringBuilder pairs = new StringBuilder();
    if (isReported(node, Node.CPUS)) {
      pairs.append(" CPUs=").append(node.cpus());
      node.get(Node.TOPOLOGY)
          .ifPresent(
              shape ->
                  pairs.append(
                      " Sockets=%d CoresPerSocket=%d ThreadsPerCore=%d"
                          .formatted(
                              shape.sockets(), shape.coresPerSocket(), shape.threadsPerCore())));
      node.origin(Node.TOPOLOGY)
          .ifPresent(from -> out.carried(from, "slurm.conf: the node's topology"));
    }
    if (isReported(node, Node.MEMORY)) {
      pairs.append(" RealMemory=").append(node.get(Node.MEMORY).orElseThrow().megabytes());
    }
    return pairs.toString();
  }

  private boolean isReported(Node node, Key<Node, ?> key) {
    Optional<Written> source =
        node.origin(key)
            .map(settings::get)
            .filter(setting -> !setting.section().equals(SlurmSite.NODE));
    source.ifPresent(
        setting -> out.carried(setting.place(), "slurm.conf: the node's " + setting.name()));
    return source.isPresent();
  }

  private void addMemoryDefault(Queue queue) {
    queue.list(Queue.NODES).stream()
        .map(nodes::get)
        .mapToLong(
            node ->
                Math.max(
                    1,
                    (megabytes(node, Node.MEMORY) - megabytes(node, Node.SYSTEM_MEMORY))
                        / node.cpus()))
        .min()
        .ifPresent(
            megabytes -> {
              editor.append(
                  setting(queue.origin()),
                  "DefMemPerCPU=" + megabytes,
                  "with no default, a job without --mem took all of a node's memory");
              out.ledger()
                  .rule(
                      queue.origin(),
                      Verdict.approximated(
                              "a job without --mem now gets "
                                  + megabytes
                                  + " MB for each CPU, not all of a node's memory",
                              Outcome.ADMISSION,
                              Outcome.DEFAULTS)
                          .withRemedy("Tell users that --mem=0 asks for all of it."));
            });
  }

  private void stopTrackingMemory(String nodeNames) {
    String why =
        "no RealMemory is known for "
            + nodeNames
            + ", so memory is not tracked, and a job that asks for any is refused";
    String remedy = "Add the output of slurmd -C on each node, and convert again.";
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      if (setting.name().equalsIgnoreCase("SelectTypeParameters")
          && setting.value().matches("(?i).*_Memory.*")) {
        String rest =
            SettingValues.names(editor.valueOf(setting)).stream()
                .filter(flag -> !flag.equalsIgnoreCase("CR_Memory"))
                .map(flag -> flag.replaceAll("(?i)_Memory", ""))
                .collect(joining(","));
        editor.replace(setting, rest.isEmpty() ? "" : setting.name() + "=" + rest, why);
        out.ledger()
            .rule(setting.place(), Verdict.approximated(why, Outcome.values()).withRemedy(remedy));
      } else if (setting.name().matches("(?i)DefMemPer.*")) {
        editor.replace(setting, "", why);
        out.dropped(setting.place(), "a node of 1 MB could run no job with this default", remedy);
      }
    }
  }

  private static long megabytes(Node node, Key<Node, Memory> key) {
    return node.get(key).orElse(Memory.ZERO).megabytes();
  }

  private Written setting(Origin place) {
    return requireNonNull(settings.get(place));
  }
}
