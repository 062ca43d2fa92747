package org.qferry.cli.clients;

import org.qferry.model.diagnostic.Code;

/** Findings about programs that reach the old system other than through PATH. */
public enum ClientCode implements Code {
  LINKS_OLD_LIBRARY("A program uses a library of the old system that qferry has a stand-in for."),
  NO_SUCH_LIBRARY(
      "A program uses a library, or a function of one, that qferry has no stand-in for."),
  USES_TASK_MANAGER(
      "A program starts its tasks through Torque's task manager, as an MPI built for Torque does."),
  COMMAND_BY_FULL_PATH(
      "An old command is called by its full path, so PATH does not lead it to qferry."),
  ONDEMAND_CLUSTER("An Open OnDemand cluster file names the old system's folders.");

  private final String meaning;

  ClientCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
