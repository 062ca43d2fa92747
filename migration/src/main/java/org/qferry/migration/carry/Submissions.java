package org.qferry.migration.carry;

import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/** Makes the model's jobs of a saved one, by the readers that qsub and bsub use. */
record Submissions(Dialect dialect, Site site, ZonedDateTime now, Environment admins) {
  /** Their ranks are counted from 0. */
  List<Job> jobs(SavedJob saved, Account owner) throws RefusedException {
    IdentityHashMap<SavedJob.Request, Integer> counts = new IdentityHashMap<>();
    saved
        .elements()
        .forEach(each -> counts.merge(each.request(), each.isFinished() ? 0 : 1, Integer::sum));
    SavedJob.Request usual =
        saved.elements().stream()
            .map(SavedJob.Element::request)
            .max(Comparator.comparing(counts::get))
            .orElseThrow();
    Submission shared = submission(saved, usual, owner);
    List<Job> jobs = new ArrayList<>();
    for (SavedJob.Element each : saved.elements()) {
      Submission own = shared;
      if (!each.isFinished() && !each.request().equals(usual)) {
        own = submission(saved, each.request(), owner);
        own =
            own.with(
                own.request()
                    .with(Timing.ELEMENT, each.id().index().orElseThrow(), StateFiles.ORIGIN),
                own.queues());
      }
      boolean hasStarted = !(each.state() instanceof JobState.Waiting);
      jobs.add(
          new Job(
              each.id(),
              own,
              each.state(),
              each.holds(),
              jobs.size(),
              hasStarted ? 1 : 0,
              each.priority()));
    }
    return jobs;
  }

  private Submission submission(SavedJob saved, SavedJob.Request asked, Account owner)
      throws RefusedException {
    // No path of the job's is looked at here, with root's rights. The job finds out when it starts.
    Optional<String> start =
        asked.options().stream()
            .filter(option -> option.name().equals("-d"))
            .map(GivenOption::text)
            .findFirst();
    Context context =
        Context.toSubmit(
            admins.keeping("QFERRY_IGNORE"::equals),
            now,
            Optional.of(site),
            path ->
                start
                    .filter(
                        directory ->
                            Path.of(directory).normalize().equals(Path.of(path).normalize()))
                    .isPresent());
    Reading reading =
        JobReaders.of(dialect)
            .read(
                new CommandLine(asked.options(), List.of(Bytes.of("job")), List.of()),
                Optional.empty(),
                context);
    boolean isToRun =
        saved.elements().stream()
            .anyMatch(
                each ->
                    each.state() instanceof JobState.Waiting
                        || (each.isRerunnable() && !each.isFinished()));
    if (isToRun && !reading.mistakes().isEmpty()) {
      Diagnostic first = reading.mistakes().get(0).diagnostic();
      throw CarryRun.refusal(
          first.message()
              + first.remedy().map(remedy -> ". " + remedy.replaceFirst("[.]$", "")).orElse(""));
    }
    JobRequest request = reading.request().overlaidWith(asked.rest());
    Optional<String> group =
        saved.group().filter(name -> !name.equals(owner.group()) && !saved.isFinished());
    if (group.isPresent() && !owner.groups().contains(group.get())) {
      throw CarryRun.refusal(
          "it runs under the group "
              + group.get()
              + ", which "
              + owner.user()
              + " is not in on this host");
    } else if (group.isPresent()) {
      request = request.with(Labels.GROUP, group.get(), StateFiles.ORIGIN);
    }
    return new Submission(
        saved.number(),
        request,
        new Submitter(owner, saved.host(), directory(saved, owner), saved.umask()),
        saved.submitted(),
        saved.firstQueue(),
        List.of(asked.queue()),
        reading.diagnostics().stream()
            .filter(finding -> !finding.isError() && !finding.is(ScriptCode.OVERRIDDEN))
            .toList());
  }

  static Bytes directory(SavedJob saved, Account owner) {
    Bytes given = saved.directory();
    return given.raw().startsWith("/")
        ? given
        : Bytes.of(owner.home() + (given.isEmpty() ? "" : "/")).plus(given);
  }

  /** Each of the jobs' submissions changed alike. Elements go on sharing theirs. */
  static List<Job> changed(List<Job> jobs, UnaryOperator<JobRequest> change) {
    IdentityHashMap<Submission, Submission> done = new IdentityHashMap<>();
    return jobs.stream()
        .map(
            job ->
                job.with(
                    done.computeIfAbsent(
                        job.submission(),
                        old -> old.with(change.apply(old.request()), old.queues()))))
        .toList();
  }
}
