package org.qferry.migration.verify.run;

import java.util.List;

/**
 * Jobs that fill a node, and jobs that then ask for it, one at a time.
 *
 * @param holders all start at once
 */
record PreemptionPlan(List<PinnedJob> holders, List<Challenge> challenges) {
  /**
   * @param oldFates of the holders, and then of this job
   */
  record Challenge(PinnedJob job, List<JobFate> oldFates) {
    boolean preempts() {
      return oldFates.get(oldFates.size() - 1) == JobFate.RUNS;
    }
  }
}
