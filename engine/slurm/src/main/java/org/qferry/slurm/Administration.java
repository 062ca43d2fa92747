package org.qferry.slurm;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.control.Controls;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.OldSite;
import org.qferry.slurm.site.SiteUpdates;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.SlurmAdmission;

/**
 * A manager's changes to the site: to the old site's files, if there are any, and to Slurm.
 *
 * @param afresh asks Slurm anew each time
 */
record Administration(
    Optional<OldSite> files, Slurm slurm, Supplier<SlurmAdmission> afresh, Clock clock) {

  void check() throws RefusedException {
    if (files.isPresent()) {
      files.get().read(List.of());
    }
  }

  void reread() throws IOException, RefusedException {
    if (files.isPresent() && !slurm.isDryRun()) {
      files.get().keep(files.get().read(List.of()), List.of());
    }
  }

  void amend(List<SiteChange> changes) throws IOException, RefusedException {
    List<String> commands =
        changes.stream()
            .filter(SiteChange.Commands.class::isInstance)
            .map(change -> ((SiteChange.Commands) change).text())
            .toList();
    if (files.isEmpty() && !commands.isEmpty()) {
      throw new RefusedException(
          new Refusal.Unavailable("with no --site, Slurm keeps the settings: use scontrol update"));
    }
    Optional<Site> read =
        commands.isEmpty()
            ? files.map(OldSite::site)
            : Optional.of(files.orElseThrow().read(commands));
    ClusterSite before = afresh.get().site();
    SiteUpdates.apply(slurm, before, read, changes);
    if (files.isPresent() && !slurm.isDryRun()) {
      files.get().keep(read.orElseThrow(), commands);
    }
    SlurmAdmission after = afresh.get();
    if (after.site().site().queues().stream()
        .anyMatch(queue -> hasStartedRouting(queue, before.site()))) {
      routeOnward(after);
    }
  }

  private static boolean hasStartedRouting(Queue queue, Site before) {
    return queue.routes()
        && !queue.is(Queue.STOPPED)
        && before.queue(queue.name()).filter(old -> old.is(Queue.STOPPED)).isPresent();
  }

  private void routeOnward(SlurmAdmission slurmAdmission) throws IOException {
    for (TrackedJob job : slurmAdmission.listing().unfinished()) {
      if (job.kept().flatMap(kept -> kept.record().terms().gate()).orElse(null)
          instanceof WaitReason.QueueStopped) {
        try {
          new Controls(slurmAdmission, clock.instant()).routeOnward(job);
        } catch (RefusedException e) {
          // No destination takes it, so it stays in the routing queue, as in Torque.
        }
      }
    }
  }
}
