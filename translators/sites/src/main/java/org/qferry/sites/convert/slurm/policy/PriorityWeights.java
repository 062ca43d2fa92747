package org.qferry.sites.convert.slurm.policy;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.script.SlurmValues;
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
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.doctor.SiteChecks;

/**
 * Turns the old priority into Slurm's multifactor one. With normalisation switched off, a queue's
 * or a user's priority is worth the same points as before, and so is a minute of waiting.
 */
public final class PriorityWeights {
  private static final Duration FULL_WAIT = Duration.ofDays(30);

  /** Half of what Slurm's 32 bits hold, to leave room for nice values. */
  private static final double MOST_POINTS = 2e9;

  /** A share's term is a difference of percentages. */
  private static final double SHARE_RANGE = 100;

  private static final List<Key<Weights, Long>> SHARES =
      List.of(Weights.USER_SHARE, Weights.GROUP_SHARE, Weights.ACCOUNT_SHARE);

  /** job_submit.lua adds these up, as a job's site factor. */
  private static final List<Key<Weights, Long>> PARTIES =
      List.of(Weights.USER, Weights.GROUP, Weights.ACCOUNT, Weights.QOS);

  private final Output out;
  private final Site site;
  private final Settings<Weights> weights;
  private final long lowestQueue;
  private final double queueStep;
  private final double scale;

  public PriorityWeights(Output out) {
    this.out = out;
    this.site = out.site();
    this.weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    IntSummaryStatistics queues =
        site.queues().stream()
            .mapToInt(queue -> queue.get(Queue.PRIORITY).orElse(0))
            .summaryStatistics();
    lowestQueue = Math.min(0, queues.getMin());
    double range = Math.max(0, queues.getMax()) - (double) lowestQueue;
    queueStep = Math.max(1, range / SlurmValues.LARGEST_SHORT);
    double standing =
        site.list(Policy.PARTIES).stream()
            .mapToDouble(party -> Math.abs(unscaledPoints(party)))
            .max()
            .orElse(0);
    long cpus = site.nodes().stream().mapToLong(Node::cpus).sum();
    double most =
        weight(Weights.QUEUE) * range
            + weight(Weights.WAIT) * (double) FULL_WAIT.toMinutes()
            + 2 * PARTIES.size() * standing
            + sharePoints()
            + (weight(Weights.CPUS) + weight(Weights.NODES)) * (double) cpus;
    scale = Math.max(1, most / MOST_POINTS);
  }

  /** Its PriorityJobFactor, if queues count. */
  public Optional<Long> factor(Queue queue) {
    if (weight(Weights.QUEUE) == 0) {
      queue.origin(Queue.PRIORITY).ifPresent(this::hadNoEffect);
      return Optional.empty();
    }
    return Optional.of(
        Math.round((queue.get(Queue.PRIORITY).orElse(0) - (double) lowestQueue) / queueStep));
  }

  /** What a party's priority is worth. */
  public Optional<Sourced<Long>> points(Party party) {
    Optional<Sourced<Long>> priority = party.sourced(Party.PRIORITY);
    if (priority.isEmpty() || unscaledPoints(party) == 0) {
      priority.ifPresent(value -> hadNoEffect(value.origin()));
      return Optional.empty();
    }
    Key<Weights, Long> factor = Weights.standingOf(party.kind()).orElseThrow();
    Stream.of(factor, Weights.STANDING)
        .flatMap(key -> weights.origin(key).stream())
        .forEach(from -> out.carried(from, "job_submit.lua: it is multiplied into each priority"));
    return priority.map(value -> value.map(unused -> Math.round(unscaledPoints(party) / scale)));
  }

  /** What every job gets, where the site let priorities be negative: Slurm's end at 1. */
  public Optional<Sourced<Long>> base() {
    double lowest =
        site.list(Policy.PARTIES).stream()
            .collect(Collectors.toMap(Party::kind, this::unscaledPoints, Math::min))
            .values()
            .stream()
            .mapToDouble(points -> Math.min(0, points))
            .sum();
    return site.origin(Policy.NEGATIVE_PRIORITIES)
        .filter(from -> lowest < 0)
        .map(from -> new Sourced<>(1 + Math.round(-lowest / scale), from));
  }

  /** Whether a share changed the order of jobs at all. */
  boolean counts(Share share) {
    return share.kind() == Share.Kind.PARTS || SiteChecks.weightOf(site, share) != 0;
  }

  public void write(Conf conf) {
    conf.heading("Priority");
    UsageDecay decay = new UsageDecay(out, site);
    if (!site.has(Policy.WEIGHTS) && sharePoints() == 0) {
      conf.comment("First come, first served, within each PriorityTier.");
      conf.set("PriorityType", "priority/basic");
      decay.write(conf, sharePoints() != 0);
      return;
    }
    conf.set("PriorityType", "priority/multifactor");
    if (site.has(Policy.WEIGHTS)) {
      conf.comment(
          "Priorities count as they are, and a minute of waiting as it did, for up to PriorityMaxAge.");
      conf.set("PriorityFlags", "NO_NORMAL_ALL");
      conf.set("PriorityMaxAge", SlurmValues.printTime(FULL_WAIT));
    }
    if (scale > 1) {
      conf.comment(
          String.format(
              Locale.ROOT, "All points are divided by %.1f, to fit in Slurm's 32 bits.", scale));
    }
    term(
        conf,
        "PriorityWeightAge",
        weight(Weights.WAIT) * (double) FULL_WAIT.toMinutes(),
        List.of(Weights.WAIT));
    term(
        conf, "PriorityWeightPartition", weight(Weights.QUEUE) * queueStep, List.of(Weights.QUEUE));

    term(conf, "PriorityWeightFairshare", sharePoints(), SHARES);
    resources(conf);
    decay.write(conf, sharePoints() != 0);
    ruleOnTheRest();
  }

  private void term(Conf conf, String key, double points, List<Key<Weights, Long>> factors) {
    if (points > 0) {
      conf.set(key, scaled(points), origins(factors));
    }
  }

  private void resources(Conf conf) {
    Map<String, Key<Weights, Long>> resources =
        new TreeMap<>(Map.of("CPU", Weights.CPUS, "Node", Weights.NODES, "Mem", Weights.MEMORY));
    resources.values().removeIf(factor -> weight(factor) == 0);
    if (!resources.isEmpty()) {
      conf.set(
          "PriorityWeightTRES",
          resources.entrySet().stream()
              .map(it -> it.getKey() + "=" + scaled(weight(it.getValue())))
              .collect(joining(",")),
          origins(List.copyOf(resources.values())));
    }
  }

  private void ruleOnTheRest() {
    weights
        .entries()
        .forEach(
            (key, value) -> {
              boolean counts =
                  Weights.COMPONENTS.values().stream()
                      .flatMap(List::stream)
                      .anyMatch(
                          factor -> factor.equals(key) && Weights.effective(weights, factor) != 0);
              boolean weighsNothing =
                  PARTIES.contains(key) || (SHARES.contains(key) && sharePoints() == 0);
              out.ledger()
                  .ruleIfUnused(
                      value.origin(),
                      counts && !weighsNothing
                          ? Verdict.dropped(
                              "Slurm's priority has no such term",
                              key.equals(Weights.EXPANSION)
                                  ? "To favour short jobs, give their partition a higher PriorityJobFactor."
                                  : "Leave it out, or compute it in a site_factor plugin.")
                          : Verdict.notApplicable("it weighs nothing that counts"));
            });
    site.get(Policy.CAPS)
        .ifPresent(
            caps ->
                caps.entries()
                    .values()
                    .forEach(
                        cap ->
                            out.dropped(
                                cap.origin(),
                                "Slurm caps only the time waited",
                                "See PriorityMaxAge.")));
  }

  private void hadNoEffect(Origin from) {
    out.notApplicable(from, "it had no effect, being zero or of zero weight");
  }

  private double sharePoints() {
    boolean hasParts =
        site.list(Policy.SHARES).stream().anyMatch(share -> share.kind() == Share.Kind.PARTS);
    double weight = site.has(Policy.USAGE) ? SHARES.stream().mapToDouble(this::weight).sum() : 0;
    return hasParts ? 10_000 : weight * SHARE_RANGE;
  }

  /** A queue's priority goes to its partition. */
  private double unscaledPoints(Party party) {
    return Weights.standingOf(party.kind())
        .filter(factor -> !factor.equals(Weights.QUEUE))
        .map(factor -> Weights.effective(weights, factor) * party.get(Party.PRIORITY).orElse(0L))
        .orElse(0.0);
  }

  /** Slurm has no negative weights. */
  private double weight(Key<Weights, Long> factor) {
    return Math.max(0, Weights.effective(weights, factor));
  }

  private long scaled(double points) {
    return Math.max(1, Math.round(points / scale));
  }

  private Origin[] origins(List<Key<Weights, Long>> factors) {
    return factors.stream()
        .filter(factor -> weight(factor) > 0)
        .flatMap(factor -> Stream.of(factor, Weights.componentOf(factor)))
        .flatMap(key -> weights.origin(key).stream())
        .toArray(Origin[]::new);
  }
}
