package org.qferry.slurm.status;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;

/**
 * A job or an array, as Slurm and its record have it.
 *
 * @param kept absent if it was not sent through qferry, or if the caller may not read its record
 * @param elements never empty, and in the order of their ids
 * @param lacksAnEnd the controller has forgotten it, and nothing at hand says how it ended
 */
public record TrackedJob(Optional<Kept> kept, List<Element> elements, boolean lacksAnEnd) {
  /** A record, and where it is. */
  public record Kept(RecordFolder folder, JobRecord record) {}

  /**
   * @param row absent if Slurm knows it no longer
   * @param log of all its starts
   * @param attempt its present or final start, if its batch script has written of it
   * @param listed whether status commands are still to show it
   */
  public record Element(
      Job job, Optional<Row> row, RunLog log, Optional<RunLog.Attempt> attempt, boolean listed) {

    public Element with(Job changed) {
      return new Element(changed, row, log, attempt, listed);
    }

    /** It may have written more than has been read of it, in a spare folder. */
    boolean mayHaveSpareLog() {
      return row.map(its -> !its.hosts().isEmpty()).orElse(true)
          && !job.isWaiting()
          && attempt
              .map(
                  run ->
                      run.ending().isEmpty() && !row.map(Row::state).equals(Optional.of("RUNNING")))
              .orElse(true);
    }

    /** The log is read after Slurm has answered, so a job that "waits" may have started since. */
    private static boolean wasRequeuedAfter(Row row, RunLog.Attempt start) {
      return row.isWaiting() && row.restarts() > start.restarts();
    }

    /** Its last start, if that is over and may have left its output in a spool file. */
    Optional<RunLog.Attempt> undeliveredStart() {
      return log.last()
          // A batch script that exited 0 has delivered all, though NFS may not show its last lines
          // yet.
          .filter(
              last ->
                  row.map(
                          its ->
                              wasRequeuedAfter(its, last)
                                  || (its.hasEnded() && !its.state().equals("COMPLETED")))
                      .orElse(true))
          .filter(
              last -> last.ending().filter(end -> end.cause() != Ending.Cause.NOT_READY).isEmpty());
    }

    /** Its batch script takes SIGPWR for a cancel. One of an earlier release would die of it. */
    public boolean takesCancelSignal() {
      return job.isRunning()
          && attempt.filter(run -> run.ending().isEmpty() && !run.marks().isEmpty()).isPresent()
          && row.filter(its -> its.state().equals("RUNNING")).isPresent();
    }

    /** Its batch script is waiting for orders. */
    public boolean takesOrders() {
      return job.isRunning()
          && attempt.filter(run -> run.ending().isEmpty() && run.readsOrders()).isPresent()
          && row.filter(its -> its.state().equals("RUNNING")).isPresent();
    }
  }

  /** The one that its elements share, if any still do. */
  public Submission submission() {
    return jobs()
        .filter(job -> !job.request().has(Timing.ELEMENT))
        .findFirst()
        .orElse(elements.get(0).job())
        .submission();
  }

  public Stream<Job> jobs() {
    return elements.stream().map(Element::job);
  }

  /** Those that an id names. An element can also be named by Slurm's own number for it. */
  public List<Element> named(JobId id) {
    if (id.number() != submission().number()) {
      return elements.stream()
          .filter(
              each -> each.job().run().filter(run -> run.ownNumber() == id.number()).isPresent())
          .toList();
    } else if (id.index().isEmpty()) {
      return elements;
    }
    Element probe =
        new Element(
            new Job(id, submission(), elements.get(0).job().state(), Set.of(), 0, 0),
            Optional.empty(),
            RunLog.EMPTY,
            Optional.empty(),
            false);
    int at =
        Collections.binarySearch(elements, probe, Comparator.comparing(each -> each.job().id()));
    return at < 0 ? List.of() : List.of(elements.get(at));
  }
}
