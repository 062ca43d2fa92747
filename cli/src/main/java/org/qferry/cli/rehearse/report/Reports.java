package org.qferry.cli.rehearse.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.WriterOutput;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.cli.rehearse.figures.Rehearsal;
import org.qferry.cli.rehearse.figures.Summary;

/** Writes a rehearsal's three files. */
public final class Reports {
  private static final List<String> NAMES = List.of("jobs.csv", "summary.json", "report.html");

  private Reports() {}

  /** Those of an earlier rehearsal are replaced only once all three are written. */
  public static void write(Path directory, Rehearsal rehearsal, Summary summary)
      throws IOException {
    ObjectMapper json =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .build();
    Path scratch = Files.createTempDirectory(directory, ".qferry-");
    try {
      try (Writer table = Files.newBufferedWriter(scratch.resolve("jobs.csv"))) {
        JobsCsv.write(rehearsal, table);
      }
      Files.writeString(
          scratch.resolve("summary.json"),
          json.writerWithDefaultPrettyPrinter().writeValueAsString(summary) + "\n");
      try (Writer page = Files.newBufferedWriter(scratch.resolve("report.html"))) {
        String plotted =
            json.writeValueAsString(
                new TreeMap<>(Map.of("timeline", summary.timeline(), "waits", summary.waits())));
        TemplateEngine.createPrecompiled(ContentType.Html)
            .render("rehearse/report.jte", new Page(summary, plotted), new WriterOutput(page));
      }
      for (String name : NAMES) {
        Files.move(scratch.resolve(name), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      for (String name : NAMES) {
        Files.deleteIfExists(scratch.resolve(name));
      }
      Files.delete(scratch);
    }
  }
}
