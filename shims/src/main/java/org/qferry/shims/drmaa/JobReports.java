package org.qferry.shims.drmaa;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.JobFacts;

/**
 * What DRMAA says of a job. The numbers are those of {@code drmaa.h}, and of {@code
 * library/drmaa/status.c}.
 */
final class JobReports {
  private static final int QUEUED = 0x10;
  private static final int RUNNING = 0x20;
  private static final int BY_SYSTEM = 1;
  private static final int BY_USER = 2;
  private static final int DONE = 0x30;
  private static final int FAILED = 0x40;

  private static final int EXITED = 0x100;
  private static final int SIGNALED = 0x200;
  private static final int ABORTED = 0x400;

  private JobReports() {}

  /** Of an array, that of a running element, or else of one that waits. */
  static int state(List<Job> jobs) {
    Job job = leading(jobs);
    if (job.state() instanceof JobState.Running running) {
      boolean isSuspended = running.phase() == JobState.Phase.SUSPENDED;
      return RUNNING + (!isSuspended ? 0 : running.isSuspendedForAnother() ? BY_SYSTEM : BY_USER);
    } else if (job.runsOnOldSystem()) {
      return RUNNING;
    } else if (job.isWaiting()) {
      return QUEUED
          + (job.holds().contains(Job.Hold.USER) ? BY_USER : 0)
          + (job.holds().stream().anyMatch(hold -> hold != Job.Hold.USER) ? BY_SYSTEM : 0);
    }
    return job.ending().orElseThrow().succeeded() ? DONE : FAILED;
  }

  /** Of an array that has ended, one that failed speaks for all. */
  static Job leading(List<Job> jobs) {
    return Collections.min(
        jobs,
        Comparator.comparingInt(
            job ->
                job.isRunning()
                    ? 0
                    : job.isWaiting() ? 1 : job.ending().orElseThrow().succeeded() ? 3 : 2));
  }

  static int status(Job job) {
    Ending ending = job.ending().orElseThrow();
    Ending.Exit exit = ending.exit().orElse(null);
    if (exit instanceof Ending.Exit.BySignal killed) {
      return SIGNALED + killed.signal().number();
    } else if (exit == null
        || Set.of(Ending.Cause.LAUNCH_FAILED, Ending.Cause.SETUP_FAILED, Ending.Cause.NOT_READY)
            .contains(ending.cause())) {
      return ending.cause() == Ending.Cause.LOST ? 0 : ABORTED;
    }
    // One that was ended, and exited 0 on the signal, must not pass for a success.
    return exit.shellStatus() == 0 && !ending.succeeded()
        ? SIGNALED + Signal.TERM.number()
        : EXITED + exit.shellStatus();
  }

  /** {@code NAME=VALUE}, with sizes in bytes and times in seconds. */
  static List<String> usage(Job job) {
    Ending ending = job.ending().orElseThrow();
    return new Attributes()
            .put("submission_time", job.submission().submitted().getEpochSecond())
            .put("start_time", JobFacts.started(job).map(Instant::getEpochSecond))
            .put("end_time", ending.at().getEpochSecond())
            .put("walltime", JobFacts.elapsed(job, ending.at()).toSeconds())
            .put("cpu", ending.usage().cpuTime().toSeconds())
            .put("mem", ending.usage().peakResident().bytes())
            .put("vmem", ending.usage().peakResident().bytes())
            .put("hosts", String.join(",", JobFacts.hosts(job)))
            .put("queue", job.queue())
            .map()
            .entrySet()
            .stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .toList();
  }
}
