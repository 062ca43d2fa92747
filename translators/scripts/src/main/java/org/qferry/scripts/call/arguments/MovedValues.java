package org.qferry.scripts.call.arguments;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.VariableAssignment;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/**
 * A Slurm option may draw on several old ones, and so take an expansion to another line than its
 * own: from a variable or a generated header to the call, or the other way. It must have the same
 * value there.
 */
public final class MovedValues {
  private static final Pattern NAME = Pattern.compile("\\$\\{?[#!]?(\\w+)");
  private static final Pattern RUNS_COMMAND = Pattern.compile("`|\\$\\((?!\\()|\\$\\{?RANDOM");

  /**
   * A line that gives options.
   *
   * @param text with stand-ins
   */
  private record Place(Script script, int offset, String text) {
    static Place of(OptionVariable.Choice choice) {
      return new Place(
          choice.assigned().script(),
          choice.assigned().assignment().range().start(),
          String.join(" ", choice.arguments()));
    }
  }

  private final SubmitArguments arguments;
  private final SplitOptions split;
  private final TracedValues values;
  private final Place call;
  private final Map<Script, Place> headers = new HashMap<>();
  private final List<Place> places = new ArrayList<>();

  /**
   * @param scripts those that the call submits and does not make
   */
  public MovedValues(
      SubmitArguments arguments, List<Script> scripts, SplitOptions split, TracedValues values) {
    this.arguments = arguments;
    this.split = split;
    this.values = values;
    this.call =
        new Place(arguments.call().script(), arguments.call().range().start(), arguments.text());
    for (Script script : scripts) {
      script
          .maker()
          .ifPresent(maker -> headers.put(script, new Place(maker, script.start(), script.raw())));
    }
    places.add(call);
    places.addAll(headers.values());
    split.assigned().keySet().forEach(choice -> places.add(Place.of(choice)));
  }

  public void requireSame(Function<Script, List<SbatchOption>> directives) throws Uncertain {
    requireSame(split.onCall().options(), arguments.holderOfOperands().map(Place::of).orElse(call));
    for (Map.Entry<OptionVariable.Choice, List<SbatchOption>> each : split.assigned().entrySet()) {
      requireSame(each.getValue(), Place.of(each.getKey()));
    }
    for (Map.Entry<Script, Place> header : headers.entrySet()) {
      requireSame(directives.apply(header.getKey()), header.getValue());
    }
    if (arguments
        .call()
        .outlets()
        .anyMatch(outlet -> outlet.command().position().contains(Position.IN_XARGS))) {
      requireNothingWorkedOutFromItem();
    }
  }

  /** The shell would do that before xargs has put the item in. */
  private void requireNothingWorkedOutFromItem() throws Uncertain {
    Unknowns unknowns = call.script.unknowns();
    for (SbatchOption option : split.onCall().options()) {
      Uncertain.unless(
          unknowns.in(option.value()).stream()
              .flatMap(word -> unknowns.behind(word).skip(1))
              .allMatch(word -> unknowns.get(word).orElseThrow().written().matches("(?s)[$`~].*")),
          "Slurm's " + option.name() + " must be worked out from what xargs puts in");
    }
  }

  private void requireSame(List<SbatchOption> options, Place target) throws Uncertain {
    Unknowns unknowns = target.script.unknowns();
    List<String> own = unknowns.in(target.text);
    for (String standIn :
        options.stream().map(SbatchOption::value).flatMap(unknowns::behind).distinct().toList()) {
      for (Place source : own.contains(standIn) ? List.<Place>of() : places) {
        Uncertain.unless(
            !source.text.contains(standIn) || isSame(standIn, source, target),
            standIn + " may have another value where Slurm's option needs it");
      }
    }
  }

  private boolean isSame(String standIn, Place source, Place target) {
    Unknowns.Unknown unknown = source.script.unknowns().get(standIn).orElseThrow();
    if (source.script.isWithin(unknown.owner()) && target.script.isWithin(unknown.owner())) {
      return true;
    }
    Script script = source.script;
    Range between =
        new Range(Math.min(source.offset, target.offset), Math.max(source.offset, target.offset));
    boolean isNear = script.equals(target.script) && script.runsInStep(between);
    return !RUNS_COMMAND.matcher(unknown.written()).find()
        && (isNear || unknown.function().isEmpty())
        && NAME.matcher(unknown.written())
            .results()
            .map(name -> values.to(name.group(1), unknown.owner()))
            .allMatch(
                all ->
                    (isNear || isConstant(all))
                        && all.stream()
                            .filter(
                                each ->
                                    each.script().equals(script) && script.equals(target.script))
                            .noneMatch(
                                each -> between.contains(each.assignment().range().start())));
  }

  private static boolean isConstant(List<TracedValues.Assigned> assignments) {
    return assignments.size() <= 1
        && assignments.stream()
            .map(TracedValues.Assigned::assignment)
            .allMatch(
                only ->
                    only.block() == 0
                        && only.value().isPresent()
                        && only.form() != VariableAssignment.Form.OTHER);
  }
}
