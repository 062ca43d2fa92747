package org.qferry.migration.rehearse.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.WriterOutput;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.migration.rehearse.figures.Rehearsal;
import org.qferry.migration.rehearse.figures.Summary;
import org.qferry.output.Batch;

/** Writes a rehearsal's three files. */
public final class ReportWriter {
  private final Writer table;
  private final Writer figures;
  private final Writer page;

  /** The files are claimed at once, so that a wrong directory shows before a long replay. */
  public ReportWriter(Batch batch, Path directory) throws IOException {
    table = open(batch, directory.resolve("jobs.csv"));
    figures = open(batch, directory.resolve("summary.json"));
    page = open(batch, directory.resolve("report.html"));
  }

  private static Writer open(Batch batch, Path file) throws IOException {
    return new BufferedWriter(
        new OutputStreamWriter(batch.add(file).open(), StandardCharsets.UTF_8));
  }

  public void write(Rehearsal rehearsal, Summary summary) throws IOException {
    ObjectMapper json =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .build();
    try (table;
        figures;
        page) {
      JobsCsv.write(rehearsal, table);
      figures.write(json.writerWithDefaultPrettyPrinter().writeValueAsString(summary) + "\n");
      String plotted =
          json.writeValueAsString(
              new TreeMap<>(Map.of("timeline", summary.timeline(), "waits", summary.waits())));
      TemplateEngine.createPrecompiled(ContentType.Html)
          .render("rehearse/report.jte", new Page(summary, plotted), new WriterOutput(page));
    }
  }
}
