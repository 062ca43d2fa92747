package org.qferry.slurm.submit;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.cluster.Redaction;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;

/**
 * Works out sbatch's options for an admitted job. Whatever is not done as asked becomes a warning.
 */
public final class SbatchPlanner {
  /** Slurm takes 1,024 bytes for a name or a comment. */
  private static final int LONGEST_LABEL = 240;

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
   * @param earlier its terms so far, if it is being changed
   */
  public static Entry.Terms plan(
      SlurmAdmission slurmAdmission,
      Submission asked,
      Tag tag,
      Optional<Entry.Terms> earlier,
      Instant now)
      throws IOException, RefusedException {
    return plan(
        slurmAdmission, asked, tag, earlier, JobGroupMembers.termsOf(asked, slurmAdmission), now);
  }

  public static Entry.Terms plan(
      SlurmAdmission slurmAdmission,
      Submission asked,
      Tag tag,
      Optional<Entry.Terms> earlier,
      JobGroupTerms group,
      Instant now)
      throws IOException, RefusedException {
    Submission submission =
        asked.with(
            JobShapes.withHostsIfUnlike(
                asked.request(), asked.queues().get(0), slurmAdmission.site().site()),
            asked.queues());
    SbatchPlanner planner = new SbatchPlanner(slurmAdmission, submission, now);
    planner.labels(tag);
    planner.resources();
    // A job that Slurm has taken without --batch cannot be given it.
    if (earlier.stream().allMatch(terms -> terms.options().containsKey("--batch"))) {
      FirstHost.choose(submission.request(), planner.site.site(), planner.options);
    }
    // Slurm lets no owner change the deadline with which a stored job may have been sent.
    earlier
        .filter(
            terms ->
                terms
                    .submission()
                    .request()
                    .get(Timing.DEADLINE)
                    .equals(asked.request().get(Timing.DEADLINE)))
        .map(terms -> terms.options().get("--deadline"))
        .ifPresent(time -> planner.options.put("--deadline", time));
    Dependencies.Outcome onOthers = planner.dependency(earlier.filter(planner::waitsAlike), group);
    Optional<WaitReason> gate = planner.bar().or(onOthers::gate);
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
        gate,
        onOthers.script());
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
    SbatchHeader header =
        AdmittedJobWriter.write(
            new Admission.Admitted(
                request,
                submission.firstQueue(),
                submission.queues().contains(ClusterSite.UNSEEN_DEFAULT)
                    ? List.of()
                    : submission.queues()),
            submission.submitter().account(),
            site,
            now);
    header.options().forEach(option -> options.put(option.name(), option.value()));
    warnings.addAll(header.diagnostics());
  }

  /** If so, its dependency is not judged again, since the other jobs may have been forgotten. */
  private boolean waitsAlike(Entry.Terms earlier) {
    return Stream.of(Timing.DEPENDENCY, Timing.CANCEL_IF_UNMEETABLE, Labels.JOB_GROUP)
            .allMatch(key -> earlier.submission().request().get(key).equals(request.get(key)))
        && earlier.gate().stream()
            .allMatch(
                gate ->
                    gate instanceof WaitReason.OnDependency
                        || gate instanceof WaitReason.DependencyUnmeetable);
  }

  private Dependencies.Outcome dependency(Optional<Entry.Terms> alike, JobGroupTerms group)
      throws IOException, RefusedException {

    Account owner = submission.submitter().account();
    Dependencies.Outcome outcome =
        alike.isPresent()
            ? new Dependencies.Outcome(
                alike.get().options().getOrDefault("--dependency", ""),
                alike.get().gate(),
                alike.get().dependencyScript())
            : new Dependencies(
                    slurmAdmission.tableFor(request),
                    draft(submission),
                    other -> slurmAdmission.recordOf(other, owner).isPresent(),
                    now)
                .plan(group.conditions());

    if (!outcome.text().isEmpty()) {
      options.put("--dependency", outcome.text());
    }
    if (request.has(Timing.DEPENDENCY)) {
      options.put("--kill-on-invalid-dep", request.is(Timing.CANCEL_IF_UNMEETABLE) ? "yes" : "no");
    }
    Optional<String> name =
        alike.isEmpty()
            ? group.name()
            : Optional.ofNullable(alike.get().options().get("--job-name"))
                .filter(
                    old ->
                        request.has(Labels.JOB_GROUP)
                            && options.getOrDefault("--dependency", "").contains("singleton"));
    name.ifPresent(shared -> options.put("--job-name", shared));
    group
        .atOnce()
        .ifPresent(
            limit -> {
              ArraySpec array = request.get(Timing.ARRAY).orElseThrow();
              options.put(
                  "--array",
                  ArrayRanges.print(
                      new ArraySpec(
                          array.ranges(),
                          OptionalInt.of(
                              Math.min(
                                  limit,
                                  array.atOnce().stream()
                                      .filter(own -> own > 0)
                                      .findFirst()
                                      .orElse(limit))))));
            });
    return outcome;
  }

  private Optional<WaitReason> bar() {
    Optional<WaitReason> bar = slurmAdmission.bar(request, submission.queues());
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
