package org.qferry.shims.text;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.site.Policy;

/** What every dialect shows of a job, whichever dialect sent it. */
public final class JobFacts {
  private JobFacts() {}

  public static String name(Job job) {
    return Text.plain(job.request().name());
  }

  /** As given, once it has started; until then, as asked. */
  public static int nodes(Job job) {
    return job.run()
        .map(run -> run.allocation().nodes().size())
        .orElseGet(() -> asked(job, Chunk::fewestNodes));
  }

  public static int tasks(Job job) {
    return job.run()
        .map(run -> run.allocation().tasks())
        .orElseGet(() -> asked(job, Chunk::fewestTasks));
  }

  public static int cpus(Job job) {
    return job.run()
        .map(run -> run.allocation().cpus())
        .orElseGet(() -> asked(job, Chunk::fewestCpus));
  }

  public static Optional<Instant> started(Job job) {
    return job.run().map(Run::started);
  }

  public static Optional<Instant> ended(Job job) {
    return job.ending().map(Ending::at);
  }

  /** When its time limit runs out, once it has started. */
  public static Optional<Instant> deadline(Job job) {
    return job.run().flatMap(run -> run.timeLimit().map(run.started()::plus));
  }

  public static Optional<Ending.Exit> exit(Job job) {
    return job.ending().flatMap(Ending::exit);
  }

  /** What went wrong around its script. */
  public static Optional<String> notes(Job job) {
    return job.ending()
        .map(ending -> String.join("; ", ending.notes()))
        .filter(notes -> !notes.isEmpty());
  }

  /** Of such a job Slurm lists only the last run, and its accounting has the others. */
  public static boolean hasEndedAfterRequeue(Job job) {
    return job.isFinished() && job.starts() > 1;
  }

  public static boolean isRerunnable(Job job) {
    return job.request().get(Timing.RERUNNABLE).orElse(true);
  }

  public static String submitDirectory(Job job) {
    return Text.plain(job.submission().submitter().directory().text());
  }

  public static int asked(Job job, ToIntFunction<Chunk> measure) {
    return job.request().chunks().stream().mapToInt(measure).sum();
  }

  public static List<String> hosts(Job job) {
    return job.run().map(run -> run.allocation().nodeNames()).orElse(List.of());
  }

  public static Optional<Duration> timeLimit(Job job) {
    return job.run().isPresent() ? job.run().get().timeLimit() : job.request().get(Limits.WALLTIME);
  }

  public static Duration elapsed(Job job, Instant now) {
    Instant until = job.ending().map(Ending::at).orElse(now);
    return job.run()
        .map(run -> Duration.between(run.started(), until))
        .filter(time -> !time.isNegative())
        .orElse(Duration.ZERO);
  }

  public static Optional<WaitReason> waitReason(Job job) {
    return job.state() instanceof JobState.Waiting waiting
        ? Optional.of(waiting.reason())
        : Optional.empty();
  }

  public static boolean isIn(Job job, JobState.Phase phase) {
    return job.state() instanceof JobState.Running running && running.phase() == phase;
  }

  /**
   * A path with what is known filled in.
   *
   * @param fullId the job's id as the asking dialect prints it
   */
  public static String path(Job job, PathTemplate path, String fullId) {
    StringBuilder text = new StringBuilder();
    for (PathTemplate.Part part : path.parts()) {
      text.append(part instanceof PathTemplate.Gap gap ? filled(job, gap, fullId) : part);
    }
    return Text.plain(text.toString());
  }

  private static String filled(Job job, PathTemplate.Gap gap, String fullId) {
    String text =
        switch (gap.field()) {
          case SUBMIT_DIRECTORY -> job.submission().submitter().directory().text();
          case HOME -> job.owner().home();
          case USER -> job.owner().user();
          case NAME -> job.request().name();
          case NUMBER -> Long.toString(job.id().number());
          case OWN_NUMBER -> Long.toString(ownNumber(job));
          case FULL_ID -> fullId;
          case INDEX -> Integer.toString(job.id().index().orElse(0));
          case INDEX_DIGIT -> Integer.toString(job.id().index().orElse(0) % 10);
          case RESTARTS -> Integer.toString(Math.max(0, job.starts() - 1));
          case NODE -> job.run().map(run -> run.allocation().firstNode()).orElse("%N");
        };
    return "0".repeat(Math.max(0, gap.width() - text.length())) + text;
  }

  public static long ownNumber(Job job) {
    return job.run().map(Run::ownNumber).orElse(job.id().number());
  }

  /** The elements of each array together, in the order of their first. */
  public static Collection<List<Job>> bySubmission(List<Job> jobs) {
    return Grouping.inOrder(jobs, job -> job.id().number()).values();
  }

  /**
   * For jobs whose reasons to wait are to be shown. On Slurm it costs more calls, if one is over a
   * limit.
   */
  public static List<Job> withQuotas(List<Job> jobs, Cluster cluster) {
    boolean isLimitNamed = jobs.stream().anyMatch(Job::mayWaitForAQuota);
    boolean mayBeUnnamed =
        cluster.site().has(Policy.QUOTAS) && jobs.stream().anyMatch(Job::waitsWithoutReason);
    if (!(isLimitNamed || mayBeUnnamed) || cluster.reports().isEmpty()) {
      return jobs;
    } else if (isLimitNamed) {
      cluster.refreshSite(SiteDetail.WITH_LIMITS);
    }
    return cluster.reports().orElseThrow().withQuotas(jobs);
  }
}
