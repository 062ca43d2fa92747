package org.qferry.engine.policy;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.qferry.engine.capacity.NodeUse;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.placement.Allowance;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.policy.Policy;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;

/** Which of a site's quotas hold for a job, and how much of each the running jobs use. */
public final class Quotas {
  private final SiteIndex site;
  private final List<Quota> all;
  private final Map<Standing, List<Rule>> rules = new HashMap<>();
  private final Map<Rule, Long> used = new HashMap<>();
  private final Map<JobId, Charge> charges = new HashMap<>();

  /**
   * @param party the quota's scope, with names in place of "each"
   */
  private record Rule(Quota quota, Scope party) {
    Optional<String> host() {
      return party.name(Dimension.HOST);
    }
  }

  private record Charge(Standing standing, Extent extent) {}

  public Quotas(SiteIndex site) {
    this.site = site;
    all = site.site().list(Policy.QUOTAS);
  }

  public boolean holdFor(Standing standing) {
    return !rulesFor(standing).isEmpty();
  }

  private List<Rule> rulesFor(Standing standing) {
    return all.isEmpty() ? List.of() : rules.computeIfAbsent(standing, this::findRules);
  }

  /** A quota for "each" gives way to a like one that names the party. */
  private List<Rule> findRules(Standing standing) {
    List<Rule> found =
        all.stream()
            .flatMap(
                quota ->
                    standing.within(quota.scope()).map(party -> new Rule(quota, party)).stream())
            .toList();
    return found.stream()
        .filter(
            rule ->
                found.stream()
                    .noneMatch(
                        other ->
                            other.party().equals(rule.party())
                                && other.quota().measure() == rule.quota().measure()
                                && wildcards(other) < wildcards(rule)))
        .toList();
  }

  private static int wildcards(Rule rule) {
    return Collections.frequency(rule.quota().scope().names().values(), Scope.EACH);
  }

  public void charge(JobId job, Standing standing, Extent extent) {
    if (holdFor(standing)) {
      charges.put(job, new Charge(standing, extent));
      rulesFor(standing)
          .forEach(rule -> used.merge(rule, extent.in(rule.quota().measure(), site), Long::sum));
    }
  }

  public void refund(JobId job) {
    Charge charge = charges.remove(job);
    if (charge != null) {
      rulesFor(charge.standing())
          .forEach(
              rule ->
                  used.merge(rule, -charge.extent().in(rule.quota().measure(), site), Long::sum));
    }
  }

  /**
   * The first quota that the job would pass by starting now.
   *
   * @param soft whether soft limits hold too
   */
  public Optional<WaitReason.OverQuota> inTheWay(Standing standing, Extent extent, boolean soft) {
    for (Rule rule : rulesFor(standing)) {
      Quota quota = rule.quota();
      long limit = soft ? quota.softLimit().orElse(quota.limit()) : quota.limit();
      long adds = extent.in(quota.measure(), site);
      long inUse = used.getOrDefault(rule, 0L);
      if (rule.host().isEmpty() && adds > 0 && inUse + adds > limit) {
        return Optional.of(new WaitReason.OverQuota(quota, rule.party(), inUse, adds));
      }
    }
    return Optional.empty();
  }

  /** The first quota that the job would pass even if it ran alone. */
  public Optional<Refusal.LargerThanQuota> tooLarge(Standing standing, Extent extent) {
    return rulesFor(standing).stream()
        .filter(
            rule ->
                rule.host().isEmpty()
                    && extent.in(rule.quota().measure(), site) > rule.quota().limit())
        .findFirst()
        .map(
            rule ->
                new Refusal.LargerThanQuota(
                    rule.quota(), rule.party(), extent.in(rule.quota().measure(), site)));
  }

  /**
   * The first quota on unfinished jobs that so many more would pass.
   *
   * @param count how many unfinished jobs pass a test
   */
  public Optional<Refusal.LargerThanQuota> tooMany(
      Standing standing, int jobs, ToLongFunction<Predicate<Job>> count) {
    for (Rule rule : rulesFor(standing)) {
      if (rule.quota().measure() == Quota.Measure.UNFINISHED_JOBS) {
        long total =
            jobs + count.applyAsLong(job -> rulesFor(Standing.of(job, site.site())).contains(rule));
        if (total > rule.quota().limit()) {
          return Optional.of(new Refusal.LargerThanQuota(rule.quota(), rule.party(), total));
        }
      }
    }
    return Optional.empty();
  }

  /** How many CPUs the quotas leave to a job: in all, and on each node. */
  public Allowance allowance(Standing standing) {
    List<Rule> own = rulesFor(standing);
    if (own.isEmpty()) {
      return Allowance.UNLIMITED;
    }
    long cpus =
        own.stream()
            .filter(rule -> rule.host().isEmpty() && rule.quota().measure() == Quota.Measure.CPUS)
            .mapToLong(rule -> rule.quota().limit() - used.getOrDefault(rule, 0L))
            .min()
            .orElse(Long.MAX_VALUE);
    List<Rule> onHosts = own.stream().filter(rule -> rule.host().isPresent()).toList();
    return new Allowance(cpus, node -> cpusLeft(onHosts, node));
  }

  /** The quota that leaves a job no CPU on a node that still has some. */
  public Optional<WaitReason.OverQuota> inTheWayOn(Standing standing, NodeUse node) {
    return rulesFor(standing).stream()
        .filter(rule -> rule.host().isPresent() && cpusLeft(List.of(rule), node) < node.idleCpus())
        .findFirst()
        .map(
            rule ->
                new WaitReason.OverQuota(
                    rule.quota(),
                    rule.party().and(Dimension.HOST, node.machine().name()),
                    usedOn(rule, node),
                    1));
  }

  private int cpusLeft(List<Rule> onHosts, NodeUse node) {
    long left = Integer.MAX_VALUE;
    for (Rule rule : onHosts) {
      String host = rule.host().orElseThrow();
      if (host.equals(Scope.EACH) || host.equals(node.machine().name())) {
        long room = rule.quota().limit() - usedOn(rule, node);
        left =
            rule.quota().measure() == Quota.Measure.CPUS || room <= 0 ? Math.min(left, room) : left;
      }
    }
    return (int) Math.max(0, left);
  }

  private long usedOn(Rule rule, NodeUse node) {
    long inUse = 0;
    for (NodeUse.Holding holding : node.holdings()) {
      Charge charge = charges.get(holding.tenant().job());
      if (charge != null && rulesFor(charge.standing()).contains(rule)) {
        inUse += rule.quota().measure() == Quota.Measure.CPUS ? holding.share().cpus() : 1;
      }
    }
    return inUse;
  }
}
