package org.qferry.slurm.carry;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.qferry.grammars.site.LuaField;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.policy.UsageDecayWindows;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.site.Config;

/**
 * Slurm's record of use can only be set to nothing. So job_submit.lua takes from each job what its
 * parties' past use would have cost it: their part of all use, of the points for fair share. That
 * fades as the old books would have.
 */
public final class PastUsePoints {
  private static final int MOST_STEPS = 100;
  private static final Map<Scope.Dimension, String> KINDS =
      new TreeMap<>(
          Map.of(
              Scope.Dimension.USER,
              "user",
              Scope.Dimension.GROUP,
              "group",
              Scope.Dimension.ACCOUNT,
              "project",
              Scope.Dimension.QOS,
              "qos",
              Scope.Dimension.QUEUE,
              "queue"));

  private final List<PastUse> use;
  private final Site site;
  private final UsageDecayWindows ageing;

  private PastUsePoints(List<PastUse> use, Site site) {
    this.use = use;
    this.site = site;
    this.ageing = UsageDecayWindows.of(site);
  }

  /** The entries of the site table; none if use counts for nothing. */
  public static Map<List<String>, LuaValue> of(
      List<PastUse> use, Site converted, Config config, Instant now) {
    long weight =
        config.hasAccounting() && config.hasMultifactorPriority()
            ? config.number("PriorityWeightFairShare")
            : 0;
    Site site = converted;
    Optional<Duration> halfLife =
        SlurmFields.time(config.values().getOrDefault("PriorityDecayHalfLife", ""));
    if (!site.has(Policy.USAGE_WINDOW)
        && !site.has(Policy.USAGE_HALF_LIFE)
        && halfLife.isPresent()) {
      site = site.with(Policy.USAGE_HALF_LIFE, halfLife.get(), new Origin.Default("Slurm"));
    }
    return weight == 0
        ? Map.of()
        : new PastUsePoints(use, site).entries(weight, now.getEpochSecond());
  }

  private Map<List<String>, LuaValue> entries(long weight, long now) {
    long present = ageing.windowOf(now);
    Map<Scope, Double> sums = new HashMap<>();
    use.forEach(some -> sums.merge(some.party(), weighted(some, present), Double::sum));
    double all = sums.getOrDefault(new Scope(Map.of()), 0.0);
    if (all <= 0) {
      return Map.of();
    }
    Map<Scope.Dimension, Double> parts = parts();
    List<String> points = new ArrayList<>();
    sums.forEach(
        (party, sum) ->
            party
                .names()
                .forEach(
                    (kind, name) -> {
                      long lost =
                          Math.round(
                              weight * parts.getOrDefault(kind, 0.0) * Math.min(1, sum / all));
                      // Slurm has projects and QOS in lower case.
                      boolean isLowered =
                          kind == Scope.Dimension.ACCOUNT || kind == Scope.Dimension.QOS;
                      if (lost > 0) {
                        points.add(
                            LuaField.quote(
                                KINDS.get(kind)
                                    + " "
                                    + (isLowered ? name.toLowerCase(Locale.ROOT) : name)
                                    + " "
                                    + lost));
                      }
                    }));
    Collections.sort(points);
    List<PastUse> totals = use.stream().filter(some -> some.party().names().isEmpty()).toList();
    List<String> percent =
        LongStream.range(0, MOST_STEPS)
            .map(
                step ->
                    Math.round(
                        100
                            * totals.stream()
                                .mapToDouble(
                                    some -> weighted(some, present + step * ageing.windowSeconds()))
                                .sum()
                            / all))
            .takeWhile(left -> left > 0)
            .mapToObj(Long::toString)
            .toList();
    Map<List<String>, LuaValue> entries = new LinkedHashMap<>();
    entries.put(List.of("past_use", "since"), LuaValue.of(present));
    entries.put(List.of("past_use", "step"), LuaValue.of(ageing.windowSeconds()));
    entries.put(List.of("past_use", "percent"), new LuaValue(true, percent));
    entries.put(List.of("past_use", "points"), new LuaValue(true, points));
    return entries;
  }

  private double weighted(PastUse some, long present) {
    return some.amount() * ageing.weight(ageing.windowOf(some.at().getEpochSecond()), present);
  }

  /**
   * How the points are divided among the kinds of party. Where the old site did not say, they are
   * the users'.
   */
  private Map<Scope.Dimension, Double> parts() {
    Map<Scope.Dimension, Double> weights = new EnumMap<>(Scope.Dimension.class);
    for (Scope.Dimension kind : KINDS.keySet()) {
      site.get(Policy.WEIGHTS)
          .ifPresent(
              all ->
                  Weights.shareOf(kind)
                      .ifPresent(
                          factor ->
                              weights.put(kind, Math.max(0, Weights.effective(all, factor)))));
    }
    double sum = weights.values().stream().mapToDouble(Double::doubleValue).sum();
    weights.replaceAll((kind, weight) -> weight / sum);
    return sum > 0 ? weights : Map.of(Scope.Dimension.USER, 1.0);
  }
}
