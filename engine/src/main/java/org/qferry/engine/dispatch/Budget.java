package org.qferry.engine.dispatch;

/** What is left of the work that a {@link Pace} allows for one purpose. */
final class Budget {
  private final Pace pace;
  private long balance;

  Budget(Pace pace) {
    this.pace = pace;
    balance = pace.savings();
  }

  void earn() {
    balance = Math.min(pace.savings(), balance + pace.wage());
  }

  void spend(long steps) {
    balance -= steps;
  }

  boolean isInCredit() {
    return balance > 0;
  }

  boolean isSpent() {
    return balance < -pace.overdraft();
  }
}
