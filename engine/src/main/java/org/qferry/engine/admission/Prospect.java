package org.qferry.engine.admission;

import org.qferry.engine.demand.Demand;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;

/** What can become of a job in one queue, whatever else is running. */
public sealed interface Prospect {
  /** It will start when its turn comes. */
  record Open(Demand demand, JobRequest request) implements Prospect {}

  /** It cannot start until the job or the site changes. */
  record Barred(WaitReason reason) implements Prospect {}
}
