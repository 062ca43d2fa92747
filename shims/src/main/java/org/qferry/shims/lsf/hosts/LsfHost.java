package org.qferry.shims.lsf.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;

/** A node as Openlava shows it. */
public record LsfHost(Node node, List<RunningJob> jobs) {
  /** A running job, and its part of this host. */
  public record RunningJob(Job job, Allocation.Share share) {}

  public static List<LsfHost> all(Cluster cluster) {
    List<LsfHost> hosts = new ArrayList<>();
    for (NodeStatus status : cluster.nodes()) {
      List<RunningJob> jobs = new ArrayList<>();
      for (NodeStatus.Tenant each : status.tenants()) {
        cluster.jobs(each.job()).forEach(job -> jobs.add(new RunningJob(job, each.share())));
      }
      hosts.add(new LsfHost(status.node(), jobs));
    }
    return hosts;
  }

  /**
   * The jobs, of which those whose named hosts all run exclusive jobs wait for that reason. Slurm
   * says only that they lack resources.
   */
  public static List<Job> withExclusiveHostsNamed(List<Job> jobs, Cluster cluster) {
    WaitReason lacksCpus = new WaitReason.InUse(WaitReason.Shortage.CPUS);
    Predicate<Job> inDoubt =
        job ->
            job.request().has(Hosts.CANDIDATES)
                && JobFacts.waitReason(job).filter(lacksCpus::equals).isPresent();
    if (cluster.reports().isEmpty() || jobs.stream().noneMatch(inDoubt)) {
      return jobs;
    }
    List<String> closed =
        all(cluster).stream().filter(LsfHost::runsExclusiveJob).map(LsfHost::name).toList();
    JobState behindExclusiveJobs =
        new JobState.Waiting(new WaitReason.InUse(WaitReason.Shortage.NODES_HELD_EXCLUSIVELY));
    return jobs.stream()
        .map(
            job ->
                inDoubt.test(job)
                        && job.request().list(Hosts.CANDIDATES).stream()
                            .map(Hosts.Choice::name)
                            .allMatch(closed::contains)
                    ? job.in(behindExclusiveJobs)
                    : job)
        .toList();
  }

  private boolean runsExclusiveJob() {
    return jobs.stream().anyMatch(each -> new LsfJob(each.job()).isExclusive());
  }

  public String name() {
    return node.name();
  }

  public Slots slots() {
    return jobs.stream()
        .map(each -> Slots.of(each.job(), each.share().tasks()))
        .reduce(Slots.NONE, Slots::plus);
  }

  /** With the cause after an underscore, as {@code bhosts -w} has it. */
  public String status() {
    if (node.state() != Node.State.UP) {
      return node.state() == Node.State.DOWN ? "unavail" : "closed_Adm";
    } else if (runsExclusiveJob()) {
      return "closed_Excl";
    }
    return jobs.stream().mapToInt(each -> each.share().cpus()).sum() >= node.cpus()
        ? "closed_Full"
        : "ok";
  }

  public Optional<String> fact(String name) {
    return node.get(Node.FACTS).map(facts -> facts.get(name));
  }

  public double speed() {
    return factor(fact("cpuf"));
  }

  /** A CPU factor as it is written; 1 if it is not. */
  public static double factor(Optional<String> written) {
    return written
        .filter(text -> text.matches("[0-9]+(\\.[0-9]*)?"))
        .map(Double::parseDouble)
        .orElse(1.0);
  }

  /**
   * A host that declares no memory has none counted, but its jobs have reserved it all the same.
   */
  public Memory reservedMemory() {
    return jobs.stream().map(LsfHost::reserved).reduce(Memory.ZERO, Memory::plus);
  }

  private static Memory reserved(RunningJob each) {
    Allocation.Share share = each.share();
    MemoryRequest asked = each.job().request().get(Resources.MEMORY).orElse(null);
    if (asked == null || share.memory().exceeds(Memory.ZERO)) {
      return share.memory();
    }
    Memory size = asked.size().orElse(Memory.ZERO);
    if (asked instanceof MemoryRequest.PerJob) {
      return size.times(share.tasks()).dividedBy(Math.max(1, JobFacts.tasks(each.job())));
    }
    return asked instanceof MemoryRequest.PerCpu
        ? size.times(share.tasks())
            .times(each.job().request().chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1))
        : size;
  }
}
