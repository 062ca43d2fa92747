package org.qferry.slurm.status;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.scheduler.admission.JobCountLimits;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.site.ClusterSite;

/**
 * Makes the jobs of one submission. Slurm says where each stands; the record says what was asked
 * for, and how the script ended.
 */
final class JobAssembler {
  private static final Duration KEEP_FINISHED = Duration.ofHours(1);
  private static final int LARGEST_RANKED_NICE = (1 << 16) - 1;

  private final Optional<TrackedJob.Kept> kept;
  private final Optional<JobRecord> record;
  private final ClusterSite site;
  private final UserCache userCache;
  private final Instant now;
  private final NavigableMap<JobId, Optional<Row>> rows = new TreeMap<>();
  private final Submission submission;
  private final Set<OptionalInt> withOwnPast;
  private final long running;
  private final boolean isLive;
  private boolean lacksAnEnd;

  JobAssembler(RecordMatcher.Pair pair, ClusterSite site, UserCache userCache, Instant now) {
    this.kept = pair.kept();
    this.record = kept.map(TrackedJob.Kept::record);
    this.site = site;
    this.userCache = userCache;
    this.now = now;
    this.isLive = pair.isLive();
    this.withOwnPast = record.map(JobRecord::elementsWithOwnPast).orElse(Set.of());
    record.ifPresent(its -> expect(pair.number(), its));
    pair.rows().forEach(this::enter);
    Optional<Row> leading =
        pair.rows().stream()
            .filter(
                row ->
                    record.filter(its -> !its.ofElements().isEmpty()).isEmpty()
                        || row.ids().stream().noneMatch(this::hasOwnTerms))
            .max(Comparator.comparing((Row row) -> !row.hasEnded()).thenComparing(Row::isWaiting));
    submission =
        kept.isPresent()
            ? Requests.of(
                pair.number(),
                kept.get(),
                kept.get().record().terms(),
                leading.filter(row -> pair.isLive()),
                site)
            : Requests.of(leading.orElseThrow(), rows.keySet(), site);
    running = pair.rows().stream().filter(row -> !row.isWaiting() && !row.hasEnded()).count();
  }

  private boolean hasOwnTerms(JobId id) {
    return record.filter(its -> its.ofElements().containsKey(id.index().orElse(-1))).isPresent();
  }

  private Submission submissionOf(JobId id, Optional<Row> row) {
    if (hasOwnTerms(id)) {
      return Requests.of(
          id.number(),
          kept.orElseThrow(),
          record.orElseThrow().termsOf(id),
          // squeue merges waiting elements that differ, and gives one of their values for all.
          row.filter(its -> isLive && its.ids().size() == 1),
          site);
    }
    // With no record, only Slurm tells that an element has been moved alone.
    return record.isEmpty()
            && row.filter(
                    its ->
                        its.isWaiting()
                            && !site.queue(its.partition().split(",", -1)[0])
                                .equals(submission.queues().get(0)))
                .isPresent()
        ? submission.with(
            submission.request(), List.of(site.queue(row.get().partition().split(",", -1)[0])))
        : submission;
  }

  private WaitReasons waits(JobId id, Submission own) {
    return new WaitReasons(own, record.map(its -> its.termsOf(id)), site.site(), running, now);
  }

  /** How long a queue's finished jobs are listed. */
  static Duration keptFor(Site site, String queue) {
    return site.queue(queue)
        .flatMap(its -> its.get(Queue.KEEP_FINISHED))
        .or(() -> site.get(Site.KEEP_FINISHED))
        .orElse(KEEP_FINISHED);
  }

  static Duration longestKept(Site site) {
    return Stream.concat(Stream.of(""), site.queues().stream().map(Queue::name))
        .map(queue -> keptFor(site, queue))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** Slurm drops elements that are cancelled while they wait, and leaves no trace of them. */
  private void expect(long number, JobRecord its) {
    Optional<ArraySpec> array = its.submission().request().get(Timing.ARRAY);
    if (array.isEmpty()) {
      rows.put(JobId.of(number), Optional.empty());
    } else if (array.get().sizeAtMost() <= JobCountLimits.MOST_ARRAY_ELEMENTS) {
      array.get().indexes().forEach(index -> rows.put(JobId.of(number, index), Optional.empty()));
    }
    its.seen().stream()
        .filter(row -> row.number() == number && row.hasEnded())
        .forEach(this::enter);
    if (rows.isEmpty()) {
      rows.put(JobId.of(number), Optional.empty());
    }
  }

  private void enter(Row row) {
    // What is left of an array whose waiting elements have all been cancelled has no index.
    if (!row.indexes().isEmpty() || rows.isEmpty() || rows.firstKey().index().isEmpty()) {
      if (!row.indexes().isEmpty()) {
        rows.remove(JobId.of(row.number()));
      }
      Optional<Row> shared = Optional.of(row);
      row.ids().forEach(id -> rows.put(id, shared));
    }
  }

  TrackedJob tracked() {
    List<TrackedJob.Element> elements = new ArrayList<>(rows.size());
    IdentityHashMap<Row, TrackedJob.Element> plain = new IdentityHashMap<>();
    rows.forEach(
        (id, row) ->
            elements.add(
                isPlainAndWaiting(id, row)
                    ? like(plain.computeIfAbsent(row.orElseThrow(), its -> element(id, row)), id)
                    : element(id, row)));
    Optional<Instant> lastEnd =
        elements.stream()
            .map(each -> each.job().ending().map(Ending::at).orElse(Instant.MAX))
            .max(Comparator.naturalOrder());
    boolean expired =
        lastEnd
            .orElseThrow()
            .isBefore(
                now.minus(submission.listedFor(keptFor(site.site(), submission.queues().get(0)))));
    return new TrackedJob(
        kept,
        expired
            ? elements.stream()
                .map(
                    each ->
                        new TrackedJob.Element(
                            each.job(), each.row(), each.log(), each.attempt(), false))
                .toList()
            : elements,
        lacksAnEnd);
  }

  /** It has no past of its own, and so stands as the others of its row do. */
  private boolean isPlainAndWaiting(JobId id, Optional<Row> row) {
    return id.index().isPresent()
        && row.filter(Row::isWaiting).isPresent()
        && !withOwnPast.contains(id.index());
  }

  private static TrackedJob.Element like(TrackedJob.Element other, JobId id) {
    Job job = other.job();
    return other.with(
        new Job(
            id, job.submission(), job.state(), job.holds(), rank(id, other.row()), job.starts()));
  }

  private TrackedJob.Element element(JobId id, Optional<Row> row) {
    JobActions actions = new JobActions(record.map(its -> its.actionsTo(id)).orElse(List.of()));
    RunLog log =
        record
            .map(its -> its.runsOf(id))
            .orElse(RunLog.EMPTY)
            .merged(row.map(its -> RunLog.inComment(its.labels().comment())).orElse(RunLog.EMPTY));
    Optional<RunLog.Attempt> attempt =
        log.last().filter(last -> row.map(its -> its.isOfStart(last.restarts())).orElse(true));
    Set<Job.Hold> holds = actions.holds(submission.request().is(Timing.HELD));
    Submission own = submissionOf(id, row);
    WaitReasons waits = waits(id, own);
    JobState state;
    Optional<JobState.Finished> oldEnd = record.map(its -> its.oldEnds().get(id.index()));
    if (oldEnd.isPresent()) {
      state = oldEnd.get();
      holds = Set.of(Job.Hold.OLD_SYSTEM);
    } else if (row.filter(Row::isWaiting).isPresent()) {
      holds = waits.holds(row.get(), holds);
      state =
          new JobState.Waiting(
              holds.isEmpty() ? waits.reason(row.get(), log) : new WaitReason.Held());
    } else {
      state = started(id, own.request(), row, attempt, actions, log);
      holds =
          state instanceof JobState.Running
              ? actions.holdsSince(attempt.map(RunLog.Attempt::started).orElse(now))
              : Set.of();
    }
    int starts =
        Math.max(
            log.attempts().size(),
            row.map(
                    its ->
                        Math.max(0, its.restarts())
                            + (its.isWaiting() || its.hosts().isEmpty() ? 0 : 1))
                .orElse(0));
    Job job = new Job(id, own, state, holds, rank(id, row), starts);
    return new TrackedJob.Element(
        job, row, log, attempt, !(job.isFinished() && actions.last(Moment.Kind.PURGE).isPresent()));
  }

  /** By nice value first, since that is how jobs are moved in their queue. */
  private static long rank(JobId id, Optional<Row> row) {
    long nice =
        Math.max(-LARGEST_RANKED_NICE, Math.min(row.map(Row::nice).orElse(0), LARGEST_RANKED_NICE));
    return (nice << 46) + (id.number() << 20) + id.index().orElse(0);
  }

  private JobState started(
      JobId id,
      JobRequest request,
      Optional<Row> row,
      Optional<RunLog.Attempt> attempt,
      JobActions actions,
      RunLog log) {
    Optional<Run> run = run(id, request, row, attempt);
    boolean completing = row.filter(its -> its.state().equals("COMPLETING")).isPresent();
    if (row.isEmpty()
        || row.get().hasEnded()
        || (completing && attempt.flatMap(RunLog.Attempt::ending).isPresent())) {
      return new JobState.Finished(run, ending(id, row, attempt, run.isPresent(), actions, log));
    } else if (run.isEmpty()) {
      return new JobState.Waiting(new WaitReason.Undecided());
    } else if (completing || actions.cancelledSince(run.get().started()).isPresent()) {
      return new JobState.Running(
          run.get(), JobState.Phase.CANCELLING, attempt.isEmpty() && log.last().isPresent());
    }
    boolean suspended =
        Set.of("SUSPENDED", "STOPPED").contains(row.get().state())
            || actions.suspendedSince(run.get().started());
    return new JobState.Running(
        run.get(), suspended ? JobState.Phase.SUSPENDED : JobState.Phase.ACTIVE);
  }

  private Optional<Run> run(
      JobId id, JobRequest request, Optional<Row> row, Optional<RunLog.Attempt> attempt) {
    List<Allocation.Share> shares =
        AllocatedNodes.of(request, row, attempt, row.map(userCache::layout).orElse(List.of()));
    if (shares.isEmpty()) {
      return Optional.empty();
    }
    Optional<Duration> asked = request.get(Limits.WALLTIME);
    Map<String, Long> licences = new HashMap<>();
    request.list(Resources.COUNTED).stream()
        .filter(each -> site.site().get(Site.COUNTED).orElse(Map.of()).containsKey(each.name()))
        .forEach(
            each ->
                licences.put(
                    each.name(),
                    each.count()
                        * (each.per() == Per.TASK
                            ? shares.stream().mapToInt(Allocation.Share::tasks).sum()
                            : 1)));
    return Optional.of(
        new Run(
            row.map(Row::ownNumber)
                .or(() -> attempt.map(RunLog.Attempt::ownNumber))
                .orElse(id.number()),
            site.queue(row.map(Row::partition).orElseGet(() -> attempt.orElseThrow().partition())),
            new Allocation(shares, licences),
            row.flatMap(Row::start).or(() -> attempt.map(RunLog.Attempt::started)).orElse(now),
            row.isEmpty()
                    || row.get()
                        .timeLimit()
                        .map(SlurmFields::minutes)
                        .equals(asked.map(SlurmFields::minutes))
                ? asked
                : row.get().timeLimit()));
  }

  private Ending ending(
      JobId id,
      Optional<Row> row,
      Optional<RunLog.Attempt> attempt,
      boolean ran,
      JobActions actions,
      RunLog log) {
    Optional<Instant> cancelled =
        actions.cancelledSince(attempt.map(RunLog.Attempt::started).orElse(Instant.MIN));
    Optional<Ending.Cause> bySlurm =
        row.flatMap(
            its -> cause(its, ran, cancelled.isEmpty() && waits(id, submission).isUnmeetable(its)));
    Optional<Ending> written = attempt.flatMap(RunLog.Attempt::ending);
    List<String> recovery =
        log.last()
            .filter(
                last ->
                    last.ending().filter(end -> end.cause() != Ending.Cause.NOT_READY).isEmpty())
            .flatMap(last -> record.flatMap(its -> its.recovery(id, last)))
            .map(Entry.Recovered::notes)
            .orElse(List.of());
    // Whatever the log says, a job that Slurm counts as failed is no success.
    if (written.isPresent()
        && !(written.get().succeeded() && row.map(Row::state).equals(Optional.of("FAILED")))) {
      return written
          .get()
          .with(
              bySlurm.orElse(written.get().cause()),
              Stream.concat(written.get().notes().stream(), recovery.stream()).toList());
    }
    lacksAnEnd |=
        !isLive
            && row.isEmpty()
            && cancelled.isEmpty()
            && record.flatMap(JobRecord::forgotten).isEmpty();
    boolean inLiveArray = id.index().isPresent() && !ran;
    Ending.Cause cause =
        bySlurm.orElse(
            row.isPresent()
                ? Ending.Cause.BY_ITSELF
                : cancelled.isPresent() || inLiveArray
                    ? Ending.Cause.CANCELLED
                    : Ending.Cause.LOST);
    List<String> notes = new ArrayList<>(attempt.map(RunLog.Attempt::notes).orElse(List.of()));
    notes.addAll(recovery);
    if (recovery.isEmpty() && written.isEmpty()) {
      log.last().ifPresent(last -> notes.addAll(whereItsOutputIs(id, last)));
    }
    if (cause == Ending.Cause.LOST && row.isEmpty()) {
      notes.add("Slurm has forgotten it, and it left no word of its end");
    }
    return new Ending(
        cause,
        row.filter(its -> ran).map(Row::exitByState),
        attempt.map(RunLog.Attempt::usage).orElse(Ending.Usage.NONE),
        row.flatMap(Row::end)
            .or(() -> cancelled)
            .or(() -> record.flatMap(JobRecord::forgotten))
            .orElse(now),
        notes,
        attempt.map(RunLog.Attempt::processId));
  }

  /** Of a start that was killed outright, while nobody has delivered that. */
  private List<String> whereItsOutputIs(JobId id, RunLog.Attempt start) {
    if (start.ending().isPresent() || submission.request().has(Launch.INTERACTIVE)) {
      return List.of();
    }
    Stream<String> places =
        start.marks().isEmpty()
            ? kept.map(its -> its.folder().spool(its.record().tag(), id)).stream()
            : start.output().places().values().stream().map(place -> place.path().text());
    return places
        .map(
            place ->
                DiagnosticText.visible(
                    "it was killed before its output was delivered, which is kept in " + place))
        .toList();
  }

  /** Absent if Slurm left the job to end by itself. */
  static Optional<Ending.Cause> cause(Row row, boolean ran, boolean isUnmeetable) {
    return Optional.ofNullable(
        switch (row.state()) {
          case "CANCELLED", "PREEMPTED", "REVOKED" ->
              !ran && isUnmeetable ? Ending.Cause.UNMEETABLE_DEPENDENCY : Ending.Cause.CANCELLED;
          case "TIMEOUT", "DEADLINE" -> Ending.Cause.TIME_LIMIT;
          case "OUT_OF_MEMORY" -> Ending.Cause.MEMORY_LIMIT;
          case "NODE_FAIL" -> Ending.Cause.LOST;
          case "BOOT_FAIL" -> Ending.Cause.LAUNCH_FAILED;
          default -> ran ? null : Ending.Cause.LAUNCH_FAILED;
        });
  }
}
