package org.qferry.sites.convert.slurm.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.output.Output;

/**
 * Limits that are pools of licences. job_submit.lua has each job that a limit is for ask for as
 * many as it counts. Slurm lets nothing override a pool, and needs no slurmdbd for one.
 */
public final class LicenceCounters {
  /** What job_submit.lua calls each measure that it can count. */
  public static final Map<Quota.Measure, String> MEASURES =
      Map.of(
          Quota.Measure.JOBS, "jobs",
          Quota.Measure.CPUS, "cpus",
          Quota.Measure.NODES, "nodes",
          Quota.Measure.MEGABYTES, "memory");

  /** job_submit.lua holds each job against all of them, while slurmctld waits. */
  private static final int MOST = 5000;

  /** What the name of each pool starts with. */
  public static final String PREFIX = "limit_";

  private final Output out;
  private final Map<String, Quota> byLicence = new LinkedHashMap<>();

  LicenceCounters(Output out) {
    this.out = out;
  }

  /** A pool is one for all its jobs, and a job does not say which host it will get. */
  public static boolean canHold(Quota quota) {
    return MEASURES.containsKey(quota.measure())
        && !quota.scope().names().containsValue(Scope.EACH)
        && quota.scope().name(Scope.Dimension.HOST).isEmpty();
  }

  void add(Quota quota) {
    if (byLicence.size() == MOST) {
      out.dropped(
          quota.origin(),
          "at most " + MOST + " limits can be pools of licences",
          "Limit groups or queues, rather than each user in each queue.");
      return;
    }
    String name = name(quota);
    while (byLicence.putIfAbsent(name, quota) != null) {
      name += "_";
    }
    out.carried(
        quota.origin(),
        "slurm.conf: the licence " + name + ", which job_submit.lua has these jobs ask for");
    if (quota.measure() == Quota.Measure.NODES) {
      out.approximated(
          quota.origin(),
          "a job counts for the nodes that it asks for, or for one if it asks only for CPUs",
          Outcome.ADMISSION,
          Outcome.LIMITS);
    }
  }

  /** Of the pool for a quota that one {@link #canHold}. */
  public static String name(Quota quota) {
    return quota.scope().names().entrySet().stream()
        .map(part -> word(part.getKey()) + "_" + SlurmNames.account(part.getValue()) + "_")
        .collect(joining("", PREFIX, requireNonNull(MEASURES.get(quota.measure()))));
  }

  /** What job_submit.lua calls a dimension. */
  public static String word(Scope.Dimension dimension) {
    return dimension == Scope.Dimension.ACCOUNT
        ? "project"
        : dimension.name().toLowerCase(Locale.ROOT);
  }

  public Map<String, Quota> byLicence() {
    return Collections.unmodifiableMap(byLicence);
  }
}
