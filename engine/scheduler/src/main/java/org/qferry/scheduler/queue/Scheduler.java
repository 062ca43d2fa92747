package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.dependency.Resolver;
import org.qferry.scheduler.dispatch.BackfillLimits;
import org.qferry.scheduler.dispatch.Candidate;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.policy.FairshareUsage;
import org.qferry.scheduler.policy.Priorities;
import org.qferry.scheduler.why.Explainer;

/**
 * A site's queue, as a state machine: the same events at the same times give the same decisions. It
 * is not safe to call from two threads at once.
 */
public final class Scheduler {
  /** Every key of a request, chunk, site, node or queue that is honoured here. */
  public static final Set<Key<?, ?>> ACTS_ON = ActsOn.keys();

  private final Lifecycle jobs;

  /**
   * The parts of a site's policy that lie within a key of {@link #ACTS_ON}, and are not honoured.
   */
  public static List<Sourced<String>> unheededPolicy(Site site) {
    return ActsOn.exceptions(site);
  }

  /**
   * Starts nothing until its first event.
   *
   * @param stored the jobs of an earlier scheduler, as its decisions left them
   */
  public Scheduler(Site site, long nextNumber, Collection<Job> stored) {
    this(site, nextNumber, stored, Past.NONE);
  }

  public Scheduler(Site site, long nextNumber, Collection<Job> stored, Past past) {
    jobs = new Lifecycle(site, nextNumber, stored, past, BackfillLimits.LIVE);
  }

  /** With no jobs yet. */
  public Scheduler(Site site, BackfillLimits backfillLimits) {
    jobs = new Lifecycle(site, 1, List.of(), Past.NONE, backfillLimits);
  }

  /** What an earlier scheduler's decisions left, besides its jobs. */
  public record Past(Set<JobId> purged, List<FairshareUsage.Total> usage) {
    public static final Past NONE = new Past(Set.of(), List.of());
  }

  /**
   * @throws RefusedException having changed nothing
   */
  public List<Decision> apply(Event event, Instant now) throws RefusedException {
    if (event instanceof Event.Submitted submitted) {
      submit(submitted, now);
    } else if (event instanceof Event.Requested requested) {
      JobId id = jobs.table.canonical(requested.id());
      new Changes(jobs, now).apply(id, listed(id).toList(), requested.change());
    } else if (event instanceof Event.Ended ended) {
      end(ended);
    } else if (event instanceof Event.Reconfigured reconfigured) {
      jobs.reconfigure(reconfigured.site());
      new Alteration(jobs).routeOnward();
    } else if (event instanceof Event.OfHandover step) {
      new Takeover(jobs, now).apply(step);
    }
    return jobs.settle(now);
  }

  /** Ends jobs together: none starts until all of them have gone. */
  public List<Decision> endAll(List<Event.Ended> ends, Instant now) {
    ends.forEach(this::end);
    return jobs.settle(now);
  }

  private void end(Event.Ended ended) {
    // An end can be reported twice, around a restart.
    jobs.table.job(ended.id()).filter(Job::isRunning).ifPresent(job -> end(job, ended.ending()));
  }

  /** What would keep a job from ever starting, were it submitted now. Changes nothing. */
  public Optional<WaitReason> screen(Event.Submitted event, Instant now) throws RefusedException {
    Submission submission = admit(event, now);
    List<WaitReason> barred = new ArrayList<>();
    return queueEntries(submission, now, barred).isEmpty()
        ? barred.stream().findFirst()
        : Optional.empty();
  }

  /**
   * @param barred gets the reason for each queue in which it would have none
   */
  private List<QueueEntry> queueEntries(
      Submission submission, Instant now, List<WaitReason> barred) {
    Candidate who =
        Candidate.newcomer(submission.number(), Optional.of(submission.submitter().account()), now);
    return new Readiness(submission, jobs.admission(), jobs.dispatcher(), jobs.table)
        .queueEntries(who, now, barred::add);
  }

  /**
   * The fraction of backfill's passes that have reused an earlier plan, to keep to the {@link
   * BackfillLimits}.
   */
  public double thrift() {
    return jobs.dispatcher().thrift();
  }

  private void submit(Event.Submitted event, Instant now) throws RefusedException {
    Submission submission = admit(event, now);
    Collection<Submission> followers =
        resolver(event.submitter()).followers(submission.request(), submission.number());
    jobs.add(submission);
    followers.forEach(jobs::amend);
  }

  private Submission admit(Event.Submitted event, Instant now) throws RefusedException {
    Submitter submitter = event.submitter();
    Admission.Admitted admitted =
        jobs.admission().admit(event.request(), Optional.of(submitter), jobs.table);
    JobRequest request = resolver(submitter).resolve(admitted.request());
    return new Submission(
        jobs.nextNumber(),
        request,
        submitter,
        now,
        admitted.firstQueue(),
        admitted.queues(),
        event.warnings());
  }

  private Resolver resolver(Submitter submitter) {
    long first = site().get(Site.FIRST_JOB_NUMBER).orElse(0L);
    return new Resolver(
        jobs.table,
        submitter.account().user(),
        number -> number >= first && number < jobs.nextNumber());
  }

  private void end(Job job, Ending ending) {
    JobState.Running running = (JobState.Running) job.state();
    if (running.toRequeue()) {
      jobs.requeue(job, ending, new WaitReason.Undecided());
    } else if (running.asDone()) {
      jobs.finish(
          job,
          new Ending(
              Ending.Cause.BY_ITSELF,
              Optional.of(new Ending.Exit.WithCode(0)),
              ending.usage(),
              ending.at(),
              ending.notes(),
              ending.processId()));
    } else if (running.phase() == JobState.Phase.CANCELLING) {
      Stream<String> why = running.preempted().map(at -> "it was preempted").stream();
      jobs.finish(
          job,
          ending.with(
              Ending.Cause.CANCELLED, Stream.concat(why, ending.notes().stream()).toList()));
    } else if (ending.cause() == Ending.Cause.NOT_READY) {
      jobs.requeue(
          job,
          ending,
          new WaitReason.BeforeRetry(ending.at().plus(Launch.retryDelay(job.request()))));
    } else if (asksToRunAgain(job, ending)) {
      jobs.requeue(job, ending, new WaitReason.Undecided());
    } else {
      jobs.finish(job, ending);
    }
  }

  private boolean asksToRunAgain(Job job, Ending ending) {
    return ending.cause() == Ending.Cause.BY_ITSELF
        && ending.exit().orElse(null) instanceof Ending.Exit.WithCode exit
        && jobs.site()
            .pool(job.queue())
            .filter(pool -> pool.queue().requeueExitCodes(job.request()).contains(exit.code()))
            .isPresent();
  }

  /** When a {@link Event.Tick} is next due. Empty if only an event can change anything. */
  public Optional<Instant> nextWakeUp() {
    return jobs.nextWakeUp();
  }

  /** The lowest number that no job has had. A start can use one up, as a submission does. */
  public long nextNumber() {
    return jobs.nextNumber();
  }

  public Site site() {
    return jobs.site().site();
  }

  /** In the order of their ids. */
  public List<Job> jobs() {
    return jobs.table.families().stream()
        .flatMap(family -> family.jobs().stream())
        .filter(jobs.retention::isListed)
        .map(jobs::withReason)
        .toList();
  }

  /** Those no longer listed too, if others still depend on them. */
  public List<Job> allJobs() {
    return jobs.table.families().stream().flatMap(family -> family.jobs().stream()).toList();
  }

  public List<Job> allJobs(long number) {
    return jobs.table.family(number).map(family -> List.copyOf(family.jobs())).orElse(List.of());
  }

  /** Fails as {@link Event.Placed} would. Changes nothing. */
  public void checkTakeover(List<Job> elements) throws RefusedException {
    jobs.admission().takeOver(elements);
  }

  /** The job, all of an array's elements, or one element by its index or its own number. */
  public List<Job> jobs(JobId id) {
    return listed(jobs.table.canonical(id)).map(jobs::withReason).toList();
  }

  private Stream<Job> listed(JobId id) {
    return jobs.table.family(id.number()).stream()
        .flatMap(family -> family.jobs(id).stream())
        .filter(jobs.retention::isListed);
  }

  public List<NodeStatus> nodes() {
    ResourcesInUse ledger = jobs.dispatcher().ledger();
    return jobs.site().machines().stream()
        .map(
            machine ->
                new NodeStatus(
                    machine.node(),
                    ledger.node(machine.index()).holdings().stream()
                        .map(h -> new NodeStatus.Tenant(h.tenant().job(), h.share()))
                        .toList()))
        .toList();
  }

  public boolean hasUnfinishedJobs() {
    return jobs.table.unfinished() > 0;
  }

  /**
   * Where and when a job would run, were it submitted now. Changes nothing.
   *
   * @throws RefusedException if it would be refused, or could not start until the site changes
   */
  public Forecast forecast(JobRequest request, Submitter submitter, Instant now)
      throws RefusedException {
    Submission submission = admit(new Event.Submitted(request, submitter, List.of()), now);

    Instant from = request.get(Timing.BEGIN).filter(now::isBefore).orElse(now);
    List<WaitReason> barred = new ArrayList<>();
    Forecast soonest =
        queueEntries(submission, now, barred).stream()
            .flatMap(
                queueEntry ->
                    jobs.dispatcher().preview(queueEntry, now).forecast(queueEntry).stream())
            .min(Comparator.comparing(forecast -> forecast.start().orElse(Instant.MAX)))
            .orElseThrow(
                () ->
                    new RefusedException(
                        barred.stream()
                            .flatMap(reason -> Admission.finalCause(reason).stream())
                            .findFirst()
                            .orElseGet(
                                () ->
                                    new Refusal.Unavailable(
                                        "the queue or the nodes that the job needs are not available"))));
    boolean unknown = request.is(Timing.HELD) || request.has(Timing.DEPENDENCY);
    return new Forecast(
        soonest.queue(),
        soonest.allocation(),
        soonest
            .start()
            .filter(start -> !unknown)
            .map(start -> start.isBefore(from) ? from : start));
  }

  /**
   * Why a job waits, or how it ended. Of an array, its first waiting element, or else its first.
   *
   * @throws RefusedException if there is no such job
   */
  public Explanation explain(JobId id, Instant now) throws RefusedException {
    Job job =
        listed(jobs.table.canonical(id))
            .min(Comparator.comparing(Job::isWaiting).thenComparing(Job::isRunning).reversed())
            .orElseThrow(() -> new RefusedException(new Refusal.UnknownJob(id)));
    return explainer(now).explain(jobs.withReason(job));
  }

  /**
   * What would become of a request, were it submitted now. Changes nothing.
   *
   * @param submitter absent to leave the queues' access lists out of it
   */
  public Explanation explain(JobRequest request, Optional<Submitter> submitter, Instant now) {
    return explainer(now).explain(request, submitter, jobs.nextNumber());
  }

  public Schedule schedule(Instant now) {
    Map<Scope, Double> usage = jobs.usage(now);
    Priorities formula = jobs.dispatcher().priorities(usage, now);
    List<Schedule.Entry> waiting =
        jobs.dispatcher()
            .lineUp(
                queueEntry -> {
                  Job job = jobs.table.job(queueEntry.job()).orElseThrow();
                  Schedule.Priority own =
                      formula.of(
                          queueEntry.request(),
                          queueEntry.credentials(),
                          Candidate.of(job).submitted());
                  return job.priority().isPresent()
                      ? new Schedule.Priority(
                          (double) job.priority().getAsLong(), own.factors(), true)
                      : own;
                },
                now);
    return new Schedule(waiting, jobs.dispatcher().reservations(now), usage);
  }

  private Explainer explainer(Instant now) {
    return new Explainer(jobs.admission(), jobs.dispatcher(), jobs.table, now);
  }
}
