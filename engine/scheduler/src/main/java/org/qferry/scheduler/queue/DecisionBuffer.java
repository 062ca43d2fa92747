package org.qferry.scheduler.queue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;

/**
 * Gathers one event's decisions: each changed job once, as it finally stands, and then the acts.
 */
final class DecisionBuffer {
  private final Map<Long, Submission> accepted = new LinkedHashMap<>();
  private final Map<JobId, Job> changed = new LinkedHashMap<>();
  private final List<Decision> acts = new ArrayList<>();

  void accepted(Submission submission) {
    accepted.put(submission.number(), submission);
  }

  void changed(Job job) {
    changed.put(job.id(), job);
  }

  void act(Decision decision) {
    acts.add(decision);
  }

  /**
   * @param withReason brings a waiting job's reason up to date
   */
  List<Decision> drain(UnaryOperator<Job> withReason) {
    List<Decision> decisions = new ArrayList<>();
    accepted.values().forEach(submission -> decisions.add(new Decision.Accepted(submission)));
    changed.values().forEach(job -> decisions.add(new Decision.Changed(withReason.apply(job))));
    decisions.addAll(acts);
    return decisions;
  }
}
