package org.qferry.slurm.submit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.cluster.Redaction;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.dialects.script.ValueText;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.QueueBounds;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;

/**
 * Works out sbatch's options for an admitted job. Whatever is not done as asked becomes a warning.
 */
public final class SbatchPlanner {
  /** Slurm takes 1,024 bytes for a name or a comment. */
  private static final int LONGEST_LABEL = 240;

  /** What is dealt with here, by the wrapper or by the submitting command. */
  private static final Set<Key<?, ?>> NOT_FOR_THE_WRITER =
      Stream.concat(
              JobWrapper.ACTS_ON.stream(),
              Stream.of(
                  Launch.WAIT,
                  Launch.FORWARD_X11,
                  Labels.ANY_QUEUE,
                  Timing.BEFORE,
                  Timing.DEPENDENCY,
                  Timing.CANCEL_IF_UNMEETABLE,
                  Timing.OWN_ELEMENT_NUMBERS,
                  Layout.TASKS_FOLLOW_CPUS))
          .collect(Collectors.toUnmodifiableSet());

  /** A job that can never fit would be refused with any of the others. */
  private static final Set<String> FOR_ANY_JOB =
      Set.of(
          "--job-name",
          "--comment",
          "--partition",
          "--account",
          "--qos",
          "--array",
          "--time",
          "--dependency");

  private final SlurmAdmission slurmAdmission;
  private final ClusterSite site;
  private final Submission submission;
  private final JobRequest request;
  private final Instant now;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<Diagnostic> warnings;

  private SbatchPlanner(SlurmAdmission slurmAdmission, Submission submission, Instant now) {
    this.slurmAdmission = slurmAdmission;
    this.site = slurmAdmission.site();
    this.submission = submission;
    this.request = submission.request();
    this.now = now;
    this.warnings = new ArrayList<>(submission.warnings());
  }

  /**
   * @param table the jobs that it depends on
   */
  public static Entry.Terms plan(
      SlurmAdmission slurmAdmission, Submission submission, Tag tag, JobTable table, Instant now)
      throws RefusedException {
    SbatchPlanner planner = new SbatchPlanner(slurmAdmission, submission, now);
    planner.labels(tag);
    planner.resources();
    planner.times();
    Optional<WaitReason> onOthers = planner.dependency(table);
    Optional<WaitReason> gate = planner.bar().or(() -> onOthers);
    return new Entry.Terms(
        new Submission(
            submission.number(),
            submission.request(),
            submission.submitter(),
            submission.submitted(),
            submission.firstQueue(),
            submission.queues(),
            planner.warnings.stream().distinct().toList()),
        planner.options,
        gate);
  }

  /** The wrapper sends the old system's mail where it can; otherwise Slurm sends its own. */
  public static Optional<Mailer> mailer(ClusterSite site) {
    return Optional.of(Mailer.of(site.site()))
        .filter(mailer -> new File(mailer.program()).canExecute());
  }

  /** The job as its wrapper is to see it, before it has a state. */
  public static Job draft(Submission submission) {
    return new Job(
        JobId.of(submission.number()),
        submission,
        new JobState.Waiting(new WaitReason.Undecided()),
        Set.of(),
        0,
        0);
  }

  private void labels(Tag tag) {
    options.put("--job-name", label(request.name().isBlank() ? "job" : Redaction.name(request)));
    options.put("--comment", tag.before(label(request.get(Labels.COMMENT).orElse(""))));
    if (!submission.queues().contains(ClusterSite.UNSEEN_DEFAULT)) {
      options.put(
          "--partition",
          route().orElse(submission.queues()).stream().map(site::partition).collect(joining(",")));
    }
  }

  /** A converted site takes a job for a queue that is from_route_only by way of its route alone. */
  private Optional<List<String>> route() {
    if (!site.config().hasJobSubmitScript()
        || queue().filter(queue -> queue.is(Queue.ROUTED_ONLY)).isEmpty()) {
      return Optional.empty();
    }
    return Stream.concat(request.list(Labels.QUEUES).stream(), Stream.of(submission.firstQueue()))
        .filter(
            name ->
                site.site().queue(name).filter(Queue::routes).isPresent()
                    && site.hasPartition(name))
        .findFirst()
        .map(List::of);
  }

  private Optional<Queue> queue() {
    return site.site().queue(submission.queues().get(0));
  }

  /**
   * The old site held only what a job asked for against its queue's bounds, and Slurm holds all
   * that it is told. So a default that lies outside them is left to Slurm's own.
   */
  private JobRequest withoutDefaultsOutOfBounds(JobRequest job) {
    JobRequest within = job;
    for (Key<JobRequest, ?> key : job.settings().keys()) {
      Optional<QueueBounds.Breach> breach =
          isSiteDefault(job, key) && queue().isPresent()
              ? QueueBounds.breach(only(job, key), site.site(), queue().get())
              : Optional.empty();
      if (breach.isPresent() && breach.get().asked().contains(job.origin(key).orElseThrow())) {
        within = within.without(key);
        if (breach.get().refusal().tooLarge()) {
          warnings.add(
              TranslateCode.APPROXIMATED.warning(
                  job.origin(key).orElseThrow(),
                  "this default is above the limit of queue "
                      + submission.queues().get(0)
                      + ", so the job gets the partition's own"));
        }
      }
    }
    return within;
  }

  /** With its size, by which some measures are multiplied. */
  private static JobRequest only(JobRequest job, Key<JobRequest, ?> key) {
    JobRequest part = job;
    for (Key<JobRequest, ?> other : job.settings().keys()) {
      part = other.equals(key) || other.equals(Resources.CHUNKS) ? part : part.without(other);
    }
    return part;
  }

  private boolean isSiteDefault(JobRequest job, Key<JobRequest, ?> key) {
    return job.has(key)
        && Stream.concat(
                site.site().list(Site.JOB_DEFAULTS).stream(),
                site.site().queues().stream()
                    .flatMap(queue -> queue.list(Queue.JOB_DEFAULTS).stream()))
            .anyMatch(fallback -> fallback.sourced(key).equals(job.sourced(key)));
  }

  /** The record has it whole. Others read this with tools that take a line for a job. */
  private static String label(String text) {
    return text.codePoints()
        .limit(LONGEST_LABEL)
        .map(c -> Character.isISOControl(c) ? ' ' : c)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString()
        .strip();
  }

  private void resources() throws RefusedException {
    JobRequest rest = withoutDefaultsOutOfBounds(request);
    for (Key<JobRequest, ?> key :
        List.<Key<JobRequest, ?>>of(
            Labels.NAME,
            Labels.COMMENT,
            Labels.QUEUES,
            Timing.HELD,
            Timing.BEGIN,
            Timing.DEADLINE)) {
      rest = rest.without(key);
    }
    if (mailer(site).isPresent()) {
      rest = rest.without(Labels.MAIL_ON).without(Labels.MAIL_TO);
    }
    if (request.get(Labels.GROUP).equals(Optional.of(submission.submitter().account().group()))) {
      rest = rest.without(Labels.GROUP);
    }
    if (request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerGpu each) {
      options.put("--mem-per-gpu", each.amount().megabytes() + "M");
      rest = rest.without(Resources.MEMORY);
    }
    TranslateOptions choices =
        new TranslateOptions(
            Optional.of(site.site()),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            now.atZone(ZoneOffset.UTC));
    SbatchHeader job =
        SbatchWriter.writeForWrapper(rest, withoutDefaultLimits(rest), NOT_FOR_THE_WRITER, choices);
    job.options().forEach(option -> options.put(option.name(), option.value()));
    // The same job, and one whose size its owner can still change.
    if ("1".equals(options.get("--nodes")) && options.containsKey("--ntasks-per-node")) {
      options.putIfAbsent("--ntasks", requireNonNull(options.remove("--ntasks-per-node")));
    }
    Optional<Origin> selection = request.origin(Hosts.SELECTION);
    for (Diagnostic finding : job.diagnostics()) {
      if (finding.is(TranslateCode.NOT_TRANSLATED)
          && selection.equals(Optional.of(finding.place()))
          && finding.message().contains("selecting hosts")) {
        excludeAllBut(request.get(Hosts.SELECTION).orElseThrow(), finding.place());
      } else {
        warnings.add(finding);
      }
    }
  }

  /** A job's own limit on memory says what it needs, and its queue's does not. */
  private JobRequest withoutDefaultLimits(JobRequest job) {
    JobRequest own = job;
    for (Key<JobRequest, Memory> key :
        List.of(Limits.RESIDENT_SIZE, Limits.VIRTUAL_MEMORY, Limits.VIRTUAL_MEMORY_PER_PROCESS)) {
      if (isSiteDefault(job, key)) {
        own = own.without(key);
      }
    }
    return own;
  }

  /** Slurm has no such expression, but it can be told which nodes fail it. */
  private void excludeAllBut(Selection selection, Origin place) throws RefusedException {
    Set<String> meeting =
        new HashSet<>(Demands.nodesMeeting(selection, new SiteIndex(site.site())));
    Set<String> excluded =
        new LinkedHashSet<>(SlurmFields.hosts(options.getOrDefault("--exclude", "")));
    site.site().nodes().stream()
        .filter(node -> !meeting.contains(node.name()) && site.hasNode(node.name()))
        .forEach(node -> excluded.add(SlurmNames.node(node.name())));
    if (!excluded.isEmpty()) {
      options.put("--exclude", HostLists.compress(List.copyOf(excluded)));
    }
    warnings.add(
        SlurmCode.JUDGED_AT_SUBMISSION.warning(
            place,
            "the hosts that meet "
                + ValueText.of(selection)
                + " are chosen now, by their hardware and not their load"));
  }

  /** As seconds since 1970, which no time zone can change. */
  private void times() {
    request
        .get(Timing.BEGIN)
        .filter(now::isBefore)
        .ifPresent(at -> options.put("--begin", "uts" + at.getEpochSecond()));
    request
        .sourced(Timing.DEADLINE)
        .ifPresent(
            end -> {
              options.put("--deadline", "uts" + end.value().getEpochSecond());
              warnings.add(
                  TranslateCode.APPROXIMATED.warning(
                      end.origin(),
                      "Slurm drops a job that cannot end by its deadline, rather than start it and end it then"));
            });
  }

  private Optional<WaitReason> dependency(JobTable table) throws RefusedException {
    if (!request.has(Timing.DEPENDENCY)) {
      return Optional.empty();
    }
    Dependencies.Outcome outcome = new Dependencies(table, draft(submission), now, warnings).plan();
    if (!outcome.text().isEmpty()) {
      options.put("--dependency", outcome.text());
    }
    options.put("--kill-on-invalid-dep", request.is(Timing.CANCEL_IF_UNMEETABLE) ? "yes" : "no");
    return outcome.gate();
  }

  private Optional<WaitReason> bar() {
    Optional<WaitReason> bar = slurmAdmission.bar(submission);
    bar.flatMap(Admission::finalCause)
        .ifPresent(
            cause -> {
              options.keySet().retainAll(FOR_ANY_JOB);
              warnings.add(
                  SlurmCode.HELD_IN_SLURM.warning(
                      new Origin.Default("the old site"),
                      "the job waits until it is changed: " + cause.describe()));
            });
    return bar;
  }
}
