package org.qferry.dialects.torque.queue;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;

/**
 * The attributes of a job or an array, from any of the forms that Torque keeps them in.
 *
 * @param values by the names that {@code qstat -f} uses, with one char for each byte
 * @param variables absent where the form does not show where one ends
 */
record JobFile(Map<String, String> values, Optional<Environment> variables) {
  static final String ID = "Job_Id";
  static final String VARIABLES = "Variable_List";

  private static final Pattern JOB_ID =
      Pattern.compile("([0-9]{1,9})(?:\\[]|[\\[-]([0-9]{1,9})]?)?(?:[.].*)?");
  private static final Pattern TAG = Pattern.compile("<(/?)([A-Za-z_][\\w.-]*+)[^<>]*?(/?)>");
  private static final Pattern ENTITY =
      Pattern.compile("&(?:#x([0-9a-fA-F]{1,5})|#([0-9]{1,6})|(lt|gt|amp|quot|apos));");
  private static final Map<String, String> ENTITIES =
      Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "apos", "'");

  private static final String RUNNING = "4";
  private static final String COMPLETE = "6";
  private static final int ID_AT = 40;
  private static final int ATTRIBUTES_AT = 2248;
  private static final int LENGTHS_AT = 56;
  private static final int NAME_AT = 80;
  private static final int END_OF_ATTRIBUTES = -711;

  /** A .JB or a .TA. */
  static JobFile read(Path file) throws IOException {
    Bytes contents = StateFiles.read(file);
    try {
      if (!isXml(contents)) {
        return ofMemoryDump(contents);
      }
      Map<String, String> values = elements(contents.raw(), "job");
      values.put(ID, values.getOrDefault("jobid", ""));
      heedState(values, values.getOrDefault("state", ""));
      return new JobFile(
          values, unescapedVariables(Objects.toString(values.remove(VARIABLES), "")));
    } catch (SyntaxException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
  }

  static boolean isXml(Bytes contents) {
    return contents.slice(0, Math.min(contents.length(), 16)).raw().contains("<?xml");
  }

  /** One {@code <Job>} of {@code qstat -x}. */
  static JobFile ofListing(String raw) throws SyntaxException {
    Map<String, String> values = elements(raw, "Job");
    return new JobFile(
        values, Optional.of(escapedVariables(Objects.toString(values.remove(VARIABLES), ""), ',')));
  }

  /**
   * Torque writes a variable's control characters and any bytes as they are, which no parser of XML
   * takes.
   */
  static Map<String, String> elements(String raw, String root) throws SyntaxException {
    Map<String, String> values = new LinkedHashMap<>();
    Deque<String> open = new ArrayDeque<>();
    Matcher tag = TAG.matcher(raw).region(Math.max(0, raw.indexOf("<" + root + ">")), raw.length());
    int textAt = -1;
    while (tag.find()) {
      if (tag.group(1).isEmpty()) {
        if (tag.group(3).isEmpty()) {
          open.push(tag.group(2));
          textAt = tag.end();
        }
        continue;
      } else if (!tag.group(2).equals(open.poll())) {
        break;
      } else if (open.isEmpty()) {
        return values;
      } else if (textAt >= 0) {
        String parent = open.element();
        values.put(
            (parent.equals(root) || parent.equals("attributes") ? "" : parent + ".") + tag.group(2),
            unescaped(raw.substring(textAt, tag.start())));
      }
      textAt = -1;
    }
    throw new SyntaxException("is damaged: its XML is not whole", 0, 0);
  }

  private static String unescaped(String raw) {
    return ENTITY
        .matcher(raw)
        .replaceAll(
            entity ->
                Matcher.quoteReplacement(
                    entity.group(3) != null
                        ? requireNonNull(ENTITIES.get(entity.group(3)))
                        : Bytes.of(
                                Character.toString(
                                    entity.group(1) != null
                                        ? Integer.parseInt(entity.group(1), 16)
                                        : Integer.parseInt(entity.group(2))))
                            .raw()));
  }

  /** Torque 2 to 4, on x86-64. */
  private static JobFile ofMemoryDump(Bytes contents) throws SyntaxException {
    String raw = contents.raw();
    ByteBuffer numbers = ByteBuffer.wrap(contents.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    if (!raw.startsWith("Job_Name\0", ATTRIBUTES_AT + NAME_AT)) {
      throw new SyntaxException(
          "is damaged, or is neither XML nor a job as Torque 2.5 to 4.2 saves it on x86-64", 0, 0);
    }
    Map<String, String> values = new LinkedHashMap<>(Map.of(ID, upToNul(raw.substring(ID_AT))));
    for (int at = ATTRIBUTES_AT; at + LENGTHS_AT + Integer.BYTES <= raw.length(); ) {
      int size = numbers.getInt(at + LENGTHS_AT);
      if (size == END_OF_ATTRIBUTES) {
        heedState(values, Integer.toString(numbers.getInt(Integer.BYTES)));
        return new JobFile(
            values,
            Optional.of(escapedVariables(Objects.toString(values.remove(VARIABLES), ""), '\n')));
      } else if (size <= NAME_AT || size > raw.length() - at) {
        break;
      }
      String[] parts = raw.substring(at + NAME_AT, at + size).split("\0", 4);
      boolean hasResource = numbers.getInt(at + LENGTHS_AT + 2 * Integer.BYTES) > 0;
      if (parts.length < (hasResource ? 3 : 2)) {
        break;
      }
      String value = parts[hasResource ? 2 : 1];
      // A list has a line for each item.
      values.put(
          parts[0] + (hasResource ? "." + parts[1] : ""),
          parts[0].equals(VARIABLES) || !value.endsWith("\n")
              ? value
              : value.strip().replace('\n', ','));
      at += size;
    }
    throw new SyntaxException("is damaged: it ends too soon", 0, 0);
  }

  /** The server may save only a job's fixed fields, so its letter can be behind their state. */
  private static void heedState(Map<String, String> values, String state) {
    values.computeIfPresent(
        "job_state",
        (name, letter) ->
            state.equals(COMPLETE)
                ? "C"
                : state.equals(RUNNING) && !letter.matches("[RSEC]") ? "R" : letter);
  }

  private static String upToNul(String raw) {
    return raw.substring(0, Math.max(0, raw.indexOf('\0')));
  }

  private static Environment escapedVariables(String list, char separator) {
    List<Bytes> entries = new ArrayList<>();
    StringBuilder entry = new StringBuilder();
    for (int at = 0; at <= list.length(); at++) {
      if (at == list.length() || list.charAt(at) == separator) {
        entries.add(Bytes.ofRaw(entry.toString()));
        entry.setLength(0);
      } else {
        at +=
            list.charAt(at) == '\\'
                    && at + 1 < list.length()
                    && ",\\\n\"'".indexOf(list.charAt(at + 1)) >= 0
                ? 1
                : 0;
        entry.append(list.charAt(at));
      }
    }
    return Environment.of(entries);
  }

  /**
   * {@code A=1,B=2} may be one variable. Only Torque's own names, and what follows a host's, surely
   * start one.
   */
  private static Optional<Environment> unescapedVariables(String list) {
    String[] entries = list.split(",(?=[^,=]+=)", -1);
    boolean isSure =
        IntStream.range(1, entries.length)
            .allMatch(
                at ->
                    entries[at].startsWith("PBS_")
                        || entries[at - 1].matches("PBS_O_(SERVER|HOST)=.*"));
    return Optional.of(Environment.of(Stream.of(entries).map(Bytes::ofRaw).toList()))
        .filter(split -> isSure);
  }

  Optional<Bytes> bytes(String name) {
    return Optional.ofNullable(values.get(name)).filter(raw -> !raw.isEmpty()).map(Bytes::ofRaw);
  }

  Optional<String> text(String name) {
    return bytes(name).map(Bytes::text);
  }

  Optional<Long> number(String name) {
    return text(name).filter(text -> text.matches("-?[0-9]{1,15}")).map(Long::parseLong);
  }

  Optional<Instant> time(String name) {
    return number(name).filter(seconds -> seconds > 0).map(Instant::ofEpochSecond);
  }

  boolean is(String name) {
    return text(name).filter(text -> text.matches("(?i)1|true")).isPresent();
  }

  /** Absent if it is none. An array's own has no index. */
  static Optional<JobId> id(String text) {
    Matcher parts = JOB_ID.matcher(text);
    return parts.matches() ? Optional.of(OptionValues.jobId(parts)) : Optional.empty();
  }

  /**
   * With what only a listing has: exact variables, the resources that came from defaults, and a
   * queue that the job entered later, since Torque does not always save a job that it has moved.
   */
  JobFile completedBy(JobFile listed) {
    Map<String, String> all = new LinkedHashMap<>(values);
    listed.values.forEach(
        (name, value) -> {
          if (name.startsWith("Resource_List.")) {
            all.putIfAbsent(name, value);
          } else if (name.equals("queue")
              && listed.number("qtime").orElse(0L) > number("qtime").orElse(Long.MAX_VALUE)) {
            all.put(name, value);
          }
        });
    return new JobFile(all, variables.or(listed::variables));
  }
}
