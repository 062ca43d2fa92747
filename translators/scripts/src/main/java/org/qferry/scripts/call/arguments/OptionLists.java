package org.qferry.scripts.call.arguments;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.SubmitFunction;
import org.qferry.scripts.shell.ShellScanner;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** Reads options that are kept as separate words: in an array, an expansion or a function. */
final class OptionLists {
  private static final Pattern ALTERNATIVE = Pattern.compile("(\\$\\{\\w+:?\\+)( *-[^`\n]*)}");

  private OptionLists() {}

  /**
   * Absent unless the word is all of an array, or {@code ${name:+-option ...}}.
   *
   * @param command the submit command, if the word comes first
   */
  static Optional<OptionVariable> in(
      Token word, Optional<String> command, OldCall call, TracedValues values) throws Uncertain {
    Script caller = call.script();
    String standIn = caller.value(word);
    Unknowns.Unknown unknown =
        caller.unknowns().get(standIn).filter(its -> its.owner().equals(caller)).orElse(null);
    if (unknown == null) {
      return Optional.empty();
    } else if (unknown.isWholeArray() && (!word.isQuoted() || unknown.written().contains("@"))) {
      return Optional.of(ofArray(word, command, call, values));
    }
    Matcher parts = ALTERNATIVE.matcher(unknown.written());
    if (!parts.matches() || word.isQuoted() || parts.group(2).contains("$(")) {
      return Optional.empty();
    }
    int start = word.range().start();
    Range text = new Range(start + parts.start(2), start + parts.end(2));
    OptionVariable.Choice choice =
        OptionVariable.Choice.at(
            caller, text, valuesOf(caller, ShellScanner.wordsIn(caller.raw(), text)));
    return Optional.of(
        new OptionVariable(
            OptionVariable.Kind.ALTERNATIVE,
            standIn,
            parts.group(1),
            Optional.empty(),
            false,
            List.of(),
            List.of(choice)));
  }

  private static OptionVariable ofArray(
      Token word, Optional<String> command, OldCall call, TracedValues values) throws Uncertain {
    Script caller = call.script();
    String standIn = caller.value(word);
    List<TracedValues.Assigned> assignments = values.assignments(standIn);
    Uncertain.unless(
        !assignments.isEmpty() && assignments.size() <= OptionVariable.MOST_ASSIGNMENTS,
        OptionVariable.untraced(standIn));
    List<OptionVariable.Choice> choices = new ArrayList<>();
    for (TracedValues.Assigned each : assignments) {
      VariableAssignment.Form form = each.assignment().form();
      List<String> words = valuesOf(each.script(), each.assignment().elements());
      boolean repeatsItself = words.indexOf(standIn) == 0 && words.remove(standIn);
      boolean accumulates = repeatsItself || form == VariableAssignment.Form.APPENDS_TO_ARRAY;
      Uncertain.unless(
          (accumulates || form == VariableAssignment.Form.ARRAY)
              && words.stream()
                  .noneMatch(one -> SubmitArguments.mayBeSeveralWords(one, caller.unknowns()))
              && (word.isQuoted() || words.stream().noneMatch(one -> one.contains(" "))),
          OptionVariable.untraced(standIn));
      Uncertain.unless(
          command.isEmpty()
              || accumulates
              || (!words.isEmpty() && words.remove(0).matches("(.*/)?" + command.get())),
          standIn + " may hold another command");
      choices.add(new OptionVariable.Choice(each, words, accumulates));
    }
    return OptionVariable.of(
        OptionVariable.Kind.ARRAY,
        standIn,
        Optional.empty(),
        command.isPresent(),
        choices,
        assignments.get(0).assignment().name(),
        call);
  }

  static OptionVariable of(SubmitFunction function) throws Uncertain {
    List<Token> words = function.ownWords();
    OptionVariable.Choice choice =
        OptionVariable.Choice.at(
            function.script(),
            function.range(),
            valuesOf(function.script(), words.subList(1, words.size())));
    return new OptionVariable(
        OptionVariable.Kind.FUNCTION,
        function.name(),
        function.name(),
        Optional.empty(),
        true,
        List.of(choice),
        List.of(choice));
  }

  private static List<String> valuesOf(Script script, List<Token> words) throws Uncertain {
    Uncertain.unless(
        words.stream().noneMatch(Token::patterned), "the shell will expand a pattern in it");
    return words.stream().map(script::value).collect(Collectors.toCollection(ArrayList::new));
  }
}
