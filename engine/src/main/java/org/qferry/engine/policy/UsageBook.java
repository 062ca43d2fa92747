package org.qferry.engine.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Policy;
import org.qferry.model.site.policy.Scope;

/** Who has used how much of the site, in windows that count for less as they age. */
public final class UsageBook {
  /** An even decay is followed in so many steps to the half-life, and for ten half-lives. */
  private static final int STEPS = 8;

  private final NavigableMap<Long, Map<Scope, Double>> windows = new TreeMap<>();

  /** The key under which everyone's use is summed. */
  private static final Scope ALL = new Scope(Map.of());

  private record Ageing(long windowSeconds, int kept, double decay) {
    static Ageing of(Site site) {
      return site.get(Policy.USAGE_HALF_LIFE)
          .filter(halfLife -> halfLife.toSeconds() >= STEPS)
          .map(
              halfLife ->
                  new Ageing(halfLife.toSeconds() / STEPS, 10 * STEPS, Math.pow(0.5, 1.0 / STEPS)))
          .orElseGet(
              () ->
                  new Ageing(
                      Math.max(
                          1,
                          site.get(Policy.USAGE_WINDOW).orElse(Duration.ofHours(12)).toSeconds()),
                      site.get(Policy.USAGE_WINDOWS_KEPT).orElse(8),
                      site.get(Policy.USAGE_DECAY).orElse(1.0)));
    }

    long firstKept(Instant now) {
      return (now.getEpochSecond() / windowSeconds - kept + 1) * windowSeconds;
    }
  }

  /**
   * What one party has used in one window.
   *
   * @param window its start, in seconds since the epoch
   */
  public record Total(long window, Scope party, double use) {}

  /** The totals that a run has changed. Windows before {@code firstKept} no longer count. */
  public record Posting(List<Total> totals, long firstKept) {}

  /** Takes over a total from an earlier book. */
  public void enter(Total total) {
    windows
        .computeIfAbsent(total.window(), start -> new HashMap<>())
        .put(total.party(), total.use());
  }

  /** Books a job's run, up to its end or until now. Empty if the site keeps no books. */
  public Optional<Posting> book(Job job, Instant until, SiteIndex site) {
    Run run = job.run().orElse(null);
    Policy.Usage kind = site.site().get(Policy.USAGE).orElse(null);
    if (run == null || kind == null) {
      return Optional.empty();
    }
    Ageing ageing = Ageing.of(site.site());
    windows.headMap(ageing.firstKept(until)).clear();
    long from = run.started().getEpochSecond();
    long to = until.getEpochSecond();
    Extent extent = Extent.held(job.request(), run.allocation());
    double rate =
        switch (kind) {
          case CPU_TIME_HELD -> (double) extent.cpus();
          case CPU_EQUIVALENTS_HELD -> extent.cpuEquivalents(site);
          case CPU_TIME_USED ->
              job.ending()
                  .map(end -> (double) end.usage().cpuTime().toSeconds() / Math.max(1, to - from))
                  .orElse(0.0);
        };
    List<Scope> parties = new ArrayList<>(List.of(ALL));
    Standing standing = Standing.of(job, site.site());
    for (Scope.Dimension dimension : Scope.Dimension.values()) {
      standing.name(dimension).ifPresent(name -> parties.add(Scope.of(dimension, name)));
    }
    List<Total> totals = new ArrayList<>();
    long length = ageing.windowSeconds();
    for (long start = Math.max(from / length * length, ageing.firstKept(until));
        start < to;
        start += length) {
      double use = rate * (Math.min(to, start + length) - Math.max(from, start));
      Map<Scope, Double> window = windows.computeIfAbsent(start, s -> new HashMap<>());
      for (Scope party : parties) {
        totals.add(new Total(start, party, window.merge(party, use, Double::sum)));
      }
    }
    return Optional.of(new Posting(totals, ageing.firstKept(until)));
  }

  /** Each party's percentage of all use, that of the running jobs included. */
  public Map<Scope, Double> percentages(Stream<Job> running, Instant now, SiteIndex site) {
    if (!site.site().has(Policy.USAGE)) {
      return Map.of();
    }
    UsageBook soFar = new UsageBook();
    running.forEach(job -> soFar.book(job, now, site));
    Ageing ageing = Ageing.of(site.site());
    Map<Scope, Double> sums = new HashMap<>();
    for (UsageBook book : List.of(this, soFar)) {
      book.windows
          .tailMap(ageing.firstKept(now))
          .forEach(
              (start, window) -> {
                long age = Math.max(0, now.getEpochSecond() - start) / ageing.windowSeconds();
                window.forEach(
                    (party, use) ->
                        sums.merge(
                            party, use * Math.pow(ageing.decay(), (double) age), Double::sum));
              });
    }
    Double all = sums.remove(ALL);
    if (all == null || all <= 0) {
      return Map.of();
    }
    sums.replaceAll((party, use) -> 100 * use / all);
    return sums;
  }
}
