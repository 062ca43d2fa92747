package org.qferry.scheduler.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.scheduler.capacity.SiteIndex;

/** A site's priority formula, with the clock and everyone's past use stopped at one moment. */
public final class Priorities {
  /** A manager's priority counts from here, above any that the formula gives. */
  private static final double MANAGERS_BASE = 1e15;

  private static final long COST_OF_A_PARTY = 150;

  private final Formula formula;
  private final Site site;
  private final Map<Scope, Double> usage;
  private final Instant at;
  private final boolean reorders;
  private final double pointsForASecond;
  private final IdentityHashMap<JobCredentials, Sheet> sheets = new IdentityHashMap<>();
  private @Nullable FairTree tree;

  /**
   * Where the factors of the jobs with one set of credentials are worked out. Its own are filled in
   * once.
   */
  private static final class Sheet {
    final double[] factors = new double[Formula.FACTORS.size()];
    final JobSize units;

    Sheet(JobSize units) {
      this.units = units;
    }
  }

  /** Before any use. */
  public Priorities(SiteIndex index) {
    this(new Formula(index), reorder(index.site()), Map.of(), Instant.EPOCH);
  }

  private Priorities(Formula formula, boolean reorders, Map<Scope, Double> usage, Instant at) {
    this.formula = formula;
    this.reorders = reorders;
    this.usage = usage;
    this.at = at;
    site = formula.site();
    pointsForASecond = formula.pointsForASecondsWait();
  }

  /**
   * @param use each party's percentage of all recent use
   */
  public Priorities later(Map<Scope, Double> use, Instant now) {
    return new Priorities(formula, reorders, use, now);
  }

  private static boolean reorder(Site site) {
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    return Formula.FACTORS.stream()
        .anyMatch(
            factor ->
                factor.equals(Weights.WAIT)
                    ? Weights.effective(weights, factor) < 0
                    : Weights.effective(weights, factor) != 0);
  }

  /** Whether the formula can put jobs in another order than that of their arrival. */
  public boolean reorders() {
    return reorders;
  }

  /** What a manager's priority counts for in the order of jobs. */
  public static double ofManager(long priority) {
    return MANAGERS_BASE + priority;
  }

  /** The work that its parties take, in the steps by which the scheduler paces itself. */
  public long steps() {
    return COST_OF_A_PARTY * formula.associations().size();
  }

  public Instant at() {
    return at;
  }

  /**
   * What a job counts for in the order. One that came after this moment loses what the others have
   * gained by waiting since, so that the order stays right for as long as only the wait changes.
   */
  public double rank(JobSize job, JobCredentials credentials, Instant submitted) {
    if (!reorders) {
      return 0;
    }
    long wait = at.getEpochSecond() - submitted.getEpochSecond();
    return formula.total(factors(job, credentials, Math.max(0, wait)))
        + Math.min(0, wait) * pointsForASecond;
  }

  /** What a job counts for once it has waited so long. */
  public double afterWaiting(JobSize job, JobCredentials credentials, Duration wait) {
    return rank(job, credentials, at.minus(wait));
  }

  /** With each of its factors, for showing. */
  public Schedule.Priority of(JobRequest job, JobCredentials credentials, Instant submitted) {
    double[] values =
        factors(
            JobSize.asked(job),
            credentials,
            Math.max(0, Duration.between(submitted, at).toSeconds()));
    Map<Key<Weights, Long>, Double> factors = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      factors.put(Formula.FACTORS.get(i), values[i]);
    }
    return new Schedule.Priority(formula.total(values), factors, false);
  }

  private double[] factors(JobSize job, JobCredentials credentials, long wait) {
    Sheet sheet = sheets.computeIfAbsent(credentials, this::sheet);
    formula.ofJob(sheet.factors, job, sheet.units, (double) wait);
    return sheet.factors;
  }

  private Sheet sheet(JobCredentials credentials) {
    Formula.Entry party = formula.entry(credentials);
    Sheet sheet = new Sheet(party.units());
    int parties = Formula.PARTIES.size();
    for (int i = 0; i < parties; i++) {
      sheet.factors[i] = party.priorities().get(i);
      sheet.factors[parties + i] =
          site.has(Policy.USAGE)
              ? shareTerm(Formula.PARTIES.get(i), party.scopes().get(i), party.association())
              : 0;
    }
    return sheet;
  }

  /** Positive for a party that has had less than its share. */
  private double shareTerm(
      Dimension kind, Optional<Scope> party, FairTree.Association association) {
    if (site.is(Policy.ASSOCIATIONS)) {
      if (tree == null) {
        tree = new FairTree(site, formula.associations(), usage);
      }
      return kind == Dimension.USER ? tree.factor(association) : 0;
    }
    Share share = party.flatMap(scope -> formula.shareOf(kind, scope)).orElse(null);
    if (share == null || share.amount() <= 0) {
      return 0;
    }
    double used = usage.getOrDefault(party.orElseThrow(), 0.0);
    double term =
        site.is(Policy.RELATIVE_SHARES) ? 1 - used / share.amount() : share.amount() - used;
    return switch (share.kind()) {
      case TARGET -> term;
      case FLOOR -> Math.max(0, term);
      case CEILING -> Math.min(0, term);
      // 1 with no use, and a half when its use matches its parts.
      case PARTS -> StrictMath.pow(2, -used / (100 * share.amount() / partsAmong(kind)));
    };
  }

  private double partsAmong(Dimension kind) {
    return site.list(Policy.SHARES).stream()
        .filter(share -> share.scope().isBy(kind))
        .mapToDouble(Share::amount)
        .sum();
  }
}
