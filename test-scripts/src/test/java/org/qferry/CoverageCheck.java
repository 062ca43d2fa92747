package org.qferry;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Fails the build if its tests have run too few lines of a part. JaCoCo's own check cannot: it
 * looks at one module, and these parts are mostly tested from this one.
 */
public final class CoverageCheck {
  private static final int LEAST_PERCENT = 75;

  /** The folders of their classes. */
  private static final Map<String, String> PARTS =
      Map.of(
          "Slurm back end", "engine/slurm/target/classes",
          "Torque's commands", "shims/target/classes/org/qferry/shims/torque",
          "Maui's commands", "shims/target/classes/org/qferry/shims/maui",
          "LSF's commands", "shims/target/classes/org/qferry/shims/lsf",
          "Slurm's commands", "shims/target/classes/org/qferry/shims/slurm");

  private CoverageCheck() {}

  /** The arguments are JaCoCo's file, and the checkout. */
  public static void main(String[] arguments) throws IOException {
    ExecFileLoader measured = new ExecFileLoader();
    measured.load(new File(arguments[0]));
    List<String> tooLow = new ArrayList<>();
    for (Map.Entry<String, String> part : new TreeMap<>(PARTS).entrySet()) {
      CoverageBuilder coverage = new CoverageBuilder();
      new Analyzer(measured.getExecutionDataStore(), coverage)
          .analyzeAll(new File(arguments[1], part.getValue()));
      ICounter lines = coverage.getBundle(part.getKey()).getLineCounter();
      int percent = 100 * lines.getCoveredCount() / lines.getTotalCount();
      System.out.printf(
          "%-18s %d%% of %d lines run%n", part.getKey(), percent, lines.getTotalCount());
      if (percent < LEAST_PERCENT) {
        tooLow.add(part.getKey());
      }
    }
    if (!tooLow.isEmpty()) {
      throw new IllegalStateException(
          "the tests run under " + LEAST_PERCENT + "% of the lines of " + tooLow);
    }
  }
}
