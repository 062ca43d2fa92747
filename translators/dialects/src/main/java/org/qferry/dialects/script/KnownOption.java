package org.qferry.dialects.script;

import java.util.List;

/**
 * An option as the manual and shell completion see it.
 *
 * @param spellings the main one first
 */
public record KnownOption(List<String> spellings, boolean takesValue, Effect effect) {
  /** What comes of giving it. */
  public enum Effect {
    ACTED_ON,
    /** It is only a hint, and is taken with a warning. */
    NONE,
    /** The command ends with a message that names it. */
    REFUSED
  }

  public String name() {
    return spellings.get(0);
  }

  public KnownOption with(Effect other) {
    return new KnownOption(spellings, takesValue, other);
  }
}
