package org.qferry.engine.builtin;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.cluster.Caller;
import org.qferry.engine.cluster.OutputFollower;
import org.qferry.engine.cluster.Redaction;
import org.qferry.engine.cluster.Rights;
import org.qferry.engine.demand.Demands;
import org.qferry.engine.launch.JobRunner;
import org.qferry.engine.scheduler.Event;
import org.qferry.engine.scheduler.Scheduler;
import org.qferry.engine.store.JobStore;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Forecast;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;

/** Runs jobs on this machine. This class decides who may ask for what; {@link Engine} does it. */
public final class BuiltInCluster implements Cluster, AutoCloseable {
  private final EngineSetup setup;
  private final JobStore store;
  private final JobRunner runner;
  private final TimerAlarm alarm;
  private final Engine engine;

  /** Absent for the server's own use. */
  private final Optional<Caller> viewer;

  private BuiltInCluster(EngineSetup setup, JobStore store) throws IOException {
    this.setup = setup;
    this.store = store;
    this.runner = new JobRunner(setup.launch(), store::payload, setup.clock());
    this.alarm = new TimerAlarm(setup.clock());
    this.engine = new Engine(setup, store, runner, alarm, new MachineRoom(setup.launch()));
    this.viewer = Optional.empty();
  }

  private BuiltInCluster(BuiltInCluster whole, Caller viewer) {
    this.setup = whole.setup;
    this.store = whole.store;
    this.runner = whole.runner;
    this.alarm = whole.alarm;
    this.engine = whole.engine;
    this.viewer = Optional.of(viewer);
  }

  /** The same Cluster, but other users' jobs come without what is private to them. */
  public Cluster seenBy(Caller caller) {
    return new BuiltInCluster(this, caller);
  }

  private List<Job> shown(List<Job> jobs) {
    Optional<Account> onlooker = viewer.map(Caller::account).filter(account -> !isManager(account));
    return onlooker.isEmpty()
        ? jobs
        : jobs.stream()
            .map(job -> job.belongsTo(onlooker.get()) ? job : Redaction.withoutScript(job))
            .toList();
  }

  /** Carries on from whatever is stored in the home, running jobs included. */
  public static BuiltInCluster open(EngineSetup setup) throws IOException {
    JobStore store = JobStore.open(setup.launch().home().resolve("jobs.db"));
    try {
      BuiltInCluster cluster = new BuiltInCluster(setup, store);
      cluster.engine.takeUp();
      return cluster;
    } catch (IOException | RuntimeException e) {
      store.close();
      throw e;
    }
  }

  @Override
  public Site site() {
    return engine.site();
  }

  @Override
  public Path home() {
    return setup.launch().home();
  }

  @Override
  public Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {
    Rights.checkSubmission(request, submitter.account(), this, setup.shared());
    List<Diagnostic> all = new ArrayList<>(warnings);
    all.addAll(Unheeded.in(request, submitter, payload, site(), setup.launch()));
    return engine.submit(new Event.Submitted(request, submitter, all), payload);
  }

  @Override
  public Forecast forecast(JobRequest request, Submitter submitter) throws RefusedException {
    return engine.ask((scheduler, now) -> scheduler.forecast(request, submitter, now));
  }

  @Override
  public long nextNumber() {
    return engine.ask((scheduler, now) -> scheduler.nextNumber());
  }

  @Override
  public List<Job> jobs() {
    return shown(engine.ask((scheduler, now) -> scheduler.jobs()));
  }

  @Override
  public List<Job> jobs(JobId id) {
    return shown(engine.ask((scheduler, now) -> scheduler.jobs(id)));
  }

  @Override
  public List<NodeStatus> nodes() {
    return engine.ask((scheduler, now) -> scheduler.nodes());
  }

  @Override
  public Explanation explain(JobId id) throws RefusedException {
    return engine.ask((scheduler, now) -> scheduler.explain(id, now));
  }

  @Override
  public Schedule schedule() {
    return engine.ask(Scheduler::schedule);
  }

  @Override
  public List<String> nodesMeeting(Selection selection) throws RefusedException {
    return Demands.nodesMeeting(selection, new SiteIndex(site()));
  }

  public boolean hasUnfinishedJobs() {
    return engine.ask((scheduler, now) -> scheduler.hasUnfinishedJobs());
  }

  @Override
  public List<Moment> history(Job job) throws IOException {
    return store.history(job.id());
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
    return !setup.shared() || Cluster.super.isManager(account);
  }

  @Override
  public void change(Account caller, JobId id, Change change) throws RefusedException {
    if (change instanceof Change.Swap swap
        && !isOperator(caller)
        && !jobs(swap.other()).stream().allMatch(job -> Rights.allow(caller, job, change))) {
      throw new RefusedException(new Refusal.NotPermitted(swap.other()));
    }
    if (change instanceof Change.Alter alter && alter.changes().has(Labels.GROUP)) {
      for (Job job : jobs(id)) {
        Rights.checkGroup(alter.changes(), job.owner());
      }
    }
    engine.change(
        caller, id, change, job -> isOperator(caller) || Rights.allow(caller, job, change));
  }

  @Override
  public void reconfigure(Account caller) throws RefusedException {
    require(isManager(caller));
    engine.reconfigure(List.of());
  }

  @Override
  public void checkSiteFiles(Account caller) throws RefusedException {
    require(isManager(caller));
    engine.checkSiteFiles();
  }

  @Override
  public void amend(Account caller, List<SiteChange> changes) throws RefusedException {
    require(
        changes.stream().anyMatch(SiteChange.Commands.class::isInstance)
            ? isManager(caller)
            : isOperator(caller));
    if (!changes.isEmpty()) {
      engine.reconfigure(changes);
    }
  }

  private static void require(boolean allowed) throws RefusedException {
    if (!allowed) {
      throw new RefusedException(new Refusal.NotAManager());
    }
  }

  @Override
  public List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    return shown(engine.await(id, test, patience));
  }

  @Override
  public Follower follow(Account caller, Job job) throws RefusedException {
    return follower(caller, job, Optional.of(() -> runner.unfollow(job)));
  }

  @Override
  public Follower watch(Account caller, Job job) throws RefusedException {
    return follower(caller, job, Optional.empty());
  }

  private Follower follower(Account caller, Job job, Optional<Runnable> whenRead)
      throws RefusedException {
    Rights.checkReading(caller, job);
    return new OutputFollower(viewer.orElseThrow(), job.owner(), runner.output(job), whenRead);
  }

  @Override
  public Attachment attachment(Job job, Environment exported) throws InterruptedException {
    return new Attachment.Supervisor(runner.attachmentPoint(job).toString());
  }

  /** Jobs go on, and the next Cluster opened on this home takes them up. */
  @Override
  public void close() throws IOException {
    engine.close();
    alarm.close();
    runner.close();
    store.close();
  }
}
