package org.qferry.scheduler.policy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Scope;
import org.qferry.scheduler.capacity.SiteIndex;

/** Who has used how much of the site, in windows that count for less as they age. */
public final class FairshareUsage {
  /** The key under which everyone's use is summed. */
  private static final Scope ALL = new Scope(Map.of());

  private final Map<Scope, Meter> meters = new LinkedHashMap<>();
  private final Map<JobCredentials, List<Meter>> byCredentials = new HashMap<>();
  private final Map<JobId, Draw> running = new LinkedHashMap<>();
  private SiteIndex site;
  private CredentialsCache credentialsCache;
  private UsageDecayWindows ageing;

  /** The window as of which the meters' sums are weighted. */
  private long present = Long.MIN_VALUE;

  /**
   * What one party has used in one window.
   *
   * @param window its start, in seconds since the epoch
   */
  public record Total(long window, Scope party, double use) {}

  /** The totals that a run has changed. Windows before {@code firstKept} no longer count. */
  public record Posting(List<Total> totals, long firstKept) {}

  /** One party's use. */
  private static final class Meter {
    final Scope party;
    final NavigableMap<Long, Double> windows = new TreeMap<>();
    double finished;
    double withRunning;

    Meter(Scope party) {
      this.party = party;
    }
  }

  /** What a running job uses each second. */
  private record Draw(List<Meter> meters, long since, double rate) {}

  public FairshareUsage(SiteIndex site) {
    this.site = site;
    credentialsCache = new CredentialsCache(site.site());
    ageing = UsageDecayWindows.of(site.site());
  }

  /** Past use stands. The running jobs must be opened again. */
  public void reconfigure(SiteIndex changed) {
    site = changed;
    credentialsCache = new CredentialsCache(changed.site());
    ageing = UsageDecayWindows.of(changed.site());
    present = Long.MIN_VALUE;
    running.clear();
  }

  /** Takes over a total from an earlier book. */
  public void enter(Total total) {
    meter(total.party()).windows.put(total.window(), total.use());
    present = Long.MIN_VALUE;
  }

  /** Takes over another scheduler's books. To do so again adds nothing. */
  public Posting takeOver(List<PastUse> use, Instant now) {
    Map<Scope, Map<Long, Double>> sums = new HashMap<>();
    for (PastUse some : use) {
      sums.computeIfAbsent(some.party(), party -> new HashMap<>())
          .merge(ageing.windowOf(some.at().getEpochSecond()), some.amount(), Double::sum);
    }
    List<Total> totals = new ArrayList<>();
    sums.forEach(
        (party, windows) ->
            windows.forEach(
                (window, sum) ->
                    totals.add(
                        new Total(
                            window, party, meter(party).windows.merge(window, sum, Math::max)))));
    present = Long.MIN_VALUE;
    return new Posting(totals, ageing.firstKept(now.getEpochSecond()));
  }

  private Meter meter(Scope party) {
    return meters.computeIfAbsent(party, Meter::new);
  }

  /** Counts a running job's use from its start on. */
  public void open(Job job) {
    if (site.site().has(Policy.USAGE)) {
      running.put(job.id(), draw(job, job.run().orElseThrow()));
    }
  }

  private Draw draw(Job job, Run run) {
    JobSize extent = JobSize.held(job.request(), run.allocation());
    double rate =
        switch (site.site().get(Policy.USAGE).orElseThrow()) {
          case CPU_TIME_HELD -> (double) extent.cpus();
          case CPU_EQUIVALENTS_HELD -> extent.cpuEquivalents(site);
          case CPU_TIME_USED -> 0;
        };
    return new Draw(
        byCredentials.computeIfAbsent(credentialsCache.of(job), this::metersOf),
        run.started().getEpochSecond(),
        rate);
  }

  private List<Meter> metersOf(JobCredentials credentials) {
    Stream<Scope> parties =
        Stream.of(Scope.Dimension.values())
            .flatMap(kind -> credentials.name(kind).map(name -> Scope.of(kind, name)).stream());
    return Stream.concat(Stream.of(ALL), parties).map(this::meter).toList();
  }

  /** Books the run of a job that was opened. Empty if the site keeps no books. */
  public Optional<Posting> book(JobId job, Ending ending) {
    Draw draw = running.remove(job);
    if (draw == null) {
      return Optional.empty();
    }
    long to = ending.at().getEpochSecond();
    double rate =
        site.site().get(Policy.USAGE).orElseThrow() == Policy.Usage.CPU_TIME_USED
            ? (double) ending.usage().cpuTime().toSeconds() / Math.max(1, to - draw.since())
            : draw.rate();
    turnTo(Math.max(present, ageing.windowOf(to)));
    List<Total> totals = new ArrayList<>();
    long length = ageing.windowSeconds();
    for (long start = Math.max(ageing.windowOf(draw.since()), ageing.firstKept(to));
        start < to;
        start += length) {
      double use = rate * (Math.min(to, start + length) - Math.max(draw.since(), start));
      for (Meter meter : draw.meters()) {
        totals.add(new Total(start, meter.party, meter.windows.merge(start, use, Double::sum)));
        meter.finished += use * ageing.weight(start, present);
      }
    }
    return Optional.of(new Posting(totals, ageing.firstKept(to)));
  }

  private void turnTo(long window) {
    if (window != present) {
      present = window;
      for (Meter meter : meters.values()) {
        meter.windows.headMap(ageing.firstKept(window)).clear();
        meter.finished = 0;
        meter.windows.forEach((start, use) -> meter.finished += use * ageing.weight(start, window));
      }
    }
  }

  /** How many jobs and parties {@link #percentages} has to go through. */
  public int size() {
    return running.size() + meters.size();
  }

  /** Each party's percentage of all use, that of the running jobs included. */
  public Map<Scope, Double> percentages(Instant now) {
    if (!site.site().has(Policy.USAGE)) {
      return Map.of();
    }
    turnTo(ageing.windowOf(now.getEpochSecond()));
    meters.values().forEach(meter -> meter.withRunning = meter.finished);
    for (Draw draw : running.values()) {
      double use = draw.rate() * ageing.weightedSeconds(draw.since(), now.getEpochSecond());
      for (Meter meter : draw.meters()) {
        meter.withRunning += use;
      }
    }
    double all = meter(ALL).withRunning;
    Map<Scope, Double> percentages = new HashMap<>();
    for (Meter meter : meters.values()) {
      if (meter.withRunning > 0 && !meter.party.names().isEmpty()) {
        percentages.put(meter.party, 100 * meter.withRunning / all);
      }
    }
    return percentages;
  }
}
