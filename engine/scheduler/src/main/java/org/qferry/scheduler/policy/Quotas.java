package org.qferry.scheduler.policy;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.placement.CpuQuota;

/** Which of a site's quotas hold for a job, and how much of each the running jobs use. */
public final class Quotas {
  private final SiteIndex site;
  private final List<Quota> all;
  private final List<Quota> ofOneJob;
  private final List<Quota> implied;
  private final Rules none = new Rules(List.of(), List.of(), List.of());
  private final Map<JobCredentials, Rules> byCredentials = new HashMap<>();
  private final Map<List<Object>, Rule> rules = new HashMap<>();
  private final Map<JobId, Charge> charges = new HashMap<>();

  /** A quota, as it holds for one party. */
  public static final class Rule {
    private final Quota quota;

    /** The quota's scope, with names in place of "each". */
    private final Scope party;

    private final @Nullable String host;
    private long used;

    private Rule(Quota quota, Scope party) {
      this.quota = quota;
      this.party = party;
      host = party.name(Dimension.HOST).orElse(null);
    }

    private long limit(boolean soft) {
      return soft ? quota.softLimit().orElse(quota.limit()) : quota.limit();
    }
  }

  private record Charge(Rules rules, JobSize extent) {}

  /** The rules for the jobs of one set of credentials. */
  public final class Rules {
    /** Those that the jobs count towards, even where another overrides them. */
    private final List<Rule> counting;

    private final List<Rule> overall;
    private final List<Rule> onHosts;
    private final List<Rule> alone;

    private Rules(List<Rule> counting, List<Rule> binding, List<Rule> alone) {
      this.counting = counting;
      this.alone = alone;
      overall = binding.stream().filter(rule -> rule.host == null).toList();
      onHosts = binding.stream().filter(rule -> rule.host != null).toList();
    }

    public boolean isEmpty() {
      return counting.isEmpty() && alone.isEmpty();
    }

    /** The first quota that a job would pass by starting now. Soft limits hold too if asked for. */
    public Optional<WaitReason.OverQuota> inTheWay(JobSize extent, boolean soft) {
      return Optional.ofNullable(passedBy(extent, soft))
          .map(
              rule ->
                  new WaitReason.OverQuota(
                      rule.quota, rule.party, rule.used, extent.in(rule.quota.measure(), site)));
    }

    public boolean stop(JobSize extent, boolean soft) {
      return passedBy(extent, soft) != null;
    }

    private @Nullable Rule passedBy(JobSize extent, boolean soft) {
      for (int i = 0; i < overall.size(); i++) {
        Rule rule = overall.get(i);
        long adds = extent.in(rule.quota.measure(), site);
        if (adds > 0 && rule.used + adds > rule.limit(soft)) {
          return rule;
        }
      }
      return null;
    }

    /** Those that hold on all hosts together, each with the party whose jobs it counts. */
    public List<Map.Entry<Quota, Scope>> inForce() {
      return overall.stream().map(rule -> Map.entry(rule.quota, rule.party)).toList();
    }

    /** The same, with those that hold on single hosts. */
    public List<Map.Entry<Quota, Scope>> everywhere() {
      return both(overall, onHosts).stream()
          .map(rule -> Map.entry(rule.quota, rule.party))
          .toList();
    }

    public boolean holdOnHosts() {
      return !onHosts.isEmpty();
    }

    /** The first quota that a job would pass even if it ran alone; of one measure, the lowest. */
    public Optional<Refusal.LargerThanQuota> tooLarge(JobSize extent) {
      Optional<Refusal.LargerThanQuota> found = Optional.empty();
      for (List<Rule> some : List.of(alone, overall)) {
        for (Rule rule : some) {
          long asked = extent.in(rule.quota.measure(), site);
          // A job that gives no time limit is not held to be over a limit on one.
          boolean exempt =
              !extent.hasTimeLimit()
                  && rule.quota.measure() == Quota.Measure.WALLTIME_SECONDS
                  && alone.contains(rule);
          boolean isLowest =
              found
                  .map(Refusal.LargerThanQuota::quota)
                  .map(
                      other ->
                          other.measure() == rule.quota.measure()
                              && rule.quota.limit() < other.limit())
                  .orElse(true);
          if (asked > rule.quota.limit() && !exempt && isLowest) {
            found = Optional.of(new Refusal.LargerThanQuota(rule.quota, rule.party, asked));
          }
        }
      }
      return found;
    }

    /** Those that count jobs from their submission: ones that wait, or ones that have started. */
    public List<Rule> onUnfinishedJobs(boolean waiting) {
      return counting.stream()
          .filter(
              rule ->
                  waiting
                      ? rule.quota.measure().refuses()
                      : rule.quota.measure() == Quota.Measure.UNFINISHED_JOBS)
          .toList();
    }

    /** The first quota on unfinished jobs that so many more would pass. */
    public Optional<Refusal.LargerThanQuota> tooMany(int jobs, ToLongFunction<Rule> unfinished) {
      for (Rule rule : overall) {
        if (rule.quota.measure().refuses()
            && jobs + unfinished.applyAsLong(rule) > rule.quota.limit()) {
          return Optional.of(
              new Refusal.LargerThanQuota(
                  rule.quota, rule.party, jobs + unfinished.applyAsLong(rule)));
        }
      }
      return Optional.empty();
    }

    /** How many CPUs the quotas leave to a job: in all, and on each node. */
    public CpuQuota allowance() {
      long cpus = Long.MAX_VALUE;
      for (Rule rule : overall) {
        cpus =
            rule.quota.measure() == Quota.Measure.CPUS
                ? Math.min(cpus, rule.quota.limit() - rule.used)
                : cpus;
      }
      return new CpuQuota(
          cpus, onHosts.isEmpty() ? CpuQuota.UNLIMITED.cpusOn() : node -> cpusLeft(onHosts, node));
    }

    /** The quota that leaves a job no CPU on a node that still has some. */
    public Optional<WaitReason.OverQuota> inTheWayOn(NodeUse node) {
      return onHosts.stream()
          .filter(rule -> cpusLeft(List.of(rule), node) < node.idleCpus())
          .findFirst()
          .map(
              rule ->
                  new WaitReason.OverQuota(
                      rule.quota,
                      rule.party.and(Dimension.HOST, node.machine().name()),
                      usedOn(rule, node),
                      1));
    }
  }

  public Quotas(SiteIndex site) {
    this.site = site;
    all = both(site.site().list(Policy.QUOTAS), site.site().list(Policy.EXEMPTIONS));
    implied = site.site().list(Policy.IMPLIED_QUOTAS);
    ofOneJob = site.site().list(Policy.JOB_LIMITS);
  }

  public boolean isEmpty() {
    return all.isEmpty() && implied.isEmpty() && ofOneJob.isEmpty();
  }

  public Rules rulesFor(JobCredentials credentials) {
    return isEmpty() ? none : byCredentials.computeIfAbsent(credentials, this::find);
  }

  private Rules find(JobCredentials whole) {
    JobCredentials grouped =
        site.site().is(Policy.ALL_GROUPS_COUNT) ? whole : whole.inOwnGroupOnly();
    JobCredentials credentials =
        site.site().is(Policy.ASSOCIATIONS) ? whole.inOwnGroupOnly() : grouped;
    List<Rule> counting = within(all, credentials);
    List<Rule> beside = matching(implied, grouped);
    return new Rules(
        both(counting, beside),
        both(notOverridden(counting), beside),
        notOverridden(within(ofOneJob, credentials)));
  }

  private static <T> List<T> both(List<T> some, List<T> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  /** A quota for "each" gives way to a like one that names the party. */
  private List<Rule> within(List<Quota> quotas, JobCredentials credentials) {
    return without(
            matching(quotas, credentials),
            (other, rule) -> other.party.equals(rule.party) && wildcards(other) < wildcards(rule))
        .stream()
        .filter(rule -> !rule.quota.exempts())
        .toList();
  }

  private List<Rule> matching(List<Quota> quotas, JobCredentials credentials) {
    return quotas.stream()
        .flatMap(
            quota ->
                credentials
                    .within(quota.scope())
                    .map(
                        party ->
                            rules.computeIfAbsent(
                                List.of(quota, party), key -> new Rule(quota, party)))
                    .stream())
        .toList();
  }

  /**
   * With associations, a limit of a queue's or a job's QOS takes the place of the association's own
   * of that kind.
   */
  private List<Rule> notOverridden(List<Rule> found) {
    return site.site().is(Policy.ASSOCIATIONS)
        ? without(
            found,
            (other, rule) ->
                isOfQos(other)
                    && !isOfQos(rule)
                    && countsEachUsersJobs(other) == countsEachUsersJobs(rule)
                    && (countsEachUsersJobs(other) || other.party.names().size() == 1))
        : found;
  }

  private static boolean isOfQos(Rule rule) {
    Map<Dimension, String> names = rule.quota.scope().names();
    return (names.containsKey(Dimension.QUEUE) || names.containsKey(Dimension.QOS))
        && names.getOrDefault(Dimension.USER, Scope.EACH).equals(Scope.EACH);
  }

  private static boolean countsEachUsersJobs(Rule rule) {
    Quota.Measure measure = rule.quota.measure();
    return rule.party.name(Dimension.USER).isPresent()
        && (measure == Quota.Measure.JOBS || measure == Quota.Measure.UNFINISHED_JOBS);
  }

  private static List<Rule> without(List<Rule> found, BiPredicate<Rule, Rule> replaces) {
    return found.stream()
        .filter(
            rule ->
                found.stream()
                    .noneMatch(
                        other ->
                            other.quota.measure() == rule.quota.measure()
                                && replaces.test(other, rule)))
        .toList();
  }

  private static int wildcards(Rule rule) {
    return Collections.frequency(rule.quota.scope().names().values(), Scope.EACH);
  }

  public void charge(JobId job, Rules own, JobSize extent) {
    charges.put(job, new Charge(own, extent));
    own.counting.forEach(rule -> rule.used += extent.in(rule.quota.measure(), site));
  }

  public void refund(JobId job) {
    Charge charge = charges.remove(job);
    if (charge != null) {
      charge
          .rules()
          .counting
          .forEach(rule -> rule.used -= charge.extent().in(rule.quota.measure(), site));
    }
  }

  private int cpusLeft(List<Rule> onHosts, NodeUse node) {
    long left = Integer.MAX_VALUE;
    for (Rule rule : onHosts) {
      if (Scope.EACH.equals(rule.host) || node.machine().name().equals(rule.host)) {
        long room = rule.quota.limit() - usedOn(rule, node);
        left =
            rule.quota.measure() == Quota.Measure.CPUS || room <= 0 ? Math.min(left, room) : left;
      }
    }
    return (int) Math.max(0, left);
  }

  private long usedOn(Rule rule, NodeUse node) {
    long inUse = 0;
    for (NodeUse.Holding holding : node.holdings()) {
      Charge charge = charges.get(holding.tenant().job());
      if (charge != null && charge.rules().counting.contains(rule)) {
        inUse += rule.quota.measure() == Quota.Measure.CPUS ? holding.share().cpus() : 1;
      }
    }
    return inUse;
  }
}
