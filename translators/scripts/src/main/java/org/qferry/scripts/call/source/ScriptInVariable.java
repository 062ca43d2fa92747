package org.qferry.scripts.call.source;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** A job script that is put into a variable, and printed from there for its call. */
final class ScriptInVariable {
  private static final Pattern MAY_BE_A_SCRIPT =
      Pattern.compile("(?s)\\$\\(.*|`.*|\\$\\{\\w+(\\[[@*]]|[/#%]).*");

  private ScriptInVariable() {}

  /** Absent unless all that the call reads is one variable, which may hold a script's header. */
  static Optional<GeneratedFile> readBy(Script caller, ShellCommand call, TracedValues values)
      throws Uncertain {
    String standIn = wordReadBy(call).filter(Token::isQuoted).map(caller::value).orElse("");
    Optional<String> name = caller.unknowns().get(standIn).flatMap(Unknowns.Unknown::variable);
    if (name.isEmpty()
        || !(mayHoldUnseenHeader(standIn, caller, values)
            || Markers.holdsDirective(standIn, values))) {
      return Optional.empty();
    }
    List<TracedValues.Assigned> assignments = values.assignments(standIn);
    Uncertain.unless(
        assignments.size() == 1
            && assignments.get(0).script().equals(caller)
            && values.timesRead(name.get(), caller) == 1,
        "its script is in " + standIn + ", which is also set or read elsewhere");
    return Optional.of(
        GeneratedFile.of(caller, standIn, writers(caller, assignments.get(0).assignment())));
  }

  private static Optional<Token> wordReadBy(ShellCommand call) {
    if (call.input() instanceof ShellCommand.FromHereString string) {
      return Optional.of(string.text());
    } else if (!(call.input() instanceof ShellCommand.FromPipe pipe)
        || !pipe.startsWithFirst()
        || pipe.writers().size() != 1) {
      return Optional.empty();
    } else {
      ShellCommand writer = pipe.writers().get(0);
      List<Token> words = writer.arguments();
      boolean printsIt =
          (writer.name().equals("echo") && words.size() == 1)
              || (writer.name().equals("printf")
                  && words.size() == 2
                  && words.get(0).literal().filter(Set.of("%s", "%s\\n")::contains).isPresent());
      return printsIt ? Optional.of(words.get(words.size() - 1)) : Optional.empty();
    }
  }

  /** Commands that print what the variable is given. */
  private static List<ShellCommand> writers(Script caller, VariableAssignment assignment)
      throws Uncertain {
    Range place = assignment.range();
    Token value = assignment.value().orElse(null);
    if (value == null) {
      for (ShellCommand read : caller.syntax().commands()) {
        if (read.start() < place.start()
            && place.end() == read.end()
            && readsAllAsItIs(caller, read)) {
          return List.of(
              new ShellCommand(
                  "cat",
                  read.words().subList(0, 1),
                  read.input(),
                  read.output(),
                  read.block(),
                  read.position()));
        }
      }
    } else if (assignment.form() == VariableAssignment.Form.EQUALS) {
      String written =
          caller.unknowns().get(caller.value(value)).map(Unknowns.Unknown::written).orElse("");
      List<ShellCommand> within =
          caller.syntax().commands().stream()
              .filter(command -> place.start() <= command.start() && command.end() <= place.end())
              .toList();
      if (!written.matches("(?s)\\$\\(.*|`.*")) {
        ShellCommand.Inherited none = new ShellCommand.Inherited();
        return List.of(
            new ShellCommand(
                "echo", List.of(value, value), none, none, assignment.block(), Set.of()));
      } else if (!within.isEmpty()
          && within.get(0).name().matches("cat|sed")
          && within.stream()
              .skip(1)
              .allMatch(inner -> isInHereDocument(caller, within.get(0), inner))) {
        return within.subList(0, 1);
      }
    }
    throw new Uncertain("its script is put into $" + assignment.name() + " as it runs");
  }

  private static boolean isInHereDocument(Script caller, ShellCommand reader, ShellCommand inner) {
    return caller
        .stretchesOf(reader)
        .anyMatch(range -> range.start() <= inner.start() && inner.end() <= range.end());
  }

  private static boolean readsAllAsItIs(Script caller, ShellCommand command) {
    return command.words().stream()
        .map(caller::value)
        .collect(Collectors.joining("|"))
        .matches("read\\|(-r\\|-d\\||-rd\\||-d\\|\\|-r)\\|\\w+");
  }

  /** Whether it may come to several lines that no text shows, or to a first line of its own. */
  static boolean mayHoldUnseenHeader(String standIn, Script script, TracedValues values) {
    return values.of(standIn).stream()
        .anyMatch(
            value ->
                value.startsWith("#!")
                    || script
                        .unknowns()
                        .get(value.lines().findFirst().orElse(""))
                        .filter(ScriptInVariable::mayBeSeveralLines)
                        .isPresent());
  }

  private static boolean mayBeSeveralLines(Unknowns.Unknown unknown) {
    Script owner = unknown.owner();
    String name = unknown.variable().orElse(null);
    return name == null
        ? MAY_BE_A_SCRIPT.matcher(unknown.written()).matches()
        : owner
            .find(LinePattern.of("\\b(read\\s.*-\\w*d|printf\\s+-v)\\b.*\\b" + name + "\\b", name))
            .findAny()
            .isPresent();
  }
}
