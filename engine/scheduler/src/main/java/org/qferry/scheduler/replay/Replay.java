package org.qferry.scheduler.replay;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.dispatch.BackfillLimits;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** Plays the part of the clock, the users and the nodes for a {@link Scheduler}. */
public final class Replay {
  private static final Origin REPLAY = new Origin.Default("the replay");
  private static final Optional<Ending.Exit> SUCCESS = Optional.of(new Ending.Exit.WithCode(0));
  private static final int JOBS_IN_A_STEP = 256;

  /**
   * Reservations come round every week, so jobs that wait longer than this on an idle site wait for
   * ever.
   */
  private static final long LONGEST_LULL = Duration.ofDays(15).toSeconds();

  private final List<Arrival> arrivals;
  private final Scheduler scheduler;
  private final JobProblems problems;
  private final Outcomes outcomes;
  private final IntConsumer progress;

  /** For each queue that a routing queue leads to, the first such. */
  private final Map<String, String> routers = new HashMap<>();

  /** By the scheduler's numbers. */
  private final Map<Long, Waiter> waiting = new HashMap<>();

  private final NavigableSet<End> ends = new TreeSet<>();
  private final Map<JobId, Started> started = new HashMap<>();
  private int settled;

  /**
   * @param place among the arrivals
   */
  private record Waiter(int place, Arrival arrival) {}

  /**
   * @param end as it would have been, for a job that is suspended
   * @param suspended since when
   */
  private record Started(Waiter waiter, End end, OptionalLong suspended) {}

  private record End(long at, JobId job, Duration cpuTime) implements Comparable<End> {
    @Override
    public int compareTo(End other) {
      return at != other.at ? Long.compare(at, other.at) : job.compareTo(other.job);
    }
  }

  private Replay(
      Site site, List<Arrival> arrivals, BackfillLimits backfillLimits, IntConsumer progress) {
    this.arrivals = arrivals;
    this.progress = progress;
    scheduler = new Scheduler(asReplayed(site), backfillLimits);
    problems = new JobProblems(site);
    outcomes = new Outcomes(arrivals.size());
    site.queues()
        .forEach(
            router ->
                router.list(Queue.ROUTES).forEach(to -> routers.putIfAbsent(to, router.name())));
  }

  /**
   * @param arrivals in the order of their times; each is fetched once, so they can be made on
   *     demand
   * @param progress is told, now and then, how many more jobs have been dealt with
   */
  public static Outcomes run(
      Site site, List<Arrival> arrivals, BackfillLimits backfillLimits, IntConsumer progress) {
    return new Replay(site, arrivals, backfillLimits, progress).run();
  }

  /**
   * A log names the queue in which a job ran, so the job is let straight in. Nobody lists finished
   * jobs.
   */
  public static Site asReplayed(Site site) {
    List<Queue> queues =
        site.queues().stream()
            .map(
                queue ->
                    new Queue(
                        queue.name(),
                        queue.origin(),
                        queue.settings().without(Queue.ROUTED_ONLY).without(Queue.KEEP_FINISHED)))
            .toList();
    return new Site(
        site.dialect(),
        site.settings().with(Site.KEEP_FINISHED, Duration.ZERO, REPLAY),
        site.nodes(),
        queues);
  }

  private Outcomes run() {
    long lastEvent = 0;
    int next = 0;
    Arrival coming = arrivals.isEmpty() ? null : arrivals.get(0);
    while (coming != null || !ends.isEmpty() || !waiting.isEmpty()) {
      End end = ends.isEmpty() ? null : ends.first();
      long event =
          Math.min(
              end == null ? Long.MAX_VALUE : end.at(),
              coming == null ? Long.MAX_VALUE : coming.at());
      Instant wakeUp = scheduler.nextWakeUp().orElse(Instant.MAX);
      if (event == Long.MAX_VALUE && wakeUp.getEpochSecond() > lastEvent + LONGEST_LULL) {
        break;
      }
      if (wakeUp.getEpochSecond() < event) {
        apply(new Event.Tick(), wakeUp);
      } else if (end != null && end.at() == event) {
        lastEvent = event;
        endAllAt(event);
      } else {
        lastEvent = event;
        arrive(next++, Objects.requireNonNull(coming));
        coming = next < arrivals.size() ? arrivals.get(next) : null;
      }
    }
    for (Job job : scheduler.jobs()) {
      if (job.state() instanceof JobState.Waiting still) {
        outcomes.suffered(settle(job).place(), problems.neverStarts(still.reason(), job.queue()));
      }
    }
    progress.accept(settled % JOBS_IN_A_STEP);
    outcomes.setThrift(scheduler.thrift());
    return outcomes;
  }

  /** Jobs that end in one second all give their nodes back before any other starts. */
  private void endAllAt(long second) {
    Instant now = Instant.ofEpochSecond(second);
    List<Event.Ended> ended = new ArrayList<>(1);
    while (!ends.isEmpty() && ends.first().at() == second) {
      End end = Objects.requireNonNull(ends.pollFirst());
      started.remove(end.job());
      ended.add(
          new Event.Ended(
              end.job(),
              new Ending(
                  Ending.Cause.BY_ITSELF,
                  SUCCESS,
                  new Ending.Usage(end.cpuTime(), Memory.ZERO),
                  now,
                  List.of())));
    }
    follow(scheduler.endAll(ended, now), now);
  }

  /** A job that its own queue no longer takes goes to the routing queue, as it would in life. */
  private void arrive(int place, Arrival arrival) {
    List<String> named = arrival.request().list(Labels.QUEUES);
    String queue =
        (named.isEmpty() ? scheduler.site().list(Site.DEFAULT_QUEUES) : named)
            .stream().findFirst().orElse("");
    Optional<JobProblem> stranger = problems.ofAccount(arrival);
    if (stranger.isPresent()) {
      outcomes.suffered(place, stranger.get());
      count();
      return;
    }
    try {
      submit(place, arrival, arrival.request(), queue);
    } catch (RefusedException direct) {
      String router = routers.get(queue);
      if (router == null || !submitsTo(router, place, arrival)) {
        outcomes.suffered(place, problems.refused(direct.refusal(), queue));
        count();
      }
    }
  }

  private boolean submitsTo(String router, int place, Arrival arrival) {
    try {
      submit(
          place, arrival, arrival.request().with(Labels.QUEUES, List.of(router), REPLAY), router);
      return true;
    } catch (RefusedException noRoute) {
      return false;
    }
  }

  private void submit(int place, Arrival arrival, JobRequest request, String queue)
      throws RefusedException {
    Instant now = Instant.ofEpochSecond(arrival.at());
    Event.Submitted event = new Event.Submitted(request, arrival.submitter(), List.of());
    if (arrival.seconds().isEmpty()) {
      scheduler
          .screen(event, now)
          .ifPresent(reason -> outcomes.suffered(place, problems.neverStarts(reason, queue)));
      count();
      return;
    }
    long number = scheduler.nextNumber();
    List<Decision> decisions = scheduler.apply(event, now);
    waiting.put(number, new Waiter(place, arrival));
    follow(decisions, now);
  }

  private void apply(Event event, Instant now) {
    try {
      follow(scheduler.apply(event, now), now);
    } catch (RefusedException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private void follow(List<Decision> decisions, Instant now) {
    for (Decision decision : decisions) {
      if (decision instanceof Decision.Start start) {
        start(start.job(), now.getEpochSecond());
      } else if (decision instanceof Decision.Stop stop) {
        stop(stop.job(), now.getEpochSecond());
      } else if (decision instanceof Decision.Send send) {
        suspendOrResume(send.job(), now.getEpochSecond());
      } else if (decision instanceof Decision.Changed changed
          && changed.job().state() instanceof JobState.Waiting barred
          && !(barred.reason() instanceof WaitReason.Undecided)) {
        // No job here has a hold or a dependency, so only a change to the site could clear its way.
        outcomes.suffered(
            settle(changed.job()).place(),
            problems.neverStarts(barred.reason(), changed.job().queue()));
        apply(new Event.Requested(changed.job().id(), new Change.Cancel()), now);
      }
    }
  }

  private void start(Job job, long now) {
    Waiter waiter = settle(job);
    int place = waiter.place();
    Arrival arrival = waiter.arrival();
    Run run = job.run().orElseThrow();
    long seconds = arrival.seconds().orElseThrow();
    Duration limit = run.timeLimit().orElse(null);
    // A job that outlasted the same limit in life, as by the time that ending it took, does so
    // again.
    if (limit != null
        && seconds > limit.toSeconds()
        && (arrival.limitedTo() == 0 || limit.toSeconds() < arrival.limitedTo())) {
      outcomes.suffered(place, problems.cutShort(job, seconds, limit));
      seconds = limit.toSeconds();
    }
    outcomes.started(place, run.queue(), now);
    expect(
        waiter,
        new End(now + seconds, job.id(), Duration.ofSeconds(seconds * run.allocation().cpus())));
  }

  private void expect(Waiter waiter, End end) {
    ends.add(end);
    started.put(end.job(), new Started(waiter, end, OptionalLong.empty()));
    outcomes.ended(waiter.place(), end.at());
  }

  /** Only preemption stops a job here. One that is requeued needs its whole time again. */
  private void stop(Job job, long now) {
    Started run = Objects.requireNonNull(started.get(job.id()));
    ends.remove(run.end());
    Run held = job.run().orElseThrow();
    expect(
        run.waiter(),
        new End(
            now,
            job.id(),
            Duration.ofSeconds(
                (now - held.started().getEpochSecond()) * held.allocation().cpus())));
    outcomes.preempted();
    if (((JobState.Running) job.state()).toRequeue()) {
      waiting.put(job.id().number(), run.waiter());
    } else {
      outcomes.suffered(run.waiter().place(), problems.preempted(job));
    }
  }

  private void suspendOrResume(Job job, long now) {
    Started run = Objects.requireNonNull(started.get(job.id()));
    if (run.suspended().isEmpty()) {
      ends.remove(run.end());
      started.put(job.id(), new Started(run.waiter(), run.end(), OptionalLong.of(now)));
      outcomes.preempted();
    } else {
      expect(
          run.waiter(),
          new End(
              run.end().at() + now - run.suspended().getAsLong(), job.id(), run.end().cpuTime()));
    }
  }

  /** The job waits no more. */
  private Waiter settle(Job job) {
    if (job.starts() == (job.isRunning() ? 1 : 0)) {
      count();
    }
    return Objects.requireNonNull(waiting.remove(job.id().number()));
  }

  private void count() {
    if (++settled % JOBS_IN_A_STEP == 0) {
      progress.accept(JOBS_IN_A_STEP);
    }
  }
}
