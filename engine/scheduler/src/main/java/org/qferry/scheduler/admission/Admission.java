package org.qferry.scheduler.admission;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.RouteDefaults;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.policy.CredentialsCache;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.Quotas;

/** Chooses a job's queue, adds its defaults, and refuses what the site would refuse. */
public final class Admission {
  private final SiteIndex index;
  private final Site site;
  private final Feasibility feasibility;
  private final FitCheck fit;

  private final Quotas quotas;
  private final CredentialsCache credentialsCache;
  private final boolean limitsUnfinished;

  /** Counts the unfinished jobs that a newcomer would join. */
  public interface Census {
    Census EMPTY = (queue, user) -> 0;

    /** At the site. A job that is only being moved does not add to them. */
    default int unfinished() {
      return 0;
    }

    /** Under a quota on unfinished jobs. */
    default long unfinished(Quotas.Rule rule) {
      return 0;
    }

    /** In a queue, of one user or of all. */
    int unfinished(String queue, Optional<String> user);
  }

  /** A request that the site takes; see {@link Submission} for the meaning of its parts. */
  public record Admitted(JobRequest request, String firstQueue, List<String> queues) {}

  /**
   * A job on its way in.
   *
   * @param stated the part of it that is held against the queues' bounds
   * @param inRoute the defaults of the routing queue that it comes from
   * @param jobs how many it makes
   * @param submitter absent to leave access lists out of it
   * @param waitsForRoom a queue that is full takes it all the same
   */
  private record Applicant(
      JobRequest job,
      JobRequest stated,
      RouteDefaults inRoute,
      int jobs,
      Optional<Submitter> submitter,
      Census census,
      boolean waitsForRoom) {}

  public Admission(SiteIndex index) {
    this.index = index;
    site = index.site();
    feasibility = new Feasibility(index);
    fit = new FitCheck(index, feasibility);
    quotas = new Quotas(index);
    credentialsCache = new CredentialsCache(site);
    limitsUnfinished =
        site.list(Policy.QUOTAS).stream().anyMatch(quota -> quota.measure().refuses());
  }

  /** The quotas under which a {@link Census} is to count an unfinished job, as it now is. */
  public List<Quotas.Rule> quotasOn(Job job) {
    return limitsUnfinished
        ? quotas.rulesFor(credentialsCache.of(job)).onUnfinishedJobs(job.isWaiting())
        : List.of();
  }

  /**
   * Whether a site could ever run a request, for a user whom its access lists let in.
   *
   * @return empty if it could; otherwise the cause, whether the site would refuse the job or keep
   *     it waiting for ever
   */
  public static Optional<Refusal> whyNever(Site site, JobRequest job) {
    return new Admission(new SiteIndex(site)).whyNever(job);
  }

  /** As {@link #whyNever(Site, JobRequest)}, and quicker for many requests at one site. */
  public Optional<Refusal> whyNever(JobRequest job) {
    try {
      Admitted admitted = admit(job, Optional.empty(), Census.EMPTY);
      List<Optional<Refusal>> causes =
          prospects(admitted.request(), admitted.queues()).stream()
              .map(Admission::finalCause)
              .toList();
      return causes.contains(Optional.<Refusal>empty()) ? Optional.empty() : causes.get(0);
    } catch (RefusedException e) {
      return Optional.of(e.refusal());
    }
  }

  /** A stopped queue or a drained node is expected back; a bound or a misfit is for good. */
  private static Optional<Refusal> finalCause(QueueEligibility prospect) {
    return prospect instanceof QueueEligibility.Barred barred
        ? finalCause(barred.reason())
        : Optional.empty();
  }

  /** What keeps a job waiting for good, if this reason does. */
  public static Optional<Refusal> finalCause(WaitReason reason) {
    if (reason instanceof WaitReason.OverQuota over && over.adds() > over.quota().limit()) {
      return Optional.of(new Refusal.LargerThanQuota(over.quota(), over.party(), over.adds()));
    }
    if (reason instanceof WaitReason.OutsideQueueLimit outside) {
      return Optional.of(outside.limit());
    }
    return reason instanceof WaitReason.NeverFits never
        ? Optional.of(never.why())
        : Optional.empty();
  }

  public Admitted admit(JobRequest job, Optional<Submitter> submitter, Census census)
      throws RefusedException {
    int jobs = JobCountLimits.checkArray(job, site);
    JobCountLimits.checkRoom(jobs, site, census);
    if (submitter.isPresent()) {
      JobCountLimits.checkRoom(jobs, site, submitter.get().account().user(), census);
    }
    return admit(new Applicant(job, job, RouteDefaults.NONE, jobs, submitter, census, false));
  }

  /**
   * For a job that another scheduler had admitted. It gets its queue's defaults, or is routed if it
   * had not been yet. What would only have kept it from getting in no longer counts.
   */
  private Submission takeOver(Submission job) throws RefusedException {
    Queue queue = pool(job.queues().get(0)).queue();
    JobCountLimits.checkArray(job.request(), site);
    if (!queue.routes()) {
      return job.with(Defaults.added(job.request(), site, queue), job.queues());
    }
    try {
      Admitted routed = admit(job.request(), Optional.of(job.submitter()), Census.EMPTY);
      return job.with(routed.request(), routed.queues());
    } catch (RefusedException noDestination) {
      return job;
    }
  }

  /** {@link #takeOver(Submission)} for each submission that the elements of a job have. */
  public List<Job> takeOver(List<Job> elements) throws RefusedException {
    IdentityHashMap<Submission, Submission> admitted = new IdentityHashMap<>();
    for (Job job : elements) {
      if (job.isWaiting() && !admitted.containsKey(job.submission())) {
        admitted.put(job.submission(), takeOver(job.submission()));
      }
    }
    return elements.stream()
        .map(job -> job.with(admitted.getOrDefault(job.submission(), job.submission())))
        .toList();
  }

  /**
   * Checks an altered job against the queues that it is already in.
   *
   * @param changes all that is held against the bounds, since a default may lie outside them
   * @return the job, with a default for whatever was taken out of it
   */
  public JobRequest recheck(JobRequest job, JobRequest changes, List<String> queues)
      throws RefusedException {
    List<RefusedException> refusals = new ArrayList<>();
    for (String name : queues) {
      try {
        Queue queue = pool(name).queue();
        Access.checkSharing(changes, site, queue);
        boolean outsideBounds = checkBounds(changes, changes, queue);
        JobRequest request = queue.routes() ? job : fit.check(job, pool(name), outsideBounds);
        return queues.size() == 1 ? request : job;
      } catch (RefusedException e) {
        refusals.add(e);
      }
    }
    throw refusals.get(0);
  }

  private Admitted admit(Applicant applicant) throws RefusedException {
    JobRequest job = applicant.job();
    List<Queue> candidates = candidates(job);
    if (job.is(Labels.ANY_QUEUE) && candidates.size() > 1) {
      return enterAll(applicant, candidates);
    }
    List<RefusedException> refusals = new ArrayList<>();
    for (Queue queue : candidates) {
      try {
        return enter(applicant, queue, List.of());
      } catch (RefusedException e) {
        refusals.add(e);
      }
    }
    throw refusals.get(0);
  }

  /** The queues that the job names, or else the site's default ones. Never empty. */
  private List<Queue> candidates(JobRequest job) throws RefusedException {
    List<String> names =
        job.list(Labels.QUEUES).isEmpty()
            ? site.list(Site.DEFAULT_QUEUES)
            : job.list(Labels.QUEUES);
    if (names.isEmpty()) {
      throw new RefusedException(new Refusal.NoDefaultQueue());
    }
    // Of queues that are tried in turn, one that is gone is passed over.
    boolean skipsUnknown =
        !job.is(Labels.ANY_QUEUE) && names.stream().anyMatch(name -> index.pool(name).isPresent());
    List<Queue> queues = new ArrayList<>();
    for (String name : new LinkedHashSet<>(names)) {
      if (!skipsUnknown || index.pool(name).isPresent()) {
        queues.add(pool(name).queue());
      }
    }
    return queues;
  }

  private SiteIndex.Pool pool(String queue) throws RefusedException {
    return index
        .pool(queue)
        .orElseThrow(() -> new RefusedException(new Refusal.UnknownQueue(queue)));
  }

  /** The job keeps every queue that takes it, and gets a queue's defaults only when it starts. */
  private Admitted enterAll(Applicant applicant, List<Queue> candidates) throws RefusedException {
    List<String> queues = new ArrayList<>();
    List<RefusedException> refusals = new ArrayList<>();
    for (Queue queue : candidates) {
      try {
        queues.add(enter(applicant, queue, List.of()).queues().get(0));
      } catch (RefusedException e) {
        if (e.refusal() instanceof Refusal.OutsideBounds) {
          throw e;
        }
        if (e.refusal() instanceof Refusal.CannotFit) {
          queues.add(queue.name());
        }
        refusals.add(e);
      }
    }
    if (refusals.size() == candidates.size()) {
      throw refusals.get(0);
    }
    List<String> inOrder =
        queues.stream().distinct().sorted(Comparator.comparingInt(name -> -tierOf(name))).toList();
    List<QueueEligibility> prospects = prospects(applicant.job(), inOrder);
    // Where every queue bars it for good, the last one tried decides whether it is refused.
    if (inOrder.size() > 1
        && prospects.stream().allMatch(prospect -> finalCause(prospect).isPresent())
        && finalCause(prospects.get(prospects.size() - 1)).orElseThrow()
            instanceof Refusal.CannotFit misfit
        && !site.list(Placing.UNFIT_WAITS).contains(misfit.need())) {
      throw new RefusedException(misfit);
    }
    JobRequest job =
        inOrder.size() > 1
            ? applicant.job()
            : Defaults.added(applicant.job(), site, pool(inOrder.get(0)).queue());
    return new Admitted(job, inOrder.get(0), inOrder);
  }

  private int tierOf(String queue) {
    return index.pool(queue).flatMap(pool -> pool.queue().get(Queue.TIER)).orElse(1);
  }

  /**
   * @param route the routing queues that the job has come through
   */
  private Admitted enter(Applicant applicant, Queue queue, List<String> route)
      throws RefusedException {
    Optional<Refusal> denial =
        Access.denial(applicant.job(), applicant.submitter(), site, queue, !route.isEmpty());
    if (denial.isPresent()) {
      throw new RefusedException(denial.get());
    }
    boolean outsideBounds =
        checkBounds(
            applicant.stated(),
            applicant.inRoute().forMinimumsOf(queue, applicant.stated()),
            queue);
    if (queue.routes() && !queue.is(Queue.STOPPED)) {
      return route(applicant, queue, route);
    }
    checkRoom(applicant, queue);
    JobRequest job =
        queue.routes()
            ? applicant.job()
            : fit.check(applicant.job(), pool(queue.name()), outsideBounds);
    checkQuotas(applicant, job, queue);
    return new Admitted(job, route.isEmpty() ? queue.name() : route.get(0), List.of(queue.name()));
  }

  private void checkQuotas(Applicant applicant, JobRequest job, Queue queue)
      throws RefusedException {
    if (!limitsUnfinished && (quotas.isEmpty() || !site.is(Placing.OVER_QUOTA_REFUSED))) {
      return;
    }
    Quotas.Rules rules =
        quotas.rulesFor(
            credentialsCache.of(job, applicant.submitter().map(Submitter::account), queue.name()));
    Optional<Refusal.LargerThanQuota> refusal =
        rules
            .tooLarge(JobSize.asked(job))
            .filter(tooLarge -> site.is(Placing.OVER_QUOTA_REFUSED))
            .or(() -> rules.tooMany(applicant.jobs(), applicant.census()::unfinished));
    if (refusal.isPresent()) {
      throw new RefusedException(refusal.get());
    }
  }

  /** Returns whether the job is outside the bounds, at a site that lets such jobs wait. */
  private boolean checkBounds(JobRequest stated, JobRequest forMinimums, Queue queue)
      throws RefusedException {
    Optional<QueueBounds.Breach> breach = QueueBounds.breach(stated, forMinimums, site, queue);
    if (breach.isPresent() && !site.is(Placing.OUTSIDE_BOUNDS_WAITS)) {
      throw new RefusedException(breach.get().refusal());
    }
    return breach.isPresent();
  }

  /**
   * Torque keeps a job in its routing queue while the destinations are full. Here it waits in the
   * first of them, which runs no more jobs than it has room for.
   */
  private Admitted route(Applicant applicant, Queue queue, List<String> route)
      throws RefusedException {
    try {
      return route(applicant, queue, route, applicant.waitsForRoom());
    } catch (RefusedException refused) {
      if (!route.isEmpty() || !isForLackOfRoom(refused.refusal())) {
        throw refused;
      }
      return route(applicant, queue, route, true);
    }
  }

  private Admitted route(Applicant applicant, Queue queue, List<String> route, boolean waitsForRoom)
      throws RefusedException {
    List<String> longer = Stream.concat(route.stream(), Stream.of(queue.name())).toList();
    RouteDefaults defaults = RouteDefaults.of(site, queue);
    Applicant routed =
        new Applicant(
            applicant.job().withDefaults(defaults.kept()),
            applicant.stated().withDefaults(defaults.kept()),
            defaults,
            applicant.jobs(),
            applicant.submitter(),
            applicant.census(),
            waitsForRoom);
    List<Refusal> causes = new ArrayList<>();
    for (String destination : queue.list(Queue.ROUTES)) {
      try {
        if (!longer.contains(destination)) {
          return enter(routed, pool(destination).queue(), longer);
        }
      } catch (RefusedException e) {
        causes.add(e.refusal());
      }
    }
    throw new RefusedException(new Refusal.NoRoute(queue.name(), causes));
  }

  private static boolean isForLackOfRoom(Refusal refusal) {
    return refusal instanceof Refusal.NoRoute none
        ? none.causes().stream().anyMatch(Admission::isForLackOfRoom)
        : refusal instanceof Refusal.TooManyJobs;
  }

  private static void checkRoom(Applicant applicant, Queue queue) throws RefusedException {
    Census census = applicant.waitsForRoom() ? Census.EMPTY : applicant.census();
    JobCountLimits.checkRoom(applicant.jobs(), queue, Optional.empty(), census);
    Optional<String> user = applicant.submitter().map(submitter -> submitter.account().user());
    JobCountLimits.checkRoom(applicant.jobs(), queue, user, census);
  }

  /** What can become of an admitted job in each of its queues, at the site as it now is. */
  public List<QueueEligibility> prospects(JobRequest job, List<String> queues) {
    List<QueueEligibility> prospects = new ArrayList<>();
    boolean wholeNodes = false;
    for (String name : queues) {
      try {
        SiteIndex.Pool pool = pool(name);
        JobRequest request = queues.size() > 1 ? Defaults.added(job, site, pool.queue()) : job;
        prospects.add(prospect(request, pool, wholeNodes));
        wholeNodes |= queues.size() > 1 && leavesWholeNodes(request, pool);
      } catch (RefusedException e) {
        prospects.add(new QueueEligibility.Barred(new WaitReason.NeverFits(e.refusal())));
      }
    }
    return prospects;
  }

  /**
   * Once a job has been tried on nodes that are only given whole, it asks for whole nodes anywhere.
   */
  private boolean leavesWholeNodes(JobRequest job, SiteIndex.Pool pool) throws RefusedException {
    Demand demand = feasibility.of(job, pool, false).demand();
    return demand.constraints().claim() == Tenant.Claim.WHOLE_NODES && !demand.eligible().isEmpty();
  }

  private QueueEligibility prospect(JobRequest job, SiteIndex.Pool pool, boolean wholeNodes)
      throws RefusedException {
    Queue queue = pool.queue();
    if (queue.is(Queue.STOPPED) || site.is(Site.STOPPED) || queue.routes()) {
      return new QueueEligibility.Barred(new WaitReason.QueueStopped(queue.name()));
    }
    Feasibility.Trial trial = feasibility.of(job, pool, wholeNodes);
    Optional<Refusal> limit =
        site.is(Placing.OUTSIDE_BOUNDS_WAITS)
            ? trial
                .tooSmall()
                .or(() -> QueueBounds.breach(job, site, queue).map(QueueBounds.Breach::refusal))
            : Optional.empty();
    if (limit.isPresent()) {
      return new QueueEligibility.Barred(
          new WaitReason.OutsideQueueLimit(queue.name(), limit.get()));
    }
    if (trial.misfit().isPresent()) {
      return new QueueEligibility.Barred(new WaitReason.NeverFits(trial.misfit().get()));
    }
    return trial.unavailable().isEmpty()
        ? new QueueEligibility.Open(trial.demand(), job)
        : new QueueEligibility.Barred(new WaitReason.NodesUnavailable(trial.unavailable()));
  }
}
