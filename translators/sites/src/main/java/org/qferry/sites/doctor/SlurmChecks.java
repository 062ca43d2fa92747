package org.qferry.sites.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.site.RetiredSettings;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/** The mistakes of a Slurm site that convert mends. */
public final class SlurmChecks {
  private SlurmChecks() {}

  static List<Diagnostic> of(Site site) {
    List<Diagnostic> findings = new ArrayList<>();
    RetiredSettings retirements = new RetiredSettings(site);
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      retirements.of(setting).flatMap(change -> change.finding(setting)).ifPresent(findings::add);
    }
    List<Node> unknown = withoutMemory(site);
    if (!unknown.isEmpty()) {
      findings.add(
          SiteCode.MEMORY_NOT_DECLARED
              .warning(
                  unknown.get(0).origin(),
                  "memory is tracked, but no RealMemory= is given for "
                      + SiteDraft.someOf(unknown.stream().map(Node::name).toList())
                      + ", so Slurm counts 1 MB for each")
              .withRemedy("Add the RealMemory= that slurmd -C prints on the node."));
    }
    List<Queue> greedy = withoutMemoryDefault(site);
    if (!greedy.isEmpty()) {
      findings.add(
          SiteCode.NO_MEMORY_DEFAULT
              .warning(
                  site.origin(Placing.MEMORY_IS_CONSUMED).orElseThrow(),
                  "memory is tracked with no default, so in "
                      + SiteDraft.someOf(greedy.stream().map(Queue::name).toList())
                      + " a job without --mem takes all of a node's, and no other job fits beside it")
              .withRemedy("Set DefMemPerCPU to a node's memory divided by its CPUs."));
    }
    return findings;
  }

  /** None, unless memory is tracked. */
  public static List<Node> withoutMemory(Site site) {
    return site.is(Placing.MEMORY_IS_CONSUMED)
        ? SiteChecks.lacking(Node.MEMORY, SiteChecks.nodesInUse(site))
        : List.of();
  }

  /** The partitions in which jobs could share a node, if only they did not get all its memory. */
  public static List<Queue> withoutMemoryDefault(Site site) {
    if (!site.is(Placing.ALL_MEMORY_BY_DEFAULT)
        || site.get(Placing.UNIT).equals(Optional.of(Placing.Unit.NODE))
        || givesMemory(site.list(Site.JOB_DEFAULTS))) {
      return List.of();
    }
    return site.queues().stream()
        .filter(queue -> !queue.routes() && !givesMemory(queue.list(Queue.JOB_DEFAULTS)))
        .filter(
            queue ->
                !(queue.get(Queue.OVERSUBSCRIPTION).orElse(null)
                    instanceof Queue.Oversubscription.WholeNodes))
        .toList();
  }

  private static boolean givesMemory(List<JobRequest> defaults) {
    return defaults.stream()
        .flatMap(request -> request.get(Resources.MEMORY).stream())
        .anyMatch(memory -> !(memory instanceof MemoryRequest.PerGpu));
  }
}
