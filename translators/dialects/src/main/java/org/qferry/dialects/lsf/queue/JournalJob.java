package org.qferry.dialects.lsf.queue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.value.ArraySpec;

/** One job or array, as far as the journal has been replayed. */
final class JournalJob {
  private static final int PENDING = 1;
  private static final int HELD = 2;
  private static final int STARTED = 4 | 8 | 16;
  private static final int EXITED = 32;
  private static final int DONE = 64;
  private static final int MOST_ELEMENTS = 1_000_000;

  final long number;
  final JournalRequest.Submitted submitted;
  final SortedMap<JobId, Element> elements = new TreeMap<>();
  final List<String> damage = new ArrayList<>();

  /** A job that is no array has one. */
  static final class Element {
    JournalRequest request;
    JobState state = new JobState.Waiting(new WaitReason.Undecided());
    Optional<Run> run = Optional.empty();
    boolean isHeld;
    boolean isBeingKilled;
    boolean isCleaned;
    long rank;

    Element(JournalRequest request, boolean isHeld, long rank) {
      this.request = request;
      this.isHeld = isHeld;
      this.rank = rank;
    }

    void start(long number, List<String> slots, Instant at) {
      run = Optional.of(SavedJob.run(number, request.options().getOrDefault("-q", ""), slots, at));
      state = new JobState.Running(run.get(), JobState.Phase.ACTIVE);
      isHeld = false;
    }

    void requeue() {
      state = new JobState.Waiting(new WaitReason.Undecided());
      run = Optional.empty();
      isBeingKilled = false;
    }

    /**
     * @param waitStatus as wait(2) gives it
     */
    void enter(long number, long status, long waitStatus, Instant at) {
      if ((status & (PENDING | HELD)) != 0) {
        requeue();
        isHeld = (status & HELD) != 0;
      } else if ((status & STARTED) != 0 && run.isEmpty()) {
        start(number, List.of(), at);
      } else if ((status & (EXITED | DONE)) != 0 && !(state instanceof JobState.Finished)) {
        // A second status, after its post-processing, tells nothing of the job's own end.
        if (run.isEmpty() && ((status & DONE) != 0 || waitStatus != 0)) {
          start(number, List.of(), at);
        }
        state =
            new JobState.Finished(
                run, ending((status & DONE) != 0, waitStatus, run.isPresent(), at));
      }
    }
  }

  static Ending ending(boolean succeeded, long waitStatus, boolean hasRun, Instant at) {
    int signal = (int) waitStatus & 0x7f;
    if (!hasRun || (!succeeded && waitStatus <= 0)) {
      return Ending.withoutExit(Ending.Cause.CANCELLED, at);
    }
    Ending.Exit exit =
        succeeded
            ? new Ending.Exit.WithCode(0)
            : signal > 0 && signal <= 64
                ? new Ending.Exit.BySignal(new Signal(signal))
                : new Ending.Exit.WithCode(Math.max(1, (int) (waitStatus >> 8) & 0xff));
    return new Ending(Ending.Cause.BY_ITSELF, Optional.of(exit), Ending.Usage.NONE, at, List.of());
  }

  JournalJob(long number, JournalRequest.Submitted submitted, JournalRequest request, long rank)
      throws SyntaxException {
    this.number = number;
    this.submitted = submitted;
    Optional<String> array = request.arrayPart();
    for (JobId id : array.isEmpty() ? List.of(JobId.of(number)) : ids(array.get())) {
      elements.put(id, new Element(request, submitted.isHeld(), rank));
    }
  }

  private List<JobId> ids(String inBrackets) throws SyntaxException {
    ArraySpec array =
        ArrayRanges.parse(inBrackets.replaceAll("[\\[\\] ]", ""), OptionalInt.of(1000));
    if (array.sizeAtMost() > MOST_ELEMENTS) {
      throw new SyntaxException("an array may have at most " + MOST_ELEMENTS + " elements", 0, 0);
    }
    return array.indexes().mapToObj(index -> JobId.of(number, index)).toList();
  }

  /** Index 0 stands for all. */
  Collection<Element> named(long index) {
    return index == 0
        ? elements.values()
        : Stream.ofNullable(elements.get(JobId.of(number, (int) index))).toList();
  }

  /** By {@code 12} or {@code 12[5]}. */
  Collection<Element> named(String id) throws SyntaxException {
    return id.contains("[")
        ? ids(id.substring(id.indexOf('['))).stream()
            .flatMap(each -> Stream.ofNullable(elements.get(each)))
            .toList()
        : elements.values();
  }

  String name() {
    return elements.values().iterator().next().request.name();
  }

  boolean isCleaned() {
    return elements.values().stream().allMatch(each -> each.isCleaned);
  }
}
