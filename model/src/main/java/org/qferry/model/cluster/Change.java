package org.qferry.model.cluster;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;

/** Something that a user asks to have done to a job. */
public sealed interface Change {
  /**
   * @param asDone a job that has started then counts as having exited 0
   */
  record Cancel(boolean asDone) implements Change {
    public Cancel() {
      this(false);
    }
  }

  /** Cancel it, and drop it from listings as soon as it has ended. */
  record Purge() implements Change {}

  /** A running job keeps the hold and goes on running. */
  record Hold(Set<Job.Hold> holds) implements Change {}

  record Release(Set<Job.Hold> holds) implements Change {}

  record Suspend() implements Change {}

  record Resume() implements Change {}

  /**
   * @param scriptOnly to the script's own process, rather than to all of the job's
   */
  record Send(Signal signal, boolean scriptOnly) implements Change {}

  /**
   * Changes a request, which must pass its queue's limits again. Of a running job, only the labels
   * and the walltime can change.
   */
  record Alter(JobRequest changes, Set<Key<JobRequest, ?>> removed, Set<String> removedAttributes)
      implements Change {
    public Alter(JobRequest changes, Set<Key<JobRequest, ?>> removed) {
      this(changes, removed, Set.of());
    }

    /** All that it sets or takes away. */
    public Set<Key<JobRequest, ?>> keys() {
      Set<Key<JobRequest, ?>> keys = new HashSet<>(changes.settings().keys());
      keys.addAll(removed);
      return keys;
    }

    /** Whether it touches neither what a job holds nor when it starts. */
    public boolean suitsRunningJob() {
      return keys().equals(Set.of(Timing.ARRAY))
          || Set.of(
                  Labels.NAME,
                  Labels.ACCOUNT,
                  Labels.QOS,
                  Labels.COMMENT,
                  Labels.MAIL_ON,
                  Labels.MAIL_TO,
                  Limits.WALLTIME,
                  Timing.RERUNNABLE,
                  Timing.USER_PRIORITY)
              .containsAll(keys());
    }

    public JobRequest applyTo(JobRequest old) {
      JobRequest request = old;
      for (Key<JobRequest, ?> key : removed) {
        request = request.without(key);
      }
      Map<String, String> attributes = new LinkedHashMap<>(request.attributes());
      attributes.keySet().removeAll(removedAttributes);
      request =
          new JobRequest(request.dialect(), request.settings(), attributes)
              .overlaidWith(changes)
              .without(Timing.ARRAY);
      // An array keeps its elements: only how many may run at once can change.
      Sourced<ArraySpec> array = old.sourced(Timing.ARRAY).orElse(null);
      if (array == null) {
        return request;
      }
      OptionalInt atOnce = changes.get(Timing.ARRAY).orElse(array.value()).atOnce();
      return request.with(
          Timing.ARRAY, new ArraySpec(array.value().ranges(), atOnce), array.origin());
    }
  }

  /**
   * Sends it to another queue, whose defaults take the place of those it has. A running job keeps
   * what it holds.
   *
   * @param keepsSize it keeps its size, and its old defaults must reach the new queue's minimums
   */
  record Move(String queue, boolean keepsSize) implements Change {}

  /** Ends a running job and has it wait again, or has a finished one run again. */
  record Requeue(boolean held) implements Change {}

  /** Starts it out of turn, whatever its arch, its holds, its queue's state and the quotas. */
  record RunNow(Optional<String> host) implements Change {}

  /**
   * Moves it among the waiting jobs of its queue.
   *
   * @param position counted from 1
   * @param amongOwn only among its owner's jobs
   */
  record Reorder(int position, boolean fromTop, boolean amongOwn) implements Change {}

  /** Two waiting jobs change places. */
  record Swap(JobId other) implements Change {}

  /** Sets {@link Job#priority()}, or takes it away. */
  record SetPriority(OptionalLong priority) implements Change {}
}
