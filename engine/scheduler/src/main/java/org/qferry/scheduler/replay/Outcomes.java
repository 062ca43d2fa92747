package org.qferry.scheduler.replay;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What became of each job of a replay, by its place among the arrivals. Times are epoch seconds.
 */
public final class Outcomes {
  /** The start of a job that did not run. */
  public static final long NEVER = -1;

  private final long[] starts;
  private final long[] ends;
  private final @Nullable String[] queues;
  private final @Nullable JobProblem[] problems;
  private final Map<JobProblem, JobProblem> distinct = new HashMap<>();

  private double thrift;
  private long preemptions;

  Outcomes(int jobs) {
    starts = new long[jobs];
    Arrays.fill(starts, NEVER);
    ends = starts.clone();
    queues = new String[jobs];
    problems = new JobProblem[jobs];
  }

  /** Of several starts, the last counts. */
  void started(int job, String queue, long start) {
    queues[job] = queue;
    starts[job] = start;
  }

  void ended(int job, long end) {
    ends[job] = end;
  }

  void preempted() {
    preemptions++;
  }

  /** How many times a job had to give way. */
  public long preemptions() {
    return preemptions;
  }

  void suffered(int job, JobProblem problem) {
    problems[job] = distinct.computeIfAbsent(problem, first -> first);
  }

  void setThrift(double fraction) {
    thrift = fraction;
  }

  /** The fraction of backfill's passes that reused an earlier plan. */
  public double thrift() {
    return thrift;
  }

  public long start(int job) {
    return starts[job];
  }

  public long end(int job) {
    return ends[job];
  }

  /** Where it ran. */
  public Optional<String> queue(int job) {
    return Optional.ofNullable(queues[job]);
  }

  public Optional<JobProblem> problem(int job) {
    return Optional.ofNullable(problems[job]);
  }
}
