package org.qferry.scripts.call;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;

/** What a script does with the answers of its commands. */
public final class Replies {
  /** Filters that give a job's number, whether or not a server's name follows it. */
  private static final Pattern KEEPS_NUMBER =
      Pattern.compile(
          "cut -d ?\\. -f ?1|cut -f ?1 -d ?\\.|awk -F ?\\. \\{ ?print \\$1 ?}|sed (-e )?s/\\\\\\.\\.\\*\\$?//g?");

  private static final LinePattern NEEDS_BRACKETS = LinePattern.of("\\[\\\\?]|\\\\\\[|%\\[", "[");
  private static final LinePattern NEEDS_SERVER =
      LinePattern.of("\\$\\{\\w+##?\\*\\.}|=~.*\\\\\\.|\\$\\w+:[er]\\b", "#*.", "=~", ":e", ":r");

  private static final Set<String> KEEP_LINES = Set.of("tee", "head", "tail");
  private static final Pattern FILTER =
      Pattern.compile("cut|[gm]?awk|sed|[ef]?grep|tr|perl|python3?");

  /** The old commands fail with many statuses, and sbatch only with 1. */
  private static final Pattern COMPARES_STATUS =
      Pattern.compile(
          "(?:.{0,300}+\n)??.{0,300}?(?:\\$\\?|\\b(\\w++)=\\$\\?(?s:.{0,300}?)\\$\\{?\\1}?)"
              + "\"? *+(?:-eq|-ne|==?|!=) *+\"?(?:[2-9]|[0-9]{2})");

  private static final Set<String> MATCHERS = Set.of("expr", "case", "[[");

  /** By the offset of a command, the one that it is piped to. */
  private final Map<Integer, ShellCommand> readers = new HashMap<>();

  private final BitSet inValuesTakenApart = new BitSet();
  private final Script script;
  private final Set<String> filesTakenApart = new HashSet<>();
  private final boolean needsServer;
  private final boolean needsBrackets;
  private final boolean readsGroups;
  private final boolean isLogged;

  public Replies(Script script) {
    this.script = script;
    ShellSyntax syntax = script.syntax();
    Set<String> takenApart = new HashSet<>();
    for (ShellCommand reader : syntax.commands()) {
      if (reader.input() instanceof ShellCommand.FromPipe pipe) {
        pipe.writers().forEach(writer -> readers.put(writer.start(), reader));
      }
      wordsTakenApartBy(script, reader)
          .flatMap(word -> script.unknowns().get(script.value(word)).stream())
          .flatMap(unknown -> unknown.variable().stream())
          .forEach(takenApart::add);
    }
    syntax.assignments().stream()
        .filter(assignment -> takenApart.contains(assignment.name()))
        .forEach(each -> inValuesTakenApart.set(each.range().start(), each.range().end()));
    for (ShellCommand reader : syntax.commands()) {
      boolean takesApart =
          reader.name().equals("cat")
              ? isTakenApart(reader)
              : FILTER.matcher(reader.name()).matches()
                  && !KEEPS_NUMBER.matcher(text(script, reader)).lookingAt();
      if (takesApart) {
        reader.wordsAndInput().skip(1).forEach(word -> filesTakenApart.add(baseName(word)));
      }
    }
    this.needsServer = script.find(NEEDS_SERVER).findAny().isPresent();
    this.needsBrackets = script.find(NEEDS_BRACKETS).findAny().isPresent();
    this.isLogged =
        syntax.commands().stream()
            .filter(command -> command.name().equals("exec"))
            .flatMap(command -> command.words().stream().limit(1))
            .anyMatch(file -> filesTakenApart.contains(baseName(file)));
    this.readsGroups =
        syntax.commands().stream()
            .filter(ShellCommand::isCaptured)
            .anyMatch(
                command ->
                    syntax.functions().containsKey(command.name())
                        || command.name().matches("fi|esac")
                        || syntax.functions().values().stream()
                            .anyMatch(body -> body.range().end() == command.start()));
  }

  private static String text(Script script, ShellCommand command) {
    return command.words().stream().map(script::value).collect(joining(" "));
  }

  /** Those that it filters or matches in a way that may need the dot, or the server's name. */
  private static Stream<Token> wordsTakenApartBy(Script script, ShellCommand command) {
    Stream<Token> words = Stream.of();
    if (command.input() instanceof ShellCommand.FromHereString string) {
      words = Stream.of(string.text());
    } else if (command.input() instanceof ShellCommand.FromPipe pipe) {
      words =
          pipe.writers().stream()
              .filter(writer -> writer.name().equals("echo") && writer.arguments().size() == 1)
              .map(writer -> writer.arguments().get(0));
    } else if (MATCHERS.contains(command.name())
        && (!command.name().equals("[[") || text(script, command).contains("."))) {
      words = command.arguments().stream();
    }
    return words.filter(word -> !KEEPS_NUMBER.matcher(text(script, command)).matches());
  }

  /** Whether the answer of this call of qsub may be taken apart in a way that needs all of it. */
  public boolean needsWholeId(ShellCommand call, boolean mayBeArray) {
    return mayBeRead(call)
        && (isTakenApart(call)
            || (isLogged && !call.isCaptured())
            || needsServer
            || (mayBeArray && needsBrackets));
  }

  private boolean isTakenApart(ShellCommand printer) {
    return chainFrom(printer)
        .skip(1)
        .filter(reader -> !KEEP_LINES.contains(reader.name()))
        .findFirst()
        .map(filter -> !KEEPS_NUMBER.matcher(text(script, filter)).matches())
        .orElseGet(() -> inValuesTakenApart.get(printer.start()));
  }

  /** A command, and those that its output is piped through. */
  private Stream<ShellCommand> chainFrom(ShellCommand first) {
    return Stream.iterate(first, Objects::nonNull, command -> readers.get(command.start()));
  }

  /** The last parts of the names of the files that get a call's answer as it is. */
  public Stream<String> filesWithAnswerOf(ShellCommand call) {
    return chainFrom(call)
        .takeWhile(command -> command.equals(call) || KEEP_LINES.contains(command.name()))
        .flatMap(
            command ->
                Stream.concat(
                    command.output() instanceof ShellCommand.ToFile file
                        ? Stream.of(file.name())
                        : Stream.of(),
                    command.name().equals("tee") ? command.arguments().stream() : Stream.of()))
        .map(this::baseName);
  }

  /** The same for the files whose lines the script takes apart. */
  public Set<String> filesTakenApart() {
    return filesTakenApart;
  }

  private String baseName(Token word) {
    return script.unknowns().asWritten(script.value(word)).replaceFirst("(?s).*/", "");
  }

  /** Whether the script asks, just after a call, for one of the old command's own exit statuses. */
  public static boolean comparesStatusOf(OldCall.Outlet call) {
    String raw = call.script().raw();
    return COMPARES_STATUS.matcher(raw).region(call.command().end(), raw.length()).lookingAt();
  }

  /** By itself, or as part of a function or a branch whose output is read. */
  public boolean mayBeRead(ShellCommand call) {
    return call.isCaptured()
        || (isLogged && call.output() instanceof ShellCommand.Inherited)
        || (call.block() != 0 && call.output() instanceof ShellCommand.Inherited && readsGroups);
  }

  /**
   * The words that make a call answer as it used to.
   *
   * @param suffix what follows the number in a PBS id
   */
  public static List<String> asBefore(OldCall call, Optional<String> suffix) throws Uncertain {
    Script script = call.function().map(SubmitFunction::script).orElse(call.script());
    ShellCommand command =
        call.function().map(SubmitFunction::command).or(call::command).orElseThrow();
    Uncertain.unless(
        !command.position().contains(Position.PROGRAM_ONLY)
            || (call.function().isEmpty()
                && script.syntax().launchers().containsKey(command.start())),
        "its answer is read, and a function cannot stand there");
    return suffix.isPresent()
        ? List.of(script.use(ShellFunction.PRINT_PBS_ID), script.word(suffix.get()))
        : List.of(script.use(ShellFunction.PRINT_BSUB_REPLY));
  }
}
