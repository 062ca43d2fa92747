package org.qferry.shims.lsf.report;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;
import org.qferry.shims.text.Text;

/** {@code -o "field[:[-][width][:unit]] ... [delimiter='c']"}, as a table or as JSON. */
public final class ChosenFields<T> {
  private static final Pattern DELIMITER =
      Pattern.compile("(?i)delimiter=(['\"]?)(.+?)\\1(?=\\s|$)");
  private static final Pattern COLUMN =
      Pattern.compile("([%\\w]+)(?::(-?)([0-9]{0,4})(?::([kmgtp])b?)?)?");
  private static final int INVALID_FIELD = 99;

  private final ShimCall call;
  private final List<OutputField<T>> choices;
  private final BiFunction<T, Optional<Character>, T> inUnit;
  private final List<OutputTable.Column<T>> columns = new ArrayList<>();
  private final OutputTable<T> table;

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

  /** Prints the rows and returns true, if the call chooses their fields. */
  public static <T> boolean printIfAsked(
      ShimCall call, String kind, List<OutputField<T>> choices, List<T> rows)
      throws Complaint, IOException {
    String variable = "LSB_" + call.command().toUpperCase(Locale.ROOT) + "_FORMAT";
    Optional<String> format =
        call.value("-o")
            .or(
                () ->
                    call.environment()
                        .get(variable)
                        .filter(given -> !given.isBlank() && !call.hasAny("-l", "-r", "-w")));
    if (format.isEmpty() && call.has("-json")) {
      throw Lsf.failure(call.command() + ": -json needs -o, to name the fields");
    } else if (format.isPresent()) {
      ChosenFields<T> fields = new ChosenFields<>(call, format.get(), choices, (row, unit) -> row);
      if (call.has("-json")) {
        fields.printJson(kind, rows, List.of());
      } else {
        fields.print(rows);
      }
    }
    return format.isPresent();
  }

  /**
   * @param inUnit a row that gives its sizes in K, M, G, T or P
   */
  public ChosenFields(
      ShimCall call,
      String format,
      List<OutputField<T>> choices,
      BiFunction<T, Optional<Character>, T> inUnit)
      throws Complaint {
    this.call = call;
    this.choices = choices;
    this.inUnit = inUnit;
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
    List<OutputField<T>> fields =
        choices.stream()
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
    for (OutputField<T> field : fields) {
      int width = given.isEmpty() ? field.width() : Integer.parseInt(given);
      OutputField<T> sized =
          new OutputField<>(
              field.title(), width, field.names(), row -> field.value(inUnit.apply(row, unit)));
      columns.add(
          new OutputTable.Column<>(
              sized, width, "-".equals(parts.group(2)), OutputTable::head, ""));
    }
  }

  public void print(List<T> rows) {
    Lsf.header(call, table.header());
    rows.forEach(row -> call.println(table.line(column -> shown(column, row))));
  }

  /** A name keeps its end, where an array's index is. */
  private String shown(OutputTable.Column<T> column, T row) {
    String value = column.field().value(row).toString();
    boolean keepsEnd = column.width() > 0 && column.field().title().equals("JOB_NAME");
    return value.isEmpty() ? "-" : keepsEnd ? Text.tail(value, column.width(), "*") : value;
  }

  /**
   * @param kind the member that counts the rows
   * @param unknown ids that name no job, each of which gets a record with an error
   */
  public void printJson(String kind, List<T> rows, List<String> unknown) throws IOException {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("COMMAND", call.command())
            .put(kind, rows.size() + unknown.size());
    ArrayNode records = document.putArray("RECORDS");
    for (T row : rows) {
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
