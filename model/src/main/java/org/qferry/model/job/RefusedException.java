package org.qferry.model.job;

/** Carries a {@link Refusal} to the command that words it. Nothing was changed. */
public final class RefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Refusal refusal;

  public RefusedException(Refusal refusal) {
    // An answer, not a fault: it needs no stack trace.
    super(refusal.describe(), null, false, false);
    this.refusal = refusal;
  }

  public Refusal refusal() {
    return refusal;
  }
}
