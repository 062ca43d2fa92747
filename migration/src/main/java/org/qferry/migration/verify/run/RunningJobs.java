package org.qferry.migration.verify.run;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.check.ProbeWriter;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.ProbeSender;
import org.qferry.migration.verify.live.Reply;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.model.user.Account;

/** The checks that start jobs. */
public record RunningJobs(
    OldSystem old,
    LiveCluster cluster,
    ProbeSender sender,
    ProbeWriter writer,
    Differences differences) {
  private static final int MORE_USERS = 3;
  private static final String ALL = "What only a running job shows";

  /**
   * @param kinds jobs that run in the same queue in both systems
   */
  public void check(List<Observation> kinds, NodeCommands commands, Consumer<String> progress)
      throws IOException {
    if (cluster.setting("PreemptParameters").contains("reclaim_licenses")) {
      differences.untried(
          ALL + ": with reclaim_licenses, a job could preempt somebody's job on any node.");
      return;
    }
    try (TinyJobs jobs = new TinyJobs(cluster.slurm(), sender, writer)) {
      Set<String> active = jobs.others().stream().map(TinyJobs.OtherJob::user).collect(toSet());
      JobPool pool = new JobPool(old, cluster, ofIdleUsers(kinds, active), jobs.idleNodes());
      if (pool.kinds().isEmpty()) {
        differences.untried(
            ALL
                + ": that takes an idle node outside reservations, and a user who has no job queued.");
        return;
      }
      // First, since no other job is to meet a prologue that fails.
      new JobWorldCheck(pool, jobs, cluster, differences, commands).check(progress);
      new RunningLimitCheck(pool, jobs, cluster, differences).check(progress);
      new PreemptionCheck(pool, jobs, cluster, differences).check(progress);
    }
  }

  /**
   * Those of users who have no job queued, whose limits nobody else needs. A few more such users
   * get a job in each queue, since one user of a kind cannot stand for all where limits are shared.
   */
  private List<Observation> ofIdleUsers(List<Observation> kinds, Set<String> active)
      throws IOException {
    List<Observation> idle = new ArrayList<>(kinds);
    idle.removeIf(kind -> active.contains(kind.probe().user().user()));
    List<Account> users = idle.stream().map(kind -> kind.probe().user()).distinct().toList();
    Set<Probe> seen = kinds.stream().map(Observation::probe).collect(toSet());
    Map<String, Observation> byQueue = new LinkedHashMap<>();
    kinds.forEach(kind -> byQueue.putIfAbsent(kind.old().queue(), kind));
    for (Observation kind : byQueue.values()) {
      List<Probe> probes =
          users.stream()
              .map(kind.probe()::by)
              .filter(probe -> !seen.contains(probe) && old.run(probe).isPresent())
              .limit(MORE_USERS)
              .toList();
      for (Probe probe : probes) {
        OldOutcome.Runs runs = old.run(probe).orElseThrow();
        if (sender.queue(probe.user(), writer.plain(probe)) instanceof Reply.Taken taken
            && taken.partition().equals(writer.partition(runs.queue()))) {
          idle.add(new Observation(probe, writer.typed(probe), runs, taken.job().orElseThrow()));
        }
      }
    }
    return idle;
  }
}
