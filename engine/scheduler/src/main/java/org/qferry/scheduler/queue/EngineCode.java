package org.qferry.scheduler.queue;

import org.qferry.model.diagnostic.Code;

/** What the built-in engine says about input that it takes but does not wholly act on. */
public enum EngineCode implements Code {
  NOT_ENFORCED("The setting is understood and kept, but the built-in engine does not act on it."),
  NO_NODES("The site has no node for the built-in engine to stand in for.");

  private final String meaning;

  EngineCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
