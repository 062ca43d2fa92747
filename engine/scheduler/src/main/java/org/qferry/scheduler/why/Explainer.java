package org.qferry.scheduler.why;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;
import org.qferry.model.why.Explanation.Cause;
import org.qferry.model.why.Explanation.Outlook;
import org.qferry.model.why.Explanation.Remedy;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.Defaults;
import org.qferry.scheduler.admission.QueueEligibility;
import org.qferry.scheduler.dispatch.Candidate;
import org.qferry.scheduler.dispatch.Dispatcher;
import org.qferry.scheduler.dispatch.Preview;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.policy.JobSize;

/** Explains one job, or one request, at one moment. It changes nothing. */
public final class Explainer {
  private final Admission admission;
  private final Dispatcher dispatcher;
  private final JobTable table;
  private final Site site;
  private final Causes causes;
  private final OwnCauses ownCauses;
  private final Instant now;
  private final Map<Integer, Preview> previewsByTier = new HashMap<>();

  /**
   * Whom the explanation is about.
   *
   * @param submitter absent to leave access lists out of it
   */
  private record Subject(
      Candidate who, Optional<Submitter> submitter, JobRequest request, List<Diagnostic> warnings) {
    Explanation is(Outlook outlook, List<Cause> causes, List<Remedy> remedies) {
      return new Explanation(outlook, causes, remedies, Optional.empty(), warnings);
    }
  }

  public Explainer(Admission admission, Dispatcher dispatcher, JobTable table, Instant now) {
    this.admission = admission;
    this.dispatcher = dispatcher;
    this.table = table;
    this.now = now;
    ownCauses = new OwnCauses(now);
    site = dispatcher.ledger().site().site();
    causes = new Causes(dispatcher.ledger(), table);
  }

  /** What would become of a request that got this number. Its dependency is not looked into. */
  public Explanation explain(JobRequest request, Optional<Submitter> submitter, long number) {
    Subject subject =
        new Subject(
            Candidate.newcomer(number, submitter.map(Submitter::account), now),
            submitter,
            request,
            List.of());
    Admission.Admitted admitted;
    try {
      admitted = admission.admit(request, submitter, table);
    } catch (RefusedException e) {
      Optional<Queue> queue = firstQueue(request);
      return subject.is(
          Outlook.REFUSED,
          causes.of(e.refusal(), request, queue),
          remedies(subject, queue, this::couldRun));
    }
    return explain(subject, admitted.request(), admitted.queues(), ownCauses.of(request));
  }

  /**
   * @param job with its present reason, if it waits
   */
  public Explanation explain(Job job) {
    Submission submission = job.submission();
    Subject subject =
        new Subject(
            Candidate.of(job),
            Optional.of(submission.submitter()),
            job.request(),
            submission.warnings());
    if (!(job.state() instanceof JobState.Waiting waiting)) {
      List<Cause> end =
          job.state() instanceof JobState.Running running && running.preempted().isPresent()
              ? List.of(
                  Cause.of(
                      running.isSuspendedForAnother()
                          ? "it was preempted, and is suspended until its CPUs are free again"
                          : "it was preempted, and is being ended",
                      List.of()))
              : job.ending().stream().map(ending -> OwnCauses.ended(job, ending)).toList();
      Optional<Forecast> where =
          job.run()
              .map(run -> new Forecast(run.queue(), run.allocation(), Optional.of(run.started())));
      return new Explanation(
          job.isRunning() ? Outlook.RUNNING : Outlook.FINISHED,
          end,
          List.of(),
          where,
          submission.warnings());
    }
    List<Origin> dependency = job.request().origin(Timing.DEPENDENCY).stream().toList();
    if (waiting.reason() instanceof WaitReason.DependencyUnmeetable unmeetable) {
      return subject.is(
          Outlook.NEVER,
          List.of(
              Cause.of(
                  "it waits until "
                      + DependencyText.of(unmeetable.failed())
                      + ", which can no longer happen",
                  dependency)),
          List.of(
              new Remedy(
                  List.of(
                      new Statement("remove that condition from its dependency", dependency)))));
    }
    return explain(
        subject,
        job.request(),
        submission.queues(),
        ownCauses.of(job, waiting.reason()).stream().toList());
  }

  /**
   * @param own what holds the job back before it even asks for nodes
   */
  private Explanation explain(
      Subject subject, JobRequest admitted, List<String> queues, List<Cause> own) {
    List<QueueEligibility> prospects = admission.prospects(admitted, queues);
    List<Cause> found = new ArrayList<>(own);
    List<QueueEntry> queueEntries = new ArrayList<>();
    boolean forGood = true;
    for (int i = 0; i < queues.size(); i++) {
      Optional<Queue> queue = site.queue(queues.get(i));
      QueueEntry queueEntry =
          prospects.get(i) instanceof QueueEligibility.Open open
              ? dispatcher.queueEntry(
                  subject.who(), queueEntries.size(), open.demand(), open.request())
              : null;
      WaitReason reason =
          queueEntry == null
              ? ((QueueEligibility.Barred) prospects.get(i)).reason()
              : dispatcher.barred(queueEntry, now).orElse(null);
      if (reason == null) {
        QueueEntry open = Objects.requireNonNull(queueEntry);
        causes.ofUnpaidSockets(open).ifPresentOrElse(found::add, () -> queueEntries.add(open));
      } else {
        Optional<Refusal> never = Admission.finalCause(reason);
        found.addAll(
            never
                .map(refusal -> causes.of(refusal, admitted, queue))
                .orElseGet(() -> List.of(outOfService(reason, queue))));
        forGood &= never.isPresent();
      }
    }
    Optional<Queue> first = site.queue(queues.get(0));
    if (queueEntries.isEmpty()) {
      return subject.is(
          forGood ? Outlook.NEVER : Outlook.NOT_NOW,
          found,
          remedies(subject, first, this::couldRun));
    }
    if (!own.isEmpty()) {
      return subject.is(Outlook.NOT_NOW, own, List.of());
    }
    Optional<Forecast> forecast =
        queueEntries.stream()
            .flatMap(t -> preview(t).forecast(t).stream())
            .min(Comparator.comparing(f -> f.start().orElse(Instant.MAX)));
    if (queueEntries.stream().anyMatch(queueEntry -> preview(queueEntry).startsNow(queueEntry))) {
      return new Explanation(
          Outlook.WOULD_START, List.of(), List.of(), forecast, subject.warnings());
    }
    found.addAll(
        0,
        queueEntries.stream()
            .map(
                queueEntry ->
                    causes.ofWait(queueEntry, dispatcher.barrier(queueEntry), preview(queueEntry)))
            .toList());
    return new Explanation(
        Outlook.NOT_NOW,
        found,
        remedies(subject, first, queueEntry -> preview(queueEntry).startsNow(queueEntry)),
        forecast,
        subject.warnings());
  }

  private Cause outOfService(WaitReason reason, Optional<Queue> queue) {
    if (reason instanceof WaitReason.NodesUnavailable unavailable) {
      BitSet down = new BitSet();
      unavailable
          .nodes()
          .forEach(
              name -> dispatcher.ledger().site().machine(name).ifPresent(m -> down.set(m.index())));
      return new Cause(
          Statement.of("it fits only with nodes that are out of service or reserved"),
          new NodeGroups(dispatcher.ledger()).outOfService(down),
          List.of());
    }
    List<Origin> from =
        queue.flatMap(q -> q.origin(Queue.STOPPED)).or(() -> site.origin(Site.STOPPED)).stream()
            .toList();
    return Cause.of(
        "queue " + ((WaitReason.QueueStopped) reason).queue() + " starts no jobs", from);
  }

  private Optional<Queue> firstQueue(JobRequest request) {
    return Stream.concat(
            request.list(Labels.QUEUES).stream(), site.list(Site.DEFAULT_QUEUES).stream())
        .findFirst()
        .flatMap(site::queue);
  }

  private boolean couldRun(QueueEntry queueEntry) {
    return dispatcher.barred(queueEntry, now).isEmpty()
        && causes.ofUnpaidSockets(queueEntry).isEmpty();
  }

  /**
   * @param goal what must hold of the changed job in one of its queues
   */
  private List<Remedy> remedies(
      Subject subject, Optional<Queue> queue, Predicate<QueueEntry> goal) {
    JobRequest withDefaults =
        queue.map(q -> Defaults.added(subject.request(), site, q)).orElse(subject.request());
    List<Remedy> ofTheJob =
        Remedies.find(
            subject.request(),
            new Origins(withDefaults, site, queue),
            changed -> {
              try {
                Admission.Admitted admitted =
                    admission.admit(changed, subject.submitter(), Admission.Census.EMPTY);
                return admission.prospects(admitted.request(), admitted.queues()).stream()
                    .anyMatch(
                        prospect ->
                            prospect instanceof QueueEligibility.Open open
                                && goal.test(
                                    dispatcher.queueEntry(
                                        subject.who(), 0, open.demand(), open.request())));
              } catch (RefusedException e) {
                return false;
              }
            });
    return Stream.concat(ofTheSite(withDefaults, queue).stream(), ofTheJob.stream()).toList();
  }

  /** A job should not be cut down to fit nodes that only seem to have one CPU. */
  private Optional<Remedy> ofTheSite(JobRequest job, Optional<Queue> queue) {
    Optional<Set<String>> usable = queue.flatMap(it -> it.get(Queue.NODES)).map(Set::copyOf);
    return site.nodes().stream()
        .filter(node -> JobSize.asked(job).cpus() > 1 && node.cpus() == 1)
        .filter(
            node ->
                node.origin() instanceof Span
                    && !(node.origin(Node.CPUS).orElse(null) instanceof Span))
        .filter(node -> !(node.origin(Node.TOPOLOGY).orElse(null) instanceof Span))
        .filter(node -> usable.map(names -> names.contains(node.name())).orElse(true))
        .findFirst()
        .map(
            node ->
                new Remedy(
                    List.of(
                        new Statement(
                            "have the site declare how many CPUs its nodes have",
                            List.of(node.origin())))));
  }

  private Preview preview(QueueEntry queueEntry) {
    return previewsByTier.computeIfAbsent(
        queueEntry.tier(), tier -> dispatcher.preview(queueEntry, now));
  }
}
