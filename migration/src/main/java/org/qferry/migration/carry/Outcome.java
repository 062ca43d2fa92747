package org.qferry.migration.carry;

import java.util.OptionalLong;
import org.qferry.model.JobId;

/**
 * What becomes of one job or element.
 *
 * @param newNumber the scheduler's own for it, if it has one
 * @param detail in words for its owner; may be empty
 */
public record Outcome(
    JobId id,
    OptionalLong newNumber,
    String owner,
    String name,
    String queue,
    Result result,
    String detail) {
  /** In the order in which an admin needs to hear of them. */
  public enum Result {
    CANNOT_MOVE("cannot move"),
    DOES_NOT_FIT("moved but does not fit"),
    LEFT("left running"),
    RUNS_AGAIN("runs again"),
    MOVED("moved"),
    SETTLED("settled"),
    MOVED_EARLIER("moved earlier"),
    FINISHED("finished");

    private final String words;

    Result(String words) {
      this.words = words;
    }

    @Override
    public String toString() {
      return words;
    }
  }
}
