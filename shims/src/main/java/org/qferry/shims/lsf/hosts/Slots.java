package org.qferry.shims.lsf.hosts;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.shims.text.JobFacts;

/** Slots by the state of the jobs that hold or want them. Openlava's counters never count jobs. */
public record Slots(long pending, long running, long suspended) {
  public static final Slots NONE = new Slots(0, 0, 0);

  /**
   * @param count how many of the job's slots to count
   */
  static Slots of(Job job, long count) {
    if (job.isWaiting()) {
      return new Slots(count, 0, 0);
    } else if (JobFacts.isIn(job, JobState.Phase.SUSPENDED)) {
      return new Slots(0, 0, count);
    }
    return job.isRunning() ? new Slots(0, count, 0) : NONE;
  }

  /** Of unfinished jobs, summed for each queue, user or the like. */
  public static Map<String, Slots> by(List<Job> jobs, Function<Job, String> name) {
    return jobs.stream()
        .filter(job -> !job.isFinished())
        .collect(
            Collectors.toMap(name, job -> of(job, JobFacts.tasks(job)), Slots::plus, TreeMap::new));
  }

  /** For the users that pass a test, out of those that {@link #by} has summed. */
  public static Slots ofUsers(Map<String, Slots> byUser, Predicate<String> test) {
    return byUser.entrySet().stream()
        .filter(user -> test.test(user.getKey()))
        .map(Map.Entry::getValue)
        .reduce(NONE, Slots::plus);
  }

  Slots plus(Slots other) {
    return new Slots(pending + other.pending, running + other.running, suspended + other.suspended);
  }

  public long all() {
    return pending + running + suspended;
  }
}
