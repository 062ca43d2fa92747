package org.qferry.scripts.job;

/** How a script reaches sbatch. */
public enum Delivery {
  /** As a file, which can be followed by arguments. */
  OPERAND,
  INPUT,
  /** As the value of {@code --wrap}. */
  WRAP
}
