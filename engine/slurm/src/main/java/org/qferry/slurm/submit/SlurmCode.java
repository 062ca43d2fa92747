package org.qferry.slurm.submit;

import org.qferry.model.diagnostic.Code;

/** What the Slurm Cluster says of a job that it takes, and cannot run just as asked. */
public enum SlurmCode implements Code {
  JUDGED_AT_SUBMISSION("Slurm cannot follow the condition, so it is judged once, at submission."),
  HELD_IN_SLURM("The job cannot run as it is, so it is held in Slurm until it is changed.");

  private final String meaning;

  SlurmCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
