package org.qferry.scripts.call.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.model.Bytes;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.call.arguments.SplitOptions;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.JobScript;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.ConditionalLines;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * The directives that a generated script gets only under some condition. Each branch is tried as an
 * assignment to a variable is, and gets the {@code #SBATCH} lines by which its job differs.
 */
public final class ConditionalDirectives {
  private static final Pattern OTHER_BRANCH = Pattern.compile("\\b(else|elif)\\b|;;");
  private static final Pattern OTHER_CONDITION = Pattern.compile("\\b(if|fi|case|esac)\\b");

  private final Script script;
  private final Map<OptionVariable.Choice, List<Range>> branches = new LinkedHashMap<>();
  private final List<OptionVariable> variables = new ArrayList<>();

  public ConditionalDirectives(Script script) {
    this.script = script;
    Collection<List<ConditionalLines>> byBlock =
        script.conditionalLines().stream()
            .collect(
                Collectors.groupingBy(
                    lines -> lines.writer().block(), LinkedHashMap::new, Collectors.toList()))
            .values();
    List<List<OptionVariable.Choice>> conditions = new ArrayList<>();
    int previousEnd = 0;
    for (List<ConditionalLines> branch : byBlock) {
      Script maker = script.maker().orElseThrow();
      ShellCommand first = branch.get(0).writer();
      String between = maker.raw().substring(Math.min(previousEnd, first.start()), first.start());
      if (conditions.isEmpty()
          || !OTHER_BRANCH.matcher(between).find()
          || OTHER_CONDITION.matcher(between).find()) {
        conditions.add(new ArrayList<>());
      }
      List<Range> ranges = branch.stream().map(ConditionalLines::range).toList();
      OptionVariable.Choice choice =
          OptionVariable.Choice.at(
              maker,
              new Range(first.start(), first.end()),
              ranges.stream().map(range -> range.in(script.raw())).toList());
      branches.put(choice, ranges);
      conditions.get(conditions.size() - 1).add(choice);
      previousEnd = branch.get(branch.size() - 1).writer().end();
    }
    for (List<OptionVariable.Choice> choices : conditions) {
      variables.add(
          new OptionVariable(
              OptionVariable.Kind.DIRECTIVES, "", "", Optional.empty(), false, List.of(), choices));
    }
  }

  /** One for each if or case, with a choice for each of its branches. */
  public List<OptionVariable> variables() {
    return variables;
  }

  /** The script as it is when these branches are taken. */
  public Script after(List<OptionVariable.Choice> tried) {
    return script.withLines(
        variables.stream()
            .flatMap(variable -> variable.after(tried).stream())
            .flatMap(choice -> requireNonNull(branches.get(choice)).stream())
            .toList());
  }

  /** What takes the place of each command's lines. */
  public Map<Range, String> translated(SplitOptions options, JobScript plan) throws Uncertain {
    Map<Range, String> texts = new LinkedHashMap<>();
    for (Map.Entry<OptionVariable.Choice, List<Range>> branch : branches.entrySet()) {
      List<Range> ranges = branch.getValue();
      ranges.forEach(range -> texts.put(range, ""));
      for (SbatchOption option : requireNonNull(options.assigned().get(branch.getKey()))) {
        Optional<Range> own =
            ranges.stream()
                .filter(
                    range ->
                        option.origin() instanceof Span line && range.contains(line.startByte()))
                .findFirst();
        Range place = own.orElse(ranges.get(ranges.size() - 1));
        Uncertain.unless(
            options.onCall().options().stream()
                    .noneMatch(other -> other.name().equals(option.name()))
                && plan.givesOnlyBefore(option.name(), place.start())
                && script.canHold(option.value()),
            "a directive that its script gets only sometimes bears on " + option.name());
        texts.merge(place, Bytes.of(plan.directiveFor(option)).raw() + "\n", String::concat);
      }
    }
    return texts;
  }
}
