package org.qferry.engine.slurm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.admission.Admission;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.cluster.OutputFollower;
import org.qferry.engine.cluster.Rights;
import org.qferry.engine.demand.Demands;
import org.qferry.engine.dependency.Resolver;
import org.qferry.engine.jobs.JobTable;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.control.Controls;
import org.qferry.engine.slurm.record.Entry;
import org.qferry.engine.slurm.record.RunLog;
import org.qferry.engine.slurm.record.Tag;
import org.qferry.engine.slurm.site.ClusterSite;
import org.qferry.engine.slurm.site.SiteCache;
import org.qferry.engine.slurm.site.SiteFiles;
import org.qferry.engine.slurm.status.Listing;
import org.qferry.engine.slurm.status.Stories;
import org.qferry.engine.slurm.status.Tracked;
import org.qferry.engine.slurm.submit.Gatekeeper;
import org.qferry.engine.slurm.submit.InteractiveJob;
import org.qferry.engine.slurm.submit.Planner;
import org.qferry.engine.slurm.submit.Sending;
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
import org.qferry.translators.convert.SlurmNames;

/** Slurm, as one command sees it. What it has asked once, it does not ask again until it waits. */
final class SlurmCluster implements Cluster {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final SlurmBackend backend;
  private final Slurm slurm;
  private final Clock clock;
  private final Instant begun;
  private Instant nextLook = Instant.MIN;
  private @Nullable Gatekeeper keeper;
  private @Nullable List<NodeStatus> nodes;

  SlurmCluster(SlurmBackend backend, Slurm slurm) {
    this.backend = backend;
    this.slurm = slurm;
    this.clock = backend.setup().clock();
    this.begun = clock.instant();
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

  private Gatekeeper keeper() {
    if (keeper == null) {
      ClusterSite site =
          asking(
              () ->
                  backend
                      .siteCache(slurm.caller())
                      .get(slurm, backend.files().map(SiteFiles::site), clock.instant()));
      keeper =
          new Gatekeeper(
              slurm, site, new Listing(slurm, site, backend.recall(slurm.caller()), clock));
    }
    return keeper;
  }

  private Listing listing() {
    return keeper().listing();
  }

  @Override
  public Site site() {
    return keeper().site().site();
  }

  @Override
  public Path home() {
    return backend.setup().home().directory();
  }

  @Override
  public Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException {
    Rights.checkSubmission(request, submitter.account(), this, backend.setup().shared());

    return asking(() -> send(request, submitter, payload, warnings));
  }

  private Submission send(
      JobRequest asked, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws IOException, RefusedException {
    Instant now = clock.instant();
    refuseOtherClusters();
    Admission.Admitted admitted = keeper().admit(asked, submitter, OptionalLong.empty());
    JobTable others = keeper().tableFor(admitted.request());
    Resolver resolver = keeper().resolver(others, submitter.account());
    JobRequest request = resolver.resolve(admitted.request());
    resolver.followers(request, 0);
    Tag tag = Tag.fresh(request.dialect());
    Submission draft =
        new Submission(
            0, request, submitter, now, admitted.firstQueue(), admitted.queues(), warnings);
    Entry.Terms terms = Planner.plan(keeper(), draft, tag, others, now);
    Sending sending = new Sending(keeper(), tag, terms, payload);
    long number = sending.send(backend.setup().home());
    for (Submission follower : resolver.followers(request, number)) {
      new Controls(keeper(), now).amend(listing().find(follower.number()).orElseThrow(), follower);
    }
    List<String> queues =
        admitted.queues().contains(ClusterSite.UNSEEN_DEFAULT)
            ? listing().find(number).map(job -> job.submission().queues()).orElse(admitted.queues())
            : admitted.queues();
    return new Submission(
        number,
        request,
        submitter,
        now,
        admitted.firstQueue(),
        queues,
        terms.submission().warnings());
  }

  /** sbatch would send the job there, and the old commands see one cluster only. */
  private void refuseOtherClusters() throws RefusedException {
    String here = keeper().site().config().clusterName();
    Optional<String> others =
        slurm
            .caller()
            .environment()
            .get("SLURM_CLUSTERS")
            .filter(
                names ->
                    !names.isEmpty()
                        && Collections.disjoint(List.of(names.split(",")), List.of(here, "all")));
    if (others.isPresent()) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "SLURM_CLUSTERS is '"
                  + others.get()
                  + "', and this command can only submit to "
                  + here
                  + "; unset it, or use sbatch"));
    }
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
  public void reconfigure(Account caller) throws RefusedException {
    administer(isManager(caller), Administration::reread);
  }

  @Override
  public void checkSiteFiles(Account caller) throws RefusedException {
    administer(isManager(caller), Administration::check);
  }

  @Override
  public void amend(Account caller, List<SiteChange> changes) throws RefusedException {
    boolean changesSettings = changes.stream().anyMatch(SiteChange.Commands.class::isInstance);
    // With no old site to name the managers, Slurm decides.
    administer(
        backend.files().isEmpty() || (changesSettings ? isManager(caller) : isOperator(caller)),
        site -> site.amend(changes));
  }

  private interface Task {
    void carryOut(Administration site) throws IOException, RefusedException;
  }

  private void administer(boolean allowed, Task task) throws RefusedException {
    if (!allowed) {
      throw new RefusedException(new Refusal.NotAManager());
    }
    try {
      task.carryOut(new Administration(backend.files(), slurm, this::freshKeeper, clock));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      siteHasChanged();
    }
  }

  private Gatekeeper freshKeeper() {
    siteHasChanged();
    return keeper();
  }

  private void siteHasChanged() {
    backend.siteHasChanged();
    keeper = null;
    nodes = null;
  }

  @Override
  public List<Job> jobs() {
    return listed(asking(() -> listing().all()).stream().flatMap(job -> job.elements().stream()));
  }

  @Override
  public List<Job> unfinishedJobs() {
    return asking(() -> listing().unfinished()).stream()
        .flatMap(Tracked::jobs)
        .filter(job -> !job.isFinished())
        .toList();
  }

  @Override
  public List<Job> jobs(JobId id) {
    return listed(named(id).stream());
  }

  private List<Tracked.Element> named(JobId id) {
    return asking(() -> listing().named(id));
  }

  private static List<Job> listed(Stream<Tracked.Element> elements) {
    return elements.filter(Tracked.Element::listed).map(Tracked.Element::job).toList();
  }

  private Optional<Tracked> find(JobId id) {
    return asking(() -> listing().find(id.number()));
  }

  private Optional<Tracked.Element> element(Job job) {
    return named(job.id()).stream().findFirst();
  }

  @Override
  public List<NodeStatus> nodes() {
    if (nodes == null) {
      Map<String, List<NodeStatus.Tenant>> tenants = new HashMap<>();
      for (Job job : unfinishedJobs()) {
        job.run().filter(run -> job.isRunning()).stream()
            .flatMap(run -> run.allocation().nodes().stream())
            .forEach(
                share ->
                    tenants
                        .computeIfAbsent(share.node(), name -> new ArrayList<>())
                        .add(new NodeStatus.Tenant(job.id(), share)));
      }
      ClusterSite fresh =
          asking(() -> backend.siteCache(slurm.caller()).refreshNodes(slurm, keeper().site()));
      if (!fresh.showsNodes()) {
        throw new UncheckedIOException(
            new IOException(
                "Slurm shows its nodes only to its operators (PrivateData in slurm.conf)"));
      }
      keeper = new Gatekeeper(slurm, fresh, listing());
      nodes =
          fresh.site().nodes().stream()
              .map(
                  node ->
                      new NodeStatus(
                          node, tenants.getOrDefault(SlurmNames.node(node.name()), List.of())))
              .toList();
    }
    return nodes;
  }

  @Override
  public List<String> nodesMeeting(Selection selection) throws RefusedException {
    return Demands.nodesMeeting(selection, new SiteIndex(site()));
  }

  @Override
  public Explanation explain(JobId id) throws RefusedException {
    return Stories.explain(
        named(id).stream()
            .min(
                Comparator.comparing((Tracked.Element each) -> !each.job().isWaiting())
                    .thenComparing(each -> !each.job().isRunning()))
            .orElseThrow(() -> new RefusedException(new Refusal.UnknownJob(id))));
  }

  @Override
  public Schedule schedule() {
    return Stories.schedule(asking(() -> listing().unfinished()));
  }

  @Override
  public List<Moment> history(Job job) {
    return find(job.id()).map(tracked -> Stories.history(tracked, job)).orElse(List.of());
  }

  @Override
  public Ending.Usage usage(Job job) {
    return job.ending()
        .map(Ending::usage)
        .or(() -> element(job).flatMap(Tracked.Element::attempt).map(RunLog.Attempt::usage))
        .orElse(Ending.Usage.NONE);
  }

  @Override
  public Optional<Long> processId(Job job) {
    return job.isRunning()
        ? element(job).flatMap(Tracked.Element::attempt).map(RunLog.Attempt::processId)
        : Optional.empty();
  }

  /** With no old site to name the managers, Slurm decides what may be done to another's job. */
  @Override
  public void change(Account caller, JobId id, Change change) throws RefusedException {
    Optional<Tracked> job = find(id);
    List<Tracked.Element> named = named(id).stream().filter(Tracked.Element::listed).toList();
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    }
    boolean leftToSlurm = backend.files().isEmpty() && !named.get(0).job().belongsTo(caller);
    if (!isOperator(caller)
        && !leftToSlurm
        && !named.stream().allMatch(each -> Rights.allow(caller, each.job(), change))) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
    if (change instanceof Change.Alter alter && alter.changes().has(Labels.GROUP)) {
      // Slurm tells only the one group that a job has.
      Account owner = named.get(0).job().owner();
      Rights.checkGroup(alter.changes(), backend.setup().accounts().inFull(owner).orElse(owner));
    }
    try {
      asking(
          () -> {
            new Controls(keeper(), clock.instant()).apply(id, job.orElseThrow(), named, change);
            return true;
          });
    } finally {
      listing().changed(id.number());
    }
  }

  /** The longer a command has waited, the less often it asks. */
  @Override
  public List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException {
    Instant end = clock.instant().plus(patience);
    while (true) {
      if (!clock.instant().isBefore(nextLook)) {
        listing().changed(id.number());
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
  public Follower follow(Account caller, Job job) throws RefusedException {
    return follower(caller, job, Optional.of(() -> {}));
  }

  @Override
  public Follower watch(Account caller, Job job) throws RefusedException {
    return follower(caller, job, Optional.empty());
  }

  private Follower follower(Account caller, Job job, Optional<Runnable> whenRead)
      throws RefusedException {
    Rights.checkReading(caller, job);
    if (element(job).isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(job.id()));
    }
    return new OutputFollower(
        slurm.caller(), job.owner(), new OutputPlaces(listing(), job.id()), whenRead);
  }

  @Override
  public Attachment attachment(Job job, Environment exported) {
    Tracked.Kept kept = find(job.id()).flatMap(Tracked::kept).orElseThrow();
    return asking(
        InteractiveJob.of(
                    slurm, kept.folder().path(), kept.record().tag(), job.submission(), exported)
                .orElseThrow()
            ::attachment);
  }
}
