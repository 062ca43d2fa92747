package org.qferry.migration.carry;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.qferry.cluster.Caller;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Handover;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Ending;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.request.Launch;

/**
 * What the steps of one carry share.
 *
 * @param warnings and {@code siteChanges} are added to, in sentences without their last stop
 */
record CarryRun(
    Cluster cluster,
    Handover handover,
    Caller caller,
    Carry.Choices choices,
    SavedQueue saved,
    CarryJournal journal,
    Owners owners,
    List<String> siteChanges,
    List<String> warnings) {
  Instant now() {
    return choices.now().toInstant();
  }

  boolean isDryRun() {
    return choices.isDryRun();
  }

  boolean runningWereKilled() {
    return choices.running() == Carry.Running.KILLED;
  }

  /** Adds to the journal, unless it is a dry run. */
  void record(String key, long value) throws IOException {
    if (!isDryRun()) {
      journal.put(key, value);
    }
  }

  /** The journal's, under which it has the job's number here. */
  static String key(SavedJob job) {
    return "job " + job.number() + " " + DiagnosticText.visible(job.user());
  }

  /** The journal's, for an element that had started on the old system before it was carried. */
  static String startedKey(JobId id) {
    return "started " + id;
  }

  /** The end of a job that can neither go on nor start again. */
  JobState.Finished lost(Optional<Run> run) {
    return new JobState.Finished(
        run,
        run.isPresent()
            ? Ending.withoutExit(Ending.Cause.LOST, now(), "it was killed on the old nodes")
            : Ending.withoutExit(Ending.Cause.CANCELLED, now(), "it could not be carried over"));
  }

  static boolean isInteractive(SavedJob job) {
    return job.elements().get(0).request().rest().has(Launch.INTERACTIVE);
  }

  static RefusedException refusal(String cause) {
    return new RefusedException(new Refusal.Unavailable(cause));
  }
}
