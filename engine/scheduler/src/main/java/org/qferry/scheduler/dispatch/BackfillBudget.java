package org.qferry.scheduler.dispatch;

/** What is left of the work that a {@link BackfillLimits} allows for one purpose. */
final class BackfillBudget {
  private final BackfillLimits backfillLimits;
  private long balance;

  BackfillBudget(BackfillLimits backfillLimits) {
    this.backfillLimits = backfillLimits;
    balance = backfillLimits.mostSteps();
  }

  void earn() {
    balance = Math.min(backfillLimits.mostSteps(), balance + backfillLimits.stepsPerJob());
  }

  void spend(long steps) {
    balance -= steps;
  }

  boolean isInCredit() {
    return balance > 0;
  }

  boolean isSpent() {
    return balance < -backfillLimits.overrunSteps();
  }
}
