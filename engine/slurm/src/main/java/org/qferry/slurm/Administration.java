package org.qferry.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.dialects.SiteReader;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.slurm.admin.ChangePlan;
import org.qferry.slurm.admin.ConfFolder;
import org.qferry.slurm.admin.PlanExecution;
import org.qferry.slurm.admin.QmgrPlanner;
import org.qferry.slurm.admin.SettingsPlanner;
import org.qferry.slurm.admin.StatePlanner;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.site.AccountingQueries;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.site.OldSite;
import org.qferry.slurm.site.SiteCache;

/**
 * A manager's changes to the site. Each is planned and made under the lock of Slurm's folder, from
 * what Slurm holds then.
 *
 * @param slurm with the rights that the change is made with
 * @param cache of those rights
 */
record Administration(SlurmService service, Slurm slurm, SiteCache cache) {
  private interface Planner {
    void plan(ClusterSite site, ConfFolder folder, ChangePlan plan)
        throws IOException, RefusedException;
  }

  void check() throws RefusedException {
    if (service.files().isPresent()) {
      read(service.files().get());
    }
  }

  private static List<SourceFile> read(OldSite files) throws RefusedException {
    try {
      return files.readAgain();
    } catch (IOException e) {
      throw new RefusedException(new Refusal.Unavailable(Failures.describe(e)));
    }
  }

  /** Gives Slurm what has changed in the old files since it was last given any. */
  void reconfigure() throws IOException, RefusedException {
    OldSite files = service.files().orElse(null);
    if (files == null) {
      return;
    }
    List<SourceFile> read = read(files);
    List<SourceFile> applied = service.appliedFiles().orElse(files.files());
    change(
        true,
        (site, folder, plan) -> {
          Converted before = Converted.of(SiteReader.of(applied, site.live().commands()));
          Converted after = Converted.of(SiteReader.of(read, site.live().commands()));
          new SettingsPlanner(site, plan, before, after, before).plan(slurm, folder);
          new StatePlanner(site, plan).plan(before.old(), after.old(), List.of());
          if (site.inForce().isHandWritten() && plan.dropTableEdits()) {
            slurm.caller().warn("qferry: warning: " + SlurmNotices.HAND_WRITTEN + "\n");
          }
        });
    if (!slurm.isDryRun()) {
      files.keep(read);
      service.noteApplied(read);
    }
  }

  void amend(List<SiteChange> changes) throws IOException, RefusedException {
    List<String> lines =
        changes.stream()
            .flatMap(
                change ->
                    change instanceof SiteChange.Commands commands
                        ? commands.text().lines()
                        : Stream.empty())
            .toList();
    change(
        !lines.isEmpty(),
        (site, folder, plan) -> {
          List<String> all = new ArrayList<>(lines);
          for (SiteChange change : changes) {
            // While the server is stopped every partition is, and only the wording keeps the
            // switch.
            if (change instanceof SiteChange.StopQueue stop && site.site().is(Site.STOPPED)) {
              all.add("set queue " + stop.queue() + " started = " + !stop.stopped());
            }
          }
          if (all.isEmpty()) {
            new StatePlanner(site, plan).plan(site.site(), site.site(), changes);
          } else {
            new QmgrPlanner(site, plan, all).plan(slurm, folder, service.files(), changes);
          }
        });
  }

  /** For a change that does not depend on what Slurm holds. */
  void change(Consumer<ChangePlan> planner) throws IOException, RefusedException {
    change(false, (site, folder, plan) -> planner.accept(plan));
  }

  private void change(boolean needsLimits, Planner planner) throws IOException, RefusedException {
    try (ConfFolder folder = new ConfFolder(service.setup().root(), Config.read(slurm))) {
      ClusterSite site = current();
      if (!site.showsNodes() || !site.showsPartitions()) {
        throw new RefusedException(new Refusal.NotAManager());
      } else if (needsLimits) {
        site =
            cache.withLimits(
                site, AccountingQueries.limits(slurm, site.config(), PlanExecution.FOR_SLURMDBD));
      }
      ChangePlan plan = new ChangePlan();
      planner.plan(site, folder, plan);
      new PlanExecution(slurm, site, folder, plan).run();
    } finally {
      service.siteHasChanged();
    }
  }

  ClusterSite current() throws IOException {
    return cache.refresh(slurm, service.setup().clock().instant());
  }
}
