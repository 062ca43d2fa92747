package org.qferry.slurm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.Backend;
import org.qferry.cluster.OutputFollower;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.Reports;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.admission.Admission;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.control.BatchedOrders;
import org.qferry.slurm.control.Controls;
import org.qferry.slurm.control.JobGroupChange;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.report.SlurmReports;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.SiteCache;
import org.qferry.slurm.status.AllocatedNodes;
import org.qferry.slurm.status.JobHistory;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.OldNumbers;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.InteractiveJob;
import org.qferry.slurm.submit.JobGroupFiles;
import org.qferry.slurm.submit.SbatchSubmission;
import org.qferry.slurm.submit.SlurmAdmission;

/** Slurm, as one command sees it. What it has asked once, it does not ask again until it waits. */
final class SlurmBackend implements Backend {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final SlurmService service;
  private final Slurm slurm;
  private final Clock clock;
  private final Instant begun;
  private Instant nextLook = Instant.MIN;
  private Freshness freshness = Freshness.CURRENT;
  private final SlurmView view;
  private @Nullable List<NodeStatus> nodes;

  SlurmBackend(SlurmService service, Slurm slurm) {
    this.service = service;
    this.slurm = slurm;
    this.view = new SlurmView(service, slurm);
    this.clock = service.setup().clock();
    this.begun = clock.instant();
  }

  /** How new the command needs the jobs to be. */
  private enum Freshness {
    CURRENT,
    RECENT,
    WHILE_WAITING
  }

  /** A step that calls Slurm. */
  private interface Asking<T, E extends Exception> {
    T get() throws IOException, E;
  }

  /** Silence is no refusal, and no answer: it ends the command with a status of its own. */
  private static <T, E extends Exception> T asking(Asking<T, E> step) throws E {
    try {
      return step.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SlurmAdmission slurmAdmission() {
    return asking(view::admission);
  }

  private Listing listing() {
    Listing listing = slurmAdmission().listing();
    if (freshness == Freshness.CURRENT) {
      listing.stopReusing();
    } else {
      service
          .sharedQueue()
          .ifPresent(queue -> listing.reuseAnswers(queue, freshness == Freshness.WHILE_WAITING));
    }
    return listing;
  }

  @Override
  public void allowRecentAnswers() {
    freshness = Freshness.RECENT;
  }

  private OldNumbers numbers() {
    return listing().oldNumbers();
  }

  @Override
  public Site site() {
    return slurmAdmission().site().site();
  }

  @Override
  public Path home() {
    return service.setup().home().directory();
  }

  @Override
  public Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {
    freshness = Freshness.CURRENT;
    try {
      Submission sent = send(numbers().toSlurm(request), submitter, payload, warnings);
      return numbers().shown(sent);
    } finally {
      service.noteChange();
    }
  }

  private Submission send(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {

    Asking<Submission, RefusedException> sending =
        () ->
            new JobSubmitter(slurmAdmission(), service.setup().home(), clock.instant())
                .send(request, submitter, payload, warnings);
    Optional<Admission.Admitted> admitted = slurmAdmission().tryAdmitting(request, submitter);
    if (admitted.isEmpty()) {
      refreshSite(SiteDetail.WITH_LIMITS);
      return asking(sending);
    }
    try {
      return asking(sending);
    } catch (RefusedException refused) {
      if (!SbatchSubmission.isSlurms(refused.refusal())) {
        throw refused;
      }
      // Slurm may have changed since it was last asked. The job then gets the old system's words,
      // or another queue.
      refreshSite(SiteDetail.WITH_LIMITS);
      if (slurmAdmission()
          .tryAdmitting(request, submitter)
          .map(Admission.Admitted::queues)
          .equals(admitted.map(Admission.Admitted::queues))) {
        throw refused;
      }
      return asking(sending);
    }
  }

  @Override
  public void refreshSite(SiteDetail detail) {
    asking(() -> view.refresh(detail));
  }

  @Override
  public List<String> notInForce() {
    refreshSite(SiteDetail.WITH_LIMITS);
    return Stream.concat(
            SlurmNotices.of(slurmAdmission().site()).stream(),
            service.stored().stream().flatMap(stored -> stored.causes().stream()))
        .toList();
  }

  @Override
  public Forecast forecast(JobRequest request, Submitter submitter) throws RefusedException {
    throw new RefusedException(
        new Refusal.Unavailable("only Slurm can tell: use sbatch --test-only"));
  }

  @Override
  public long nextNumber() {
    return asking(() -> SiteCache.nextNumber(slurm));
  }

  @Override
  public Handover handover() {
    return new SlurmHandover(view, service.administration(slurm), service.setup().home(), clock);
  }

  @Override
  public Authority authority() {
    return service.files().isEmpty() ? Authority.BACKEND : Authority.SITE;
  }

  @Override
  public void reconfigure() throws RefusedException {
    administer(Site.MANAGERS, Administration::reconfigure);
  }

  @Override
  public void checkSiteFiles() throws RefusedException {
    administer(Site.MANAGERS, Administration::check);
  }

  @Override
  public void amend(List<SiteChange> changes) throws RefusedException {
    for (SiteChange change : changes) {
      if (change instanceof SiteChange.Commands commands
          && commands.text().startsWith(SiteChange.Commands.FOR_SCHEDULER)) {
        throw new RefusedException(
            new Refusal.Unavailable(
                "Slurm has taken Maui's place; change maui.cfg, convert the site again, and run install-slurm.sh"));
      }
    }
    Site before = site();
    boolean changesSettings = changes.stream().anyMatch(SiteChange.Commands.class::isInstance);
    administer(changesSettings ? Site.MANAGERS : Site.OPERATORS, site -> site.amend(changes));
    if (before.queues().stream().anyMatch(queue -> queue.routes() && queue.is(Queue.STOPPED))) {
      asking(
          () -> {
            new Controls(slurmAdmission(), clock.instant()).routeOnward();
            return true;
          });
    }
  }

  @Override
  public List<JobGroup> jobGroups() {
    return asking(new JobGroupFiles(slurm.caller(), listing())::visible);
  }

  @Override
  public void defineJobGroup(String owner, String name, Optional<JobGroup> group)
      throws RefusedException {
    freshness = Freshness.CURRENT;
    try {
      asking(
          () -> {
            new JobGroupFiles(slurm.caller(), listing()).define(owner, name, group);
            if (group.isPresent()) {
              new JobGroupChange(slurmAdmission(), clock.instant()).apply(group.get());
            }
            return true;
          });
    } finally {
      noteChange();
    }
  }

  private interface Task {
    void carryOut(Administration site) throws IOException, RefusedException;
  }

  /**
   * The caller's own process has told who the managers are, so the server's rights need a second
   * look.
   */
  private void administer(Key<Site, List<String>> allowed, Task task) throws RefusedException {
    Administration administration = service.administration(slurm);
    try {
      if (!administration.slurm().equals(slurm)
          && !SlurmView.isListed(slurm.caller().account(), administration.current(), allowed)) {
        throw new RefusedException(new Refusal.NotAManager());
      }
      task.carryOut(administration);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      view.forget();
      nodes = null;
    }
  }

  @Override
  public List<Job> jobs() {
    return listed(asking(() -> listing().all()).stream().flatMap(job -> job.elements().stream()));
  }

  @Override
  public List<Job> unfinishedJobs() {
    return numbers()
        .shown(
            asking(() -> listing().unfinished()).stream()
                .flatMap(TrackedJob::jobs)
                .filter(job -> !job.isFinished())
                .toList());
  }

  @Override
  public List<Job> jobs(JobId id) {
    return listed(named(id).stream());
  }

  private List<TrackedJob.Element> named(JobId id) {
    return asking(() -> listing().named(numbers().toSlurm(id)));
  }

  private List<Job> listed(Stream<TrackedJob.Element> elements) {
    return numbers()
        .shown(elements.filter(TrackedJob.Element::listed).map(TrackedJob.Element::job).toList());
  }

  private Optional<TrackedJob> find(JobId id) {
    return asking(() -> listing().find(numbers().toSlurm(id.number())));
  }

  private Optional<TrackedJob.Element> element(Job job) {
    return named(job.id()).stream().findFirst();
  }

  @Override
  public List<NodeStatus> nodes() {
    if (nodes == null) {
      List<Job> jobs = unfinishedJobs();
      ClusterSite fresh = asking(view::withCurrentNodes);
      if (!fresh.showsNodes()) {
        throw new UncheckedIOException(
            new IOException(
                "Slurm shows its nodes only to its operators (PrivateData in slurm.conf)"));
      }

      nodes = AllocatedNodes.withTenants(fresh.site().nodes(), jobs);
    }
    return nodes;
  }

  @Override
  public Explanation explain(JobId id) throws RefusedException {
    return JobHistory.explain(
        named(id).stream()
            .min(
                Comparator.comparing((TrackedJob.Element each) -> !each.job().isWaiting())
                    .thenComparing(each -> !each.job().isRunning()))
            .map(
                each ->
                    each.with(
                        numbers().shown(List.of(each.job())).stream()
                            .findFirst()
                            .orElse(each.job())))
            .orElseThrow(() -> new RefusedException(new Refusal.UnknownJob(id))));
  }

  @Override
  public Schedule schedule() {
    return numbers().shown(JobHistory.schedule(asking(() -> listing().unfinished())));
  }

  @Override
  public Optional<Reports> reports() {
    return Optional.of(
        new SlurmReports(
            slurm,
            slurmAdmission().site(),
            listing(),
            service.userCache(slurm.caller()),
            service.logWriter(),
            clock.instant()));
  }

  /** Returns how long it may be until the next time. */
  Duration writeLogs(List<JobLog> logs) throws IOException {
    return service
        .logWriter()
        .write(logs, slurm, slurmAdmission().site(), service.userCache(slurm.caller()));
  }

  @Override
  public List<Moment> history(Job job) {
    return find(job.id()).map(tracked -> JobHistory.history(tracked, job)).orElse(List.of());
  }

  @Override
  public Ending.Usage usage(Job job) {
    return job.ending()
        .map(Ending::usage)
        .or(() -> element(job).flatMap(TrackedJob.Element::attempt).map(RunLog.Attempt::usage))
        .orElse(Ending.Usage.NONE);
  }

  @Override
  public Optional<Long> processId(Job job) {
    return job.isRunning()
        ? element(job).flatMap(TrackedJob.Element::attempt).map(RunLog.Attempt::processId)
        : Optional.empty();
  }

  /** Slurm tells only the one group that a job has. */
  @Override
  public Account ownerInFull(Job job) {
    return service.setup().accounts().inFull(job.owner()).orElse(job.owner());
  }

  @Override
  public void change(String user, JobId id, Change change) throws RefusedException {
    freshness = Freshness.CURRENT;
    Optional<TrackedJob> job = find(id);
    List<TrackedJob.Element> named = named(id).stream().filter(TrackedJob.Element::listed).toList();
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    }
    if (change instanceof Change.Alter || change instanceof Change.Move) {
      refreshSite(SiteDetail.WITHOUT_LIMITS);
    }
    try {
      asking(
          () -> {
            new Controls(slurmAdmission(), clock.instant())
                .apply(numbers().toSlurm(id), job.orElseThrow(), named, numbers().toSlurm(change));
            return true;
          });
    } catch (RefusedException e) {
      throw new RefusedException(numbers().shown(e.refusal()));
    } finally {
      listing().changed(numbers().toSlurm(id.number()));
      noteChange();
    }
  }

  @Override
  public void beginChanges(List<JobId> ids, Change change) {
    freshness = Freshness.CURRENT;
    // An array that is named twice is listed anew in between, and would be found changed.
    Map<Long, Long> times =
        ids.stream().collect(Collectors.groupingBy(JobId::number, Collectors.counting()));
    List<TrackedJob> jobs =
        ids.stream()
            .filter(id -> id.index().isEmpty() && times.getOrDefault(id.number(), 0L) == 1)
            .flatMap(id -> find(id).stream())
            .toList();
    asking(
        () -> {
          BatchedOrders.send(slurm, jobs, change);
          return true;
        });
  }

  /** So that no shared answer from before it is shown to the caller, on any login node. */
  private void noteChange() {
    service.noteChange();
    if (service.sharedQueue().isPresent() && !slurm.isDryRun()) {
      listing().folderOf(slurm.caller().account()).noteChange(slurm.caller());
    }
  }

  /** The longer a command has waited, the less often it looks. */
  @Override
  public List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    Instant end = clock.instant().plus(patience);
    freshness = Freshness.WHILE_WAITING;
    while (true) {
      if (!clock.instant().isBefore(nextLook)) {
        listing().forget();
        Duration pause =
            SHORTEST_PAUSE.plus(Duration.between(begun, clock.instant()).dividedBy(20));
        nextLook = clock.instant().plus(Collections.min(List.of(pause, LONGEST_PAUSE)));
      }
      List<Job> jobs = jobs(id);
      if (test.test(jobs) || !clock.instant().isBefore(end)) {
        return jobs;
      }
      Thread.sleep(
          Math.max(
              1,
              Duration.between(clock.instant(), Collections.min(List.of(end, nextLook)))
                  .toMillis()));
    }
  }

  @Override
  public OutputFollower.Source output(Job job) throws RefusedException {
    if (element(job).isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(job.id()));
    }
    return new OutputPlaces(listing(), numbers().toSlurm(job.id()));
  }

  @Override
  public Attachment attachment(Job job, Environment exported) {
    TrackedJob.Kept kept = find(job.id()).flatMap(TrackedJob::kept).orElseThrow();
    return asking(
        InteractiveJob.of(
                    slurm, kept.folder().path(), kept.record().tag(), job.submission(), exported)
                .orElseThrow()
            ::attachment);
  }
}
