package org.qferry.scripts.call.submit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Evaluation;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** Puts a call's Slurm options into the variables, arrays and functions that held the old ones. */
final class OptionAssignments {
  private final OldCall call;
  private final Script script;
  private final Map<OptionVariable.Choice, List<SbatchWord>> options;
  private final SubmitCall.Setting setting;

  OptionAssignments(
      OldCall call,
      Map<OptionVariable.Choice, List<SbatchWord>> options,
      SubmitCall.Setting setting) {
    this.call = call;
    this.script = call.script();
    this.options = options;
    this.setting = setting;
  }

  /**
   * Returns the word by which the call gets them.
   *
   * @param sbatch what takes the submit command's place
   */
  String write(OptionVariable variable, String sbatch) throws Uncertain {
    if (variable.kind() == OptionVariable.Kind.ALTERNATIVE) {
      return variable.name() + String.join(" ", words(variable.choices().get(0), script)) + "}";
    }
    boolean isOwn = setting.ownsWholly(variable);
    Uncertain.unless(
        isOwn || !variable.isCommand(), variable.standIn() + " is used for more than this");
    // Whatever else reads the variable still finds the old options in it.
    String name = isOwn ? variable.name() : "slurm_" + variable.name();
    for (OptionVariable.Choice choice : variable.choices()) {
      Script owner = choice.assigned().script();
      Uncertain.unless(
          isOwn || owner.file().equals(script.file()) || !setting.passesOnByName(variable),
          variable.standIn() + " is passed on to this script, and is used for more than this");
      List<String> command =
          variable.isCommand() && !choice.accumulates() ? List.of(sbatch) : List.of();
      String text =
          switch (variable.kind()) {
            case STRING -> ofString(variable, choice, name, command);
            case ARRAY ->
                name + (choice.accumulates() ? "+=(" : "=(") + listed(command, choice) + ")";
            case FUNCTION, ALTERNATIVE, DIRECTIVES ->
                String.join(" ", concat(command, words(choice, owner)));
          };
      Range range = choice.assigned().assignment().range();
      if (setting.assign(variable, choice.assigned(), text)) {
        owner
            .edits()
            .replace(isOwn ? range.start() : range.end(), range.end(), isOwn ? text : " " + text);
      }
    }
    return switch (variable.kind()) {
      case STRING -> script.words(script.unknowns().added(expanderOf(variable), "$" + name));
      case ARRAY -> "\"${" + name + "[@]}\"";
      case FUNCTION, ALTERNATIVE, DIRECTIVES -> {
        int shifted = call.function().orElseThrow().shifted();
        yield script
            .edits()
            .textOf(
                call.range().start(),
                call.command().orElseThrow().words().get(shifted).range().end());
      }
    };
  }

  private Script expanderOf(OptionVariable variable) {
    return script.unknowns().innermostOwner(variable.standIn());
  }

  private List<SbatchWord> optionsOf(OptionVariable.Choice choice) {
    return requireNonNull(options.get(choice));
  }

  private List<String> words(OptionVariable.Choice choice, Script reader) throws Uncertain {
    List<String> words = new ArrayList<>();
    for (SbatchWord option : optionsOf(choice)) {
      words.add(option.in(reader));
    }
    return words;
  }

  private String listed(List<String> command, OptionVariable.Choice choice) throws Uncertain {
    for (SbatchWord option : optionsOf(choice)) {
      requireTimely(option, choice);
    }
    Script owner = choice.assigned().script();
    // An array with a line for each option keeps that form.
    Matcher indent =
        Pattern.compile("(?s).*?\\((\n[ \t]*).*(\n[ \t]*)\\)")
            .matcher(choice.assigned().assignment().range().in(owner.raw()));
    List<String> words = concat(command, words(choice, owner));
    return indent.matches()
        ? words.stream().collect(joining(indent.group(1), indent.group(1), indent.group(2)))
        : String.join(" ", words);
  }

  private String ofString(
      OptionVariable variable, OptionVariable.Choice choice, String name, List<String> command)
      throws Uncertain {
    Script owner = choice.assigned().script();
    List<String> value = new ArrayList<>(command);
    if (choice.accumulates()) {
      value.add(owner.unknowns().added(owner, "$" + name));
    }
    if (script.maker().equals(Optional.of(expanderOf(variable)))
        && !script.isEvaluatedAs(Evaluation.Kind.SPLIT)) {
      // The value becomes part of this script's text, and so is worked out at the call.
      value.addAll(words(choice, script));
    } else {
      for (SbatchWord option : optionsOf(choice)) {
        Uncertain.unless(
            !option.value().matches("(?s).*[\\s*?\\[].*"),
            "a variable cannot hold " + option.text());
        requireTimely(option, choice);
        value.add(option.text());
      }
    }
    boolean isCsh = choice.assigned().assignment().form() == VariableAssignment.Form.SET;
    return name + (isCsh ? " = " : "=") + owner.word(String.join(" ", value));
  }

  /** Names are looked up when the variable is assigned, and not at the call. */
  private void requireTimely(SbatchWord option, OptionVariable.Choice choice) throws Uncertain {
    int assigned = choice.assigned().assignment().range().end();
    int used = call.range().start();
    Uncertain.unless(
        !script.unknowns().asWritten(option.value()).contains("dependency_by_name")
            || (choice.assigned().script().equals(script)
                && assigned < used
                && script.syntax().commandsIn(new Range(assigned, used)).stream()
                    .noneMatch(OptionAssignments::maySubmit)),
        "the jobs that it waits for may be submitted after they are named");
  }

  /** Any program may, and so only what is known to start none counts as safe. */
  private static boolean maySubmit(ShellCommand command) {
    return !command
        .name()
        .matches("echo|printf|\\[\\[?|test|mkdir|cd|fi|done|esac|export|local|date|touch");
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
