package org.qferry.dialects.site.ledger;

import java.util.Locale;

/** What became of a setting, from the least to the most in need of attention. */
public enum Fate {
  NOT_APPLICABLE,
  CARRIED,
  APPROXIMATED,
  DROPPED,
  /** Read, but nobody said what became of it: a fault in qferry. */
  UNACCOUNTED;

  /** For people. */
  public String words() {
    return id().replace('_', ' ');
  }

  /** As report.json has it. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
