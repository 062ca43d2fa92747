package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.Text;

/** {@code bjobs -o "field[:[-][width][:unit]] ... [delimiter='c']"}, as a table or as JSON. */
final class ChosenFields {
  private static final Pattern DELIMITER =
      Pattern.compile("(?i)delimiter=(['\"]?)(.+?)\\1(?=\\s|$)");
  private static final Pattern COLUMN =
      Pattern.compile("([%\\w]+)(?::(-?)([0-9]{0,4})(?::([kmgtp])b?)?)?");
  private static final int INVALID_FIELD = 99;

  private final LsfCall asked;
  private final String delimiter;
  private final List<Column> columns = new ArrayList<>();

  /**
   * @param width 0 for as wide as each value
   */
  private record Column(JobFields.Field field, int width, boolean right, Optional<Character> unit) {
    String cell(String text) {
      if (width == 0) {
        return text;
      }
      return right
          ? Text.right(Text.head(text, width), width)
          : Text.left(Text.head(text, width), width);
    }

    /** A name keeps its end, where an array's index is. */
    String valueCell(String value) {
      boolean keepsEnd = width > 0 && field.title().equals("JOB_NAME");
      return cell(value.isEmpty() ? "-" : keepsEnd ? Text.tail(value, width, "*") : value);
    }
  }

  /** IBM's layout. A class of its own, so that only {@code -json} pays for loading Jackson. */
  private static final class Json {
    static final ObjectWriter WRITER =
        new ObjectMapper()
            .writer(
                new DefaultPrettyPrinter(
                        Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.NONE)
                            .withArrayEmptySeparator("\n  "))
                    .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));

    private Json() {}
  }

  ChosenFields(LsfCall asked, String format) throws Complaint {
    this.asked = asked;
    Matcher delimiters = DELIMITER.matcher(format);
    this.delimiter = delimiters.find() ? delimiters.group(2) : " ";
    for (String word : delimiters.replaceAll("").strip().split("\\s+", -1)) {
      add(word);
    }
  }

  private void add(String word) throws Complaint {
    Matcher parts = COLUMN.matcher(word.toLowerCase(Locale.ROOT));
    String name = parts.matches() ? parts.group(1) : "";
    List<JobFields.Field> fields =
        JobFields.ALL.stream()
            .filter(field -> name.equals("all") || field.names().contains(name))
            .toList();
    if (fields.isEmpty()) {
      asked.out().println("Invalid field specs " + word);
      throw new Complaint(INVALID_FIELD, "");
    }
    String width = parts.group(3);
    for (JobFields.Field field : fields) {
      columns.add(
          new Column(
              field,
              width == null ? 0 : width.isEmpty() ? field.width() : Integer.parseInt(width),
              "-".equals(parts.group(2)),
              Optional.ofNullable(parts.group(4))
                  .map(unit -> Character.toUpperCase(unit.charAt(0)))));
    }
  }

  void print(List<LsfJob> jobs) {
    asked.header(
        columns.stream()
            .map(column -> column.cell(column.field().title()))
            .collect(joining(delimiter)));
    ZonedDateTime now = asked.call().now();
    for (LsfJob job : jobs) {
      asked
          .out()
          .println(
              columns.stream()
                  .map(column -> column.valueCell(value(column, job, now)))
                  .collect(joining(delimiter)));
    }
  }

  /**
   * @param unknown ids that name no job, each of which gets a record with an error
   */
  void printJson(List<LsfJob> jobs, List<String> unknown) throws IOException {
    ZonedDateTime now = asked.call().now();
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("COMMAND", "bjobs")
            .put("JOBS", jobs.size() + unknown.size());
    ArrayNode records = document.putArray("RECORDS");
    for (LsfJob job : jobs) {
      ObjectNode members = records.addObject();
      columns.forEach(
          column -> members.put(column.field().title(), Text.plain(value(column, job, now))));
    }
    for (String id : unknown) {
      records
          .addObject()
          .put("JOBID", Text.plain(id))
          .put("ERROR", Text.plain(JobChoice.notFound(id)));
    }
    asked.out().println(Json.WRITER.writeValueAsString(document));
  }

  private String value(Column column, LsfJob job, ZonedDateTime now) {
    return column
        .field()
        .value()
        .apply(new JobFields.Row(job, asked.cluster(), now, column.unit()))
        .toString();
  }
}
