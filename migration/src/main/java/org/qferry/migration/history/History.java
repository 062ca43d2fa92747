package org.qferry.migration.history;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.diagnostic.Diagnostic;

/**
 * What some logs hold.
 *
 * @param jobs in the order in which they became eligible
 * @param problems the first of the unreadable lines, and every unreadable file
 * @param machine the size of the cluster, if a log states it
 * @param guesses what had to be assumed, and for how many jobs
 */
public record History(
    List<LoggedJob> jobs,
    Set<Format> formats,
    Lines lines,
    List<Diagnostic> problems,
    Optional<Machine> machine,
    Map<String, Long> guesses) {

  /** A kind of log. */
  public enum Format {
    TORQUE,
    LSF,
    SWF
  }

  /**
   * Every line of the logs, counted once.
   *
   * @param repeats tell of a job's end that another line has told
   * @param otherRecords such as those for a job's arrival or start
   */
  public record Lines(
      long total,
      long jobs,
      long repeats,
      long otherRecords,
      long commentsAndBlanks,
      long unreadable) {}

  /** A count is 0 if it is not stated. */
  public record Machine(int nodes, int cpus) {}
}
