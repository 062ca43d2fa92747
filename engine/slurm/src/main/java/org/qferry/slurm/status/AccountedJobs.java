package org.qferry.slurm.status;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.Past;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.site.ClusterSite;

/**
 * Makes jobs to bill by. A record is whatever its owner has made of it, so who ran where, on how
 * much and for how long is Slurm's word alone. A record adds the job's own text, how its script
 * ended, and its use where Slurm has measured none.
 */
public final class AccountedJobs {
  private static final Origin SLURM = new Origin.Default("Slurm");
  private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(5);

  private final Slurm slurm;
  private final ClusterSite site;
  private final Listing listing;

  /** By their owners' uids, and then by their jobs' numbers. */
  private final Map<Long, Map<Long, List<TrackedJob.Kept>>> records = new HashMap<>();

  /** An array's waiting elements come in turn, and share it. */
  private @Nullable Submitted lastWaiting;

  private record Submitted(AccountedRun run, Submission submission) {}

  public AccountedJobs(Slurm slurm, ClusterSite site, Listing listing) {
    this.slurm = slurm;
    this.site = site;
    this.listing = listing;
  }

  /**
   * Before its start.
   *
   * @param submitted for the first time
   */
  public Job waiting(AccountedRun run, JobId id, Instant submitted) {
    if (lastWaiting == null
        || !lastWaiting.run().equals(run)
        || !lastWaiting.submission().submitted().equals(submitted)) {
      Optional<JobRecord> carried =
          record(run).filter(its -> its.submission().request().has(Labels.CARRIED));
      lastWaiting = new Submitted(run, submission(run, submitted, carried));
    }
    return new Job(
        id,
        lastWaiting.submission(),
        new JobState.Waiting(new WaitReason.Undecided()),
        Set.of(),
        0,
        0);
  }

  public Job running(AccountedRun run, JobId id, Instant submitted, int starts) {
    return new Job(
        id,
        submission(run, submitted, record(run)),
        new JobState.Running(start(run), JobState.Phase.ACTIVE),
        Set.of(),
        0,
        starts);
  }

  public Job finished(AccountedRun run, JobId id, Instant submitted, int starts) {
    Optional<Run> started = run.hasStarted() ? Optional.of(start(run)) : Optional.empty();
    return new Job(
        id,
        submission(run, submitted, record(run)),
        new JobState.Finished(started, ending(run, id)),
        Set.of(),
        0,
        starts);
  }

  /**
   * @param runs of one job or element, the earliest first. All but the last were requeued.
   */
  public Past.Ended withHistory(List<AccountedRun> runs, JobId id) {
    Instant submitted = runs.get(0).row().submitted();
    int starts = (int) runs.stream().filter(AccountedRun::hasStarted).count();
    List<Job> jobs = runs.stream().map(run -> finished(run, id, submitted, starts)).toList();
    int last = runs.size() - 1;
    return new Past.Ended(
        jobs.get(last),
        JobHistory.history(record(runs.get(last)), jobs.get(last), jobs.subList(0, last)));
  }

  /** Whether Slurm's job only stood in for one that ran on the old system, which has logged it. */
  public boolean isStandIn(AccountedRun run, JobId id) {
    return !run.hasStarted()
        && record(run).filter(its -> its.oldEnds().containsKey(id.index())).isPresent();
  }

  /** Under the number that its owner knows it by. */
  public Job asListed(Job job) {
    long old = OldNumbers.claimedBy(job, site.config()).orElse(job.id().number());
    return old == job.id().number()
        ? job
        : OldNumbers.renumbered(List.of(job), number -> number == job.id().number() ? old : number)
            .get(0);
  }

  /** A name, or a uid; absent if nothing tells. */
  public Optional<String> canceller(AccountedRun run, JobId id) {
    Account owner = run.row().owner();
    // A job that qdel has told to end cancels itself, so Slurm names its owner.
    return record(run)
        .flatMap(
            its -> new JobActions(its.actionsTo(id)).last(Moment.Kind.CANCEL, Moment.Kind.PURGE))
        .map(done -> done.action().user())
        .or(
            () ->
                run.cancelledBy().stream()
                    .mapToObj(
                        uid ->
                            uid == owner.uid()
                                ? owner.user()
                                : uid == 0 ? "root" : Long.toString(uid))
                    .findFirst());
  }

  /** What its batch script has written of its last start. */
  public Optional<RunLog.Attempt> lastAttempt(AccountedRun run, JobId id) {
    return record(run).flatMap(its -> its.runsOf(id).last());
  }

  private Run start(AccountedRun run) {
    Row row = run.row();
    return new Run(
        row.ownNumber(),
        site.queue(row.partition()),
        AllocatedNodes.evenly(SlurmFields.hosts(row.hosts()), row.cpus(), row.memory()),
        row.start().orElseThrow(),
        row.timeLimit());
  }

  private Submission submission(AccountedRun run, Instant submitted, Optional<JobRecord> record) {
    Row row = run.row();
    Submission slurms = Requests.of(row, List.of(), site);
    Optional<JobRequest> written = record.map(its -> its.submission().request());
    Chunk size =
        Chunk.ONE_TASK
            .with(Chunk.NODES, Count.exactly(row.nodes()), SLURM)
            .with(Chunk.TASKS, Count.exactly(Math.max(row.nodes(), row.cpus())), SLURM);
    JobRequest request =
        new JobRequest(
                written.map(JobRequest::dialect).orElse(Dialect.SLURM),
                slurms.request().settings(),
                written.map(JobRequest::attributes).orElse(Map.of()))
            .with(Resources.CHUNKS, List.of(size), SLURM);
    // Slurm keeps a project in lower case. Where it checks no accounts, anybody may name any, and
    // it puts the owner's own in the place of one that it does not know.
    boolean checksAccounts =
        site.config()
            .values()
            .getOrDefault("AccountingStorageEnforce", "")
            .contains("associations");
    String project =
        written
            .flatMap(its -> its.get(Labels.ACCOUNT))
            .filter(named -> !checksAccounts || named.equalsIgnoreCase(run.project()))
            .orElse(run.project());
    if (!project.isEmpty()) {
      request = request.with(Labels.ACCOUNT, project, SLURM);
    }
    Optional<OldIdentity> old = written.flatMap(its -> its.get(Labels.CARRIED));
    if (old.isPresent()) {
      request = request.with(Labels.CARRIED, old.get(), SLURM);
    }
    if (!run.qos().isEmpty()) {
      request = request.with(Labels.QOS, run.qos(), SLURM);
    }
    // A requeue moves the time at which the earlier run counts as eligible.
    if (row.eligible()
        .filter(at -> at.isAfter(submitted) && !at.isAfter(row.start().orElse(submitted)))
        .isPresent()) {
      request = request.with(Timing.BEGIN, row.eligible().get(), SLURM);
    }
    return new Submission(
        run.number(),
        request,
        slurms.submitter(),
        submitted,
        slurms.firstQueue(),
        slurms.queues(),
        List.of());
  }

  private Ending ending(AccountedRun run, JobId id) {
    Row row = run.row();
    Instant at =
        Collections.max(
            List.of(
                row.end().orElseThrow(),
                run.hasStarted() ? row.start().orElseThrow() : row.submitted()));
    Optional<RunLog.Attempt> attempt =
        lastAttempt(run, id)
            .filter(
                last ->
                    run.hasStarted()
                        && Duration.between(row.start().orElseThrow(), last.started())
                                .abs()
                                .compareTo(CLOCKS_DIFFER)
                            < 0);
    // Whatever the log says, a job that Slurm counts as failed is no success.
    Optional<Ending> written =
        attempt
            .flatMap(RunLog.Attempt::ending)
            .filter(end -> !(end.succeeded() && row.state().equals("FAILED")));
    return new Ending(
        JobAssembler.cause(row, run.hasStarted(), row.reason().equals("DependencyNeverSatisfied"))
            .or(() -> written.map(Ending::cause))
            .orElse(Ending.Cause.BY_ITSELF),
        written
            .flatMap(Ending::exit)
            .or(() -> Optional.of(row.exitByState()).filter(exit -> run.hasStarted())),
        run.usage().isMeasured()
            ? run.usage()
            : attempt.map(RunLog.Attempt::usage).orElse(Ending.Usage.NONE),
        at,
        written.map(Ending::notes).orElse(List.of()),
        written.flatMap(Ending::processId));
  }

  private Optional<JobRecord> record(AccountedRun run) {
    return records
        .computeIfAbsent(run.row().owner().uid(), uid -> recordsOfOwner(run.row()))
        .getOrDefault(run.number(), List.of())
        .stream()
        .filter(kept -> RecordMatcher.describes(kept, run.row()))
        .map(TrackedJob.Kept::record)
        .max(Comparator.comparing(record -> record.submission().submitted()));
  }

  /** No home, whatever is in it, keeps a job from being billed. */
  private Map<Long, List<TrackedJob.Kept>> recordsOfOwner(Row row) {
    RecordFolder folder = listing.folderFor(row).orElse(null);
    try {
      return folder == null
          ? Map.of()
          : folder.read(slurm.caller()).stream()
              .filter(record -> record.number().isPresent())
              .map(record -> new TrackedJob.Kept(folder, record))
              .collect(Collectors.groupingBy(kept -> kept.record().number().getAsLong()));
    } catch (IOException | RuntimeException unreadable) {
      return Map.of();
    }
  }
}
