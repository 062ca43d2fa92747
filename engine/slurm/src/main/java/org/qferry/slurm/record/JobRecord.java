package org.qferry.slurm.record;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;

/**
 * What is written down of one submission.
 *
 * @param ofElements the terms of those that have been changed alone, by index
 * @param oldEnds of what ended on the system that it was carried from
 */
public record JobRecord(
    String tag,
    Entry.Opened opened,
    Entry.Terms terms,
    Map<Integer, Entry.Terms> ofElements,
    OptionalLong number,
    List<Entry.Done> actions,
    List<Row> seen,
    List<Entry.Recovered> recoveries,
    Optional<Instant> forgotten,
    Map<OptionalInt, RunLog> runs,
    Map<OptionalInt, JobState.Finished> oldEnds) {

  /** Absent unless the entries are those of a record of this format. */
  public static Optional<JobRecord> of(String tag, List<Entry> all, Map<OptionalInt, RunLog> runs) {
    // A carry that was interrupted opens the record again.
    int start =
        IntStream.range(0, all.size())
            .filter(at -> all.get(at) instanceof Entry.Opened)
            .max()
            .orElse(0);
    List<Entry> entries = all.subList(start, all.size());
    if (entries.isEmpty()
        || !(entries.get(0) instanceof Entry.Opened opened)
        || opened.format() != Entry.FORMAT) {
      return Optional.empty();
    }
    Entry.Terms terms = opened.terms();
    OptionalLong number = OptionalLong.empty();
    Optional<Instant> forgotten = Optional.empty();
    Map<Integer, Entry.Terms> ofElements = new HashMap<>();
    List<Entry.Done> actions = new ArrayList<>();
    List<Row> seen = new ArrayList<>();
    List<Entry.Recovered> recoveries = new ArrayList<>();
    Map<OptionalInt, JobState.Finished> oldEnds = new HashMap<>();
    for (Entry entry : entries) {
      if (entry instanceof Entry.Numbered numbered) {
        number = OptionalLong.of(numbered.number());
      } else if (entry instanceof Entry.Amended amended) {
        Optional<Integer> index = amended.terms().submission().request().get(Timing.ELEMENT);
        index.ifPresent(own -> ofElements.put(own, amended.terms()));
        terms = index.isPresent() ? terms : amended.terms();
      } else if (entry instanceof Entry.Done done) {
        actions.add(done);
      } else if (entry instanceof Entry.Seen last) {
        seen.add(last.row());
      } else if (entry instanceof Entry.Recovered recovered) {
        recoveries.add(recovered);
      } else if (entry instanceof Entry.Forgotten gone) {
        forgotten = Optional.of(gone.at());
      } else if (entry instanceof Entry.EndedBefore before) {
        before.ends().forEach(each -> oldEnds.put(each.index(), each.end()));
      }
    }
    return Optional.of(
        new JobRecord(
            tag,
            opened,
            terms,
            ofElements,
            number,
            actions,
            seen,
            recoveries,
            forgotten,
            runs,
            oldEnds));
  }

  public Submission submission() {
    return terms.submission();
  }

  public Entry.Terms termsOf(JobId id) {
    return ofElements.getOrDefault(id.index().orElse(-1), terms);
  }

  public boolean hasSeen(Row row) {
    return seen.stream()
        .anyMatch(old -> old.ownNumber() == row.ownNumber() && old.end().equals(row.end()));
  }

  public RunLog runsOf(JobId id) {
    return runs.getOrDefault(id.index(), RunLog.EMPTY);
  }

  public JobRecord with(List<Entry.Recovered> more) {
    List<Entry.Recovered> all = Stream.concat(recoveries.stream(), more.stream()).toList();
    return new JobRecord(
        tag, opened, terms, ofElements, number, actions, seen, all, forgotten, runs, oldEnds);
  }

  /** Of two commands that tried at once, the first found the output. */
  public Optional<Entry.Recovered> recovery(JobId id, RunLog.Attempt attempt) {
    return recoveries.stream()
        .filter(each -> each.index().equals(id.index()) && each.restarts() == attempt.restarts())
        .findFirst();
  }

  /** The indexes of which it says something that it does not say of all. */
  public Set<OptionalInt> elementsWithOwnPast() {
    Set<OptionalInt> indexes = new HashSet<>(runs.keySet());
    indexes.addAll(oldEnds.keySet());
    ofElements.keySet().forEach(index -> indexes.add(OptionalInt.of(index)));
    actions.forEach(done -> indexes.add(done.index()));
    return indexes;
  }

  /** In the order done. */
  public List<Entry.Done> actionsTo(JobId id) {
    return actions.stream()
        .filter(done -> done.index().isEmpty() || done.index().equals(id.index()))
        .toList();
  }
}
