package org.qferry.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Handover;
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
import org.qferry.model.request.Labels;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.dependency.DependencyState;
import org.qferry.scheduler.dependency.Resolver;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.queue.ChangeTargets;

/**
 * The one Cluster, for one caller. Every rule about who may do or see what is applied here, and so
 * is the same on both back ends.
 *
 * @param shared whether the server takes other accounts' calls
 */
public record CheckedCluster(Backend backend, Caller viewer, boolean shared) implements Cluster {
  private static final int MOST_JOB_GROUPS = 1000;

  @Override
  public boolean isManager(Account account) {
    return backend.authority() == Backend.Authority.CALLER || Cluster.super.isManager(account);
  }

  @Override
  public Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {
    Rights.checkSubmission(request, submitter.account(), this, shared);
    return backend.submit(request, submitter, payload, warnings);
  }

  @Override
  public void change(Account caller, JobId id, Change asked) throws RefusedException {
    // A command may name all the holds that a job has, and only carry lifts its own.
    Change change =
        asked instanceof Change.Release release
            ? new Change.Release(
                release.holds().stream()
                    .filter(Job.Hold.byCommand()::contains)
                    .collect(Collectors.toSet()))
            : asked;
    backend.atomically(
        () -> {
          if (change instanceof Change.Swap swap) {
            check(caller, swap.other(), change);
          }
          check(caller, id, change);
          backend.change(caller.user(), id, change);
        });
  }

  @Override
  public void beginChanges(Account caller, List<JobId> ids, Change change) {
    if (ids.size() > 1) {
      boolean isOperator = isOperator(caller);
      backend.beginChanges(
          ids.stream()
              .filter(
                  id ->
                      isOperator
                          || backend.jobs(id).stream()
                              .allMatch(job -> Rights.allow(caller, job, change)))
              .toList(),
          change);
    }
  }

  private void check(Account caller, JobId id, Change change) throws RefusedException {
    List<Job> jobs = backend.jobs(id);
    boolean leftToBackend = backend.authority() == Backend.Authority.BACKEND;
    if (!isOperator(caller)
        && !jobs.stream()
            .allMatch(
                job ->
                    Rights.allow(caller, job, change)
                        || (leftToBackend && !job.belongsTo(caller)))) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
    checkCarried(id, jobs, change);
    if (change instanceof Change.Alter alter
        && alter.changes().has(Labels.GROUP)
        && !jobs.isEmpty()) {
      Rights.checkGroup(alter.changes(), backend.ownerInFull(jobs.get(0)));
    }
  }

  /**
   * No command has a job run here that has run on its old system, or whose parents may be yet to
   * come.
   */
  private void checkCarried(JobId id, List<Job> jobs, Change change) throws RefusedException {
    boolean starts =
        (change instanceof Change.RunNow || change instanceof Change.Requeue)
            && jobs.stream().anyMatch(job -> job.request().has(Labels.CARRIED));
    for (Job job : starts ? ChangeTargets.of(id, jobs, change) : List.<Job>of()) {
      if (!Job.Hold.byCommand().containsAll(job.holds())) {
        throw new RefusedException(
            new Refusal.Unavailable(
                "job "
                    + job.id()
                    + (job.holds().contains(Job.Hold.OLD_SYSTEM)
                        ? " started on the old system, and cannot start here; submit it again"
                        : " waits for qferry carry to end")));
      }
    }
    if ((change instanceof Change.Cancel || change instanceof Change.Purge)
        && jobs.stream().anyMatch(Job::runsOnOldSystem)) {
      viewer.warn(
          "qferry: job " + id + " still runs on the old nodes, and must be ended there too\n");
    }
  }

  @Override
  public void reconfigure(Account caller) throws RefusedException {
    require(isManager(caller));
    backend.reconfigure();
  }

  @Override
  public void checkSiteFiles(Account caller) throws RefusedException {
    require(isManager(caller));
    backend.checkSiteFiles();
  }

  @Override
  public void amend(Account caller, List<SiteChange> changes) throws RefusedException {
    boolean changesSettings = changes.stream().anyMatch(SiteChange.Commands.class::isInstance);
    require(
        backend.authority() == Backend.Authority.BACKEND
            || (changesSettings ? isManager(caller) : isOperator(caller)));
    backend.amend(changes);
  }

  @Override
  public List<JobGroup> jobGroups() {
    return backend.jobGroups();
  }

  @Override
  public void defineJobGroup(Account caller, String name, Optional<JobGroup> group)
      throws RefusedException {
    backend.atomically(
        () -> {
          List<JobGroup> all = backend.jobGroups();
          Optional<JobGroup> old =
              all.stream().filter(each -> each.name().equals(name)).findFirst();
          String owner = old.or(() -> group).map(JobGroup::owner).orElse(caller.user());
          require(owner.equals(caller.user()) || isManager(caller));
          if (old.isEmpty()
              && all.stream().filter(each -> each.owner().equals(owner)).count()
                  >= MOST_JOB_GROUPS) {
            throw new RefusedException(
                new Refusal.Unavailable(
                    "a user may have at most " + MOST_JOB_GROUPS + " job groups"));
          }
          backend.defineJobGroup(owner, name, group);
        });
  }

  @Override
  public Verdict judge(Account caller, Dependency condition) throws RefusedException {
    JobTable table = new JobTable();
    boolean hasNames = condition.targets().anyMatch(Dependency.Target.ByName.class::isInstance);
    Stream<Job> known =
        hasNames
            ? backend.jobs().stream()
            : condition.numbers().stream()
                .flatMap(number -> backend.jobs(JobId.of(number)).stream());
    known.forEach(table::put);
    Dependency resolved =
        hasNames
            ? new Resolver(table, caller.user(), number -> true).resolve(condition)
            : condition;
    DependencyState state = DependencyEvaluator.judge(resolved, table, Instant.now());
    return new Verdict(resolved, state.holds(), state.settled());
  }

  @Override
  public Handover handover() {
    return backend.handover();
  }

  private static void require(boolean allowed) throws RefusedException {
    if (!allowed) {
      throw new RefusedException(new Refusal.NotAManager());
    }
  }

  @Override
  public Follower follow(Account caller, Job job) throws RefusedException {
    Rights.checkReading(caller, job);
    return new OutputFollower(
        viewer, job.owner(), backend.output(job), Optional.of(() -> backend.unfollow(job)));
  }

  @Override
  public Follower watch(Account caller, Job job) throws RefusedException {
    Rights.checkReading(caller, job);
    return new OutputFollower(viewer, job.owner(), backend.output(job), Optional.empty());
  }

  @Override
  public List<Job> jobs() {
    return redacted(backend.jobs());
  }

  @Override
  public List<Job> unfinishedJobs() {
    return redacted(backend.unfinishedJobs());
  }

  @Override
  public List<Job> jobs(JobId id) {
    return redacted(backend.jobs(id));
  }

  @Override
  public List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    return redacted(backend.await(id, test, patience));
  }

  private List<Job> redacted(List<Job> jobs) {
    Account caller = viewer.account();
    // An array's elements share one submission, and must go on doing so.
    IdentityHashMap<Submission, Submission> shown = new IdentityHashMap<>();
    return isManager(caller)
        ? jobs
        : jobs.stream()
            .map(
                job ->
                    job.belongsTo(caller) || !Redaction.showsScript(job.request())
                        ? job
                        : job.with(
                            shown.computeIfAbsent(
                                job.submission(),
                                whole -> Redaction.withoutScript(job).submission())))
            .toList();
  }

  @Override
  public List<String> nodesMeeting(Selection selection) throws RefusedException {
    return Demands.nodesMeeting(selection, new SiteIndex(site()));
  }

  @Override
  public Site site() {
    return backend.site();
  }

  @Override
  public void allowRecentAnswers() {
    backend.allowRecentAnswers();
  }

  @Override
  public void refreshSite(SiteDetail detail) {
    backend.refreshSite(detail);
  }

  @Override
  public List<String> notInForce() {
    return backend.notInForce();
  }

  @Override
  public Path home() {
    return backend.home();
  }

  @Override
  public Forecast forecast(JobRequest request, Submitter submitter) throws RefusedException {
    return backend.forecast(request, submitter);
  }

  @Override
  public long nextNumber() {
    return backend.nextNumber();
  }

  @Override
  public List<NodeStatus> nodes() {
    return backend.nodes();
  }

  @Override
  public Explanation explain(JobId id) throws RefusedException {
    return backend.explain(id);
  }

  @Override
  public Schedule schedule() {
    return backend.schedule();
  }

  @Override
  public Optional<Reports> reports() {
    return backend.reports();
  }

  @Override
  public List<Moment> history(Job job) throws IOException {
    return backend.history(job);
  }

  @Override
  public Ending.Usage usage(Job job) {
    return backend.usage(job);
  }

  @Override
  public Optional<Long> processId(Job job) {
    return backend.processId(job);
  }

  @Override
  public Attachment attachment(Job job, Environment exported) throws InterruptedException {
    return backend.attachment(job, exported);
  }
}
