package org.qferry.dialects.script.options;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.qferry.dialects.script.GivenOption;
import org.qferry.grammars.SyntaxException;

/**
 * One row of an {@link OptionTable}.
 *
 * @param name its main spelling
 */
public record Option(String name, Arity arity, Repeat repeat, Action action) {
  /** Whether an option takes a value. */
  public enum Arity {
    NONE,
    ONE,
    /** Only if it is joined on: {@code --nice=5}. */
    OPTIONAL
  }

  /** Which of several counts, when one source gives an option more than once. */
  public enum Repeat {
    LAST,
    FIRST,
    /** All of them, and a stronger source replaces them all. */
    EACH,
    /** All of them, from every source. */
    MERGED
  }

  /** What an option does to a request. */
  @FunctionalInterface
  public interface Action {
    void apply(RequestDraft job, GivenOption given) throws SyntaxException;
  }

  /** Reads one kind of value. */
  @FunctionalInterface
  public interface Parser<T> {
    T parse(String text) throws SyntaxException;
  }

  /** Reads a point in time. */
  @FunctionalInterface
  public interface TimeParser {
    Instant parse(String text, ZonedDateTime now) throws SyntaxException;
  }
}
