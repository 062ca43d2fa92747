package org.qferry.migration.carry;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.qferry.cluster.Redaction;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Timing;
import org.qferry.model.user.Account;

/**
 * Gathers the outcomes, and sees to it that the owner of a job that cannot move gets its script.
 */
final class OutcomeList {
  private final CarryRun run;
  private final SortedMap<JobId, Outcome> outcomes = new TreeMap<>();

  OutcomeList(CarryRun run) {
    this.run = run;
  }

  List<Outcome> all() {
    return List.copyOf(outcomes.values());
  }

  void add(Outcome outcome) {
    outcomes.put(outcome.id(), outcome);
  }

  /**
   * @param here the job as it is or would be here, if it has come that far
   */
  void add(
      SavedJob job, JobId id, Optional<Job> here, Outcome.Result result, List<String> details) {
    OptionalLong number =
        run.journal()
            .number(CarryRun.key(job))
            .filter(
                own -> result != Outcome.Result.CANNOT_MOVE && result != Outcome.Result.FINISHED)
            .map(OptionalLong::of)
            .orElse(OptionalLong.empty());
    add(
        new Outcome(
            id,
            number,
            job.user(),
            here.map(its -> Redaction.name(its.request())).orElse(""),
            here.map(Job::queue).orElse(job.elements().get(0).request().queue()),
            result,
            String.join("; ", details)));
  }

  void addEnded(SavedJob job, Job here, Outcome.Result result, Ending end) {
    add(
        job,
        here.id(),
        Optional.of(here),
        result,
        List.of(
            end.exit()
                .map(exit -> "it ended with status " + exit.shellStatus())
                .orElse("it ended with no status")));
  }

  void addLeft(SavedJob job, Job standIn, JobState.Running there) {
    List<String> details =
        new ArrayList<>(
            List.of("it runs on " + String.join(", ", there.run().allocation().nodeNames())));
    if (standIn
        .request()
        .get(Timing.ARRAY)
        .filter(array -> array.atOnce().isPresent())
        .isPresent()) {
      details.add("it does not count towards its array's limit here");
    }
    add(job, standIn.id(), Optional.of(standIn), Outcome.Result.LEFT, details);
  }

  boolean wasLost(JobId id) {
    return run.journal().has("lost " + id);
  }

  /** For what is stored here as failed, since it can neither go on nor start again. */
  void addLost(SavedJob job, List<SavedJob.Element> elements) throws IOException {
    boolean isKnown = elements.stream().allMatch(each -> wasLost(each.id()));
    addCannotMove(
        job,
        elements,
        CarryRun.isInteractive(job)
            ? "it is interactive"
            : "it was killed on the old nodes, and is not rerunnable",
        !isKnown);
    for (SavedJob.Element each : isKnown ? List.<SavedJob.Element>of() : elements) {
      run.record("lost " + each.id(), 1);
    }
  }

  /** For what is not stored here. A later carry tries it again. */
  void addRefused(SavedJob job, RefusedException cause) throws IOException {
    addCannotMove(
        job,
        job.elements().stream().filter(each -> !each.isFinished()).toList(),
        cause.refusal().describe(),
        true);
  }

  private void addCannotMove(
      SavedJob job, List<SavedJob.Element> elements, String cause, boolean writes)
      throws IOException {
    List<String> details = new ArrayList<>(List.of(cause));
    List<SavedJob.Element> toSend =
        elements.stream()
            .filter(
                each ->
                    run.runningWereKilled() || !writes || each.state() instanceof JobState.Waiting)
            .toList();
    Account owner = run.owners().ofEnded(job.user());
    if (!toSend.isEmpty() && !owner.home().isEmpty() && !CarryRun.isInteractive(job)) {
      try {
        Payload payload = writes ? job.payload().read() : null;
        if (payload != null && !run.isDryRun()) {
          new Resubmission(run.caller(), run.saved().dialect()).write(job, payload, toSend, owner);
        }
        details.add(
            "its owner can send it again with: bash "
                + Resubmission.folder(job, owner)
                + "/submit.sh");
      } catch (IOException e) {
        details.add(
            "its owner has not been given its script"
                + (cause.equals(Failures.describe(e)) ? "" : ": " + Failures.describe(e)));
      }
    }
    elements.forEach(
        each -> add(job, each.id(), Optional.empty(), Outcome.Result.CANNOT_MOVE, details));
  }
}
