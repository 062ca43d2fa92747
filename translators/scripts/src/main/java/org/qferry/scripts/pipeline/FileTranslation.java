package org.qferry.scripts.pipeline;

import java.util.ArrayList;
import java.util.List;
import org.qferry.dialects.script.ScriptText;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.text.Script;

/** The outcome for one file, from its script's edits and findings. */
final class FileTranslation {
  private FileTranslation() {}

  static Translation of(PipelineFile file, Script script, boolean isTranslatedJob) {
    String result = script.edits().result();
    List<Diagnostic> findings = new ArrayList<>(script.findings());
    boolean isChanged = !result.equals(script.raw());
    boolean isPlain = file.source().raw().length() == file.original().raw().length();
    if (isChanged || ((isTranslatedJob || file.isSlurm()) && !isPlain)) {
      findings.addAll(lineEnds(file.original(), result));
      return Translation.of(Bytes.ofRaw(result), findings);
    }
    Translation same = Translation.of(file.original().bytes(), findings);
    if (findings.stream()
            .anyMatch(
                finding ->
                    finding.severity() != Severity.NOTE
                        && !finding.is(TranslateCode.NO_DIRECTIVES_SKIPPED))
        && !isTranslatedJob) {
      return same.as(Outcome.LEFT);
    }
    return file.isSlurm()
        ? same.as(Outcome.ALREADY_SLURM)
        : isTranslatedJob ? same : Translation.skipped(same.diagnostics());
  }

  private static List<Diagnostic> lineEnds(SourceFile file, String result) {
    List<Diagnostic> findings = new ArrayList<>();
    Span start = file.span(0, 0);
    if (ScriptText.hasWindowsLineEnds(file)) {
      findings.add(
          TranslateCode.LINE_ENDS.warning(
              start,
              "sbatch refuses Windows line ends, so every CRLF becomes LF, in here-documents too"));
    }
    if (result.contains("\r\n") || result.indexOf(0) >= 0) {
      findings.add(
          TranslateCode.LINE_ENDS
              .warning(start, "sbatch will refuse the script, which holds a CRLF or a NUL byte")
              .withRemedy("Move that data to a file of its own."));
    }
    return findings;
  }
}
