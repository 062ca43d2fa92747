package org.qferry.slurm.status;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.Tag;

/**
 * Finds each job's record. A number alone proves nothing: Slurm uses numbers again, and a record is
 * whatever its owner has made of it.
 */
final class RecordMatcher {
  private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(5);

  private final List<TrackedJob.Kept> records;
  private final Map<Long, Pair> pairs = new HashMap<>();
  private final List<TrackedJob.Kept> unnumbered = new ArrayList<>();

  /**
   * @param rows of two for one element, the later counts
   * @param isLive the controller still has the job
   */
  record Pair(long number, Optional<TrackedJob.Kept> kept, List<Row> rows, boolean isLive) {}

  /**
   * @param only the one number that was asked for
   */
  RecordMatcher(List<TrackedJob.Kept> records, List<Row> live, OptionalLong only) {
    this.records = records;
    Map<String, Long> numberByTag = new HashMap<>();
    byNumber(live)
        .forEach(
            (number, rows) -> {
              pairs.put(number, new Pair(number, Optional.empty(), rows, true));
              Tag.in(rows.get(0).labels().comment())
                  .ifPresent(tag -> numberByTag.put(tag.name(), number));
            });
    for (TrackedJob.Kept kept : records) {
      OptionalLong written = kept.record().number();
      Long number =
          written.isPresent()
              ? Long.valueOf(written.getAsLong())
              : numberByTag.get(kept.record().tag());
      if (number != null && (only.orElse(number) == number || pairs.containsKey(number))) {
        offer(number, kept);
      } else if (number == null && only.isEmpty()) {
        unnumbered.add(kept);
      }
    }
  }

  private void offer(long number, TrackedJob.Kept kept) {
    Pair other = pairs.get(number);
    if (other != null && other.isLive()) {
      if (describes(kept, other.rows().get(0))) {
        pairs.put(number, new Pair(number, Optional.of(kept), other.rows(), true));
      }
    } else if (other == null || submitted(other.kept().orElseThrow()).isBefore(submitted(kept))) {
      pairs.put(number, new Pair(number, Optional.of(kept), List.of(), false));
    }
  }

  /** Adds what the accounting has, beneath what the controller has. */
  void addEnded(List<Row> ended) {
    byNumber(ended)
        .forEach(
            (number, rows) -> {
              Pair pair = pairs.get(number);
              if (pair == null) {
                pairs.put(number, new Pair(number, Optional.empty(), rows, false));
              } else if ((pair.isLive() || pair.kept().isEmpty())
                  ? pair.rows().get(0).owner().uid() == rows.get(0).owner().uid()
                      && !pair.rows().get(0).indexes().isEmpty()
                      && !rows.get(0).indexes().isEmpty()
                  : describes(pair.kept().orElseThrow(), rows.get(0))) {
                List<Row> both = Stream.concat(rows.stream(), pair.rows().stream()).toList();
                pairs.put(number, new Pair(number, pair.kept(), both, pair.isLive()));
              }
            });
  }

  List<TrackedJob.Kept> records() {
    return records;
  }

  Collection<Pair> pairs() {
    return pairs.values();
  }

  /** Those of jobs that are being submitted, or whose submission broke off. */
  List<TrackedJob.Kept> unnumbered() {
    return unnumbered;
  }

  /** A record's job is not with the controller, and was there when last looked for. */
  boolean hasNewlyMissing() {
    return pairs.values().stream().anyMatch(RecordMatcher::isNewlyMissing);
  }

  private static boolean isNewlyMissing(Pair pair) {
    return !pair.isLive() && pair.kept().filter(k -> k.record().forgotten().isEmpty()).isPresent();
  }

  /** The tag may be missing: the accounting seldom keeps comments, and an owner can change one. */
  static boolean describes(TrackedJob.Kept kept, Row row) {
    return row.owner().uid() == kept.folder().owner().uid()
        && Tag.in(row.labels().comment())
            .map(tag -> tag.name().equals(kept.record().tag()))
            .orElseGet(
                () ->
                    Duration.between(submitted(kept), row.submitted())
                                .abs()
                                .compareTo(CLOCKS_DIFFER)
                            < 0
                        || (row.restarts() != 0 && !kept.record().runs().isEmpty()));
  }

  private static Instant submitted(TrackedJob.Kept kept) {
    return kept.record().submission().submitted();
  }

  private static Map<Long, List<Row>> byNumber(List<Row> rows) {
    return rows.stream().collect(Collectors.groupingBy(Row::number));
  }
}
