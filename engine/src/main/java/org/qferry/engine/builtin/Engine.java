package org.qferry.engine.builtin;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.engine.launch.JobRunner;
import org.qferry.engine.scheduler.Decision;
import org.qferry.engine.scheduler.Event;
import org.qferry.engine.scheduler.Scheduler;
import org.qferry.engine.store.Commit;
import org.qferry.engine.store.JobStore;
import org.qferry.engine.store.StoreException;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.JobObserver;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;

/**
 * The one path that every event takes: the scheduler decides, the decisions are stored, and only
 * then are they acted on. If they cannot be stored, the scheduler is rebuilt from what was.
 *
 * <p>Its monitor guards the scheduler, and is notified after every event.
 */
final class Engine implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());
  private static final Duration AFTER_A_FAILED_COMMIT = Duration.ofSeconds(5);

  final JobStore store;
  final JobRunner runner;

  private final EngineSetup setup;
  private final Alarm alarm;

  private Scheduler scheduler;
  private LiveSite live;
  private volatile Site site;
  private boolean closed;

  Engine(EngineSetup setup, JobStore store) throws IOException {
    this.setup = setup;
    this.store = store;
    this.live = LiveSite.read(setup.site(), store.amendments(setup.site().name()));
    this.site = live.site();
    this.scheduler = restore(site, store);
    this.runner =
        new JobRunner(
            setup.launch(),
            store::payload,
            (job, ending) -> persist(new Event.Ended(job.id(), ending)),
            setup.clock());
    this.alarm = new Alarm(setup.clock());
  }

  private static Scheduler restore(Site site, JobStore store) throws StoreException {
    JobStore.Contents stored = store.load();
    return new Scheduler(
        site,
        Math.max(stored.nextNumber(), site.get(Site.FIRST_JOB_NUMBER).orElse(1L)),
        stored.jobs());
  }

  /** Carries on where the last server left off. */
  synchronized void takeUp() {
    List<Job> running = scheduler.jobs().stream().filter(Job::isRunning).toList();
    runner.clearAwayAllBut(running);
    for (Job job : running) {
      runner.start(job, site);
      // The last server may have stored these orders and not lived to pass them on.
      runner.retime(job);
      if (job.state() instanceof JobState.Running state
          && state.phase() == JobState.Phase.CANCELLING) {
        runner.stop(job);
      }
    }
    persist(new Event.Tick());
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

  Submission submit(Event.Submitted event, Payload payload) throws RefusedException {
    return handle(
            event,
            Optional.of(new Moment.Deed(event.submitter().account().user(), "Submit")),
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

  /**
   * @param allowed is asked of each job that the change would reach
   */
  synchronized void change(Account caller, JobId id, Change change, Predicate<Job> allowed)
      throws RefusedException {
    Stream<JobId> reached =
        change instanceof Change.Swap swap ? Stream.of(id, swap.other()) : Stream.of(id);
    if (!reached.map(scheduler::jobs).flatMap(List::stream).allMatch(allowed)) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
    handle(
        new Event.Requested(id, change),
        Optional.of(new Moment.Deed(caller.user(), change.getClass().getSimpleName())),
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
      Optional<Moment.Deed> deed,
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
              History.steps(event, deed, decisions, scheduler, now),
              scheduler.nextNumber(),
              payload,
              amendments);
      if (!commit.isEmpty()) {
        store.commit(commit);
      }
    } catch (StoreException | RuntimeException e) {
      LOG.log(Level.ERROR, Failures.describe(e), e instanceof StoreException ? null : e);
      goBackToStored();
      throw new RefusedException(new Refusal.Unavailable(Failures.describe(e)));
    }
    site = scheduler.site();
    commit.decisions().forEach(this::act);
    commit.steps().forEach(this::announce);
    alarm.set(scheduler.nextWakeUp(), () -> persist(new Event.Tick()));
    notifyAll();
    return commit.decisions();
  }

  private void goBackToStored() {
    try {
      scheduler = restore(site, store);
    } catch (StoreException e) {
      // What the scheduler believes is not what is stored, so it must decide nothing more.
      LOG.log(
          Level.ERROR,
          "no more changes are taken until the server is restarted: " + e.getMessage());
      closed = true;
    }
  }

  /**
   * For an event that has no caller to be told of a failure, and so is tried until it is stored.
   */
  private void persist(Event event) {
    try {
      handle(event, Optional.empty(), Optional.empty(), Optional.empty());
    } catch (RefusedException e) {
      alarm.after(AFTER_A_FAILED_COMMIT, () -> persist(event));
    }
  }

  private void act(Decision decision) {
    if (decision instanceof Decision.Start start) {
      runner.start(start.job(), site);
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
        observer.observe(step.job(), step.moment(), site);
      } catch (IOException | RuntimeException e) {
        LOG.log(
            Level.WARNING,
            "a log misses a step of job " + step.job().id() + ": " + Failures.describe(e));
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (this) {
      closed = true;
    }
    alarm.close();
    runner.close();
    store.close();
  }
}
