package org.qferry.model.diagnostic;

import java.util.Locale;

/** In rising order. */
public enum Severity {
  /** Worth knowing; the meaning is kept. */
  NOTE,
  /** Goes ahead, but not exactly as written. */
  WARNING,
  /** Cannot go ahead. */
  ERROR;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
