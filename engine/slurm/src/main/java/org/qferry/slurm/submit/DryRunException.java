package org.qferry.slurm.submit;

/** Ends a command that has shown what it would have submitted. */
public final class DryRunException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DryRunException() {
    super("nothing was submitted", null, false, false);
  }
}
