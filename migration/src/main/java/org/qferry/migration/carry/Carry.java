package org.qferry.migration.carry;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.qferry.cluster.Caller;
import org.qferry.dialects.SavedQueues;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;

/**
 * One run of {@code qferry carry}. Each job is put in place held, and all are released at the end.
 */
public final class Carry {
  /** What has become of the jobs that were running when the copy was made. */
  public enum Running {
    LEFT,
    KILLED
  }

  /** Is told how many jobs of how many are done. It ends the carry by failing. */
  public interface Progress {
    void report(int done, int all) throws IOException;
  }

  /**
   * @param now in the admin's time zone
   */
  public record Choices(Path directory, Running running, boolean isDryRun, ZonedDateTime now) {}

  /**
   * Two carries at once would each find a job missing. A killed one may also take a moment to
   * notice.
   */
  private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

  private Carry() {}

  public static CarryResult run(Cluster cluster, Caller caller, Choices choices, Progress progress)
      throws IOException, RefusedException, InterruptedException {
    ONE_AT_A_TIME.lockInterruptibly();
    try {
      cluster.refreshSite(SiteDetail.WITHOUT_LIMITS);
      Handover handover = cluster.handover();
      List<Job> present = handover.jobs();
      SavedQueue saved =
          SavedQueues.read(
              choices.directory(),
              cluster.site(),
              present.stream()
                  .filter(Job::runsOnOldSystem)
                  .map(job -> job.id().number())
                  .collect(Collectors.toSet()));
      try (CarryJournal journal = new CarryJournal(cluster.home(), saved.dialect())) {
        return run(
            new CarryRun(
                cluster,
                handover,
                caller,
                choices,
                saved,
                journal,
                new Owners(caller),
                new ArrayList<>(),
                new ArrayList<>(saved.warnings())),
            present,
            progress);
      }
    } finally {
      ONE_AT_A_TIME.unlock();
    }
  }

  private static CarryResult run(CarryRun run, List<Job> present, Progress progress)
      throws IOException, RefusedException {
    SavedQueue saved = run.saved();
    if (run.journal()
        .number("copy")
        .filter(later -> later > saved.savedAt().getEpochSecond())
        .isPresent()) {
      throw CarryRun.refusal(
          run.choices().directory()
              + " is older than a copy that has been carried, and a job that waits in it may have run since. Nothing is changed");
    }
    SiteTransfer site = new SiteTransfer(run);
    OutcomeList outcomes = new OutcomeList(run);
    JobTransfer jobs = new JobTransfer(run, present, outcomes);
    jobs.check(!run.journal().has("copy"));
    Set<String> stopped = site.stoppedQueues();
    if (run.isDryRun()) {
      site.tellWhatIsDue();
    } else {
      run.record("copy", saved.savedAt().getEpochSecond());
      run.handover().reserveNumbers(saved.highestNumber());
      site.before(jobs.queues());
    }
    jobs.move(stopped, progress);
    new LeftJobs(run, outcomes).settle(present);
    if (!run.isDryRun()) {
      site.after();
      run.journal().sync();
      run.handover().release();
    }
    return new CarryResult(
        run.isDryRun(),
        saved.namesServerInIds() ? "." + run.cluster().serverName() : "",
        outcomes.all(),
        run.siteChanges(),
        run.warnings());
  }
}
