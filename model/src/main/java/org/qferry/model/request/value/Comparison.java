package org.qferry.model.request.value;

/** A test between two numbers. */
public enum Comparison {
  LESS("<"),
  AT_MOST("<="),
  EQUAL("=="),
  NOT_EQUAL("!="),
  AT_LEAST(">="),
  GREATER(">");

  private final String symbol;

  Comparison(String symbol) {
    this.symbol = symbol;
  }

  /** From its symbol. A lone {@code =} is {@link #EQUAL}. */
  public static Comparison of(String symbol) {
    for (Comparison comparison : values()) {
      if (comparison.symbol.equals(symbol.equals("=") ? "==" : symbol)) {
        return comparison;
      }
    }
    throw new IllegalArgumentException("not a comparison: " + symbol);
  }

  public String symbol() {
    return symbol;
  }

  public boolean holds(double left, double right) {
    return switch (this) {
      case LESS -> left < right;
      case AT_MOST -> left <= right;
      case EQUAL -> left == right;
      case NOT_EQUAL -> left != right;
      case AT_LEAST -> left >= right;
      case GREATER -> left > right;
    };
  }
}
