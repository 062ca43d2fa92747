package org.qferry.scripts.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.stream.Stream;

/** A function that a translated script gets, for a value that is known only at run time. */
public enum ShellFunction {
  WALLTIME_MINUTES("its walltime must be converted as it runs"),
  RUN_LIMIT_MINUTES("its run limit must be converted as it runs"),
  MEGABYTES("its memory must be converted as it runs"),
  ABSOLUTE_PATH("its directory must be resolved as it runs"),
  OUTPUT_FILE("its output may go to a directory"),
  LSF_OUTPUT_FILE("its output may go to a directory"),
  SLURM_IDS("its job ids must be converted as it runs"),
  DEPENDENCY_BY_NAME("the jobs that it waits for must be looked up"),
  PRINT_PBS_ID("the script reads qsub's form of a job id"),
  PRINT_BSUB_REPLY("the script reads bsub's reply"),
  LIST_LIKE_QSTAT("the script reads qstat's answer"),
  SHOW_LIKE_QSTAT("the script reads qstat's answer"),
  LIST_LIKE_BJOBS("the script reads the answer of bjobs");

  private final String purpose;

  ShellFunction(String purpose) {
    this.purpose = purpose;
  }

  String purpose() {
    return purpose;
  }

  String shellName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** With its comment, as functions.sh has it between empty lines. */
  String definition() {
    return Stream.of(Source.PARAGRAPHS)
            .filter(paragraph -> paragraph.contains("\n" + shellName() + "() "))
            .findFirst()
            .orElseThrow()
            .strip()
        + "\n";
  }

  private static final class Source {
    static final String[] PARAGRAPHS = read().split("\n\n");

    private static String read() {
      try (InputStream file = ShellFunction.class.getResourceAsStream("functions.sh")) {
        return new String(requireNonNull(file).readAllBytes(), UTF_8);
      } catch (IOException fault) {
        throw new UncheckedIOException(fault);
      }
    }
  }
}
