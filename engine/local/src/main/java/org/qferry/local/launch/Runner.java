package org.qferry.local.launch;

import java.util.List;
import java.util.function.Consumer;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Signal;
import org.qferry.model.site.Site;

/**
 * Carries out the scheduler's decisions about processes, later but in the order asked. A crash may
 * lose what has been asked, so each step is safe to repeat.
 */
public interface Runner {
  /** {@code onEnd} is called once, when all the job's processes have gone. */
  void start(Job job, Site site, Consumer<Ending> onEnd);

  /**
   * For a job that an earlier server started, or was about to. It never runs a second time, and
   * gets any order that its state implies.
   */
  void takeUp(Job job, Site site, Consumer<Ending> onEnd);

  void stop(Job job);

  void send(Job job, Signal signal, boolean scriptOnly);

  void retime(Job job);

  /**
   * For a job whose change has been stored: it may have ended, gone back to wait, or started again.
   */
  void clearAwayPastRun(Job job);

  /** Removes what a crash, or a reader that went away, left of jobs that are over. */
  void clearAwayAllBut(List<Job> running);
}
