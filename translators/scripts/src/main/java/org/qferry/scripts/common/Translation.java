package org.qferry.scripts.common;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Span;

/**
 * What became of one file.
 *
 * @param result the Slurm script, unless the file was refused or is no job script
 */
public record Translation(Outcome outcome, Optional<Bytes> result, List<Diagnostic> diagnostics) {
  /** How well it went. */
  public enum Outcome {
    /** The same job, with at most notes. */
    EXACT,
    /** There are warnings. */
    APPROXIMATE,
    /** Unchanged, since only the old commands give the same results. */
    LEFT,
    REFUSED,
    /** Nothing is left to translate, so the result is the file itself. */
    ALREADY_SLURM,
    /** Not a job script. */
    SKIPPED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Translation refused(List<Diagnostic> diagnostics) {
    return new Translation(Outcome.REFUSED, Optional.empty(), diagnostics);
  }

  public Translation as(Outcome other) {
    return new Translation(other, result, diagnostics);
  }

  public static Translation skipped(List<Diagnostic> diagnostics) {
    return new Translation(Outcome.SKIPPED, Optional.empty(), diagnostics);
  }

  public static Translation of(Bytes result, List<Diagnostic> findings) {
    List<Diagnostic> inOrder =
        findings.stream()
            .distinct()
            .sorted(
                Comparator.comparingInt(d -> d.place() instanceof Span span ? span.startByte() : 0))
            .toList();
    return switch (Diagnostic.exitStatus(inOrder)) {
      case 0 -> new Translation(Outcome.EXACT, Optional.of(result), inOrder);
      case 1 -> new Translation(Outcome.APPROXIMATE, Optional.of(result), inOrder);
      default -> refused(inOrder);
    };
  }
}
