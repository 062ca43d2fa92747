package org.qferry.shims.lsf;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code bjobs -o "field[:width] ... [delimiter='c']"}. */
final class ChosenFields {
  private static final Pattern DELIMITER =
      Pattern.compile("(?i)delimiter=(['\"]?)(.+?)\\1(?=\\s|$)");
  private static final Pattern COLUMN = Pattern.compile("(\\w+)(?::(-?)([0-9]{0,4}))?");
  private static final int INVALID_FIELD = 99;

  /**
   * @param names its title first, then its other names
   */
  private record Field(List<String> names, BiFunction<LsfJob, ZoneId, Object> value) {}

  private static final List<Field> FIELDS =
      List.of(
          field("jobid id", job -> job.job().id().number()),
          field("jobindex", job -> job.job().id().index().orElse(0)),
          field("stat", LsfJob::status),
          field("user", job -> job.job().owner().user()),
          field("queue", job -> job.job().queue()),
          field("job_name name", LsfJob::name),
          field("proj_name proj project", LsfJob::project),
          field("command cmd", LsfJob::command),
          field("from_host", LsfJob::fromHost),
          field("first_host", job -> job.slots().stream().findFirst().orElse("")),
          field("exec_host", LsfJob::countedHosts),
          field("slots", job -> job.slots().isEmpty() ? "" : job.slots().size()),
          field("exit_code", job -> job.exitCode().map(Object::toString).orElse("")),
          field(
              "pend_reason",
              job -> job.reason().filter(reason -> job.job().isWaiting()).orElse("")),
          time("submit_time", job -> Optional.of(job.submission().submitted())),
          time("start_time", job -> job.run().map(Run::started)),
          time("finish_time", job -> job.ending().map(Ending::at)));

  private record Column(Field field, int width, boolean right) {
    String cell(String text) {
      return width == 0
          ? text
          : right
              ? Text.right(Text.head(text, width), width)
              : Text.left(Text.head(text, width), width);
    }
  }

  private ChosenFields() {}

  private static Field field(String names, Function<LsfJob, Object> value) {
    return new Field(List.of(names.split(" ")), (job, zone) -> value.apply(job));
  }

  private static Field time(String name, Function<Job, Optional<Instant>> value) {
    return new Field(
        List.of(name),
        (job, zone) ->
            value
                .apply(job.job())
                .map(time -> JobTable.SHORT_TIME.format(time.atZone(zone)))
                .orElse(""));
  }

  static void print(List<LsfJob> jobs, Invocation call, Options options) throws Complaint {
    Matcher delimiters = DELIMITER.matcher(options.value("-o").orElseThrow());
    String delimiter = delimiters.find() ? delimiters.group(2) : " ";
    List<Column> columns = new ArrayList<>();
    for (String word : delimiters.replaceAll("").strip().split("\\s+")) {
      columns.add(column(word, call));
    }
    if (!options.has("-noheader")) {
      call.out()
          .println(
              columns.stream()
                  .map(
                      column -> column.cell(column.field().names().get(0).toUpperCase(Locale.ROOT)))
                  .collect(joining(delimiter)));
    }
    ZoneId zone = call.now().getZone();
    for (LsfJob job : jobs) {
      call.out()
          .println(
              columns.stream()
                  .map(
                      column -> {
                        String text = column.field().value().apply(job, zone).toString();
                        return column.cell(text.isEmpty() ? "-" : text);
                      })
                  .collect(joining(delimiter)));
    }
  }

  private static Column column(String word, Invocation call) throws Complaint {
    Matcher parts = COLUMN.matcher(word.toLowerCase(Locale.ROOT));
    Optional<Field> field =
        parts.matches()
            ? FIELDS.stream().filter(known -> known.names().contains(parts.group(1))).findFirst()
            : Optional.empty();
    if (field.isEmpty()) {
      call.out().println("Invalid field specs " + word);
      throw new Complaint(INVALID_FIELD, "");
    }
    String width = Objects.toString(parts.group(3), "");
    return new Column(
        field.get(), width.isEmpty() ? 0 : Integer.parseInt(width), "-".equals(parts.group(2)));
  }
}
