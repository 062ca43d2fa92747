package org.qferry.scheduler.queue;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;

/** Something that the scheduler must react to. */
public sealed interface Event {
  record Submitted(JobRequest request, Submitter submitter, List<Diagnostic> warnings)
      implements Event {}

  /**
   * A change that its caller has the right to make. An array's number stands for every element that
   * the change can apply to; it is refused only if there is none.
   */
  record Requested(JobId id, Change change) implements Event {}

  /** A running job's processes are all gone. */
  record Ended(JobId id, Ending ending) implements Event {}

  /** The site has changed. Running jobs keep what they hold. */
  record Reconfigured(Site site) implements Event {}

  /** A step of a {@link org.qferry.model.cluster.Handover}. */
  sealed interface OfHandover extends Event {}

  record NumbersReserved(long first) implements OfHandover {}

  /** A finished job gives its number up. */
  record NumberFreed(long number) implements OfHandover {}

  record Placed(List<Job> elements) implements OfHandover {}

  record Settled(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      implements OfHandover {}

  record AllPlaced() implements OfHandover {}

  record UseEntered(List<PastUse> use) implements OfHandover {}

  /** Time has passed, or the scheduler has just been restored. */
  record Tick() implements Event {}
}
