package org.qferry.fuzz;

import java.io.IOException;
import java.util.Locale;

/** What Jazzer calls. See {@code test-scripts/fuzz/run}. */
public final class Fuzzing {
  private static Target target;

  private Fuzzing() {}

  public static void fuzzerInitialize(String[] arguments) {
    target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.take(input);
  }
}
