package org.qferry.migration.carry;

import static java.util.stream.Collectors.joining;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.text.English;
import org.qferry.model.text.Ranges;

/**
 * What a carry has done, or would do.
 *
 * @param suffix of a job's id: a dot and Torque's server, or nothing
 * @param outcomes in the order of their ids
 * @param siteChanges in sentences without their last stop, as are the warnings
 */
public record CarryResult(
    boolean isDryRun,
    String suffix,
    List<Outcome> outcomes,
    List<String> siteChanges,
    List<String> warnings) {
  /** Jobs, or elements of one array, with one outcome. */
  public record Row(String ids, Outcome first) {}

  public long count(Outcome.Result result) {
    return outcomes.stream().filter(each -> each.result() == result).count();
  }

  public int exitStatus() {
    return count(Outcome.Result.CANNOT_MOVE) + count(Outcome.Result.DOES_NOT_FIT) > 0
            || !warnings.isEmpty()
        ? 1
        : 0;
  }

  public String verdict() {
    String counts =
        Stream.of(Outcome.Result.values())
            .filter(result -> count(result) > 0)
            .map(result -> count(result) + " " + result)
            .collect(joining(", "));
    return (isDryRun ? "A dry run, so nothing is changed. " : "")
        + "Jobs and elements: "
        + (counts.isEmpty() ? "none" : counts)
        + ".";
  }

  public List<Row> rows(Outcome.Result result) {
    Map<List<Object>, List<Outcome>> alike =
        outcomes.stream()
            .filter(each -> each.result() == result)
            .collect(
                Collectors.groupingBy(
                    each -> List.of(each.id().number(), each.queue(), each.detail()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return alike.values().stream()
        .map(
            some -> {
              String indexes =
                  Ranges.of(
                      some.stream()
                          .flatMapToInt(each -> each.id().index().stream())
                          .boxed()
                          .toList());
              return new Row(
                  some.get(0).id().number()
                      + (indexes.isEmpty() ? "" : "[" + indexes + "]")
                      + suffix,
                  some.get(0));
            })
        .toList();
  }

  /** What is left to do. */
  public List<String> nextSteps() {
    return count(Outcome.Result.LEFT) == 0
        ? List.of()
        : List.of(
            "Keep the nodes of the jobs that are left out of the new cluster. When some have ended, save the queue again and carry the new copy");
  }

  /** A dry run gives every job that has not ended. A real one gives those that need attention. */
  public String text() {
    List<String> lines = new ArrayList<>();
    for (Outcome.Result result : Outcome.Result.values()) {
      boolean isShown =
          isDryRun
              ? result != Outcome.Result.FINISHED
              : result.compareTo(Outcome.Result.MOVED) < 0 || result == Outcome.Result.SETTLED;
      for (Row row : isShown ? rows(result) : List.<Row>of()) {
        lines.add(
            "%-14s %-10s %s%s"
                .formatted(
                    row.ids(),
                    row.first().owner(),
                    result,
                    row.first().detail().isEmpty() ? "" : ": " + row.first().detail()));
      }
    }
    siteChanges.forEach(change -> lines.add(English.capitalised(change) + "."));
    warnings.forEach(warning -> lines.add("warning: " + warning + "."));
    lines.add(verdict());
    nextSteps().forEach(step -> lines.add(step + "."));
    return lines.stream()
        .map(line -> line.lines().map(DiagnosticText::visible).collect(joining("\n", "", "\n")))
        .collect(joining());
  }

  /** A line for each job and element. */
  public String table() {
    StringBuilder table = new StringBuilder("old_id\tnew_id\towner\tqueue\tfate\tdetail\n");
    for (Outcome each : outcomes) {
      String index = each.id().index().isPresent() ? "_" + each.id().index().getAsInt() : "";
      String own =
          each.newNumber().stream()
              .mapToObj(
                  number -> number == each.id().number() ? each.id() + suffix : number + index)
              .findFirst()
              .orElse("");
      table.append(
          Stream.of(
                  each.id() + suffix,
                  own,
                  each.owner(),
                  each.queue(),
                  each.result().toString(),
                  each.detail())
              // A spreadsheet would take these for the start of a formula.
              .map(
                  cell ->
                      DiagnosticText.visible(cell.replaceAll("\\s", " "))
                          .replaceFirst("^[-=+@\"]", "'$0"))
              .collect(joining("\t", "", "\n")));
    }
    return table.toString();
  }

  public String html() {
    StringOutput page = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render("carry/report.jte", this, page);
    return page.toString();
  }
}
