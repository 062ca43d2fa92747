package org.qferry.local;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.cluster.Backend;
import org.qferry.cluster.Redaction;
import org.qferry.local.launch.Runner;
import org.qferry.local.store.Commit;
import org.qferry.local.store.Journal;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.JobObserver;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Site;
import org.qferry.scheduler.admission.JobCountLimits;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/**
 * The one path that every event takes: the scheduler decides, the decisions are stored, and only
 * then are they acted on. If they cannot be stored, the scheduler is rebuilt from what was.
 *
 * <p>Its monitor guards the scheduler, and is notified after every event.
 */
final class Engine {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());
  private static final Duration AFTER_A_FAILED_COMMIT = Duration.ofSeconds(2);

  private final EngineSetup setup;
  private final Journal journal;
  private final Runner runner;
  private final Alarm alarm;
  private final Headroom room;

  /** Events that have no caller to be told of a failure, and so are tried until they are stored. */
  private final List<Event> unstored = new ArrayList<>();

  private Scheduler scheduler;
  private LiveSite live;
  private volatile Site site;
  private boolean closed;
  private String lastFailure = "";
  private Instant nextRetry = Instant.MIN;

  Engine(EngineSetup setup, Journal journal, Runner runner, Alarm alarm, Headroom room)
      throws IOException {
    this.setup = setup;
    this.journal = journal;
    this.runner = runner;
    this.alarm = alarm;
    this.room = room;
    this.live = LiveSite.read(setup.site(), journal.amendments(setup.site().name()));
    this.site = live.site();
    this.scheduler = restore(site, journal);
  }

  private static Scheduler restore(Site site, Journal journal) throws IOException {
    Journal.Contents stored = journal.load();
    return new Scheduler(
        site,
        Math.max(stored.nextNumber(), site.get(Site.FIRST_JOB_NUMBER).orElse(1L)),
        stored.jobs(),
        stored.past());
  }

  /** Carries on where the last server left off. */
  synchronized void takeUp() {
    List<Job> running = scheduler.jobs().stream().filter(Job::isRunning).toList();
    runner.clearAwayAllBut(running);
    running.forEach(job -> runner.takeUp(job, site, endOf(job.id())));
    persist(new Event.Tick());
  }

  private Consumer<Ending> endOf(JobId id) {
    return ending -> persist(new Event.Ended(id, ending));
  }

  Site site() {
    return site;
  }

  /** A question that changes nothing. */
  interface Query<T, E extends Exception> {
    T ask(Scheduler scheduler, Instant now) throws E;
  }

  synchronized <T, E extends Exception> T ask(Query<T, E> query) throws E {
    return query.ask(scheduler, setup.clock().instant());
  }

  synchronized List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    long giveUp = System.nanoTime() + patience.toNanos();
    List<Job> jobs = scheduler.jobs(id);
    while (!test.test(jobs) && System.nanoTime() - giveUp < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, giveUp - System.nanoTime());
      jobs = scheduler.jobs(id);
    }
    return jobs;
  }

  synchronized Submission submit(Event.Submitted event, Payload payload) throws RefusedException {
    long jobs = event.request().get(Timing.ARRAY).map(ArraySpec::sizeAtMost).orElse(1L);
    // A larger array is refused for its size, which says more.
    if (jobs <= JobCountLimits.MOST_ARRAY_ELEMENTS) {
      room.checkFor(jobs, payload);
    }
    return handle(
            event,
            Optional.of(new Moment.Action(event.submitter().account().user(), Moment.Kind.SUBMIT)),
            Optional.of(payload),
            Optional.empty())
        .stream()
        .flatMap(
            decision ->
                decision instanceof Decision.Accepted accepted
                    ? Stream.of(accepted.submission())
                    : Stream.empty())
        .max(Comparator.comparingLong(Submission::number))
        .orElseThrow();
  }

  synchronized void place(List<Job> elements, Payload payload) throws RefusedException {
    room.checkFor(elements.size(), payload);
    handle(new Event.Placed(elements), Optional.empty(), Optional.of(payload), Optional.empty());
  }

  synchronized void apply(Event.OfHandover step) throws RefusedException {
    handle(step, Optional.empty(), Optional.empty(), Optional.empty());
  }

  synchronized void atomically(Backend.CheckedChange change) throws RefusedException {
    change.make();
  }

  synchronized void change(String user, JobId id, Change change) throws RefusedException {
    handle(
        new Event.Requested(id, change),
        Optional.of(Moment.Action.of(user, change)),
        Optional.empty(),
        Optional.empty());
  }

  /** With no changes, reads the site's files again. */
  synchronized void reconfigure(List<SiteChange> changes) throws RefusedException {
    try {
      LiveSite next = changes.isEmpty() ? live.reread() : live.amended(changes);
      handle(
          new Event.Reconfigured(next.site()),
          Optional.empty(),
          Optional.empty(),
          Optional.of(new Commit.Amendments(setup.site().name(), next.changes())));
      live = next;
    } catch (IOException e) {
      throw unsound(e);
    }
  }

  synchronized void checkSiteFiles() throws RefusedException {
    try {
      live.reread();
    } catch (IOException e) {
      throw unsound(e);
    }
  }

  private static RefusedException unsound(IOException cause) {
    return new RefusedException(
        new Refusal.Unavailable("the site stays as it was:\n" + Failures.describe(cause)));
  }

  private synchronized List<Decision> handle(
      Event event,
      Optional<Moment.Action> action,
      Optional<Payload> payload,
      Optional<Commit.Amendments> amendments)
      throws RefusedException {
    if (closed) {
      throw new RefusedException(new Refusal.Unavailable("the server is stopping; try again"));
    }
    Commit commit;
    try {
      Instant now = setup.clock().instant();
      List<Decision> decisions = scheduler.apply(event, now);
      commit =
          new Commit(
              decisions,
              HistoryEntries.steps(event, action, decisions, scheduler, now),
              scheduler.nextNumber(),
              payload,
              amendments);
      if (!commit.isEmpty()) {
        store(commit);
      }
    } catch (IOException
        | RuntimeException
        | StackOverflowError
        | LinkageError
        | AssertionError e) {
      throw goBackToStored(e);
    }
    site = scheduler.site();
    commit.decisions().forEach(this::act);
    // The old system has logged what it did itself.
    commit.steps().stream()
        .filter(
            step ->
                !(event instanceof Event.Placed)
                    && !step.job().holds().contains(Job.Hold.OLD_SYSTEM))
        .forEach(this::announce);
    setAlarm();
    notifyAll();
    return commit.decisions();
  }

  private void store(Commit commit) throws IOException {
    try {
      journal.commit(commit);
    } catch (IOException e) {
      // A full disk must not keep a user from cancelling the job that is filling it.
      if (commit.payload().isPresent() || !room.giveUpReserve()) {
        throw e;
      }
      journal.commit(commit);
    }
  }

  private RefusedException goBackToStored(Throwable failure) {
    String cause = Failures.describe(failure);
    if (!cause.equals(lastFailure)) {
      LOG.log(Level.ERROR, cause, failure instanceof IOException ? null : failure);
    }
    lastFailure = cause;
    try {
      scheduler = restore(site, journal);
    } catch (IOException e) {
      // What the scheduler believes is not what is stored, so it must decide nothing more.
      LOG.log(
          Level.ERROR,
          "no more changes are taken until the server is restarted: " + e.getMessage());
      closed = true;
    }
    // A restored scheduler has looked at no job, and would not until its next event.
    keep(new Event.Tick());
    return new RefusedException(new Refusal.Unavailable(cause));
  }

  private synchronized void persist(Event event) {
    // Each failure means reading every job again, so none is risked while it is certain.
    if (!unstored.isEmpty() && room.diskIsFull()) {
      keep(event);
      return;
    }
    try {
      handle(event, Optional.empty(), Optional.empty(), Optional.empty());
    } catch (RefusedException e) {
      keep(event);
    }
  }

  private void keep(Event event) {
    if (unstored.isEmpty()) {
      nextRetry = setup.clock().instant().plus(AFTER_A_FAILED_COMMIT);
    }
    if (!(event instanceof Event.Tick && unstored.contains(event))) {
      unstored.add(event);
    }
    setAlarm();
  }

  private void setAlarm() {
    alarm.set(unstored.isEmpty() ? scheduler.nextWakeUp() : Optional.of(nextRetry), this::wake);
  }

  private synchronized void wake() {
    if (!unstored.isEmpty() && room.diskIsFull()) {
      nextRetry = setup.clock().instant().plus(AFTER_A_FAILED_COMMIT);
      setAlarm();
      return;
    }
    List<Event> due = unstored.isEmpty() ? List.of(new Event.Tick()) : List.copyOf(unstored);
    unstored.clear();
    due.forEach(this::persist);
  }

  private void act(Decision decision) {
    if (decision instanceof Decision.Start start) {
      runner.start(start.job(), site, endOf(start.job().id()));
    } else if (decision instanceof Decision.Stop stop) {
      runner.stop(stop.job());
    } else if (decision instanceof Decision.Send send) {
      runner.send(send.job(), send.signal(), send.scriptOnly());
    } else if (decision instanceof Decision.Retime retime) {
      runner.retime(retime.job());
    } else if (decision instanceof Decision.Changed changed) {
      runner.clearAwayPastRun(changed.job());
    }
  }

  private void announce(Commit.Step step) {
    for (JobObserver observer : setup.observers()) {
      try {
        observer.observe(
            setup.shared() ? Redaction.withoutScript(step.job()) : step.job(), step.moment(), site);
      } catch (IOException | RuntimeException e) {
        LOG.log(
            Level.WARNING,
            "a log misses a step of job " + step.job().id() + ": " + Failures.describe(e));
      }
    }
  }

  /** Takes no more events. */
  synchronized void close() {
    closed = true;
  }
}
