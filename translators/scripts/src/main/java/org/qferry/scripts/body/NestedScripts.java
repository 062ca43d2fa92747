package org.qferry.scripts.body;

import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.Command;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Range;

/** Job scripts that a script holds in here-documents, or prints line by line. */
public final class NestedScripts {
  private static final Pattern MARKER = Pattern.compile("#(?:PBS|BSUB)[ \t]*-");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\$`])");

  /** Translates the text of a here-document as a script of that dialect. */
  @FunctionalInterface
  public interface Inner {
    Translation translate(SourceFile script, Dialect dialect);
  }

  private final Body body;
  private final TranslateOptions choices;
  private final BitSet covered = new BitSet();
  private final BitSet translated = new BitSet();
  private final NavigableMap<Integer, Dialect> submitters = new TreeMap<>();
  private boolean allTranslated = true;

  public NestedScripts(Body body, TranslateOptions choices) {
    this.body = body;
    this.choices = choices;
    for (Command command : body.syntax.commands()) {
      String name = command.words().get(0).literal().orElse("");
      if (command.input() == ShellSyntax.Input.HERE_DOCUMENT) {
        int end = command.words().get(command.words().size() - 1).range().end();
        Profiles.with(Trait.LEGACY)
            .filter(dialect -> name.endsWith(Profiles.of(dialect).names().submitCommand()))
            .forEach(dialect -> submitters.put(end, dialect));
      }
    }
  }

  /** Whether the script has directives that are data to it. */
  public static boolean occurIn(Body body) {
    return markers(body).findAny().isPresent();
  }

  private static Stream<Range> markers(Body body) {
    String raw = body.script.raw();
    return body.words(word -> word.equals("PBS") || word.equals("BSUB")).stream()
        .filter(
            word ->
                word.start() > 0
                    && MARKER.matcher(raw).region(word.start() - 1, raw.length()).lookingAt());
  }

  /**
   * The here-documents that are job scripts, whose variables and calls are not the outer script's.
   */
  BitSet covered() {
    return covered;
  }

  public boolean isTranslated(int offset) {
    return translated.get(offset);
  }

  boolean allTranslated() {
    return allTranslated;
  }

  public void translate(Inner inner) {
    for (HereDocument document : body.syntax.hereDocuments()) {
      Optional<Dialect> dialect =
          JobReaders.guess(SourceFile.of("", body.text(document.body()).replaceAll("(?m)^\t+", "")))
              .or(() -> submitter(document));
      if (dialect.isPresent() && Profiles.of(dialect.get()).has(Trait.LEGACY)) {
        covered.set(document.body().start(), document.body().end());
        translate(document, dialect.get(), inner).ifPresent(cause -> leave(document.body(), cause));
      }
    }
    markers(body)
        .filter(marker -> !covered.get(marker.start()))
        .findFirst()
        .ifPresent(marker -> leave(marker, "its directives are put together as this script runs"));
  }

  private Optional<Dialect> submitter(HereDocument document) {
    return Optional.ofNullable(submitters.floorEntry(document.opening()))
        .filter(call -> body.script.raw().indexOf('\n', call.getKey()) > document.opening())
        .map(Map.Entry::getValue);
  }

  /** Returns the cause if it is not certain. */
  private Optional<String> translate(HereDocument document, Dialect dialect, Inner inner) {
    if (choices.keepBody()) {
      return Optional.of("the body is kept as it is");
    } else if (document.body().end() == body.script.raw().length()) {
      return Optional.of("the here-document is never closed");
    } else if (document.stripsTabs() && body.text(document.body()).startsWith("\t")) {
      return Optional.of("its lines are indented");
    }
    Placeholders placeholders = new Placeholders();
    SourceFile script =
        new SourceFile(body.script.path(), Bytes.ofRaw(asReceived(document, placeholders)));
    Translation translation = inner.translate(script, dialect);
    if (translation.result().isEmpty() || !isIndependent(script, dialect, placeholders)) {
      return Optional.of(
          translation.diagnostics().stream()
              .filter(Diagnostic::isError)
              .map(Diagnostic::message)
              .filter(message -> !Placeholders.occursIn(message))
              .findFirst()
              .orElse("its directives depend on values that are known only when this script runs"));
    }
    String result = translation.result().get().raw();
    Range range = document.body();
    translated.set(range.start(), range.end());
    body.edits.replace(
        range.start(),
        range.end(),
        document.quoted()
            ? result
            : placeholders.restore(
                result, text -> text.replaceAll("[$`]", "\\\\$0"), NestedScripts::braced));
    for (Diagnostic finding : translation.diagnostics()) {
      if (!(finding.is(TranslateCode.OLD_JOB_ID)
          && finding.place() instanceof Span span
          && Placeholders.occursIn(span.lineText()))) {
        body.report(
            new Diagnostic(
                finding.code(),
                finding.severity(),
                outerPlace(range, finding.place()),
                placeholders.restore(finding.message(), text -> text, text -> text),
                finding.remedy()));
      }
    }
    return Optional.empty();
  }

  /** What follows a placeholder may have changed, and must not become part of a variable's name. */
  private static String braced(String expansion) {
    return expansion.matches("\\$[A-Za-z_]\\w*") ? "${" + expansion.substring(1) + "}" : expansion;
  }

  private boolean isIndependent(SourceFile script, Dialect dialect, Placeholders placeholders) {
    if (!Placeholders.occursIn(script.raw())) {
      return true;
    }
    Reading reading = JobReaders.of(dialect).read(script, choices.context(path -> false));
    boolean hasStrays =
        reading.diagnostics().stream()
            .anyMatch(finding -> Placeholders.occursIn(finding.message()));
    return !hasStrays
        && placeholders.survive(reading.options(), SbatchWriter.write(reading, choices).options());
  }

  /** The text as the inner job gets it, with placeholders for what the outer shell fills in. */
  private String asReceived(HereDocument document, Placeholders placeholders) {
    if (document.quoted()) {
      return body.text(document.body());
    }
    StringBuilder text = new StringBuilder();
    int from = document.body().start();
    for (Range expansion : document.expansions()) {
      text.append(unescaped(new Range(from, expansion.start())));
      text.append(placeholders.add(body.edits.textOf(expansion.start(), expansion.end())));
      from = expansion.end();
    }
    return text.append(unescaped(new Range(from, document.body().end()))).toString();
  }

  /** Doubled backslashes stay, so that they need not be told from single ones on the way back. */
  private String unescaped(Range range) {
    return ESCAPE
        .matcher(body.text(range))
        .replaceAll(escape -> escape.group(1).equals("\\") ? "$0" : "$1");
  }

  private Span outerPlace(Range document, Origin inner) {
    int at = document.start();
    for (int line = 1;
        inner instanceof Span span && line < span.line() && at < document.end();
        line++) {
      at = body.script.raw().indexOf('\n', at) + 1;
    }
    return body.script.span(at, at);
  }

  private void leave(Range place, String cause) {
    allTranslated = false;
    body.report(
        TranslateCode.NESTED_SCRIPT.warning(
            body.place(place), "this job script is left as it is: " + cause));
  }
}
