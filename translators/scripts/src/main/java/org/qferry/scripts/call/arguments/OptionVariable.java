package org.qferry.scripts.call.arguments;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/**
 * A variable that holds some of a call's options, as in {@code qsub $OPTS job} or {@code -l $RES}.
 * Each assignment to it is translated where it stands.
 *
 * @param standIn for a function, its name
 * @param option the one that it is the value of; nothing if it holds whole options
 * @param isCommand it holds the submit command too
 * @param usual what it holds unless another choice is being tried; none if it may be unset
 */
public record OptionVariable(
    Kind kind,
    String standIn,
    String name,
    Optional<String> option,
    boolean isCommand,
    List<Choice> usual,
    List<Choice> choices) {

  /** What holds the options. */
  public enum Kind {
    STRING,
    ARRAY,
    /** {@code ${name:+options}} */
    ALTERNATIVE,
    /** A {@link SubmitFunction}. */
    FUNCTION,
    /** See {@link ConditionalDirectives}. */
    DIRECTIVES
  }

  /**
   * One assignment.
   *
   * @param arguments what it gives the call
   * @param accumulates they are added to what the variable held
   */
  public record Choice(
      TracedValues.Assigned assigned, List<String> arguments, boolean accumulates) {
    /** For options that no assignment gives. */
    public static Choice at(Script script, Range place, List<String> arguments) {
      VariableAssignment none =
          VariableAssignment.of("", place, Optional.empty(), VariableAssignment.Form.OTHER, 0);
      return new Choice(
          new TracedValues.Assigned(script, none, Optional.empty()), arguments, false);
    }
  }

  static final int MOST_ASSIGNMENTS = 12;

  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+");
  private static final Pattern EXPANSION = Pattern.compile("\\$(\\w+|\\{\\w+})");

  /** One that holds a directive, or nothing. */
  static OptionVariable ofDirective(String standIn, OldCall call, TracedValues values)
      throws Uncertain {
    return of(standIn, Optional.empty(), Optional.empty(), true, call, values);
  }

  static OptionVariable of(
      String standIn,
      Optional<String> option,
      Optional<String> command,
      OldCall call,
      TracedValues values)
      throws Uncertain {
    return of(standIn, option, command, false, call, values);
  }

  private static OptionVariable of(
      String standIn,
      Optional<String> option,
      Optional<String> command,
      boolean isDirective,
      OldCall call,
      TracedValues values)
      throws Uncertain {
    Script caller = call.script();
    List<TracedValues.Assigned> assignments = values.assignments(standIn);
    String unknown = untraced(standIn);
    Uncertain.unless(!assignments.isEmpty() && assignments.size() <= MOST_ASSIGNMENTS, unknown);
    List<Choice> choices = new ArrayList<>();
    for (TracedValues.Assigned each : assignments) {
      VariableAssignment.Form form = each.assignment().form();
      Uncertain.unless(each.value().isPresent() && form != VariableAssignment.Form.OTHER, unknown);
      String value = each.value().orElseThrow().strip();
      boolean accumulates = form == VariableAssignment.Form.APPENDS || value.startsWith(standIn);
      String added =
          values
              .commandFoundBy(value)
              .orElse(each.value().orElseThrow().replaceFirst("^\\s*" + standIn, ""));
      Uncertain.unless(
          !added.contains(standIn)
              && (!accumulates
                  || added.isBlank()
                  || added.startsWith(option.isPresent() ? "," : " ")
                  || added.stripLeading().startsWith("-")),
          standIn + " is put together from parts of options");
      if (isDirective && !added.isBlank()) {
        Uncertain.unless(
            !accumulates && added.matches("[ \t]*#(PBS|BSUB)[ \t]+-.*"),
            standIn + " holds more than one directive");
        added = added.replaceFirst("\\s*#\\w+", "");
      }
      // A script that is made with the variable has its value for code.
      Script expander = caller.unknowns().innermostOwner(standIn);
      if (!expander.equals(caller) && added.matches("(?s).*[$`\\\\].*")) {
        added =
            EXPANSION
                .matcher(added)
                .replaceAll(found -> caller.unknowns().added(caller, found.group()));
        Uncertain.unless(
            caller.maker().equals(Optional.of(expander)) && !added.matches("(?s).*[$`\\\\'].*"),
            unknown);
      }
      List<String> words = new ArrayList<>(option.map(List::of).orElse(List.of()));
      words.addAll(
          option.isPresent()
              ? List.of(added.replaceFirst("^,", ""))
              : isDirective || !expander.equals(caller)
                  ? quotedWords(added, isDirective)
                  : Stream.of(added.strip().split("\\s+"))
                      .filter(word -> !word.isEmpty())
                      .toList());
      if (command.isPresent() && !accumulates) {
        Uncertain.unless(
            !words.isEmpty() && words.remove(0).matches("(.*/)?" + command.get()),
            standIn + " may hold another command");
      }
      if (option.isEmpty() || !added.isBlank()) {
        choices.add(new Choice(each, words, accumulates));
      }
    }
    return of(
        Kind.STRING,
        standIn,
        option,
        command.isPresent(),
        choices,
        assignments.get(0).assignment().name(),
        call);
  }

  static OptionVariable of(
      Kind kind,
      String standIn,
      Optional<String> option,
      boolean isCommand,
      List<Choice> choices,
      String name,
      OldCall call)
      throws Uncertain {
    boolean isAlwaysSet =
        option.isPresent()
            || isCommand
            || choices.stream()
                .anyMatch(
                    choice ->
                        !choice.accumulates
                            && choice.assigned.assignment().block() == 0
                            && choice.assigned.script().equals(call.script()));
    Uncertain.unless(
        !isAlwaysSet || choices.stream().anyMatch(choice -> !choice.accumulates),
        untraced(standIn));
    List<Choice> starts = choices.stream().filter(choice -> !choice.accumulates).toList();
    for (Choice choice : choices) {
      // The old commands may join an option that is given twice, where sbatch takes the last.
      Uncertain.unless(
          !choice.accumulates
              || choice.arguments.stream().noneMatch(call.script().unknowns()::occurIn)
              || starts.stream().anyMatch(start -> addsOnceTo(start, choice))
              || choice.assigned.assignment().block() == 0
              || choice
                  .assigned
                  .script()
                  .runsInStep(new Range(0, choice.assigned.assignment().range().start())),
          standIn + " may be given one option several times");
    }
    List<Choice> usual =
        starts.size() == 1 && isCertainAt(starts.get(0), call)
            ? choices.stream().filter(choice -> runsAfter(choice, starts.get(0), call)).toList()
            : starts.stream().filter(any -> isAlwaysSet).limit(1).toList();
    return new OptionVariable(kind, standIn, name, option, isCommand, usual, choices);
  }

  private static boolean addsOnceTo(Choice start, Choice addition) {
    int from = start.assigned.assignment().range().start();
    int to = addition.assigned.assignment().range().start();
    Script script = addition.assigned.script();
    return start.assigned.script().equals(script)
        && from < to
        && script.runsInStep(new Range(from, to));
  }

  private static boolean isCertainAt(Choice choice, OldCall call) {
    VariableAssignment assignment = choice.assigned.assignment();
    return call.outlets()
        .anyMatch(
            outlet ->
                outlet.script().equals(choice.assigned.script())
                    && assignment.range().end() <= outlet.command().start()
                    && (assignment.block() == 0 || assignment.block() == outlet.command().block()));
  }

  /** Whether it runs whenever the first does, between that and the call. */
  private static boolean runsAfter(Choice choice, Choice first, OldCall call) {
    VariableAssignment assignment = choice.assigned.assignment();
    return choice.assigned.script().equals(first.assigned.script())
        && assignment.block() == first.assigned.assignment().block()
        && assignment.range().start() >= first.assigned.assignment().range().start()
        && isCertainAt(choice, call);
  }

  static String untraced(String standIn) {
    return "what " + standIn + " holds is known only when it runs";
  }

  private static List<String> quotedWords(String text, boolean isDirective) throws Uncertain {
    Uncertain.unless(
        WORD.matcher(text).replaceAll("").isBlank(),
        "a quote in a variable's options is not closed");
    Uncertain.unless(
        isDirective || !text.replaceAll("\"[^\"]*\"|'[^']*'", "").matches("(?s).*[;&|<>*?\n].*"),
        "a variable holds more than words");
    return WORD.matcher(text)
        .results()
        .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
        .toList();
  }

  /** What it holds after these assignments. */
  public List<Choice> after(List<Choice> tried) {
    List<Choice> own = tried.stream().filter(choices::contains).toList();
    Stream<Choice> start =
        Stream.concat(own.stream(), usual.stream()).filter(choice -> !choice.accumulates).limit(1);
    Stream<Choice> additions =
        choices.stream()
            .filter(
                choice -> choice.accumulates && (own.contains(choice) || usual.contains(choice)));
    return Stream.concat(start, additions).toList();
  }
}
