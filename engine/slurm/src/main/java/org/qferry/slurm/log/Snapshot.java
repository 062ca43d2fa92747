package org.qferry.slurm.log;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.model.cluster.Past;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.status.RunQueries;

/**
 * What Slurm shows at one time.
 *
 * @param at just before it was asked
 * @param accounted the runs that have ended, if there is a slurmdbd
 * @param isSettled slurmdbd had been sent all that had happened by then
 */
record Snapshot(
    Instant at,
    List<AccountedRun> inController,
    Optional<List<AccountedRun>> accounted,
    boolean isSettled) {
  /** For clocks that differ, and for what slurmdbd has yet to commit. */
  static final Duration MARGIN = Duration.ofMinutes(10);

  /** One answer stays small, and within any MaxQueryTimeRange that sites set. */
  private static final Duration AT_ONCE = Duration.ofHours(12);

  private static final Pattern NOTHING_UNSENT = Pattern.compile("(?m)^DBD Agent queue size: *0$");

  /** The order counts: what the controller no longer has, the accounting then does. */
  static Snapshot take(RunQueries queries, Instant since, Instant now) throws IOException {
    if (!queries.config().hasAccounting()) {
      return new Snapshot(now, queries.inController(), Optional.empty(), true);
    }
    boolean isSettled = NOTHING_UNSENT.matcher(queries.slurm().ask("sdiag")).find();
    List<AccountedRun> inController = queries.inController();
    Set<AccountedRun> ended = new LinkedHashSet<>();
    Instant last = now.plus(MARGIN);
    for (Instant from = since; from.isBefore(last); from = from.plus(AT_ONCE)) {
      ended.addAll(
          queries.ended(
              new Past.Query(from, Set.of(), false),
              Collections.min(List.of(from.plus(AT_ONCE), last))));
    }
    return new Snapshot(now, inController, Optional.of(List.copyOf(ended)), isSettled);
  }
}
