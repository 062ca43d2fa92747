package org.qferry.migration.verify.check;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.QueueLimits;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.slurm.command.SlurmFields;

/** Compares the time, CPUs, GPUs and memory that the two systems give one job. */
final class DefaultsCheck {
  private final OldSystem old;
  private final ProbeWriter writer;
  private final Differences differences;

  DefaultsCheck(OldSystem old, ProbeWriter writer, Differences differences) {
    this.old = old;
    this.writer = writer;
    this.differences = differences;
  }

  void compare(Attempt attempt, OldOutcome.Runs runs, QueuedJob job) {
    JobRequest request = runs.request();
    Queue queue = old.site().queue(runs.queue()).orElseThrow();
    Optional<Sourced<Duration>> time =
        request
            .sourced(Limits.WALLTIME)
            .or(() -> QueueLimits.sourcedMaximum(old.site(), queue, Bounds.WALLTIME));
    Function<Optional<Duration>, String> limit =
        it ->
            it.map(
                    length ->
                        "a time limit of "
                            + Amounts.of(Duration.ofMinutes(SlurmFields.minutes(length))))
                .orElse("no time limit");
    // Slurm shows a year for a job that has no limit in some partitions.
    compare(
        attempt,
        queue,
        time.map(Sourced::origin),
        limit.apply(time.map(Sourced::value)),
        limit.apply(job.timeLimit().filter(length -> length.toDays() < 365 || time.isPresent())));

    Optional<Origin> size =
        request
            .origin(Resources.CHUNKS)
            .filter(Span.class::isInstance)
            .or(
                () ->
                    queue.list(Queue.JOB_DEFAULTS).stream()
                        .flatMap(it -> it.origin(Resources.CHUNKS).stream())
                        .findFirst());
    JobSize asked = JobSize.asked(request);
    compare(
        attempt,
        queue,
        size,
        Amounts.of(asked.cpus(), "CPU"),
        Amounts.of(job.number("NumCPUs"), "CPU"));
    long gpus =
        request.chunks().stream()
            .mapToLong(chunk -> (long) chunk.get(Chunk.GPUS).orElse(0) * chunk.fewestNodes())
            .sum();
    if (!request.has(Resources.GPUS) && !request.has(Resources.COUNTED)) {
      compare(attempt, queue, size, Amounts.of(gpus, "GPU"), Amounts.of(job.gpus(), "GPU"));
    }

    long megabytes = job.resources().getOrDefault("mem", 0L);
    // Each CPU's part is in whole megabytes: rounded up, or down where that would pass a limit.
    long more = megabytes - asked.megabytes();
    boolean enough = more > -asked.cpus() && more <= asked.cpus();
    // To Slurm, a job's own limit on its memory is what it asks for.
    boolean limited =
        request
            .origin(Limits.RESIDENT_SIZE)
            .filter(Origin.CommandLine.class::isInstance)
            .isPresent();
    if (asked.megabytes() > 0
        && !limited
        && !enough
        && old.site().nodes().stream()
            .allMatch(node -> node.cpus() == 0 || node.has(Node.MEMORY))) {
      Optional<Origin> memory =
          request
              .origin(Resources.MEMORY)
              .filter(Span.class::isInstance)
              .or(() -> request.origin(Resources.MEMORY_PER_PROCESS));
      compare(attempt, queue, memory, asked.megabytes() + " MB", megabytes + " MB");
    }
  }

  private void compare(
      Attempt attempt, Queue queue, Optional<Origin> rule, String before, String after) {
    if (!before.equals(after)) {
      differences.add(
          attempt.sighting(
              Difference.Area.DEFAULTS,
              queue.name(),
              List.of(rule.filter(Span.class::isInstance).orElse(queue.origin())),
              "gets " + before,
              "gets " + after,
              differences.ofPartition(writer.partition(queue.name()), RuleOrigins::defaults)));
    }
  }
}
