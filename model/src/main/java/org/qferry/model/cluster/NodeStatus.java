package org.qferry.model.cluster;

import java.util.List;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;

/** A node, and what is running on it. */
public record NodeStatus(Node node, List<Tenant> tenants) {
  public NodeStatus {
    tenants = List.copyOf(tenants);
  }

  /** What its jobs hold together. */
  public Memory heldMemory() {
    return tenants.stream()
        .map(tenant -> tenant.share().memory())
        .reduce(Memory.ZERO, Memory::plus);
  }

  /** A job's share of this node. */
  public record Tenant(JobId job, Allocation.Share share) {}
}
