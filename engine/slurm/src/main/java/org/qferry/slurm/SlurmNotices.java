package org.qferry.slurm;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.qferry.model.site.Policy;
import org.qferry.slurm.policy.Counter;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;

/** What the old site's files ask for, and the running Slurm does not do. */
final class SlurmNotices {
  static final String HAND_WRITTEN =
      "Slurm has no job_submit.lua from qferry convert, so the old site's routes, defaults and lists of users hold only for the old commands";

  private static final int MOST_NAMED = 5;

  private SlurmNotices() {}

  static List<String> of(ClusterSite site) {
    List<String> notices = new ArrayList<>();
    List<Counter> missing = site.inForce().missing();
    if (!missing.isEmpty()) {
      notices.add(
          "Slurm does not enforce the site's limits on the "
              + missing.stream().limit(MOST_NAMED).map(Counter::toString).collect(joining("; "))
              + (missing.size() > MOST_NAMED
                  ? "; and " + (missing.size() - MOST_NAMED) + " more"
                  : "")
              + ", since "
              + cause(site.config())
              + ". No command shows them");
    }
    if (site.base().old().has(Policy.SHARES) && !site.config().hasAccounting()) {
      notices.add("Slurm does not enforce the site's shares, since it has no slurmdbd");
    }
    List<String> bounds = site.inForce().boundsNotInSlurm(site.base());
    if (!bounds.isEmpty()) {
      notices.add(
          "Slurm does not enforce the queues' limits on "
              + String.join(", ", bounds)
              + ", since it has none such. They refuse no job");
    }
    if (site.inForce().isHandWritten()) {
      notices.add(HAND_WRITTEN);
    }
    return notices;
  }

  private static String cause(Config config) {
    if (!config.hasAccounting()) {
      return "it has no slurmdbd (see docs/convert.md)";
    }
    return config.enforcesLimits()
        ? "they were taken away, or sacctmgr.sh has not been run"
        : "AccountingStorageEnforce in slurm.conf lacks 'limits'";
  }
}
