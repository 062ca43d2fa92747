package org.qferry.slurm.log;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.slurm.record.AccountedRun;

/**
 * What one log holds already, as far as Slurm may yet show it again.
 *
 * @param since every end before this has been dealt with
 * @param lookedAt when Slurm was last asked, to within a minute
 * @param jobs by number and owner
 * @param append lines that count as written, though the log may still lack some of their bytes
 */
record LogState(
    Instant since, Instant lookedAt, Map<String, Submitted> jobs, Optional<Append> append) {
  /**
   * A job or an array.
   *
   * @param at its first submission
   * @param marks of the records that each element has
   * @param unfinished as last seen, if there is no slurmdbd to remember them
   * @param missingSince when Slurm no longer showed it
   */
  record Submitted(
      Instant at,
      Map<String, List<String>> marks,
      List<AccountedRun> unfinished,
      Optional<Instant> missingSince) {}

  /**
   * @param file in the log's folder
   * @param inode finds the file if it has been renamed
   * @param offset its size before
   */
  record Append(String file, long inode, long offset, String text) {}

  LogState with(Optional<Append> other) {
    return new LogState(since, lookedAt, jobs, other);
  }
}
