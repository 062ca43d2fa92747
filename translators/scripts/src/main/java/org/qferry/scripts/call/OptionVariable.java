package org.qferry.scripts.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/**
 * A variable that holds some of a call's options, as in {@code qsub $OPTS job} or {@code -l $RES}.
 * Each assignment to it is translated where it stands.
 *
 * @param option the one that it is the value of; nothing if it holds whole options
 * @param isCommand it holds the submit command too
 * @param isAlwaysSet otherwise the call may be made with none of its choices
 */
public record OptionVariable(
    String standIn,
    String name,
    Optional<String> option,
    boolean isCommand,
    boolean isAlwaysSet,
    List<Choice> choices) {

  /**
   * One assignment.
   *
   * @param arguments what it gives the call
   * @param accumulates they are added to what the variable held
   */
  public record Choice(
      TracedValues.Assigned assigned, List<String> arguments, boolean accumulates) {}

  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+");
  private static final Pattern EXPANSION = Pattern.compile("\\$(\\w+|\\{\\w+})");

  /** One that holds a directive, or nothing. */
  static OptionVariable ofDirective(String standIn, Script caller, TracedValues values)
      throws Uncertain {
    return of(standIn, Optional.empty(), Optional.empty(), true, caller, values);
  }

  static OptionVariable of(
      String standIn,
      Optional<String> option,
      Optional<String> command,
      Script caller,
      TracedValues values)
      throws Uncertain {
    return of(standIn, option, command, false, caller, values);
  }

  private static OptionVariable of(
      String standIn,
      Optional<String> option,
      Optional<String> command,
      boolean isDirective,
      Script caller,
      TracedValues values)
      throws Uncertain {
    List<TracedValues.Assigned> assignments = values.assignments(standIn);
    String unknown = "what " + standIn + " holds is known only when it runs";
    Uncertain.unless(!assignments.isEmpty() && assignments.size() <= 12, unknown);
    List<Choice> choices = new ArrayList<>();
    for (TracedValues.Assigned each : assignments) {
      VariableAssignment.Form form = each.assignment().form();
      Uncertain.unless(each.value().isPresent() && form != VariableAssignment.Form.OTHER, unknown);
      String value = each.value().orElseThrow().strip();
      boolean accumulates = form == VariableAssignment.Form.APPENDS || value.startsWith(standIn);
      String added = each.value().orElseThrow().replaceFirst("^\\s*" + standIn, "");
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
                  ? quotedWords(added)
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
    boolean isAlwaysSet =
        option.isPresent()
            || command.isPresent()
            || choices.stream()
                .anyMatch(
                    choice ->
                        !choice.accumulates
                            && choice.assigned.assignment().block() == 0
                            && choice.assigned.script().equals(caller));
    Uncertain.unless(
        !isAlwaysSet || choices.stream().anyMatch(choice -> !choice.accumulates), unknown);
    return new OptionVariable(
        standIn,
        assignments.get(0).assignment().name(),
        option,
        command.isPresent(),
        isAlwaysSet,
        choices);
  }

  private static List<String> quotedWords(String text) throws Uncertain {
    Uncertain.unless(
        WORD.matcher(text).replaceAll("").isBlank(),
        "a quote in a variable's options is not closed");
    return WORD.matcher(text)
        .results()
        .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
        .toList();
  }

  /** What it holds unless another choice is being tried. */
  List<Choice> usual() {
    return choices.stream().filter(choice -> isAlwaysSet && !choice.accumulates).limit(1).toList();
  }

  /** What it holds after these assignments. */
  List<Choice> after(List<Choice> tried) {
    List<Choice> own = tried.stream().filter(choices::contains).toList();
    return Stream.concat(
            own.stream().allMatch(Choice::accumulates)
                ? usual().stream()
                : own.stream().filter(choice -> !choice.accumulates).limit(1),
            own.stream().filter(Choice::accumulates))
        .toList();
  }
}
