package org.qferry.scheduler.capacity;

import org.qferry.model.JobId;

/** Who holds an allocation, and on what terms. */
public record Tenant(JobId job, String user, String queue, Claim claim) {
  /** How far a job keeps others away. */
  public enum Claim {
    SHARED_CORES,
    OWN_CORES,
    /** Only its owner's jobs may join it on a node. */
    NODES_FOR_USER,
    WHOLE_NODES
  }
}
