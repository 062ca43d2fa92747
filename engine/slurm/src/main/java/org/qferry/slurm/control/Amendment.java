package org.qferry.slurm.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.cluster.wrapper.BatchScript;
import org.qferry.cluster.wrapper.JobWrapper;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.queue.RequestEdits;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.JobGroupTerms;
import org.qferry.slurm.submit.SbatchPlanner;
import org.qferry.slurm.submit.SbatchSubmission;
import org.qferry.slurm.submit.ScriptedDependencies;
import org.qferry.slurm.submit.SlurmAdmission;

/** Changes a job's request: admits it again, and tells Slurm, the record and the batch script. */
final class Amendment implements RequestEdits.Readmission {
  private final SlurmAdmission slurmAdmission;
  private final JobTarget jobs;
  private final Submission old;
  private final Instant now;

  /**
   * @param jobs all unfinished, and of one submission
   */
  Amendment(SlurmAdmission slurmAdmission, JobTarget jobs, Instant now) {
    this.slurmAdmission = slurmAdmission;
    this.jobs = jobs;
    this.old = jobs.first().submission();
    this.now = now;
  }

  /** For all the jobs that a change is aimed at, whatever their submissions. */
  void check(Change.Alter alter) throws RefusedException {
    edits().checkInTime(jobs.id(), alter);
    boolean isPart =
        jobs.elements().size() < jobs.tracked().jobs().filter(job -> !job.isFinished()).count();
    if (isPart && alter.keys().contains(Timing.ARRAY)) {
      throw new RefusedException(new Refusal.PartOfArray(jobs.id()));
    }
  }

  /** Returns the job's queue. */
  String alter(Change.Alter alter) throws IOException, RefusedException {
    Submission altered = edits().altered(alter);
    replace(altered);
    if (alter.keys().contains(Timing.USER_PRIORITY)) {
      new JobOrder(slurmAdmission).byUserPriority(altered);
    }
    Optional<JobTarget> running = jobs.only(TrackedJob.Element::takesOrders);
    if (alter.keys().contains(Limits.WALLTIME) && running.isPresent()) {
      running
          .get()
          .orderOrElse(
              "limit "
                  + altered
                      .request()
                      .get(Limits.WALLTIME)
                      .map(limit -> "" + limit.toSeconds())
                      .orElse(""));
    }
    return altered.queues().get(0);
  }

  /** Returns the job's queue. */
  String move(Change.Move move) throws IOException, RefusedException {
    if (!jobs.any(Job::isWaiting)) {
      throw new RefusedException(
          new Refusal.Unavailable("Slurm cannot move a job that has started to another queue"));
    }
    Submission moved = edits().moved(move);
    replace(moved);
    return moved.queues().get(0);
  }

  /** Slurm starts nothing out of turn, so the job is freed of what keeps it back and put first. */
  void putFirst(Optional<String> host) throws IOException, RefusedException {
    JobRequest request = old.request().without(Hosts.ARCH).without(Timing.BEGIN);
    replace(
        old.with(
            host.map(
                    name ->
                        request.with(
                            Hosts.REQUIRED, List.of(name), new Origin.Default("a manager")))
                .orElse(request),
            old.queues()));
    jobs.update(List.of("Priority=" + Integer.MAX_VALUE));
  }

  void replace(Submission amended) throws IOException, RefusedException {
    replace(
        amended,
        (tag, before) ->
            SbatchPlanner.plan(slurmAdmission, amended, tag, Optional.of(before), now));
  }

  /** For a job whose group has another limit. */
  void regroup(JobGroupTerms group) throws IOException, RefusedException {
    replace(
        old,
        (tag, before) ->
            SbatchPlanner.plan(slurmAdmission, old, tag, Optional.empty(), group, now));
  }

  private interface Planner {
    Entry.Terms plan(Tag tag, Entry.Terms before) throws IOException, RefusedException;
  }

  private void replace(Submission amended, Planner planner) throws IOException, RefusedException {
    Optional<JobRecord> record = jobs.tracked().kept().map(TrackedJob.Kept::record);
    Tag tag = new Tag(old.request().dialect(), record.map(JobRecord::tag).orElse(""));
    Entry.Terms before =
        record.isPresent()
            ? record.get().termsOf(jobs.first().id())
            : SbatchPlanner.plan(slurmAdmission, old, tag, Optional.empty(), now);
    Entry.Terms after = planner.plan(tag, before);
    boolean scriptChanges = !before.dependencyScript().equals(after.dependencyScript());
    if (scriptChanges && (record.isEmpty() || amended.request().has(Timing.ELEMENT))) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "on Slurm, such a dependency can be changed only for a whole job of qsub or bsub"));
    }
    if (record.isEmpty()) {
      refuseWhatOnlyTheWrapperDoes(amended);
    }
    List<String> fields =
        ScontrolUpdates.between(
            before.options(), after.options(), amended, slurmAdmission.site(), record.isPresent());
    if (!amended.queues().equals(old.queues())
        && fields.stream().noneMatch(field -> field.startsWith("Partition="))) {
      // The same routing queue now leads elsewhere.
      fields =
          Stream.concat(
                  fields.stream(),
                  Stream.ofNullable(after.options().get("--partition"))
                      .map(name -> "Partition=" + name))
              .toList();
    }
    if (scriptChanges) {
      // The old script may have released the job, or put it off for good.
      fields =
          Stream.concat(
                  fields.stream().filter(field -> !field.matches("(Dependency|StartTime)=.*")),
                  Stream.of(
                      "Dependency=" + after.options().getOrDefault("--dependency", ""),
                      "StartTime=" + after.options().getOrDefault("--begin", "now")))
              .toList();
    }
    if (fields.contains("Account=") && slurmAdmission.site().config().hasAccounting()) {
      // With slurmdbd every job has an account.
      String account = "Account=" + defaultAccount();
      fields = fields.stream().map(field -> field.equals("Account=") ? account : field).toList();
    }
    Optional<JobTarget> free =
        jobs.only(each -> each.job().isWaiting() && each.job().holds().isEmpty());
    if (before.gate().isEmpty() && after.gate().isPresent() && free.isPresent()) {
      free.get().run("scontrol", "uhold");
    }
    // First, since the job may start as soon as Slurm has the change.
    if (record.isPresent() && amended.request().has(Timing.ELEMENT)) {
      // The shared script leads to the element's own.
      rewriteWrapper(record.get().terms());
    }
    rewriteWrapper(after);
    try {
      jobs.update(fields);
    } catch (RefusedException e) {
      rewriteWrapper(
          new Entry.Terms(old, before.options(), before.gate(), before.dependencyScript()));
      throw e;
    }
    jobs.write(new Entry.Amended(after));
    if (scriptChanges && !jobs.slurm().isDryRun()) {
      new ScriptedDependencies(slurmAdmission)
          .install(jobs.tracked().kept().orElseThrow().folder(), tag.name(), old.number(), after);
    }
    if (before.gate().isPresent() && after.gate().isEmpty() && free.isPresent()) {
      free.get().run("scontrol", "release");
    }
  }

  private String defaultAccount() throws IOException {
    return jobs.slurm()
        .ask(
            "sacctmgr",
            "--noheader",
            "--parsable2",
            "show",
            "user",
            "Name=" + old.submitter().account().user(),
            "format=DefaultAccount")
        .strip();
  }

  private void refuseWhatOnlyTheWrapperDoes(Submission amended) throws RefusedException {
    for (Key<JobRequest, ?> key : amended.request().settings().keys()) {
      if ((JobWrapper.ACTS_ON.contains(key) || BatchScript.ACTS_ON.contains(key))
          && !Set.of(Labels.NAME, Labels.ACCOUNT, Labels.MAIL_ON, Labels.MAIL_TO).contains(key)
          && !amended.request().sourced(key).equals(old.request().sourced(key))
          && amended.request().origin(key).orElse(null) instanceof Origin.CommandLine) {
        throw new RefusedException(
            new Refusal.Unavailable(
                "the "
                    + key.id().replace('_', ' ')
                    + " of job "
                    + jobs.id()
                    + " cannot be changed without its record, which only qsub and bsub make"));
      }
    }
  }

  private void rewriteWrapper(Entry.Terms terms) throws IOException {
    Submission submission = terms.submission();
    TrackedJob.Kept kept = jobs.tracked().kept().orElse(null);
    if (kept != null && !jobs.slurm().isDryRun()) {
      Entry.Opened opened = kept.record().opened();
      Payload outline =
          new Payload(
              Bytes.of(opened.hasInterpreter() ? "#!" : ""), Environment.EMPTY, opened.followed());
      kept.folder()
          .alter(
              jobs.slurm().caller(),
              kept.record().tag(),
              submission.request().get(Timing.ELEMENT).stream()
                  .mapToInt(Integer::intValue)
                  .findFirst(),
              SbatchSubmission.script(
                      slurmAdmission.site(),
                      new Tag(submission.request().dialect(), kept.record().tag()),
                      terms,
                      outline)
                  .replacement());
    }
  }

  private RequestEdits edits() {
    return new RequestEdits(this, jobs.elements().stream().map(TrackedJob.Element::job).toList());
  }

  @Override
  public Site site() {
    return slurmAdmission.site().site();
  }

  @Override
  public boolean hasRules() {
    return slurmAdmission.site().hasFiles();
  }

  @Override
  public JobRequest resolve(JobRequest request) throws RefusedException {
    try {
      return slurmAdmission
          .resolver(slurmAdmission.tableFor(request), old.submitter().account())
          .resolve(request);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public JobRequest recheck(JobRequest request, JobRequest changes, List<String> queues)
      throws RefusedException {
    return slurmAdmission.recheck(request, changes, queues);
  }

  @Override
  public Admission.Admitted admit(JobRequest request) throws RefusedException {
    return slurmAdmission.admit(request, old.submitter(), OptionalLong.of(old.number()));
  }
}
