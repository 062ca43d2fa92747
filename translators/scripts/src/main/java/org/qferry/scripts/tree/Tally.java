package org.qferry.scripts.tree;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.model.diagnostic.Code;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.pipeline.Pipeline;

/** How many files came to what, and why. Its size grows only with the number of pipelines. */
public final class Tally {
  private static final int MOST_EXAMPLES = 50;

  /** The findings of one code and severity. */
  public static final class Cause {
    private final List<Diagnostic> examples = new ArrayList<>();
    private int findings;
    private int files;

    public String code() {
      return examples.get(0).code();
    }

    public Severity severity() {
      return examples.get(0).severity();
    }

    public String meaning() {
      return Stream.<Code>concat(Stream.of(TranslateCode.values()), Stream.of(ScriptCode.values()))
          .filter(examples.get(0)::is)
          .map(Code::meaning)
          .findFirst()
          .orElse("");
    }

    public int findings() {
      return findings;
    }

    public int files() {
      return files;
    }

    /** The first few. */
    public List<Diagnostic> examples() {
      return examples;
    }
  }

  /** A pipeline in a line. */
  public record PipelineLine(
      String name, Outcome verdict, int files, int calls, int rewrittenCalls) {}

  private final List<PipelineLine> pipelines = new ArrayList<>();
  private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
  private final Map<String, Cause> causes = new TreeMap<>();

  public void add(Translation translation) {
    outcomes.merge(translation.outcome(), 1, Integer::sum);
    Set<Cause> touched = new HashSet<>();
    for (Diagnostic finding : translation.diagnostics()) {
      Cause cause =
          causes.computeIfAbsent(finding.code() + " " + finding.severity(), key -> new Cause());
      cause.findings++;
      cause.files += touched.add(cause) ? 1 : 0;
      if (cause.examples.size() < MOST_EXAMPLES) {
        cause.examples.add(finding);
      }
    }
  }

  public void add(Pipeline pipeline) {
    if (pipeline.isMoreThanAScript()) {
      pipelines.add(
          new PipelineLine(
              pipeline.name(),
              pipeline.verdict(),
              pipeline.paths().size(),
              pipeline.calls(),
              pipeline.rewrittenCalls()));
    }
  }

  /** Those that are more than one script, the worst first. */
  public List<PipelineLine> pipelines() {
    List<Outcome> order =
        List.of(
            Outcome.REFUSED,
            Outcome.LEFT,
            Outcome.APPROXIMATE,
            Outcome.EXACT,
            Outcome.ALREADY_SLURM);
    return pipelines.stream()
        .sorted(Comparator.comparingInt(line -> order.indexOf(line.verdict)))
        .toList();
  }

  public int count(Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0);
  }

  /** The gravest first, and of those the most widespread. */
  public List<Cause> causes() {
    return causes.values().stream()
        .sorted(Comparator.comparing(Cause::severity).thenComparingInt(Cause::files).reversed())
        .toList();
  }

  public String summary() {
    return "%d exact, %d approximate, %d left, %d refused, %d already Slurm, %d skipped (not job scripts)"
        .formatted(
            count(Outcome.EXACT),
            count(Outcome.APPROXIMATE),
            count(Outcome.LEFT),
            count(Outcome.REFUSED),
            count(Outcome.ALREADY_SLURM),
            count(Outcome.SKIPPED));
  }
}
