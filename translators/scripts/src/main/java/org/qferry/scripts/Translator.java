package org.qferry.scripts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ScriptText;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.body.Body;
import org.qferry.scripts.body.Calls;
import org.qferry.scripts.body.NestedScripts;
import org.qferry.scripts.body.Variables;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.shell.Language;

/**
 * Decides what a file is, and translates it if it is an old job script. It may be shared by
 * threads.
 */
public final class Translator {
  private static final Pattern SHELL_NAME =
      Pattern.compile(
          "(?i)(.*/)?([^./]*|.*\\.(sh|bash|ksh|zsh|t?csh|pbs|qsub|torque|lsf|bsub|job|sub|run|cmd))");
  private static final Set<String> DOCUMENT_ENDINGS =
      Set.of(".md", ".markdown", ".rst", ".htm", ".html", ".org", ".tex", ".adoc");
  private static final Pattern HINT =
      Pattern.compile("PBS|SUB|LSB_|[qb]sub|qstat|qdel|bjobs|bkill|SBATCH");

  private final TranslateOptions choices;

  public Translator(TranslateOptions choices) {
    this.choices = choices;
  }

  /**
   * @param isDirectory for paths in directives, relative to where the script will be submitted
   */
  public Translation translate(SourceFile file, Predicate<String> isDirectory) {
    if (ScriptText.isUtf16(file) && HINT.matcher(file.raw().replace("\0", "")).find()) {
      return Translation.refused(
          List.of(ScriptCode.BINARY_FILE.error(file.span(0, 0), ScriptText.whyBinary(file))));
    } else if (ScriptText.isBinary(file)
        || DOCUMENT_ENDINGS.contains(
            file.path()
                .substring(Math.max(0, file.path().lastIndexOf('.')))
                .toLowerCase(Locale.ROOT))
        || (choices.dialect().isEmpty() && !HINT.matcher(file.raw()).find())) {
      return Translation.skipped(List.of());
    }
    if (ScriptText.hasOldMacLineEnds(file)) {
      return Translation.refused(List.of(ScriptText.oldMacLineEnds(file).diagnostic()));
    }
    boolean isPlain = file.contentStart() == 0 && !ScriptText.hasWindowsLineEnds(file);
    SourceFile script = isPlain ? file : new SourceFile(file.path(), ScriptText.runnable(file));
    Translation translation = ofText(script, isDirectory);
    boolean isFit = file.raw().indexOf('\r') < 0 && file.raw().indexOf(0) < 0;
    if (isPlain && (isFit || translation.outcome() == Translation.Outcome.ALREADY_SLURM)) {
      return translation;
    }
    return translation
        .result()
        .map(
            result -> Translation.of(result, withLineEnds(file, result, translation.diagnostics())))
        .orElse(translation);
  }

  private Translation ofText(SourceFile script, Predicate<String> isDirectory) {
    JobTranslation translation = new JobTranslation(script, choices, 0);
    List<Directive> slurm = Directives.inHeader(Dialect.SLURM, script);
    boolean isSettled =
        slurm.stream()
            .flatMap(d -> d.words().stream())
            .anyMatch(word -> word.text().raw().equals("--ignore-pbs"));
    Optional<Dialect> legacy = isSettled ? Optional.empty() : mostInHeader(script);
    if (legacy.isPresent()) {
      return translation.ofJob(legacy.get(), isDirectory);
    } else if (!slurm.isEmpty()) {
      return new Translation(
          Translation.Outcome.ALREADY_SLURM, Optional.of(script.bytes()), List.of());
    }
    Optional<Language> language =
        Interpreter.declaredIn(script)
            .or(
                () ->
                    Optional.of(Language.SH)
                        .filter(sh -> SHELL_NAME.matcher(script.path()).matches()));
    if (language.isEmpty()) {
      return Translation.skipped(List.of());
    }
    Body body = new Body(script, language.get());
    Optional<Dialect> dialect = belowACommand(script, body).or(choices::dialect);
    if (dialect.isPresent()) {
      return translation.ofJob(dialect.get(), isDirectory);
    }
    return withoutDirectives(translation, body, script);
  }

  /** A tie goes to the older system. */
  private static Optional<Dialect> mostInHeader(SourceFile script) {
    return Profiles.with(Trait.LEGACY)
        .map(dialect -> Map.entry(dialect, Directives.countInHeader(dialect, script)))
        .filter(count -> count.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static Translation withoutDirectives(
      JobTranslation translation, Body body, SourceFile script) {
    List<Diagnostic> uses =
        Variables.firstUse(body).stream()
            .map(
                place ->
                    TranslateCode.NO_DIRECTIVES_SKIPPED
                        .warning(
                            place,
                            "this script has no directives, so its old variables are not translated")
                        .withRemedy(
                            "If it is a job script, give --dialect. If a job calls it, translate that job with --keep-body."))
            .toList();
    boolean isScript = script.raw().startsWith("#!") || script.path().matches(".*\\.\\w+");
    if (!isScript
        || !body.language().isShell()
        || (!Calls.occurIn(body) && !NestedScripts.occurIn(body))) {
      return Translation.skipped(uses);
    }
    Translation driver = translation.ofDriver(body);
    return Translation.of(
        driver.result().orElseThrow(),
        Stream.concat(uses.stream(), driver.diagnostics().stream()).toList());
  }

  /**
   * A script is a job even if its directives come too late, unless they are text that it prints.
   */
  private static Optional<Dialect> belowACommand(SourceFile script, Body body) {
    return Stream.concat(
            Profiles.with(Trait.READS_LATE_DIRECTIVES),
            Profiles.with(Trait.LEGACY).filter(any -> body.language().isShell()))
        .distinct()
        .filter(
            dialect ->
                Directives.of(dialect, script).stream()
                    .anyMatch(
                        d ->
                            d.place() == Directive.Place.BODY
                                && body.isComment(script.raw().indexOf('#', d.start()))))
        .findFirst();
  }

  private static List<Diagnostic> withLineEnds(
      SourceFile file, Bytes result, List<Diagnostic> findings) {
    List<Diagnostic> all = new ArrayList<>(findings);
    Span start = file.span(0, 0);
    String raw = result.raw();
    if (ScriptText.hasWindowsLineEnds(file)) {
      all.add(
          TranslateCode.LINE_ENDS.warning(
              start,
              "sbatch refuses Windows line ends, so every CRLF becomes LF, in here-documents too"));
    }
    if (raw.contains("\r\n") || raw.indexOf(0) >= 0) {
      all.add(
          TranslateCode.LINE_ENDS
              .warning(start, "sbatch will refuse the script, which holds a CRLF or a NUL byte")
              .withRemedy("Move that data to a file of its own."));
    }
    return all;
  }
}
