package org.qferry.migration.verify.run;

/** Slurm did not do what a check rests on, for a cause that is no difference of policy. */
final class NotTriedException extends Exception {
  private static final long serialVersionUID = 1;

  /**
   * @param cause as the end of a sentence
   */
  NotTriedException(String cause) {
    super(cause);
  }
}
