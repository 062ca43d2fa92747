package org.qferry.shims.lsf.list;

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
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;
import org.qferry.shims.text.Text;

/** {@code bjobs -o "field[:[-][width][:unit]] ... [delimiter='c']"}, as a table or as JSON. */
final class ChosenFields {
  private static final Pattern DELIMITER =
      Pattern.compile("(?i)delimiter=(['\"]?)(.+?)\\1(?=\\s|$)");
  private static final Pattern COLUMN =
      Pattern.compile("([%\\w]+)(?::(-?)([0-9]{0,4})(?::([kmgtp])b?)?)?");
  private static final int INVALID_FIELD = 99;

  private final ShimCall call;
  private final List<OutputTable.Column<JobFields.Row>> columns = new ArrayList<>();
  private final OutputTable<JobFields.Row> table;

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

  ChosenFields(ShimCall call, String format) throws Complaint {
    this.call = call;
    Matcher delimiters = DELIMITER.matcher(format);
    String delimiter = delimiters.find() ? delimiters.group(2) : " ";
    for (String word : delimiters.replaceAll("").strip().split("\\s+", -1)) {
      add(word);
    }
    this.table = OutputTable.delimited(columns, delimiter);
  }

  private void add(String word) throws Complaint {
    Matcher parts = COLUMN.matcher(word.toLowerCase(Locale.ROOT));
    String name = parts.matches() ? parts.group(1) : "";
    List<OutputField<JobFields.Row>> fields =
        JobFields.ALL.stream()
            .filter(
                field ->
                    name.equals("all")
                        || field.title().equalsIgnoreCase(name)
                        || field.names().contains(name))
            .toList();
    if (fields.isEmpty()) {
      call.println("Invalid field specs " + word);
      throw new Complaint(INVALID_FIELD, "");
    }
    String given = Objects.toString(parts.group(3), "0");
    Optional<Character> unit =
        Optional.ofNullable(parts.group(4)).map(letter -> Character.toUpperCase(letter.charAt(0)));
    for (OutputField<JobFields.Row> field : fields) {
      int width = given.isEmpty() ? field.width() : Integer.parseInt(given);
      OutputField<JobFields.Row> inUnit =
          new OutputField<>(field.title(), width, field.names(), row -> field.value(row.in(unit)));
      columns.add(
          new OutputTable.Column<>(
              inUnit, width, "-".equals(parts.group(2)), OutputTable::head, ""));
    }
  }

  void print(List<LsfJob> jobs) {
    Lsf.header(call, table.header());
    rows(jobs).forEach(row -> call.println(table.line(column -> shown(column, row))));
  }

  /** A name keeps its end, where an array's index is. */
  private static String shown(OutputTable.Column<JobFields.Row> column, JobFields.Row row) {
    String value = column.field().value(row).toString();
    boolean keepsEnd = column.width() > 0 && column.field().title().equals("JOB_NAME");
    return value.isEmpty() ? "-" : keepsEnd ? Text.tail(value, column.width(), "*") : value;
  }

  private List<JobFields.Row> rows(List<LsfJob> jobs) {
    ZonedDateTime now = call.now();
    return jobs.stream()
        .map(job -> new JobFields.Row(job, call.cluster(), now, Optional.empty()))
        .toList();
  }

  /**
   * @param unknown ids that name no job, each of which gets a record with an error
   */
  void printJson(List<LsfJob> jobs, List<String> unknown) throws IOException {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("COMMAND", "bjobs")
            .put("JOBS", jobs.size() + unknown.size());
    ArrayNode records = document.putArray("RECORDS");
    for (JobFields.Row row : rows(jobs)) {
      ObjectNode members = records.addObject();
      columns.forEach(
          each ->
              members.put(each.field().title(), Text.plain(each.field().value(row).toString())));
    }
    for (String id : unknown) {
      records
          .addObject()
          .put("JOBID", Text.plain(id))
          .put("ERROR", Text.plain(JobSelection.notFound(id)));
    }
    call.println(Json.WRITER.writeValueAsString(document));
  }
}
