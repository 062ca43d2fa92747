package org.qferry.cli.script;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.model.text.English;

/** A request laid out for people: a setting, its value and its origin on each line. */
final class RequestText {
  private static final int WIDEST_VALUE = 44;

  private record Row(String name, String value, Origin origin) {}

  private RequestText() {}

  static String of(String path, JobRequest request) {
    List<Row> rows = new ArrayList<>();
    RequestJson.shown(request)
        .forEach(
            (key, setting) -> {
              if (key.equals(Resources.CHUNKS)) {
                addChunks(request.chunks(), rows);
              } else {
                rows.add(row("", key, setting));
              }
            });
    int names = rows.stream().mapToInt(row -> row.name.length()).max().orElse(1);
    int values =
        Math.min(WIDEST_VALUE, rows.stream().mapToInt(row -> row.value.length()).max().orElse(1));
    String layout = "\n  %-" + names + "s  %-" + values + "s  %s";

    String system = Profiles.of(request).names().scripts();
    return DiagnosticText.visible(
            "%s: %s job, %s".formatted(path, system, English.counted(request.fewestCpus(), "CPU")))
        + rows.stream()
            .map(row -> layout.formatted(row.name, row.value, place(row.origin)))
            .collect(joining());
  }

  private static void addChunks(List<Chunk> chunks, List<Row> rows) {
    for (int i = 0; i < chunks.size(); i++) {
      String prefix = chunks.size() == 1 ? "" : "chunk " + (i + 1) + ": ";
      chunks
          .get(i)
          .settings()
          .entries()
          .forEach((key, setting) -> rows.add(row(prefix, key, setting)));
    }
  }

  private static Row row(String prefix, Key<?, ?> key, Sourced<?> setting) {
    return new Row(
        prefix + key.id().replace('_', ' '),
        DiagnosticText.visible(ValueText.of(setting.value())),
        setting.origin());
  }

  private static String place(Origin origin) {
    return origin instanceof Span span ? "line " + span.line() : origin.describe();
  }
}
