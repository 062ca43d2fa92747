package org.qferry.shims;

import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.Translator;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;

/**
 * What {@code translate} makes of a script that an old command was given.
 *
 * @param reason the first of the gravest findings; empty if there are only notes
 */
public record ScriptRating(String verdict, String reason) {
  /**
   * @param dialect the command's, for a script with no directives
   */
  public static ScriptRating of(Bytes script, Dialect dialect, ZonedDateTime now) {
    TranslateOptions options =
        new TranslateOptions(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(dialect), false, now);
    Translation result =
        new Translator(options).translate(new SourceFile("job", script), path -> false);
    return new ScriptRating(
        result.outcome().id(),
        result.diagnostics().stream()
            .filter(finding -> finding.severity() != Severity.NOTE)
            .max(Comparator.comparing(Diagnostic::severity))
            .map(ScriptRating::words)
            .orElse(""));
  }

  private static String words(Diagnostic finding) {
    return (finding.place() instanceof Span span ? "line " + span.line() + ": " : "")
        + finding.message();
  }
}
