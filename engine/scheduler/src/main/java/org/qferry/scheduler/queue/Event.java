package org.qferry.scheduler.queue;

import java.util.List;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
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

  /** Time has passed, or the scheduler has just been restored. */
  record Tick() implements Event {}
}
