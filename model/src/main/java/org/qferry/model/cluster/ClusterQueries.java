package org.qferry.model.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;

/** What can be asked of a queue of jobs without changing it. Safe to call from many threads. */
public interface ClusterQueries {
  /** Its {@link Site#SERVER_NAME} is always set. */
  Site site();

  /**
   * For a command that only shows jobs: what it is told may be up to two seconds old. It still sees
   * its caller's own changes, and no job is unknown by an old answer.
   */
  default void allowRecentAnswers() {}

  /** For a command that shows or changes the site. Others may get one that is a little old. */
  default void refreshSite(SiteDetail detail) {}

  /**
   * What the site's files ask for and the back end does not do, in sentences without their last
   * stop.
   */
  default List<String> notInForce() {
    return List.of();
  }

  /** The directory under which its {@link JobObserver}s keep their logs. */
  Path home();

  /** Where and when a job would run. Nothing is submitted. */
  Forecast forecast(JobRequest request, Submitter submitter) throws RefusedException;

  /** The number that the next job will get, unless another is submitted first. */
  long nextNumber();

  /** Every job still known, finished ones too, in the order of their ids. */
  List<Job> jobs();

  /** Those that wait or run. Unlike {@link #jobs()}, it needs no record of the past. */
  default List<Job> unfinishedJobs() {
    return jobs().stream().filter(job -> !job.isFinished()).toList();
  }

  /** The job, the element, or all of the array's elements. None if the id is unknown. */
  List<Job> jobs(JobId id);

  List<NodeStatus> nodes();

  /** Those that have been made by name. A job can also name one that has not. */
  default List<JobGroup> jobGroups() {
    return site().list(Site.JOB_GROUPS);
  }

  /** Why a job waits, and when it should start. It quotes the job's directives. */
  Explanation explain(JobId id) throws RefusedException;

  /** The order of the waiting jobs, what is promised to them, the reservations and past use. */
  Schedule schedule();

  /** Absent on the built-in engine, whose schedule, logs and machine tell all that there is. */
  default Optional<Reports> reports() {
    return Optional.empty();
  }

  /** The schedule with all its reservations and promises, which may take longer to get. */
  default Schedule plans() {
    return reports().map(Reports::plans).orElseGet(this::schedule);
  }

  /** From its submission on. */
  List<Moment> history(Job job) throws IOException;

  /** What a job has used so far. */
  Ending.Usage usage(Job job);

  /** Of a running job's script, which is also its session's id. */
  Optional<Long> processId(Job job);

  /** Returns when the jobs of {@code id} pass the test, or at the latest after {@code patience}. */
  List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException;

  /**
   * For the command that submitted an interactive job, once that has started.
   *
   * @param exported the variables that it was submitted with
   */
  Attachment attachment(Job job, Environment exported) throws InterruptedException;
}
