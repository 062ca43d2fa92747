package org.qferry.migration.verify.check;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.policy.JobSize;

/** Compares what no single job shows of a queue: how many jobs it takes, and how many fit. */
public record QueueCheck(OldSystem old, LiveCluster cluster, Differences differences) {
  public void check(List<Observation> jobs) {
    Set<String> seen = new HashSet<>();
    for (Observation job : jobs) {
      if (seen.add(job.old().queue())) {
        checkCounts(job, Queue.MAX_QUEUED, "jobs");
        checkCounts(job, Queue.MAX_QUEUED_PER_USER, "jobs of one user");
        checkDefaultMemory(job);
      }
    }
  }

  /** An array does not show the numbers in job_submit.lua, which counts only the jobs before it. */
  private void checkCounts(Observation job, Key<Queue, Integer> key, String unit) {
    String partition = job.slurm().partition();
    Optional<Sourced<Integer>> before =
        old.site().queue(job.old().queue()).flatMap(it -> it.sourced(key));
    Optional<Integer> after = differences.slurmFiles().queue(partition).flatMap(it -> it.get(key));
    if (before.isPresent() && after.isPresent() && !before.get().value().equals(after.get())) {
      differences.add(
          new Differences.Sighting(
              Difference.Area.LIMITS,
              "queue " + job.old().queue(),
              List.of(before.get().origin()),
              Optional.of(job.example()),
              "holds at most " + before.get().value() + " " + unit,
              "holds at most " + after.get() + " " + unit,
              differences.ofPartition(partition, queue -> queue.origin(key).stream())),
          Verdict.Outcome.OTHER);
    }
  }

  /** A job that asked for no memory reserved none. Slurm's default must not leave CPUs idle. */
  private void checkDefaultMemory(Observation job) {
    JobSize asked = JobSize.asked(job.old().request());
    if (asked.megabytes() > 0
        || asked.cpus() > 1
        || !Profiles.of(old.dialect()).has(Trait.LEGACY)) {
      return;
    }
    String partition = job.slurm().partition();
    long each = job.slurm().resources().getOrDefault("mem", 0L);
    Set<String> names =
        Set.copyOf(
            cluster.site().queue(partition).map(it -> it.list(Queue.NODES)).orElse(List.of()));
    for (Node node : cluster.site().nodes()) {
      // Slurm gives 1 MB to a node whose memory it was not told.
      long megabytes = node.get(Node.MEMORY).map(Memory::megabytes).orElse(1L);
      if (names.contains(node.name()) && megabytes > 1 && each * node.cpus() > megabytes) {
        differences.add(
            new Differences.Sighting(
                Difference.Area.DEFAULTS,
                "queue %s on node %s".formatted(job.old().queue(), node.name()),
                List.of(),
                Optional.of(job.example()),
                "gets no memory, so %d such jobs fit there".formatted(node.cpus()),
                "gets %d MB, so %d fit there".formatted(each, megabytes / each),
                Stream.of(
                        differences.ofPartition(partition, it -> Stream.empty()),
                        differences.ofSetting("DefMemPerCPU"))
                    .flatMap(List::stream)
                    .toList()));
        return;
      }
    }
  }
}
