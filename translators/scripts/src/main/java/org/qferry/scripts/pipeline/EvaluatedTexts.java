package org.qferry.scripts.pipeline;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.scripts.call.CommandMentions;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.source.GeneratedFile;
import org.qferry.scripts.job.JobVariables;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.EmbeddedText;
import org.qferry.scripts.text.Evaluation;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/**
 * Finds the old commands that a script first puts together as text, and then runs: with eval,
 * through a variable, or in another shell. What cannot be followed stays a mere mention.
 */
final class EvaluatedTexts {
  /** Each of a variable's values is weighed against each command that runs it. */
  private static final int MOST_RUNNERS = 100;

  private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\w.-]+");
  private static final Pattern SHELL = Pattern.compile("(ba|da|k|z)?sh");

  /**
   * @param stretches where the outer script has it
   * @param commands those that only print or run it
   * @param file the one that it is written to
   */
  record Text(
      Script script,
      List<Range> stretches,
      List<ShellCommand> commands,
      Optional<GeneratedFile> file) {
    Text(Script script, List<Range> stretches, List<ShellCommand> commands) {
      this(script, stretches, commands, Optional.empty());
    }
  }

  private final Script outer;
  private final TracedValues values;
  private final BitSet inMessages = new BitSet();
  private final Map<String, List<ShellCommand>> byWord = new HashMap<>();
  private final List<Text> found = new ArrayList<>();

  private interface Search {
    List<Text> texts() throws Uncertain;
  }

  private EvaluatedTexts(Script outer, TracedValues values) {
    this.outer = outer;
    this.values = values;
    for (ShellCommand command : outer.syntax().commands()) {
      if (values.onlyPrints(outer, command)) {
        outer.stretchesOf(command).forEach(range -> inMessages.set(range.start(), range.end()));
      }
      command
          .wordsAndInput()
          .flatMap(word -> BETWEEN_NAMES.splitAsStream(outer.value(word)))
          .distinct()
          .forEach(word -> byWord.computeIfAbsent(word, any -> new ArrayList<>()).add(command));
    }
  }

  static List<Text> in(Script script, List<GeneratedFile> files, TracedValues values) {
    EvaluatedTexts texts = new EvaluatedTexts(script, values);
    Map<String, List<ShellCommand>> byVariable = new LinkedHashMap<>();
    for (ShellCommand command : script.syntax().commands()) {
      texts
          .variableRunBy(command)
          .ifPresentOrElse(
              name -> byVariable.computeIfAbsent(name, any -> new ArrayList<>()).add(command),
              () -> texts.attempt(() -> texts.givenTo(command)));
    }
    byVariable.forEach(
        (name, runners) -> {
          // One that is put together in steps is left to its calls, as a variable with options.
          if (!texts.attempt(() -> texts.heldIn(name, runners))) {
            runners.forEach(runner -> texts.attempt(() -> texts.givenTo(runner)));
          }
        });
    files.stream()
        .filter(file -> file.stretches().anyMatch(text -> OldCall.isNamedIn(text.in(script.raw()))))
        .collect(
            Collectors.groupingBy(GeneratedFile::name, LinkedHashMap::new, Collectors.toList()))
        .forEach((name, versions) -> texts.attempt(() -> texts.writtenTo(name, versions)));
    if (texts.found.isEmpty()
        && OldCall.in(script, values).stream().allMatch(call -> call.submits().isEmpty())) {
      script.syntax().commands().forEach(command -> texts.attempt(() -> texts.shownBy(command)));
    }
    return texts.found;
  }

  private boolean attempt(Search search) {
    try {
      List<Text> texts = search.texts();
      // A job's own variables are renamed only where its shell is seen to expand them.
      if (texts.stream().anyMatch(text -> !OldCall.in(text.script, values).isEmpty())
          && texts.stream().noneMatch(text -> readsOldVariables(text.script))) {
        return found.addAll(texts);
      }
    } catch (Uncertain doubt) {
      // The commands that it names are reported as left.
    }
    return false;
  }

  private static boolean readsOldVariables(Script script) {
    return script.syntax().variables().stream()
        .anyMatch(name -> JobVariables.NAME.occursIn(name.in(script.raw())));
  }

  /** The words that eval or {@code sh -c} takes for commands. */
  private List<Token> evaluatedBy(ShellCommand command) {
    List<Token> words = command.arguments();
    if (command.name().equals("eval")) {
      return words;
    }
    return SHELL.matcher(command.name()).matches()
            && words.size() == 2
            && outer.value(words.get(0)).matches("-[elux]*c")
        ? words.subList(1, 2)
        : List.of();
  }

  private List<Text> givenTo(ShellCommand runner) throws Uncertain {
    List<Token> words = evaluatedBy(runner);
    boolean readsInput =
        SHELL.matcher(runner.name()).matches()
            && runner.arguments().stream().allMatch(word -> outer.value(word).matches("-[elsux]+"));
    if (words.isEmpty() && !readsInput) {
      return List.of();
    }
    EmbeddedText text = new EmbeddedText(outer);
    List<ShellCommand> commands = new ArrayList<>(List.of(runner));
    Evaluation.Kind kind =
        runner.name().equals("eval") ? Evaluation.Kind.EVAL : Evaluation.Kind.SHELL;
    if (!words.isEmpty()) {
      text.addWords(words, runner);
    } else if (runner.input() instanceof ShellCommand.FromPipe pipe) {
      for (ShellCommand writer : pipe.writers()) {
        text.addOutputOf(writer);
        commands.add(writer);
      }
      kind = pipe.startsWithFirst() ? kind : Evaluation.Kind.SHELL_IN_PARTS;
    } else {
      text.addInputOf(runner);
    }
    return List.of(
        new Text(
            outer.evaluated(text, new Evaluation(kind, List.of(runner))),
            commands.stream().flatMap(outer::stretchesOf).toList(),
            commands));
  }

  /** A command that a script prints for its user to run, where it submits nothing itself. */
  private List<Text> shownBy(ShellCommand printer) throws Uncertain {
    if (!printer.name().equals("echo")
        || printer.isCaptured()
        || !CommandMentions.printsCommand(outer, printer)) {
      return List.of();
    }
    EmbeddedText text = new EmbeddedText(outer);
    text.addOutputOf(printer);
    Evaluation how = new Evaluation(Evaluation.Kind.SHOWN, List.of(printer));
    return List.of(
        new Text(
            outer.evaluated(text, how), outer.stretchesOf(printer).toList(), List.of(printer)));
  }

  /** The name of the variable or array, if that is all that the command runs. */
  private Optional<String> variableRunBy(ShellCommand command) {
    List<Token> words = command.name().isEmpty() ? command.words() : evaluatedBy(command);
    return words.size() == 1 && command.input() instanceof ShellCommand.Inherited
        ? outer
            .unknowns()
            .get(outer.value(words.get(0)))
            .filter(unknown -> unknown.owner().equals(outer))
            .flatMap(
                unknown ->
                    unknown.isWholeArray() && command.name().isEmpty() && words.get(0).isQuoted()
                        ? unknown.array()
                        : unknown.variable())
        : Optional.empty();
  }

  /** Each assignment is a text of its own, and the variable may only be run or shown. */
  private List<Text> heldIn(String name, List<ShellCommand> runners) throws Uncertain {
    List<VariableAssignment> assignments =
        values.in(outer, name).stream().map(TracedValues.Assigned::assignment).toList();
    if (runners.size() > MOST_RUNNERS
        || byWord.getOrDefault(name, List.of()).stream()
            .anyMatch(command -> command.name().matches("export|declare|typeset"))
        || assignments.stream()
            .noneMatch(each -> OldCall.isNamedIn(each.range().in(outer.raw())))) {
      return List.of();
    }
    long reads =
        values.readsOf(name, outer).stream()
            .map(Range::start)
            .filter(
                at ->
                    inMessages.get(at)
                        || runners.stream()
                            .anyMatch(runner -> runner.lastWord().range().contains(at)))
            .count();
    Set<Evaluation.Kind> kinds = runners.stream().map(this::kindOf).collect(Collectors.toSet());
    if (reads != values.timesRead(name, outer) || kinds.size() > 1) {
      return List.of();
    }
    Evaluation how = new Evaluation(kinds.iterator().next(), runners);
    List<Text> texts = new ArrayList<>();
    for (VariableAssignment assignment : assignments) {
      EmbeddedText text = textOf(assignment, how);
      if (!text.text().isBlank()) {
        texts.add(new Text(outer.evaluated(text, how), List.of(assignment.range()), runners));
      }
    }
    return texts;
  }

  private Evaluation.Kind kindOf(ShellCommand runner) {
    if (runner.name().isEmpty()) {
      return runner.lastWord().isQuoted() ? Evaluation.Kind.ARRAY : Evaluation.Kind.SPLIT;
    }
    return runner.name().equals("eval") ? Evaluation.Kind.EVAL : Evaluation.Kind.SHELL;
  }

  private EmbeddedText textOf(VariableAssignment assignment, Evaluation how) throws Uncertain {
    EmbeddedText text = new EmbeddedText(outer);
    List<Token> elements = assignment.elements();
    if (how.kind() == Evaluation.Kind.ARRAY) {
      Uncertain.unless(assignment.form() == VariableAssignment.Form.ARRAY, "it is added to");
      if (!elements.isEmpty()) {
        text.addAsWritten(
            new Range(
                elements.get(0).range().start(), elements.get(elements.size() - 1).range().end()));
      }
      Uncertain.unless(!text.text().contains("\n"), "its lines are no commands");
      return text;
    }
    Uncertain.unless(
        assignment.form() == VariableAssignment.Form.EQUALS
            || (assignment.form() == VariableAssignment.Form.SET && assignment.value().isPresent()),
        "it is added to");
    if (!outer.value(assignment.value().orElseThrow()).isEmpty()) {
      text.addWords(assignment.value().stream().toList(), how.runners().get(0));
    }
    // Without quotes, the shell splits it and expands its patterns before eval sees it.
    boolean isSplit = how.runners().stream().anyMatch(runner -> !runner.lastWord().isQuoted());
    Uncertain.unless(
        how.kind() == Evaluation.Kind.SPLIT
            ? text.text().matches("[\\w \t@%+=:,./-]*\n?")
            : !isSplit || !text.text().strip().contains("\n"),
        "the shell reads it otherwise than as a line of a script");
    return text;
  }

  private List<Text> writtenTo(String name, List<GeneratedFile> versions) throws Uncertain {
    List<ShellCommand> runners =
        byWord.getOrDefault(name.replaceFirst(".*/", ""), List.of()).stream()
            .filter(command -> runs(command, name))
            .toList();
    Uncertain.unless(runners.size() <= MOST_RUNNERS, "it is run too often");
    List<Text> texts = new ArrayList<>();
    for (GeneratedFile file : runners.isEmpty() ? List.<GeneratedFile>of() : versions) {
      EmbeddedText text = new EmbeddedText(outer);
      for (ShellCommand writer : file.writers()) {
        text.addOutputOf(writer);
      }
      Evaluation.Kind kind =
          file.isWhole() ? Evaluation.Kind.SHELL : Evaluation.Kind.SHELL_IN_PARTS;
      Uncertain.unless(
          !file.showsDirectives() && !text.text().matches("(?s)#![^\n]*csh.*"),
          "it is no plain script");
      texts.add(
          new Text(
              outer.evaluated(text, new Evaluation(kind, runners)),
              file.stretches().toList(),
              Stream.concat(file.writers().stream(), runners.stream()).toList(),
              Optional.of(file)));
    }
    return texts;
  }

  private boolean runs(ShellCommand command, String file) {
    List<Token> words =
        SHELL.matcher(command.name()).matches() || command.name().matches("\\.|source")
            ? command.arguments().stream()
                .filter(word -> !outer.value(word).matches("-[eux]+"))
                .toList()
            : command.words();
    return words.size() == 1 && outer.value(words.get(0)).replaceFirst("^\\./", "").equals(file);
  }
}
