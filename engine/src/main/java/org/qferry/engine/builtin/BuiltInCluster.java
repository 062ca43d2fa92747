package org.qferry.engine.builtin;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.engine.launch.JobRunner;
import org.qferry.engine.launch.LaunchSetup;
import org.qferry.engine.scheduler.Decision;
import org.qferry.engine.scheduler.Event;
import org.qferry.engine.scheduler.Scheduler;
import org.qferry.engine.store.JobStore;
import org.qferry.engine.store.StoreException;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Account;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.Submitter;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;

/**
 * Runs jobs on this machine.
 *
 * <p>Every event takes one path: the scheduler decides, the decisions are stored, and only then are
 * they acted on. If they cannot be stored, the scheduler is rebuilt from what was.
 */
public final class BuiltInCluster implements Cluster, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(BuiltInCluster.class.getName());
  private static final Duration AFTER_A_FAILED_COMMIT = Duration.ofSeconds(5);

  private final LaunchSetup setup;
  private final boolean shared;
  private final Clock clock;
  private final SiteSource source;
  private final JobStore store;
  private final JobRunner runner;
  private final Alarm alarm;

  private Scheduler scheduler;
  private volatile Site site;
  private boolean closed;

  /** Where the site is read from again. */
  public interface SiteSource {
    Site read() throws IOException;
  }

  private BuiltInCluster(
      Site site, LaunchSetup setup, boolean shared, Clock clock, SiteSource source, JobStore store)
      throws IOException {
    this.source = source;
    this.site = site;
    this.setup = setup;
    this.shared = shared;
    this.clock = clock;
    this.store = store;
    this.scheduler = restore(site, store);
    this.runner =
        new JobRunner(
            setup,
            store::payload,
            (job, ending) -> persist(new Event.Ended(job.id(), ending)),
            clock);
    this.alarm = new Alarm(clock);
  }

  /**
   * Carries on from whatever is stored in the home, running jobs included.
   *
   * @param shared whether other accounts than the server's own will call
   */
  public static BuiltInCluster open(
      Site site, LaunchSetup setup, boolean shared, Clock clock, SiteSource source)
      throws IOException {
    JobStore store = JobStore.open(setup.home().resolve("jobs.db"));
    try {
      BuiltInCluster cluster = new BuiltInCluster(named(site), setup, shared, clock, source, store);
      cluster.takeUp();
      return cluster;
    } catch (IOException | RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private static Site named(Site site) throws IOException {
    return site.has(Site.SERVER_NAME)
        ? site
        : site.with(Site.SERVER_NAME, ThisMachine.hostName(), new Origin.Default("this machine"));
  }

  private static Scheduler restore(Site site, JobStore store) throws StoreException {
    JobStore.Contents stored = store.load();
    return new Scheduler(
        site,
        Math.max(stored.nextNumber(), site.get(Site.FIRST_JOB_NUMBER).orElse(1L)),
        stored.jobs());
  }

  private synchronized void takeUp() {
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

  @Override
  public Site site() {
    return site;
  }

  @Override
  public Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {
    if (shared && submitter.account().isRoot() && site.is(Site.ROOT_MAY_NOT_SUBMIT)) {
      throw new RefusedException(new Refusal.RootMayNotSubmit());
    }
    List<Diagnostic> all = new ArrayList<>(warnings);
    all.addAll(Unheeded.in(request, payload, site, setup.undelivered()));
    return handle(new Event.Submitted(request, submitter, all), Optional.of(payload)).stream()
        .flatMap(
            decision ->
                decision instanceof Decision.Accepted accepted
                    ? Stream.of(accepted.submission())
                    : Stream.empty())
        .findFirst()
        .orElseThrow();
  }

  @Override
  public synchronized Forecast forecast(JobRequest request, Submitter submitter)
      throws RefusedException {
    return scheduler.forecast(request, submitter, clock.instant());
  }

  @Override
  public synchronized long nextNumber() {
    return scheduler.nextNumber();
  }

  @Override
  public void reconfigure(Account caller) throws RefusedException {
    if (!isManager(caller)) {
      throw new RefusedException(new Refusal.Unavailable("only a manager may reload the site"));
    }
    try {
      handle(new Event.Reconfigured(named(source.read())), Optional.empty());
    } catch (IOException e) {
      throw new RefusedException(
          new Refusal.Unavailable("the site stays as it was:\n" + Failures.describe(e)));
    }
  }

  @Override
  public synchronized List<Job> jobs() {
    return scheduler.jobs();
  }

  @Override
  public synchronized List<Job> jobs(JobId id) {
    return scheduler.jobs(id);
  }

  @Override
  public synchronized List<NodeStatus> nodes() {
    return scheduler.nodes();
  }

  @Override
  public Ending.Usage usage(Job job) {
    return job.isRunning()
        ? runner.usage(job)
        : job.ending().map(Ending::usage).orElse(Ending.Usage.NONE);
  }

  @Override
  public Optional<Long> processId(Job job) {
    return job.isRunning() ? runner.processId(job) : Optional.empty();
  }

  /** Whoever runs a personal server is its manager. */
  @Override
  public boolean isManager(Account account) {
    return !shared || Cluster.super.isManager(account);
  }

  @Override
  public synchronized void change(Account caller, JobId id, Change change) throws RefusedException {
    if (!isManager(caller)
        && !scheduler.jobs(id).stream().allMatch(job -> Rights.allow(caller, job, change))) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
    handle(new Event.Requested(id, change), Optional.empty());
  }

  @Override
  public synchronized List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    long giveUp = System.nanoTime() + patience.toNanos();
    List<Job> jobs = scheduler.jobs(id);
    while (!test.test(jobs) && System.nanoTime() - giveUp < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, giveUp - System.nanoTime());
      jobs = scheduler.jobs(id);
    }
    return jobs;
  }

  @Override
  public Follower follow(Account caller, Job job) throws RefusedException {
    if (job.owner().uid() != caller.uid()) {
      throw new RefusedException(new Refusal.NotPermitted(job.id()));
    }
    return runner.follow(job);
  }

  @Override
  public String attachmentPoint(Job job) throws InterruptedException {
    return runner.attachmentPoint(job).toString();
  }

  public synchronized boolean hasUnfinishedJobs() {
    return scheduler.hasUnfinishedJobs();
  }

  private synchronized List<Decision> handle(Event event, Optional<Payload> payload)
      throws RefusedException {
    if (closed) {
      throw new RefusedException(new Refusal.Unavailable("the server is stopping; try again"));
    }
    List<Decision> decisions;
    try {
      decisions = scheduler.apply(event, clock.instant());
      if (!decisions.isEmpty()) {
        store.commit(decisions, payload, scheduler.nextNumber());
      }
    } catch (StoreException | RuntimeException e) {
      LOG.log(Level.ERROR, Failures.describe(e), e instanceof StoreException ? null : e);
      goBackToStored();
      throw new RefusedException(new Refusal.Unavailable(Failures.describe(e)));
    }
    site = scheduler.site();
    decisions.forEach(this::act);
    alarm.set(scheduler.nextWakeUp(), () -> persist(new Event.Tick()));
    notifyAll();
    return decisions;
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
   * For an event that has no caller to be told of a failure, and so must be tried until it is
   * stored.
   */
  private void persist(Event event) {
    try {
      handle(event, Optional.empty());
    } catch (RefusedException e) {
      if (e.refusal() instanceof Refusal.Unavailable) {
        alarm.after(AFTER_A_FAILED_COMMIT, () -> persist(event));
      } else {
        LOG.log(Level.WARNING, e.getMessage());
      }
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
    } else if (decision instanceof Decision.Changed changed && changed.job().isFinished()) {
      runner.clearAway(changed.job());
    }
  }

  /** Jobs go on, and the next Cluster opened on this home takes them up. */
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
