package org.qferry.model.quantity;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A signal, by the number that Linux gives it on x86, Arm, POWER and RISC-V. */
public record Signal(int number) {
  private static final List<String> NAMES =
      List.of(
          ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP"
                  + " TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
              .split(" "));
  private static final int LAST_REAL_TIME = 64;

  public static final Signal INT = new Signal(2);
  public static final Signal KILL = new Signal(9);
  public static final Signal USR2 = new Signal(12);
  public static final Signal TERM = new Signal(15);
  public static final Signal CONT = new Signal(18);
  public static final Signal STOP = new Signal(19);

  /** From a number, or a name in any case, with or without SIG. */
  public static Optional<Signal> named(String text) {
    int number =
        text.matches("[0-9]{1,2}")
            ? Integer.parseInt(text)
            : NAMES.indexOf(text.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "")) + 1;
    return number >= 1 && number <= LAST_REAL_TIME
        ? Optional.of(new Signal(number))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return number >= 1 && number <= NAMES.size() ? NAMES.get(number - 1) : Integer.toString(number);
  }
}
