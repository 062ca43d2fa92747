package org.qferry.scripts.call.arguments;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.SubmitFunction;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** The arguments of a call of qsub or bsub, with the variables among them that hold options. */
public final class SubmitArguments {
  /** The options whose value is a language, so that a variable there can say anything. */
  private static final Pattern STRUCTURED =
      Pattern.compile("qsub -[lWLmjkrSacp]|bsub -(R|gpu|env|b|t|m|L|sp)");

  private static final Pattern GRID_ENGINE =
      Pattern.compile("(^| )(-(hold_jid|terse|cwd|pe|sync|j y)( |$)|(h_rt|h_vmem|m_mem_free)=)");

  private final OldCall call;
  private final Dialect dialect;
  private final TracedValues values;
  private final Unknowns unknowns;
  private final List<Token> tokens;
  private final List<String> words = new ArrayList<>();

  /** By the index of its word; -1 for the command itself. */
  private final NavigableMap<Integer, OptionVariable> variables = new TreeMap<>();

  private final List<OptionVariable> inScript = new ArrayList<>();

  public SubmitArguments(OldCall call, TracedValues values) throws Uncertain {
    this.call = call;
    this.dialect = call.submits().orElseThrow();
    this.values = values;
    this.unknowns = call.script().unknowns();
    ShellCommand command = call.command().orElseThrow();
    int shifted = call.function().map(SubmitFunction::shifted).orElse(0);
    Uncertain.unless(
        command.arguments().size() >= shifted
            && command.arguments().stream()
                .limit(shifted)
                .noneMatch(
                    word ->
                        word.patterned() || mayBeSeveralWords(call.script().value(word), unknowns)),
        "which of its arguments the function passes on is known only when it runs");
    this.tokens = command.arguments().subList(shifted, command.arguments().size());
    tokens.forEach(token -> words.add(call.script().value(token)));
    Uncertain.unless(
        wraps() || !GRID_ENGINE.matcher(String.join(" ", words)).find(),
        "it has the options of Grid Engine's qsub");
    String first = call.script().value(command.words().get(0));
    Optional<OptionVariable> list =
        OptionLists.in(command.words().get(0), Optional.of(call.name()), call, values);
    if (call.function().isPresent()) {
      variables.put(-1, OptionLists.of(call.function().get()));
    } else if (list.isPresent()) {
      variables.put(-1, list.get());
    } else if (unknowns.get(first).isPresent()) {
      variables.put(
          -1, OptionVariable.of(first, Optional.empty(), Optional.of(call.name()), call, values));
    }
    for (int i = 0; i < words.size(); i++) {
      if (unknowns.get(words.get(i)).isPresent()) {
        examine(i);
      }
    }
    CommandLine line = line(List.of());
    for (int i = 0; i < words.size(); i++) {
      Uncertain.unless(
          !tokens.get(i).patterned()
              || (!wraps() && line.operands().contains(Bytes.ofRaw(words.get(i)))),
          "the shell will expand a pattern in it");
      if (!variables.containsKey(i)) {
        Uncertain.unless(
            !mayBeSeveralWords(words.get(i), unknowns), "its arguments are in " + words.get(i));
        requireNoSyntaxIn(tokens.get(i));
      }
    }
    Uncertain.unless(!line.hasAny("-I", "-Ip", "-Is", "-IX"), "it is interactive");
    Uncertain.unless(
        !line.hasAny("-h", "-V") || !wraps() || !line.operands().isEmpty(), "it submits no job");
    Uncertain.unless(
        !line.hasAny("--version", "--about", "--help") && (wraps() || !line.has("-C")),
        "it has an option of the command's own");
  }

  static boolean mayBeSeveralWords(String word, Unknowns unknowns) {
    return unknowns.in(word).stream()
        .map(each -> unknowns.get(each).orElseThrow().written())
        .anyMatch(written -> written.matches("(?s)\\$(@|\\{[!#]?(@|\\w+\\[@]).*|'.*)"));
  }

  /**
   * What an outer script puts into this one's text is read as code, and will be in double quotes.
   */
  private void requireNoSyntaxIn(Token word) throws Uncertain {
    for (ShellSyntax.Piece piece : word.pieces()) {
      String syntax =
          switch (piece.quote()) {
            case NONE -> "[;&|<>()'\"\\\\\n]";
            case SINGLE -> "['$`\"\\\\]";
            case DOUBLE -> "\"";
          };
      for (String standIn : unknowns.in(piece.literal().orElse(""))) {
        Uncertain.unless(
            values.of(standIn).stream().noneMatch(Pattern.compile(syntax).asPredicate()),
            standIn + " holds more than words");
      }
    }
  }

  /** Of a word that is just an expansion. */
  private void examine(int index) throws Uncertain {
    String word = words.get(index);
    CommandLine upToIt = parse(arguments(List.of(), index + 1));
    List<String> held = values.of(word);
    if (upToIt.operands().contains(Bytes.ofRaw(word))) {
      boolean holdsOptions =
          held.stream().allMatch(value -> value.isBlank() || value.strip().startsWith("-"));
      boolean isCommand = wraps() && upToIt.operands().size() > 1;
      Optional<OptionVariable> list =
          isCommand
                  || (wraps()
                      && index == words.size() - 1
                      && held.stream().noneMatch(value -> value.startsWith("-")))
              ? Optional.empty()
              : OptionLists.in(tokens.get(index), Optional.empty(), call, values);
      if (list.isPresent()) {
        variables.put(index, list.get());
      } else if (holdsOptions && !isCommand && !tokens.get(index).isQuoted()) {
        variables.put(
            index, OptionVariable.of(word, Optional.empty(), Optional.empty(), call, values));
      } else {
        Uncertain.unless(
            isCommand
                || tokens.get(index).isQuoted()
                || (!wraps() && index == words.size() - 1 && upToIt.operands().size() == 1)
                || held.stream()
                    .noneMatch(
                        value ->
                            value.strip().startsWith("-")
                                || unknowns.get(value.strip()).isPresent()),
            word + " may hold options");
      }
      return;
    }
    Uncertain.unless(index > 0, "an option and its value are written apart");
    String option = words.get(index - 1);
    Optional<String> named =
        values.splitAtResourceName(word).filter(text -> text.matches("(depend|walltime)=.*"));
    if (named.isPresent()) {
      words.set(index, named.get());
    } else if (STRUCTURED.matcher(call.name() + " " + option).matches()
        || (wraps()
            && option.equals("-J")
            && held.stream().anyMatch(value -> value.contains("[")))) {
      variables.put(
          index, OptionVariable.of(word, Optional.of(option), Optional.empty(), call, values));
    }
  }

  /** The call's own words, with stand-ins. */
  public String text() {
    return tokens.stream().map(call.script()::value).collect(joining(" "));
  }

  public OldCall call() {
    return call;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Whether the operands are a command to run, and not the name of a script. */
  public boolean wraps() {
    return Profiles.of(dialect).has(Trait.SUBMITS_COMMANDS);
  }

  public List<OptionVariable> variables() {
    return Stream.concat(inScript.stream(), variables.values().stream()).toList();
  }

  /** For a line of its script that is a variable with a directive. That moves to the call. */
  public void addDirectiveIn(String standIn) throws Uncertain {
    inScript.add(OptionVariable.ofDirective(standIn, call, values));
  }

  /**
   * A directive's place decides against another of its kind, and the command line has no such
   * place.
   */
  public void requireDirectivesAlone(List<OptionVariable.Choice> tried, List<Directive> header)
      throws Uncertain {
    if (inScript.isEmpty()) {
      return;
    }
    Stream<CommandLine> lines =
        header.stream()
            .map(
                directive ->
                    parse(directive.words().stream().map(word -> word.text().raw()).toList()));
    List<String> given =
        Stream.concat(lines, Stream.of(line(tried)))
            .flatMap(each -> each.options().stream())
            .flatMap(this::subjects)
            .toList();
    for (OptionVariable variable : inScript) {
      for (OptionVariable.Choice choice : variable.after(tried)) {
        Uncertain.unless(
            parse(choice.arguments()).options().stream()
                .flatMap(this::subjects)
                .allMatch(subject -> Collections.frequency(given, subject) == 1),
            variable.standIn() + " holds a directive that is also given elsewhere");
      }
    }
  }

  private Stream<String> subjects(GivenOption option) {
    return !wraps() && option.name().matches("-[lW]")
        ? Stream.of(option.text().split(",(?=\\w+=)"))
            .map(item -> values.splitAtResourceName(item).orElse(item).replaceFirst("=.*", ""))
        : Stream.of(option.name());
  }

  /**
   * A word that is no option.
   *
   * @param token nothing if a variable holds it
   */
  public record Operand(String value, Optional<Token> token) {}

  /** If the call is just a variable: the last assignment, which ends in the operands. */
  public Optional<OptionVariable.Choice> holderOfOperands() {
    OptionVariable variable = variables.get(-1);
    if (variable == null || !words.isEmpty()) {
      return Optional.empty();
    }
    OptionVariable.Choice last = variable.choices().get(variable.choices().size() - 1);
    List<String> operands = line(List.of()).operands().stream().map(Bytes::raw).toList();
    int first = last.arguments().size() - operands.size();
    return Optional.of(last)
        .filter(any -> !operands.isEmpty() && variable.usual().contains(last) && first >= 0)
        .filter(any -> last.arguments().subList(first, last.arguments().size()).equals(operands));
  }

  public List<Operand> operands() throws Uncertain {
    List<Bytes> operands = line(List.of()).operands();
    Uncertain.unless(wraps() || operands.size() <= 1, "qsub takes one script");
    if (holderOfOperands().isPresent()) {
      Uncertain.unless(
          !wraps()
              || values.of(operands.get(0).raw()).stream()
                  .noneMatch(
                      value -> value.strip().startsWith("-") || unknowns.get(value).isPresent()),
          operands.get(0).raw() + " may hold options");
      return operands.stream().map(each -> new Operand(each.raw(), Optional.empty())).toList();
    }
    List<Operand> found = new ArrayList<>();
    for (Bytes operand : operands) {
      int index =
          wraps()
              ? words.size() - operands.size() + found.size()
              : words.lastIndexOf(operand.raw());
      Uncertain.unless(
          index >= 0 && words.get(index).equals(operand.raw()),
          "a variable holds both options and more");
      found.add(new Operand(operand.raw(), Optional.of(tokens.get(index))));
    }
    return found;
  }

  /** As it is after these assignments. */
  public CommandLine line(List<OptionVariable.Choice> tried) {
    return parse(arguments(tried, words.size()));
  }

  CommandLine parse(List<String> arguments) {
    return JobReaders.of(dialect).parse(arguments.stream().map(Bytes::ofRaw).toList());
  }

  private List<String> arguments(List<OptionVariable.Choice> tried, int count) {
    List<String> arguments = new ArrayList<>();
    inScript.forEach(
        variable -> variable.after(tried).forEach(choice -> arguments.addAll(choice.arguments())));
    for (int i = -1; i < count; i++) {
      OptionVariable variable = variables.get(i);
      if (variable != null) {
        variable.option().ifPresent(option -> arguments.remove(arguments.size() - 1));
        variable.after(tried).forEach(choice -> arguments.addAll(choice.arguments()));
      } else if (i >= 0) {
        arguments.add(words.get(i));
      }
    }
    return arguments;
  }
}
