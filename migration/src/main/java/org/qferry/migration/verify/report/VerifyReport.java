package org.qferry.migration.verify.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.qferry.migration.rehearse.report.Page;
import org.qferry.migration.verify.check.Difference;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.text.ClassResource;
import org.qferry.model.text.English;

/** Writes a verification's result out. */
public final class VerifyReport {
  private static final int FORMAT = 1;
  private static final int MOST_USERS_SHOWN = 8;

  private VerifyReport() {}

  /** A difference's parts as people read them, each after its label. */
  public static List<Map.Entry<String, String>> rows(Difference difference) {
    List<Map.Entry<String, String>> rows = new ArrayList<>();
    difference
        .oldLines()
        .forEach(line -> rows.add(Map.entry("old line", line.place() + ": " + line.text())));
    if (rows.isEmpty()) {
      rows.add(Map.entry("old line", "none: the old site had no such rule"));
    }
    difference.job().lines().forEach(job -> rows.add(Map.entry("job", job)));
    rows.add(Map.entry("old site", difference.oldOutcome()));
    rows.add(Map.entry("Slurm", difference.slurmOutcome()));
    difference
        .slurmLines()
        .forEach(line -> rows.add(Map.entry("change", line.place() + ": " + line.text())));
    List<String> users = difference.users();
    if (users.size() > 1) {
      String more =
          users.size() > MOST_USERS_SHOWN
              ? " and " + (users.size() - MOST_USERS_SHOWN) + " more"
              : "";
      rows.add(
          Map.entry(
              "users", users.stream().limit(MOST_USERS_SHOWN).collect(joining(", ", "", more))));
    }
    difference.announcement().ifPresent(said -> rows.add(Map.entry("convert", said)));
    for (int at = rows.size() - 1; at > 0; at--) {
      if (rows.get(at).getKey().equals(rows.get(at - 1).getKey())) {
        rows.set(at, Map.entry("", rows.get(at).getValue()));
      }
    }
    return rows;
  }

  public static String title(Difference difference) {
    return English.capitalised(English.of(difference.area())) + ": " + difference.subject();
  }

  /** The verdict comes first, and again at the end, where a terminal leaves the reader. */
  public static String text(VerifyResult result) {
    StringBuilder text = new StringBuilder(result.verdict() + "\n");
    for (Difference difference : result.differences()) {
      text.append("\n")
          .append(DiagnosticText.visible(title(difference)))
          .append(difference.announcement().isPresent() ? " (announced)\n" : "\n");
      rows(difference)
          .forEach(
              row ->
                  text.append(
                      "  %-9s %s\n"
                          .formatted(row.getKey(), DiagnosticText.visible(row.getValue()))));
    }
    text.append("\nNot tried:\n");
    result
        .untried()
        .forEach(what -> text.append("  ").append(DiagnosticText.visible(what)).append("\n"));
    text.append("\n").append(result.extent()).append("\n");
    return text + (result.differences().isEmpty() ? "" : result.verdict() + "\n");
  }

  public static String html(VerifyResult result) {
    StringOutput page = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render("verify/report.jte", result, page);
    return page.toString();
  }

  /** That of the rehearsal's report. */
  public static String style() {
    return ClassResource.read(Page.class, "report.css").text();
  }

  public static String json(VerifyResult result) throws IOException {
    ObjectMapper json =
        JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();
    ObjectNode root = json.createObjectNode();
    root.put("format", FORMAT)
        .put("verdict", result.verdict())
        .put("status", result.exitStatus())
        .put("slurm", result.slurmVersion());
    root.putPOJO("counts", result.counts());
    ArrayNode all = root.putArray("differences");
    for (Difference difference : result.differences()) {
      all.addObject()
          .put("area", English.of(difference.area()))
          .put("subject", difference.subject())
          .put("announced", difference.announcement().isPresent())
          .put("announcement", difference.announcement().orElse(null))
          .putPOJO("old_lines", difference.oldLines())
          .put("job", difference.job())
          .put("old_outcome", difference.oldOutcome())
          .put("slurm_outcome", difference.slurmOutcome())
          .putPOJO("slurm_lines", difference.slurmLines())
          .putPOJO("users", difference.users());
    }
    root.putPOJO("not_tried", result.untried());
    return json.writerWithDefaultPrettyPrinter().writeValueAsString(root) + "\n";
  }
}
