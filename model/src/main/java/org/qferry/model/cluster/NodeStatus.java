package org.qferry.model.cluster;

import java.util.List;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.JobId;
import org.qferry.model.site.Node;

/** A node, and what is running on it. */
public record NodeStatus(Node node, List<Tenant> tenants) {
  public NodeStatus {
    tenants = List.copyOf(tenants);
  }

  /** A job's share of this node. */
  public record Tenant(JobId job, Allocation.Share share) {}
}
