package org.qferry.model.cluster;

import java.util.List;
import java.util.Map;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.report.FairShare;
import org.qferry.model.report.NodeLoad;
import org.qferry.model.report.PriorityTerms;

/**
 * What a scheduler with daemons of its own knows, beyond its queue. Each answer costs it calls that
 * a listing can do without, and holds only what it lets the caller see.
 */
public interface Reports {
  /** {@link ClusterQueries#schedule()}, with the reservations and the promised starts. */
  Schedule plans();

  /**
   * The waiting jobs that a limit or a rule keeps back, each with the scheduler's name for that.
   */
  Map<JobId, String> blocked();

  /**
   * The jobs, of which those that the scheduler only says are over some limit have been given the
   * quota that it is, as far as the jobs in sight show that.
   */
  List<Job> withQuotas(List<Job> jobs);

  /** By the nodes' names. */
  Map<String, NodeLoad> loads();

  /** Refused if the scheduler keeps no account of use. */
  FairShare fairShare() throws RefusedException;

  /** Refused if its priorities are no sums. */
  PriorityTerms priorities() throws RefusedException;

  /** However long ago they were last listed. */
  Past ended(Past.Query query);

  /** Whether the caller may see what the server has logged of this user's jobs. */
  boolean showsLogsOf(String user);
}
