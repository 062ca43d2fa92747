package org.qferry.migration.history;

import org.qferry.model.diagnostic.Code;

/** What can be wrong with an accounting log. */
public enum LogCode implements Code {
  BAD_LOG_LINE("A line of an accounting log is cut short or cannot be read, and is left out."),
  UNREADABLE_LOG("An accounting log cannot be opened, or holds no record of a known format.");

  private final String meaning;

  LogCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
