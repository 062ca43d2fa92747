package org.qferry.scheduler.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;

/** What users' commands do to the order of a queue's waiting jobs, on either back end. */
public final class WaitingOrder {
  public static final Comparator<Job> BY_RANK =
      Comparator.comparingLong(Job::rank).thenComparing(Job::id);

  private WaitingOrder() {}

  /**
   * @param line in its present order, with the jobs to move among it
   */
  public static List<Job> moved(List<Job> line, Set<JobId> ids, Change.Reorder change) {
    List<Job> order =
        new ArrayList<>(line.stream().filter(job -> !ids.contains(job.id())).toList());
    int steps = Math.min(Math.max(0, change.position() - 1), order.size());
    order.addAll(change.fromTop() ? steps : order.size() - steps, among(line, ids));
    return order;
  }

  /** Each of the two sets goes where the first job of the other was. */
  public static List<Job> swapped(List<Job> line, Set<JobId> some, Set<JobId> others) {
    if (!Collections.disjoint(some, others)) {
      return line;
    }
    List<Job> these = among(line, some);
    List<Job> those = among(line, others);
    List<Job> order = new ArrayList<>();
    for (Job job : line) {
      if (job.id().equals(these.get(0).id())) {
        order.addAll(those);
      } else if (job.id().equals(those.get(0).id())) {
        order.addAll(these);
      } else if (!some.contains(job.id()) && !others.contains(job.id())) {
        order.add(job);
      }
    }
    return order;
  }

  /** Jobs of equal priority keep their order. */
  public static List<Job> byUserPriority(List<Job> line) {
    return line.stream()
        .sorted(Comparator.comparingInt((Job job) -> userPriority(job.request())).reversed())
        .toList();
  }

  public static int userPriority(JobRequest job) {
    return job.get(Timing.USER_PRIORITY).orElse(0);
  }

  private static List<Job> among(List<Job> line, Set<JobId> ids) {
    return line.stream().filter(job -> ids.contains(job.id())).toList();
  }
}
