package org.qferry.slurm.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Origin;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.control.Controls;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.OldNumbers;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.JobHome;
import org.qferry.slurm.submit.SbatchPlanner;
import org.qferry.slurm.submit.SbatchSubmission;
import org.qferry.slurm.submit.ScriptedDependencies;
import org.qferry.slurm.submit.SlurmAdmission;

/**
 * Sends carried jobs to Slurm, all held. What has ended gets only a record. What still runs on the
 * old nodes is sent too, and stands in for that job in listings and dependencies.
 */
public final class CarriedJobs {
  /**
   * --test-only also fails for a job that Slurm would take, if it cannot say when that would start.
   */
  private static final Pattern NOT_NOW =
      Pattern.compile("(?i)not available \\((down|inactive)|nodes are busy|temporarily");

  private static final Set<String> OF_ONE_JOB = Set.of("--job-name", "--comment", "--begin");

  private final SlurmAdmission root;
  private final Listing listing;
  private final JobHome home;
  private final Clock clock;

  /** Slurm's numbers, by the old ones. */
  private final Map<Long, Long> numbers = new HashMap<>();

  private final Map<List<Object>, Optional<String>> objections = new HashMap<>();
  private @Nullable Sending latest;

  public CarriedJobs(SlurmAdmission root, JobHome home, Clock clock) throws IOException {
    this.root = root;
    this.listing = root.listing();
    this.home = home;
    this.clock = clock;
    for (TrackedJob job : listing.all()) {
      if (job.kept().isPresent() && job.submission().request().has(Labels.CARRIED)) {
        long old = job.submission().request().get(Labels.CARRIED).orElseThrow().number();
        if (listing.oldNumbers().toSlurm(old) == job.submission().number()) {
          numbers.put(old, job.submission().number());
        }
      }
    }
  }

  private SlurmAdmission asOwner(Job job) throws IOException {
    return new SlurmAdmission(root.slurm().sendingAs(job.owner()), root.site(), listing);
  }

  private static Job leading(List<Job> elements) {
    return elements.stream()
        .filter(job -> !job.request().has(Timing.ELEMENT))
        .findFirst()
        .orElse(elements.get(0));
  }

  public void check(List<Job> asked) throws IOException, RefusedException {
    Job job = leading(root.takeOver(asked));
    Queue queue = root.site().site().queue(job.queue()).orElse(null);
    if (asked.stream().allMatch(Job::isFinished)
        || (queue != null && (queue.is(Queue.CLOSED) || queue.is(Queue.STOPPED)))) {
      return;
    }
    Tag tag = Tag.fresh(job.request().dialect());
    Submission alone =
        job.submission()
            .with(
                job.request().without(Timing.DEPENDENCY).without(Labels.JOB_GROUP),
                job.submission().queues());
    SlurmAdmission owner = asOwner(job);
    Entry.Terms terms = SbatchPlanner.plan(owner, alone, tag, Optional.empty(), clock.instant());
    Map<String, String> options = new HashMap<>(terms.options());
    options.keySet().removeAll(OF_ONE_JOB);
    List<Object> kind = List.of(job.owner(), job.request().get(Labels.GROUP), options);
    if (!objections.containsKey(kind)) {
      objections.put(
          kind,
          new SbatchSubmission(
                  owner, tag, terms, new Payload(Bytes.EMPTY, Environment.EMPTY, false))
              .objection());
    }
    Optional<String> objection =
        requireNonNull(objections.get(kind))
            .filter(NOT_NOW.asPredicate().negate())
            // It says this of reserved nodes too, and the site's own rules have found that the job
            // fits.
            .filter(
                text ->
                    !(root.site().hasFiles()
                        && text.contains("node configuration is not available")));
    if (objection.isPresent()) {
      throw new RefusedException(new Refusal.Unavailable(objection.get()));
    }
  }

  public Handover.Placement place(List<Job> asked, Payload payload)
      throws IOException, RefusedException {
    long old = asked.get(0).id().number();
    List<Job> elements =
        OldNumbers.renumbered(
            root.takeOver(asked),
            number -> number == old ? old : numbers.getOrDefault(number, number));
    Long earlier = numbers.get(old);
    if (earlier != null || elements.stream().allMatch(Job::isFinished)) {
      return () -> conclude(old, earlier == null ? record(elements) : earlier, elements);
    }
    Handover.Placement sent = send(elements, payload);
    return () -> conclude(old, sent.await(), elements);
  }

  private long conclude(long old, long number, List<Job> elements)
      throws IOException, RefusedException {
    numbers.put(old, number);
    try {
      complete(number, elements);
    } catch (RefusedException e) {
      withdraw(old, number);
      throw e;
    }
    return number;
  }

  /**
   * An owner who has no account any more has no home either, and their job is only wanted for its
   * followers' plans.
   */
  private long record(List<Job> elements) throws IOException {
    Job job = leading(elements);
    Tag tag = Tag.ofCarried(job.request().dialect(), job.id().number());
    Entry.Terms terms =
        new Entry.Terms(job.submission(), Map.of(), Optional.empty(), Optional.empty());
    List<Entry> entries =
        List.of(
            new Entry.Opened(Entry.FORMAT, terms, true, false),
            ends(elements),
            new Entry.Numbered(job.id().number()),
            new Entry.Forgotten(clock.instant()));
    if (!job.owner().home().isEmpty()) {
      listing
          .folderOf(job.owner())
          .add(root.slurm().caller(), tag.name(), entries.toArray(Entry[]::new));
    }
    assume(elements, tag, entries);
    return job.id().number();
  }

  private Handover.Placement send(List<Job> elements, Payload payload)
      throws IOException, RefusedException {
    Job job = leading(elements);
    long old = job.id().number();
    Tag tag = Tag.ofCarried(job.request().dialect(), old);
    Submission shared = job.submission();
    // A record is matched with Slurm's rows by its time too, and is removed if it is old and has no
    // number.
    Submission draft =
        new Submission(
            0,
            shared.request(),
            shared.submitter(),
            clock.instant(),
            shared.firstQueue(),
            shared.queues(),
            shared.warnings());
    SlurmAdmission owner = asOwner(job);
    Entry.Terms terms = SbatchPlanner.plan(owner, draft, tag, Optional.empty(), clock.instant());
    List<Job> left = elements.stream().filter(Job::isWaiting).toList();
    List<Entry> past = new ArrayList<>(holds(left));
    if (left.size() < elements.size()) {
      past.add(ends(elements));
    }
    SbatchSubmission.Recorded recorded =
        new SbatchSubmission(owner, tag, terms, payload)
            .recordCarried(
                home,
                left.stream().flatMapToInt(each -> each.id().index().stream()).boxed().toList(),
                past);
    // Slurm orders jobs by their numbers, so one sbatch runs at a time. All else is done meanwhile.
    if (latest != null) {
      latest.awaitAndKeepOutcome();
    }
    Sending sending = new Sending(recorded.start());
    latest = sending;
    return () -> {
      long number = sending.number();
      recorded.finish(number);
      assume(
          OldNumbers.renumbered(elements, each -> each == old ? number : each),
          tag,
          List.of(new Entry.Opened(Entry.FORMAT, terms, true, false)));
      return number;
    };
  }

  /** One call of sbatch. Its refusal is kept for whoever asks for that job's number. */
  private static final class Sending {
    private Handover.Placement outcome;

    Sending(Handover.Placement running) {
      outcome = running;
    }

    void awaitAndKeepOutcome() throws IOException {
      try {
        long number = outcome.await();
        outcome = () -> number;
      } catch (RefusedException refused) {
        outcome =
            () -> {
              throw refused;
            };
      }
    }

    long number() throws IOException, RefusedException {
      awaitAndKeepOutcome();
      return outcome.await();
    }
  }

  /** Spares a listing for each job that depends on this one. */
  private void assume(List<Job> elements, Tag tag, List<Entry> entries) {
    TrackedJob.Kept kept =
        new TrackedJob.Kept(
            listing.folderOf(elements.get(0).owner()),
            JobRecord.of(tag.name(), entries, Map.of()).orElseThrow());
    listing.assume(
        new TrackedJob(
            Optional.of(kept),
            elements.stream()
                .map(
                    job ->
                        new TrackedJob.Element(
                            job, Optional.empty(), RunLog.EMPTY, Optional.empty(), true))
                .toList(),
            false));
  }

  private static Entry ends(List<Job> elements) {
    return new Entry.EndedBefore(
        elements.stream()
            .filter(Job::isFinished)
            .map(job -> new Entry.OldEnd(job.id().index(), (JobState.Finished) job.state()))
            .toList());
  }

  /** One entry for each hold that all have, and one for each of the rest. */
  private List<Entry> holds(List<Job> waiting) {
    String queue = waiting.get(0).queue();
    List<Entry> entries =
        new ArrayList<>(
            List.of(done(Moment.Kind.HOLD, OptionalInt.empty(), queue, Job.Hold.CARRY)));
    for (Job.Hold hold : Job.Hold.values()) {
      List<Job> held = waiting.stream().filter(job -> job.holds().contains(hold)).toList();
      (held.size() == waiting.size()
              ? Stream.of(OptionalInt.empty())
              : held.stream().map(job -> job.id().index()))
          .forEach(index -> entries.add(done(Moment.Kind.HOLD, index, queue, hold)));
    }
    return entries;
  }

  private Entry done(Moment.Kind kind, OptionalInt index, String queue, Job.Hold hold) {
    return new Entry.Done(
        clock.instant(),
        new Moment.Action(root.slurm().caller().account().user(), kind),
        index,
        queue,
        Set.of(hold));
  }

  /** What sbatch cannot say. It is done again if the carry was interrupted in between. */
  private void complete(long number, List<Job> elements) throws IOException, RefusedException {
    Job job = leading(elements);
    TrackedJob.Kept kept = listing.find(number).flatMap(TrackedJob::kept).orElseThrow();
    Entry.Terms terms = kept.record().terms();
    if (terms.dependencyScript().isPresent()) {
      new ScriptedDependencies(root).install(kept.folder(), kept.record().tag(), number, terms);
    }
    if (terms.gate().isEmpty()
        && elements.stream().anyMatch(Job::isWaiting)
        && isRoutedElsewhere(job)) {
      order(number, "Partition=" + root.site().partition(job.queue()));
    }
    for (Job element : elements) {
      if (element.isWaiting() && element.request().has(Timing.ELEMENT)) {
        new Controls(root, clock.instant())
            .amend(
                listing.lookUp(number).orElseThrow(),
                new JobId(number, element.id().index()),
                element.submission().numbered(number));
      }
    }
  }

  /** A job that cannot be made what it was must not run as something else. */
  private void withdraw(long old, long number) throws IOException, RefusedException {
    TrackedJob.Kept kept = listing.find(number).flatMap(TrackedJob::kept).orElseThrow();
    order(number, "Comment=");
    root.slurm().order(List.of("scancel", Long.toString(number)));
    kept.folder().remove(root.slurm().caller(), kept.record().tag());
    numbers.remove(old);
  }

  /**
   * A queue that takes jobs only from a route gets them that way, and the job may have been changed
   * since it came.
   */
  private boolean isRoutedElsewhere(Job job) {
    Submission submission = job.submission();
    return root.site()
            .site()
            .queue(job.queue())
            .filter(queue -> queue.is(Queue.ROUTED_ONLY))
            .isPresent()
        && root.tryAdmitting(
                job.request()
                    .with(
                        Labels.QUEUES,
                        List.of(submission.firstQueue()),
                        new Origin.Default("its route")),
                submission.submitter())
            .filter(routed -> routed.queues().equals(submission.queues()))
            .isEmpty();
  }

  private void order(long number, String field) throws IOException, RefusedException {
    Answer answer = root.slurm().order(List.of("scontrol", "update", "JobId=" + number, field));
    if (!answer.succeeded()) {
      throw new RefusedException(new Refusal.Unavailable(answer.cause()));
    }
  }

  /** Only writes it down. {@link CarryRelease} then has Slurm follow. */
  public void settle(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      throws IOException {
    TrackedJob job =
        listing
            .find(numbers.getOrDefault(id.number(), id.number()))
            .filter(found -> found.kept().isPresent())
            .orElseThrow(
                () ->
                    new IOException(
                        "the record of job " + id + " cannot be read from its owner's home"));
    String queue = job.submission().queues().get(0);
    List<Entry> entries = new ArrayList<>();
    if (end.isPresent()) {
      entries.add(new Entry.EndedBefore(List.of(new Entry.OldEnd(id.index(), end.get()))));
    } else {
      Stream.concat(Stream.of(Job.Hold.CARRY), holds.stream())
          .forEach(hold -> entries.add(done(Moment.Kind.HOLD, id.index(), queue, hold)));
      entries.add(done(Moment.Kind.RELEASE, id.index(), queue, Job.Hold.OLD_SYSTEM));
    }
    TrackedJob.Kept kept = job.kept().orElseThrow();
    kept.folder().add(root.slurm().caller(), kept.record().tag(), entries.toArray(Entry[]::new));
  }
}
