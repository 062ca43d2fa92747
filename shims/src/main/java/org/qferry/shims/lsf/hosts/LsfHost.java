package org.qferry.shims.lsf.hosts;

import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;

/** A node as Openlava shows it. */
public record LsfHost(Node node, List<Tenancy> tenants) {
  /** A running job, and its part of this host. */
  public record Tenancy(Job job, Allocation.Share share) {}

  public static List<LsfHost> all(Cluster cluster) {
    return cluster.nodes().stream()
        .map(
            status ->
                new LsfHost(
                    status.node(),
                    status.tenants().stream()
                        .flatMap(
                            tenant ->
                                cluster.jobs(tenant.job()).stream()
                                    .map(job -> new Tenancy(job, tenant.share())))
                        .toList()))
        .toList();
  }

  public String name() {
    return node.name();
  }

  public Slots slots() {
    return tenants.stream()
        .map(tenant -> Slots.of(tenant.job(), tenant.share().tasks()))
        .reduce(Slots.NONE, Slots::plus);
  }

  /** With the cause after an underscore, as {@code bhosts -w} has it. */
  public String status() {
    if (node.state() != Node.State.UP) {
      return node.state() == Node.State.DOWN ? "unavail" : "closed_Adm";
    } else if (tenants.stream().anyMatch(tenant -> new LsfJob(tenant.job()).isExclusive())) {
      return "closed_Excl";
    }
    return tenants.stream().mapToInt(tenant -> tenant.share().cpus()).sum() >= node.cpus()
        ? "closed_Full"
        : "ok";
  }

  public Optional<String> fact(String name) {
    return node.get(Node.FACTS).map(facts -> facts.get(name));
  }

  public double speed() {
    return fact("cpuf")
        .filter(factor -> factor.matches("[0-9]+(\\.[0-9]*)?"))
        .map(Double::parseDouble)
        .orElse(1.0);
  }

  /**
   * A host that declares no memory has none counted, but its jobs have reserved it all the same.
   */
  public Memory reservedMemory() {
    return tenants.stream().map(LsfHost::reserved).reduce(Memory.ZERO, Memory::plus);
  }

  private static Memory reserved(Tenancy tenant) {
    Allocation.Share share = tenant.share();
    MemoryRequest asked = tenant.job().request().get(Resources.MEMORY).orElse(null);
    if (asked == null || share.memory().exceeds(Memory.ZERO)) {
      return share.memory();
    }
    Memory size = asked.size().orElse(Memory.ZERO);
    if (asked instanceof MemoryRequest.PerJob) {
      return size.times(share.tasks()).dividedBy(Math.max(1, JobFacts.tasks(tenant.job())));
    }
    return asked instanceof MemoryRequest.PerCpu
        ? size.times(share.tasks())
            .times(tenant.job().request().chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1))
        : size;
  }
}
