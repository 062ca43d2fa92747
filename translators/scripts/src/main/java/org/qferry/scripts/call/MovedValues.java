package org.qferry.scripts.call;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
final class MovedValues {
  private static final Pattern NAME = Pattern.compile("\\$\\{?[#!]?(\\w+)");
  private static final Pattern RUNS_COMMAND = Pattern.compile("`|\\$\\((?!\\()|\\$\\{?RANDOM");

  /**
   * A line that gives options.
   *
   * @param text with stand-ins
   */
  record Place(Script script, int offset, String text) {
    static Place of(OptionVariable.Choice choice) {
      return new Place(
          choice.assigned().script(),
          choice.assigned().assignment().range().start(),
          String.join(" ", choice.arguments()));
    }
  }

  private final List<Place> places;
  private final TracedValues values;

  MovedValues(List<Place> places, TracedValues values) {
    this.places = places;
    this.values = values;
  }

  void requireSame(Stream<String> texts, Place target) throws Uncertain {
    Unknowns unknowns = target.script.unknowns();
    List<String> own = unknowns.in(target.text);
    for (String standIn : texts.flatMap(unknowns::behind).distinct().toList()) {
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
