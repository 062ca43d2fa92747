package org.qferry.scripts.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.WriterOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.pipeline.Pipeline;

/**
 * One page that needs nothing else. It counts every file, and shows as many as a browser can bear.
 */
public final class HtmlReport implements TranslationReport {
  private static final int MOST_SCRIPTS_OF_AN_OUTCOME = 500;
  private static final int MOST_ROWS = 300;

  /**
   * A script as the page shows it.
   *
   * @param omittedRows those past the limit
   */
  public record ShownScript(
      String path,
      Outcome outcome,
      List<Diagnostic> findings,
      List<Diffs.Row> rows,
      int omittedRows) {}

  /** What the template is given. */
  public record Page(
      Tally tally,
      List<PipelineGraph> pipelines,
      Map<Outcome, List<ShownScript>> scripts,
      Map<String, Integer> anchors) {}

  private final OutputStream stream;
  private final List<PipelineGraph> pipelines = new ArrayList<>();
  private final Map<Outcome, List<ShownScript>> scripts = new LinkedHashMap<>();
  private final Map<String, Integer> anchors = new HashMap<>();

  HtmlReport(OutputStream stream) {
    this.stream = stream;
    Stream.of(Outcome.REFUSED, Outcome.LEFT, Outcome.APPROXIMATE, Outcome.EXACT)
        .forEach(outcome -> scripts.put(outcome, new ArrayList<>()));
  }

  @Override
  public void add(FileResult file) {
    Translation translation = file.translation();
    List<ShownScript> alike = scripts.get(translation.outcome());
    if (alike != null && alike.size() < MOST_SCRIPTS_OF_AN_OUTCOME) {
      List<Diffs.Row> rows = file.isChanged() ? Diffs.sideBySide(file) : List.of();
      int shown = Math.min(rows.size(), MOST_ROWS);
      alike.add(
          new ShownScript(
              file.path(),
              translation.outcome(),
              translation.diagnostics(),
              List.copyOf(rows.subList(0, shown)),
              rows.size() - shown));
      anchors.putIfAbsent(file.path(), anchors.size());
    }
  }

  @Override
  public void add(Pipeline pipeline) {
    if (pipeline.isMoreThanAScript() && pipelines.size() < MOST_SCRIPTS_OF_AN_OUTCOME) {
      pipelines.add(PipelineGraph.of(pipeline));
    }
  }

  @Override
  public void finish(Tally tally) throws IOException {
    try (Writer page = new OutputStreamWriter(stream, UTF_8)) {
      TemplateEngine.createPrecompiled(ContentType.Html)
          .render(
              "translate/report.jte",
              new Page(tally, pipelines, scripts, anchors),
              new WriterOutput(page));
    }
  }
}
