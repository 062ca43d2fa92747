package org.qferry.migration.verify.probe;

import org.qferry.model.job.Refusal;
import org.qferry.model.request.JobRequest;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.policy.JobCredentials;

/** What the old system does with a job, on an idle cluster. */
public sealed interface OldOutcome {
  /**
   * @param admitted with its queue and its defaults
   */
  record Runs(Admission.Admitted admitted, JobCredentials credentials) implements OldOutcome {
    public String queue() {
      return admitted.queues().get(0);
    }

    public JobRequest request() {
      return admitted.request();
    }
  }

  /**
   * @param waits it is taken, and waits for ever
   */
  record NeverRuns(Refusal why, boolean waits) implements OldOutcome {}

  /** It cannot be said, or it waits on something that passes, such as a node that is down. */
  record Undecided() implements OldOutcome {}
}
