package org.qferry.model.job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;

/**
 * How a job ended.
 *
 * @param exit absent if the script never ran, or if its end was not seen
 * @param notes what went wrong around the script, such as output that could not be delivered
 * @param processId that of the script, if it ran
 */
public record Ending(
    Cause cause,
    Optional<Exit> exit,
    Usage usage,
    Instant at,
    List<String> notes,
    Optional<Long> processId) {
  public Ending {
    notes = List.copyOf(notes);
  }

  public Ending(Cause cause, Optional<Exit> exit, Usage usage, Instant at, List<String> notes) {
    this(cause, exit, usage, at, notes, Optional.empty());
  }

  public Ending with(Cause other, List<String> otherNotes) {
    return new Ending(other, exit, usage, at, otherNotes, processId);
  }

  /** The end of a job whose script left no status. */
  public static Ending withoutExit(Cause cause, Instant at, String... notes) {
    return new Ending(cause, Optional.empty(), Usage.NONE, at, List.of(notes));
  }

  public boolean succeeded() {
    return cause == Cause.BY_ITSELF && exit.equals(Optional.of(new Exit.WithCode(0)));
  }

  /** Why a job ended. */
  public enum Cause {
    BY_ITSELF,
    CANCELLED,
    TIME_LIMIT,
    MEMORY_LIMIT,
    UNMEETABLE_DEPENDENCY,
    LAUNCH_FAILED,
    /** A command that had to come before the script failed. */
    NOT_READY,
    /** Its directory or its own prologue kept the script from running, for good. */
    SETUP_FAILED,
    /** Its supervisor vanished, as when the machine restarts. */
    LOST
  }

  /** A wait status: {@code exit 143} and death by SIGTERM are different things. */
  public sealed interface Exit {
    /** What {@code $?} would hold. */
    int shellStatus();

    record WithCode(int code) implements Exit {
      @Override
      public int shellStatus() {
        return code;
      }
    }

    record BySignal(Signal signal) implements Exit {
      @Override
      public int shellStatus() {
        return 128 + signal.number();
      }
    }
  }

  /** What a job's processes used. */
  public record Usage(Duration cpuTime, Memory peakResident) {
    public static final Usage NONE = new Usage(Duration.ZERO, Memory.ZERO);

    /** A process that was measured has had some memory, however little time. */
    public boolean isMeasured() {
      return !equals(NONE);
    }
  }
}
