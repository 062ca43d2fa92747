package org.qferry.slurm.status;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.cluster.wrapper.DependencyScript;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;

/**
 * Why the jobs of one submission wait. Slurm gives a reason only once its scheduler has looked, so
 * what can be known without that comes first.
 *
 * @param terms absent with no record
 * @param running how many of its elements are
 */
record WaitReasons(
    Submission submission, Optional<Entry.Terms> terms, Site site, long running, Instant now) {
  private Optional<WaitReason> gate() {
    return terms.flatMap(Entry.Terms::gate);
  }

  private boolean hasDependencyScript() {
    return terms.flatMap(Entry.Terms::dependencyScript).isPresent();
  }

  /**
   * @param written those placed through qferry, which count only while Slurm holds the job
   */
  Set<Job.Hold> holds(Row row, Set<Job.Hold> written) {
    if (written.contains(Job.Hold.OLD_SYSTEM)) {
      return written;
    } else if (terms.isEmpty() && row.eligible().equals(Optional.of(Row.WHILE_ON_OLD_SYSTEM))) {
      return Set.of(Job.Hold.OLD_SYSTEM);
    } else if (!row.isHeld()) {
      return Set.of();
    } else if (!written.isEmpty() || gate().isPresent()) {
      return written;
    }
    return Set.of(
        row.reason().matches("JobHeldUser|job requeued in held state|Dependency.*|BeginTime|")
            ? Job.Hold.USER
            : Job.Hold.SYSTEM);
  }

  boolean isUnmeetable(Row row) {
    return row.reason().equals("DependencyNeverSatisfied")
        || (row.dependency().contains("(failed)")
            && !(row.dependency().contains("?") && row.dependency().contains("(unfulfilled)")))
        // Its script has put it off for good, or cancelled it.
        || (hasDependencyScript()
            && (row.hasEnded()
                ? submission.request().is(Timing.CANCEL_IF_UNMEETABLE)
                : row.eligible().filter(DependencyScript.NEVER::isBefore).isPresent()))
        || gate().orElse(null) instanceof WaitReason.DependencyUnmeetable;
  }

  WaitReason reason(Row row, RunLog log) {
    JobRequest request = submission.request();
    String queue = submission.queues().get(0);
    Optional<Instant> begin = request.get(Timing.BEGIN).filter(now::isBefore);
    OptionalInt atOnce =
        request.get(Timing.ARRAY).map(ArraySpec::atOnce).orElse(OptionalInt.empty());
    Optional<Dependency> unmet = unmet(row);
    if (gate().isPresent() && row.isHeld()) {
      return gate().get();
    } else if (request.has(Labels.JOB_GROUP)
        && !row.dependency().isEmpty()
        && (!request.has(Timing.DEPENDENCY) || row.dependency().matches("singleton[^,]*"))) {
      return new WaitReason.JobGroupLimit(request.get(Labels.JOB_GROUP).orElseThrow());
    } else if (unmet.isPresent()) {
      return isUnmeetable(row)
          ? new WaitReason.DependencyUnmeetable(unmet.get())
          : new WaitReason.OnDependency(unmet.get());
    } else if (begin.isPresent()) {
      return new WaitReason.BeforeBeginTime(begin.get());
    } else if (log.last()
        .flatMap(RunLog.Attempt::ending)
        .filter(end -> end.cause() == Ending.Cause.NOT_READY)
        .isPresent()) {
      return new WaitReason.BeforeRetry(row.eligible().orElse(now));
    } else if (atOnce.isPresent() && running >= atOnce.getAsInt()) {
      return new WaitReason.ArrayLimit(atOnce.getAsInt());
    } else if (site.queue(queue).filter(its -> its.is(Queue.STOPPED)).isPresent()) {
      return new WaitReason.QueueStopped(queue);
    }
    return bySlurm(row, queue);
  }

  /** Slurm's own account of it, unless the job asked for something that Slurm words otherwise. */
  private Optional<Dependency> unmet(Row row) {
    if (row.dependency().isEmpty() && !(hasDependencyScript() && isUnmeetable(row))) {
      return Optional.empty();
    }
    Optional<Dependency> asked = submission.request().get(Timing.DEPENDENCY);
    return asked
        .filter(whole -> hasDependencyScript() || !(whole instanceof Dependency.All))
        .or(() -> Requests.dependency(row))
        .or(() -> asked);
  }

  private WaitReason bySlurm(Row row, String queue) {
    String reason = row.reason();
    List<String> required = requiredAndUnavailable();
    // Slurm says this too of nodes that it only keeps for a job that is ahead.
    List<String> named =
        reason.startsWith("ReqNodeNotAvail, UnavailableNodes")
            ? SlurmFields.hosts(reason.replaceFirst("[^:]*:?", ""))
            : List.of();
    if (!required.isEmpty()
        || !named.stream()
            .allMatch(
                host ->
                    site.node(host).filter(node -> node.state() == Node.State.UP).isPresent())) {
      return new WaitReason.NodesUnavailable(required.isEmpty() ? named : required);
    }
    return switch (reason.startsWith("Nodes required") || reason.startsWith("ReqNodeNotAvail")
        ? "Resources"
        : reason) {
      case "", "BeginTime", "Cleaning", "Dependency", "JobArrayTaskLimit" ->
          new WaitReason.Undecided();
      case "Resources" -> new WaitReason.InUse(shortage(row));
      case "Priority" ->
          shortage(row) == WaitReason.Shortage.CPUS
              ? new WaitReason.BehindOthers()
              : new WaitReason.InUse(shortage(row));
      case "PartitionDown", "PartitionInactive" -> new WaitReason.QueueStopped(queue);
      case "Licenses" ->
          new WaitReason.CountedInUse(
              submission.request().list(Resources.COUNTED).stream()
                  .map(CountedResource::name)
                  .findFirst()
                  .orElse("licence"));
      default -> new WaitReason.GivenBySlurm(reason);
    };
  }

  /** The hosts that the job is tied to, if none of them takes jobs. */
  private List<String> requiredAndUnavailable() {
    JobRequest request = submission.request();
    List<String> hosts =
        Stream.of(
                request.list(Hosts.REQUIRED).stream(),
                request.list(Hosts.CANDIDATES).stream().map(Hosts.Choice::name),
                request.chunks().stream().flatMap(chunk -> chunk.get(Chunk.HOST).stream()))
            .flatMap(names -> names)
            .toList();
    return hosts.stream()
            .allMatch(
                host -> site.node(host).filter(node -> node.state() != Node.State.UP).isPresent())
        ? hosts
        : List.of();
  }

  /** Slurm does not say what is short, so this is the rarest thing that the job asks for. */
  private WaitReason.Shortage shortage(Row row) {
    if (submission
        .request()
        .get(Resources.SHARING)
        .equals(Optional.of(Resources.Sharing.EXCLUSIVE))) {
      return WaitReason.Shortage.IDLE_NODES;
    }
    return row.gpus() > 0 ? WaitReason.Shortage.GPUS : WaitReason.Shortage.CPUS;
  }
}
