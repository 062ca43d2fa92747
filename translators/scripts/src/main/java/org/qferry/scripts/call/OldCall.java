package org.qferry.scripts.call;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.model.Dialect;
import org.qferry.model.source.Span;
import org.qferry.scripts.commands.Counterparts;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;

/**
 * A place where a script names an old command. Two are never equal.
 *
 * <p>It may be a mere mention, in a string or another language, which can be reported but not
 * rewritten.
 */
public final class OldCall {
  /** These mean something else too, so only a call of one counts, and not a mention. */
  private static final Set<String> COMMON_WORDS = Set.of("diagnose", "btop");

  private static final Pattern SUBMITS = Pattern.compile("(?s)\\s*(?:\\S*/)?([qb]sub)(?:\\s.*)?");

  private final Script script;
  private final String name;
  private final Range range;
  private final Optional<ShellCommand> command;
  private final Optional<SubmitFunction> function;

  /** A command of a script that prints a call's answer. */
  public record Outlet(Script script, ShellCommand command) {}

  private OldCall(
      Script script,
      String name,
      Range range,
      Optional<ShellCommand> command,
      Optional<SubmitFunction> function) {
    this.function = function;
    this.script = script;
    this.name = name;
    this.range = range;
    this.command = command;
  }

  static OldCall mention(Script script, Range place) {
    return new OldCall(script, place.in(script.raw()), place, Optional.empty(), Optional.empty());
  }

  /** The commands that call one by its name, or submit a job through a variable or a function. */
  public static List<OldCall> in(Script script, TracedValues values) {
    List<OldCall> calls = new ArrayList<>();
    for (ShellCommand command : script.syntax().commands()) {
      Token first = command.words().get(0);
      Optional<SubmitFunction> function = SubmitFunction.usedBy(command, script, values);
      Optional<String> name =
          first.literal().isPresent() && !script.unknowns().occurIn(command.name())
              ? Optional.of(function.map(SubmitFunction::command).orElse(command).name())
              : values.of(script.value(first)).stream()
                  .map(SUBMITS::matcher)
                  .filter(Matcher::matches)
                  .map(submit -> submit.group(1))
                  .findFirst();
      name.filter(Counterparts.BY_NAME::containsKey)
          .filter(known -> !script.syntax().functions().containsKey(known))
          .filter(known -> !SubmitFunction.receivesArguments(command, script))
          .ifPresent(
              known ->
                  calls.add(
                      new OldCall(script, known, first.range(), Optional.of(command), function)));
    }
    return calls;
  }

  /** Where a text names an old command, other than in a file's name, an option or a variable. */
  static Stream<Range> namesIn(String text) {
    Stream.Builder<Range> places = Stream.builder();
    for (int at = 0; at < text.length(); at++) {
      int start = at;
      while (at < text.length() && isInWord(text.charAt(at))) {
        at++;
      }
      // As in ${SUBMIT:-qsub}, and after the \n in a string.
      start += text.startsWith(":-", start - 1) || text.startsWith("\\n", start - 1) ? 1 : 0;
      if (at - start > 2
          && at - start < 16
          && !text.startsWith("/", at)
          && !text.startsWith("=", at)) {
        String word = text.substring(start, at);
        if (Counterparts.BY_NAME.containsKey(word) && !COMMON_WORDS.contains(word)) {
          places.add(new Range(start, at));
        }
      }
    }
    return places.build();
  }

  public static boolean isNamedIn(String text) {
    return namesIn(text).findAny().isPresent();
  }

  private static boolean isInWord(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || (c >= '0' && c <= '9')
        || c == '_'
        || c == '.'
        || c == '-'
        || c == '$';
  }

  public Script script() {
    return script;
  }

  public String name() {
    return name;
  }

  /** Where to look in Slurm. */
  public String counterpart() {
    return requireNonNull(Counterparts.BY_NAME.get(name));
  }

  public Range range() {
    return range;
  }

  /** Nothing for a mention. */
  public Optional<ShellCommand> command() {
    return command;
  }

  /** The one through which it is made. */
  public Optional<SubmitFunction> function() {
    return function;
  }

  /** Its own command first, and then those that run the text in which it stands. */
  public Stream<Outlet> outlets() {
    Stream<Outlet> runners =
        Stream.iterate(
                script, each -> each.evaluation().isPresent(), each -> each.maker().orElseThrow())
            .flatMap(
                each ->
                    each.evaluation().orElseThrow().runners().stream()
                        .map(runner -> new Outlet(each.maker().orElseThrow(), runner)));
    return Stream.of(
            command.stream().map(own -> new Outlet(script, own)),
            function.stream().map(its -> new Outlet(its.script(), its.command())),
            runners)
        .flatMap(some -> some);
  }

  public Span place() {
    return script.place(range.start(), range.end());
  }

  /** The dialect, if it is a submit command. */
  public Optional<Dialect> submits() {
    return Profiles.submittedBy(name);
  }

  /** Whether it is one of PBS's, whose ids have a server's name. */
  public boolean isOfPbs() {
    return name.matches("q.*|pbs.*|msub|show.*|check.*|tracejob");
  }

  /** From its name to the end of the command, or of a mention's line. */
  public String text() {
    int lineEnd = script.raw().indexOf('\n', range.start());
    return script
        .raw()
        .substring(
            range.start(),
            command.map(ShellCommand::end).orElse(lineEnd < 0 ? script.raw().length() : lineEnd));
  }

  /** Puts a text in place of the command's words. Redirections among them stay. */
  public void replaceWith(String text) {
    replaceWith(text, 0);
  }

  /** The same, but for so many of the last words. */
  void replaceWith(String text, int kept) {
    List<Token> words = command.orElseThrow().words();
    script.edits().replace(range.start(), range.end(), text);
    for (int i = 1; i < words.size() - kept; i++) {
      int start = words.get(i).range().start();
      while (start > words.get(i - 1).range().end()
          && " \t\n\\".indexOf(script.raw().charAt(start - 1)) >= 0) {
        start--;
      }
      script.edits().replace(start, words.get(i).range().end(), "");
    }
    reportRewritten();
  }

  /** Puts its counterpart's name in place of its own. */
  public void rename() {
    script.edits().replace(range.start(), range.end(), counterpartsName());
    reportRewritten();
  }

  private String counterpartsName() {
    return counterpart().split(" ", 2)[0];
  }

  private void reportRewritten() {
    script.report(
        TranslateCode.CALL_REWRITTEN.note(place(), name + " becomes " + counterpartsName()));
  }
}
