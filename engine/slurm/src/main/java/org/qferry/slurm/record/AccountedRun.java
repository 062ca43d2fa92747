package org.qferry.slurm.record;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;

/**
 * A job from one submission or requeue to its next end, with all that Slurm would bill it by.
 *
 * @param project empty if it has none, as is {@code qos}
 * @param usage none unless Slurm has measured it
 * @param cancelledBy a uid
 */
public record AccountedRun(
    Row row, String project, String qos, Ending.Usage usage, OptionalLong cancelledBy) {
  /** Of the job or its array. Each part of a heterogeneous job counts as a job. */
  public long number() {
    return row.indexes().isEmpty() ? row.ownNumber() : row.number();
  }

  public List<JobId> ids() {
    return row.indexes().isEmpty() ? List.of(JobId.of(row.ownNumber())) : row.ids();
  }

  /** Slurm moves the start of a job whose nodes are still booting. */
  public boolean hasStarted() {
    boolean isRequeued = row.state().equals("REQUEUED") && row.restarts() == Row.RESTARTS_UNKNOWN;
    return (!row.isWaiting() || isRequeued)
        && !row.state().equals("CONFIGURING")
        && !row.hosts().isEmpty()
        && row.start().isPresent();
  }

  /** The accounting keeps these states for a run whether or not its job was then requeued. */
  public boolean mayBeRequeued() {
    return Set.of("PREEMPTED", "NODE_FAIL", "BOOT_FAIL").contains(row.state());
  }

  /** A requeue counts as a new submission. */
  public boolean isLaterThan(AccountedRun other) {
    return row.ownNumber() == other.row.ownNumber()
        && row.owner().uid() == other.row.owner().uid()
        && (row.submitted().isAfter(other.row.submitted())
            || (row.submitted().equals(other.row.submitted())
                && other.hasStarted()
                && row.state().equals("PENDING")
                && row.restarts() > 0));
  }

  public AccountedRun with(Row other) {
    return new AccountedRun(other, project, qos, usage, cancelledBy);
  }
}
