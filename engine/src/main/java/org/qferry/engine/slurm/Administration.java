package org.qferry.engine.slurm;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.control.Controls;
import org.qferry.engine.slurm.site.ClusterSite;
import org.qferry.engine.slurm.site.SiteFiles;
import org.qferry.engine.slurm.site.SiteUpdates;
import org.qferry.engine.slurm.status.Tracked;
import org.qferry.engine.slurm.submit.Gatekeeper;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;

/**
 * A manager's changes to the site: to the old site's files, if there are any, and to Slurm.
 *
 * @param afresh asks Slurm anew each time
 */
record Administration(
    Optional<SiteFiles> files, Slurm slurm, Supplier<Gatekeeper> afresh, Clock clock) {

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
            ? files.map(SiteFiles::site)
            : Optional.of(files.orElseThrow().read(commands));
    ClusterSite before = afresh.get().site();
    SiteUpdates.apply(slurm, before, read, changes);
    if (files.isPresent() && !slurm.isDryRun()) {
      files.get().keep(read.orElseThrow(), commands);
    }
    Gatekeeper after = afresh.get();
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

  private void routeOnward(Gatekeeper keeper) throws IOException {
    for (Tracked job : keeper.listing().unfinished()) {
      if (job.kept().flatMap(kept -> kept.record().terms().gate()).orElse(null)
          instanceof WaitReason.QueueStopped) {
        try {
          new Controls(keeper, clock.instant()).routeOnward(job);
        } catch (RefusedException e) {
          // No destination takes it, so it stays in the routing queue, as in Torque.
        }
      }
    }
  }
}
