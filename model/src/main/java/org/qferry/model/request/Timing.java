package org.qferry.model.request;

import java.time.Instant;
import java.util.List;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.source.Key;

/** When a job may start, and how often. */
public final class Timing {
  public static final Key<JobRequest, Boolean> HELD = new Key<>("held");
  public static final Key<JobRequest, Instant> BEGIN = new Key<>("begin");

  /** The job is ended then, whether it has started or not. */
  public static final Key<JobRequest, Instant> DEADLINE = new Key<>("deadline");

  public static final Key<JobRequest, Dependency> DEPENDENCY = new Key<>("dependency");

  /** Cancel the job when its dependency can no longer be met, rather than let it wait. */
  public static final Key<JobRequest, Boolean> CANCEL_IF_UNMEETABLE =
      new Key<>("cancel_if_unmeetable");

  /** Other jobs that are to wait for this one. Each must expect it: {@link Dependency.Expected}. */
  public static final Key<JobRequest, List<Dependency.Reached>> BEFORE = new Key<>("before");

  public static final Key<JobRequest, ArraySpec> ARRAY = new Key<>("array");

  /** Each element of an array gets a job number of its own when it starts. */
  public static final Key<JobRequest, Boolean> OWN_ELEMENT_NUMBERS =
      new Key<>("own_element_numbers");

  /** Higher goes later. */
  public static final Key<JobRequest, Integer> NICE = new Key<>("nice");

  /** Orders one user's jobs; higher goes sooner, and 0 is usual. */
  public static final Key<JobRequest, Integer> USER_PRIORITY = new Key<>("user_priority");

  public static final Key<JobRequest, Boolean> RERUNNABLE = new Key<>("rerunnable");

  /** With one of these the job waits again. They replace its queue's. */
  public static final Key<JobRequest, List<Integer>> REQUEUE_EXIT_CODES =
      new Key<>("requeue_exit_codes");

  /**
   * The index of the one element that has this request, having been changed apart from its array.
   */
  public static final Key<JobRequest, Integer> ELEMENT = new Key<>("element");

  private Timing() {}
}
