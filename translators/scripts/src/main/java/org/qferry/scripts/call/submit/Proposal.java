package org.qferry.scripts.call.submit;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.OtherCalls;
import org.qferry.scripts.call.arguments.SubmitArguments;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.CallSite;
import org.qferry.scripts.job.KnownDirectories;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** The sbatch command to put by hand in place of a call that is left. */
public final class Proposal {
  /** How Python, Perl, R, awk and make put a value into a string. */
  private static final Pattern INTERPOLATION =
      Pattern.compile(
          "%(\\(\\w+\\))?[-0-9.]*[sdif]|(?<!\\$)\\{[\\w.:\\[\\]]*}|\\$\\(\\w+\\)|([\"'])\\s*[+.,]\\s*[^\\s\"']+?(\\([^)]*\\))?\\s*[+.,]\\s*\\2");

  private static final Pattern STRING_END =
      Pattern.compile("(?<!\\\\)[\"']\\s*([);,+.%].*)?$|\\\\n.*|<<.*");

  private Proposal() {}

  /** Nothing if even its options cannot be told. */
  public static Optional<String> of(OldCall call, TranslateOptions choices) {
    boolean isMention = call.command().isEmpty();
    Map<String, String> values = new HashMap<>();
    String text =
        isMention
            ? asShell(call.text(), values)
            : call.name() + call.text().substring(call.range().end() - call.range().start());
    return call.submits()
        .flatMap(dialect -> of(text, dialect, choices))
        .map(
            line ->
                Pattern.compile("\\$\\{(value\\d+)}")
                    .matcher(line)
                    .replaceAll(
                        name ->
                            Matcher.quoteReplacement(
                                values.getOrDefault(name.group(1), name.group()))))
        .map(call.script().unknowns()::asWritten);
  }

  /** Up to the end of its string, with variables for what the language puts in. */
  private static String asShell(String line, Map<String, String> values) {
    String text =
        INTERPOLATION
            .matcher(line)
            .replaceAll(
                value -> {
                  String name = "value" + values.size();
                  values.put(
                      name,
                      value.group(2) == null
                          ? value.group()
                          : "{"
                              + value.group().replaceAll("^[\"'\\s+.,]+|[\"'\\s+.,]+$", "")
                              + "}");
                  return "\\${" + name + "}";
                });
    return STRING_END.matcher(text).replaceFirst("").replace("\\\"", "\"");
  }

  /** Of a shell's line. Its script is taken to be translated too. */
  public static Optional<String> of(String line, Dialect dialect, TranslateOptions choices) {
    SourceFile text = new SourceFile(OtherCalls.TYPED_LINE, Bytes.ofRaw(line));
    Unknowns unknowns = new Unknowns(List.of(text));
    Script script = Script.ofFile(text, Language.SH, unknowns);
    TracedValues values = new TracedValues(unknowns, List.of(script));
    try {
      OldCall call =
          OldCall.in(script, values).stream()
              .findFirst()
              .orElseThrow(() -> new Uncertain("it is no command"));
      SubmitArguments arguments = new SubmitArguments(call, values);
      TranslatedJob job =
          TranslatedJob.of(
              dialect,
              arguments.line(List.of()),
              Optional.empty(),
              Optional.of(new CallSite(script, true)),
              new PipelineFacts(
                  choices,
                  unknowns,
                  values,
                  new KnownDirectories(List.of(), values, unknowns, path -> false),
                  false,
                  Set.of(),
                  false,
                  false,
                  false));
      StringJoiner words = new StringJoiner(" ").add("sbatch");
      for (SbatchOption option : job.options()) {
        if (option.origin() instanceof Origin.CommandLine) {
          words.add(SbatchWord.of(option).in(script));
        }
      }
      String operands =
          arguments.operands().stream().map(SubmitArguments.Operand::value).collect(joining(" "));
      if (!operands.isEmpty()) {
        words.add((arguments.wraps() ? "--wrap=" : "") + script.word(operands));
      }
      return Optional.of(Bytes.ofRaw(words.toString()).text())
          .filter(any -> job.reading().mistakes().isEmpty());
    } catch (Uncertain untold) {
      return Optional.empty();
    }
  }
}
