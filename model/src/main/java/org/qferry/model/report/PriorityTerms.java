package org.qferry.model.report;

import java.util.List;
import java.util.Map;
import org.qferry.model.JobId;

/**
 * Waiting jobs' priorities, each as a sum.
 *
 * @param weights of the factors that count, as the scheduler's settings write them
 * @param jobs the highest first
 */
public record PriorityTerms(Map<Factor, String> weights, List<Sum> jobs) {
  /** What gives points. */
  public enum Factor {
    /** Whatever the site's own rules have given the job. */
    SITE,
    ASSOCIATION,
    QOS,
    QUEUE,
    NICE,
    FAIRSHARE,
    WAIT,
    SIZE,
    RESOURCES
  }

  /**
   * @param points none if a manager has set the priority
   */
  public record Sum(JobId job, long priority, Map<Factor, Double> points) {}
}
