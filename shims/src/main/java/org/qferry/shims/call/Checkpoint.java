package org.qferry.shims.call;

import org.qferry.model.JobId;

/**
 * Where a command that waits for a job has got to. If the server goes away, the next one is called
 * with the same arguments and this. The command then goes on from here, and of what it prints from
 * here on, the caller is spared as much as it has already had.
 *
 * @param progress whatever else the command needs to know
 */
public record Checkpoint(JobId job, long progress) {
  public Checkpoint(JobId job) {
    this(job, 0);
  }
}
