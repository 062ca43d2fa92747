package org.qferry.cli.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.scripts.tree.Tally;

/** How a run of translate went, in one screen. */
final class RunSummary {
  private static final int MOST_PIPELINES = 20;
  private static final int MOST_CAUSES = 8;

  private RunSummary() {}

  static List<String> of(Tally tally) {
    List<String> lines = new ArrayList<>();
    List<Tally.PipelineLine> pipelines = tally.pipelines();
    if (!pipelines.isEmpty()) {
      lines.addAll(List.of("", "VERDICT      FILES  SUBMIT CALLS REWRITTEN  PIPELINE"));
    }
    for (Tally.PipelineLine each : pipelines.stream().limit(MOST_PIPELINES).toList()) {
      lines.add(
          "%-13s%5d  %-22s  %s"
              .formatted(
                  each.verdict().id().replace('_', ' '),
                  each.files(),
                  each.rewrittenCalls() + " of " + each.calls(),
                  DiagnosticText.visible(each.name())));
    }
    if (pipelines.size() > MOST_PIPELINES) {
      Map<String, Long> rest =
          pipelines.stream()
              .skip(MOST_PIPELINES)
              .collect(
                  Collectors.groupingBy(
                      each -> each.verdict().id().replace('_', ' '),
                      LinkedHashMap::new,
                      Collectors.counting()));
      lines.add(
          rest.entrySet().stream()
              .map(count -> count.getValue() + " " + count.getKey())
              .collect(joining(", ", "and ", "; --report lists them")));
    }
    List<Tally.Cause> causes =
        tally.causes().stream().filter(cause -> cause.severity() != Severity.NOTE).toList();
    if (!causes.isEmpty()) {
      lines.addAll(List.of("", "COUNT  FILES  CAUSE"));
    }
    for (Tally.Cause cause : causes.stream().limit(MOST_CAUSES).toList()) {
      lines.add(
          "%5d  %5d  %s [%s]"
              .formatted(cause.findings(), cause.files(), cause.meaning(), cause.code()));
    }
    if (causes.size() > MOST_CAUSES) {
      lines.add("and " + (causes.size() - MOST_CAUSES) + " more; --report lists them");
    }
    if (!lines.isEmpty()) {
      lines.add("");
    }
    lines.add(tally.summary());
    return lines;
  }
}
