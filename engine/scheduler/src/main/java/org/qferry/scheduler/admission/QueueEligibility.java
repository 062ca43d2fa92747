package org.qferry.scheduler.admission;

import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.scheduler.demand.Demand;

/** What can become of a job in one queue, whatever else is running. */
public sealed interface QueueEligibility {
  /** It will start when its turn comes. */
  record Open(Demand demand, JobRequest request) implements QueueEligibility {}

  /** It cannot start until the job or the site changes. */
  record Barred(WaitReason reason) implements QueueEligibility {}
}
