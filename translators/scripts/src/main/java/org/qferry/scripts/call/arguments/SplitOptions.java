package org.qferry.scripts.call.arguments;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.source.Origin;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.CallOptions;
import org.qferry.scripts.text.Uncertain;

/**
 * A call's Slurm options, shared out between the call and the assignments to its variables.
 *
 * @param onCall what does not depend on those
 */
public record SplitOptions(
    CallOptions onCall, Map<OptionVariable.Choice, List<SbatchOption>> assigned) {

  /**
   * @param byTrial the options that are needed after each list of assignments
   */
  public static SplitOptions of(
      SubmitArguments arguments,
      List<OptionVariable> variables,
      Map<List<OptionVariable.Choice>, CallOptions> byTrial)
      throws Uncertain {
    CallOptions usual = requireNonNull(byTrial.get(List.of()));
    Set<String> inUsual = texts(usual.options());
    Set<String> onCall = new HashSet<>(inUsual);
    Map<OptionVariable.Choice, List<SbatchOption>> assigned = new LinkedHashMap<>();
    for (OptionVariable variable : variables) {
      Set<String> own = ownOptions(variable, arguments, byTrial);
      onCall.removeAll(own);
      // An addition that is always made keeps its own options, and the rest go to the first.
      for (OptionVariable.Choice addition : variable.usual().stream().skip(1).toList()) {
        Set<Origin> written = originsIn(addition, arguments).collect(Collectors.toSet());
        assigned.put(
            addition,
            usual.options().stream()
                .filter(
                    option -> written.contains(option.origin()) && own.remove(option.asArgument()))
                .toList());
      }
      for (OptionVariable.Choice choice : variable.choices()) {
        assigned.putIfAbsent(
            choice,
            requireNonNull(byTrial.get(List.of(choice))).options().stream()
                .filter(
                    option ->
                        !inUsual.contains(option.asArgument())
                            || (!choice.accumulates() && own.contains(option.asArgument())))
                .toList());
      }
    }
    SplitOptions split =
        new SplitOptions(
            new CallOptions(
                usual.options().stream()
                    .filter(option -> onCall.contains(option.asArgument()))
                    .toList(),
                usual.environment(),
                usual.arguments()),
            assigned);
    for (Map.Entry<List<OptionVariable.Choice>, CallOptions> trial : byTrial.entrySet()) {
      CallOptions needed = trial.getValue();
      Uncertain.unless(
          split.inForce(variables, trial.getKey()).equals(texts(needed.options()))
              && needed.environment().equals(usual.environment())
              && needed.arguments().equals(usual.arguments()),
          "the options in its variables bear on each other");
    }
    return split;
  }

  private static Stream<Origin> originsIn(OptionVariable.Choice choice, SubmitArguments arguments) {
    return arguments.parse(choice.arguments()).options().stream().map(GivenOption::origin);
  }

  /** Of the usual options, those that the variable gives or can change. */
  private static Set<String> ownOptions(
      OptionVariable variable,
      SubmitArguments arguments,
      Map<List<OptionVariable.Choice>, CallOptions> byTrial) {
    Set<Origin> written =
        variable.usual().stream()
            .flatMap(choice -> originsIn(choice, arguments))
            .collect(Collectors.toSet());
    List<Set<String>> alternatives =
        variable.choices().stream()
            .filter(choice -> !variable.usual().isEmpty() && !choice.accumulates())
            .map(choice -> texts(requireNonNull(byTrial.get(List.of(choice))).options()))
            .toList();
    return texts(
        requireNonNull(byTrial.get(List.of())).options().stream()
            .filter(
                option ->
                    written.contains(option.origin())
                        || alternatives.stream()
                            .anyMatch(other -> !other.contains(option.asArgument())))
            .toList());
  }

  /**
   * What sbatch makes of the call after these assignments: of two options of one name, the later
   * counts.
   */
  private Set<String> inForce(List<OptionVariable> variables, List<OptionVariable.Choice> tried) {
    Function<Boolean, Stream<SbatchOption>> held =
        isCommand ->
            variables.stream()
                .filter(variable -> variable.isCommand() == isCommand)
                .flatMap(variable -> variable.after(tried).stream())
                .flatMap(choice -> requireNonNull(assigned.get(choice)).stream());
    Map<String, String> byName = new HashMap<>();
    Stream.of(held.apply(true), onCall.options().stream(), held.apply(false))
        .flatMap(some -> some)
        .forEach(option -> byName.put(option.name(), option.asArgument()));
    return new HashSet<>(byName.values());
  }

  /** Two that give the same call have the same text. */
  public String asText() {
    return Stream.concat(Stream.of(onCall.options()), assigned.values().stream())
            .map(options -> new TreeSet<>(texts(options)))
            .toList()
        + " "
        + onCall.environment()
        + onCall.arguments();
  }

  private static Set<String> texts(List<SbatchOption> options) {
    return options.stream().map(SbatchOption::asArgument).collect(Collectors.toSet());
  }
}
