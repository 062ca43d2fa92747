package org.qferry.local;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.cluster.Backend;
import org.qferry.cluster.OutputFollower;
import org.qferry.local.launch.JobRunner;
import org.qferry.local.store.JobStore;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** Runs jobs on this machine. */
public final class LocalBackend implements Backend, AutoCloseable {
  static final Refusal NO_RESERVATIONS =
      new Refusal.Unavailable("the built-in engine cannot confine a job to a reservation");

  private final EngineSetup setup;
  private final JobStore store;
  private final JobRunner runner;
  private final TimerAlarm alarm;
  private final Engine engine;

  private LocalBackend(EngineSetup setup, JobStore store) throws IOException {
    this.setup = setup;
    this.store = store;
    this.runner = new JobRunner(setup.launch(), store::payload, setup.clock());
    this.alarm = new TimerAlarm(setup.clock());
    this.engine = new Engine(setup, store, runner, alarm, new MachineHeadroom(setup.launch()));
  }

  /** Carries on from whatever is stored in the home, running jobs included. */
  public static LocalBackend open(EngineSetup setup) throws IOException {
    JobStore store = JobStore.open(setup.launch().home().resolve("jobs.db"));
    try {
      LocalBackend cluster = new LocalBackend(setup, store);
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
    if (request.has(Labels.RESERVATION)) {
      throw new RefusedException(NO_RESERVATIONS);
    }
    List<Diagnostic> all = new ArrayList<>(warnings);
    all.addAll(UnenforcedSettings.in(request, submitter, payload, site(), setup.launch()));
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
    return engine.ask((scheduler, now) -> scheduler.jobs());
  }

  @Override
  public List<Job> jobs(JobId id) {
    return engine.ask((scheduler, now) -> scheduler.jobs(id));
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

  @Override
  public Handover handover() {
    return new LocalHandover(engine);
  }

  @Override
  public Authority authority() {
    return setup.shared() ? Authority.SITE : Authority.CALLER;
  }

  @Override
  public void atomically(CheckedChange change) throws RefusedException {
    engine.atomically(change);
  }

  @Override
  public void change(String user, JobId id, Change change) throws RefusedException {
    engine.change(user, id, change);
  }

  @Override
  public void reconfigure() throws RefusedException {
    engine.reconfigure(List.of());
  }

  @Override
  public void checkSiteFiles() throws RefusedException {
    engine.checkSiteFiles();
  }

  @Override
  public void amend(List<SiteChange> changes) throws RefusedException {
    if (!changes.isEmpty()) {
      engine.reconfigure(changes);
    }
  }

  @Override
  public List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    return engine.await(id, test, patience);
  }

  @Override
  public OutputFollower.Source output(Job job) {
    return runner.output(job);
  }

  @Override
  public void unfollow(Job job) {
    runner.unfollow(job);
  }

  @Override
  public Attachment attachment(Job job, Environment exported) throws InterruptedException {
    return new Attachment.Supervisor(runner.attachmentPoint(job).toString());
  }

  /** Jobs go on, and the next one opened on this home takes them up. */
  @Override
  public void close() throws IOException {
    engine.close();
    alarm.close();
    runner.close();
    store.close();
  }
}
