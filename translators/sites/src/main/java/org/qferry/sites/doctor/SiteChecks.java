package org.qferry.sites.doctor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Span;

/** The checks of a whole site, beyond what its reader reports. */
public final class SiteChecks {

  private final Site site;
  private final List<Diagnostic> findings = new ArrayList<>();

  private SiteChecks(Site site) {
    this.site = site;
  }

  /** All that doctor has to say, the reader's findings included, in the order of the files. */
  public static List<Diagnostic> all(SiteReading reading) {
    List<Diagnostic> findings = new ArrayList<>(reading.diagnostics());
    findings.addAll(lasting(reading.site()));
    if (reading.site().isWrittenFor(Dialect.SLURM)) {
      findings.addAll(SlurmChecks.of(reading.site()));
    }
    return inOrder(findings);
  }

  /** The mistakes that converting the site does not mend. */
  public static List<Diagnostic> lasting(Site site) {
    SiteChecks checks = new SiteChecks(site);
    checks.undeclaredCpus();
    checks.findings.addAll(RouteChecks.of(site));
    checks.findings.addAll(QueueChecks.of(site));
    if (Profiles.has(site, Trait.MULTIPLIES_WEIGHTS) && site.has(Policy.WEIGHTS)) {
      checks.zeroWeights();
    }
    return checks.findings;
  }

  public static List<Diagnostic> inOrder(Collection<Diagnostic> findings) {
    return findings.stream()
        .distinct()
        .sorted(
            Comparator.comparing((Diagnostic found) -> found.place().source())
                .thenComparingInt(
                    found -> found.place() instanceof Span span ? span.startByte() : 0))
        .toList();
  }

  /** The points for each percent by which use misses this share's target. */
  public static double weightOf(Site site, Share share) {
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    return site.has(Policy.USAGE) ? Weights.effective(weights, factorOf(share)) : 0;
  }

  /** The nodes that some queue can use; all, if the queues are not known. */
  static List<Node> nodesInUse(Site site) {
    boolean all =
        site.queues().isEmpty()
            || site.queues().stream().anyMatch(queue -> !queue.has(Queue.NODES));
    Set<String> named =
        all
            ? Set.of()
            : site.queues().stream()
                .flatMap(queue -> queue.list(Queue.NODES).stream())
                .collect(Collectors.toSet());
    return site.nodes().stream()
        .filter(node -> node.cpus() > 0 && (all || named.contains(node.name())))
        .toList();
  }

  /** Those of the nodes for which no file gives this. */
  static List<Node> lacking(Key<Node, ?> key, List<Node> nodes) {
    return nodes.stream().filter(node -> !(node.origin(key).orElse(null) instanceof Span)).toList();
  }

  private void undeclaredCpus() {
    List<Node> bare = lacking(Node.CPUS, nodesInUse(site));
    if (bare.isEmpty()) {
      return;
    }
    String names = SiteDraft.someOf(bare.stream().map(Node::name).toList());
    Dialect dialect = site.dialect().orElse(Dialect.SLURM);
    String effect =
        ", so Slurm counts one for each: it runs one task on a node, and refuses a job that needs more with \"Requested node configuration is not available\"";
    findings.add(
        SiteCode.CPUS_NOT_DECLARED
            .warning(
                bare.get(0).origin(),
                (dialect == Dialect.SLURM
                        ? "no CPUs= is given for "
                        : "the files do not give the CPUs of ")
                    + names
                    + effect)
            .withRemedy(
                switch (dialect) {
                  case SLURM ->
                      "Add CPUs=, or better the whole line that slurmd -C prints on the node.";
                  case PBS ->
                      "Add np= to the nodes file, or add the output of pbsnodes -a or slurmd -C.";
                  case LSF -> "Add the output of lshosts -w, or of slurmd -C on each node.";
                }));
  }

  private void zeroWeights() {
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElseThrow();
    Map<Key<Weights, Long>, List<Origin>> idle = new LinkedHashMap<>();
    BiConsumer<Key<Weights, Long>, Origin> check =
        (factor, origin) -> {
          if (Weights.effective(weights, factor) == 0) {
            idle.computeIfAbsent(factor, unused -> new ArrayList<>()).add(origin);
          }
        };
    if (site.queues().stream().map(queue -> queue.get(Queue.PRIORITY).orElse(0)).distinct().count()
        > 1) {
      site.queues()
          .forEach(
              queue ->
                  queue
                      .sourced(Queue.PRIORITY)
                      .filter(it -> it.value() != 0)
                      .ifPresent(it -> check.accept(Weights.QUEUE, it.origin())));
    }
    for (Party party : site.list(Policy.PARTIES)) {
      party
          .sourced(Party.PRIORITY)
          .filter(it -> it.value() != 0)
          .ifPresent(
              it -> check.accept(Weights.standingOf(party.kind()).orElseThrow(), it.origin()));
    }
    List<Share> shares = site.list(Policy.SHARES);
    shares.forEach(share -> check.accept(factorOf(share), share.origin()));
    idle.forEach(
        (factor, origins) -> {
          String zero =
              MauiParameters.nameOf(
                  weights.get(factor).orElse(0L) == 0 ? factor : Weights.componentOf(factor));
          String more =
              origins.size() > 1 ? " and " + (origins.size() - 1) + " more like it have" : " has";
          findings.add(
              SiteCode.ZERO_WEIGHT
                  .warning(
                      origins.get(0),
                      "this setting" + more + " no effect, because " + zero + " is 0")
                  .withRemedy("Set " + zero + " to 1 or more in maui.cfg; it is 0 unless set."));
        });
    if (!shares.isEmpty() && !site.has(Policy.USAGE)) {
      findings.add(
          SiteCode.ZERO_WEIGHT
              .warning(
                  shares.get(0).origin(), "no FSTARGET has any effect, because FSPOLICY is not set")
              .withRemedy("Add FSPOLICY DEDICATEDPS to maui.cfg."));
    }
  }

  private static Key<Weights, Long> factorOf(Share share) {
    return Weights.shareOf(share.scope().names().keySet().iterator().next())
        .orElse(Weights.USER_SHARE);
  }
}
