package org.qferry.migration.history;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;

/**
 * The Standard Workload Format: 18 numbers for each job, of which -1 is unknown, under a header of
 * comments.
 */
final class SwfLog implements LogFormat {
  private static final Pattern ROW = Pattern.compile("\\s*[0-9]+(\\s+-?[0-9.]+){4}");
  private static final Pattern HEADER =
      Pattern.compile(
          "\\s*;\\s*(UnixStartTime|MaxNodes|MaxProcs|Queue):\\s*([0-9]{1,11})\\s*\\[?([A-Za-z][\\w.-]*)?",
          Pattern.CASE_INSENSITIVE);

  /** Above any cluster's count of CPUs. */
  private static final int MOST_CPUS = 100_000_000;

  /** The columns, in their order. */
  private enum Column {
    JOB,
    SUBMIT_TIME,
    WAIT_TIME,
    RUN_TIME,
    CPUS_HELD,
    CPU_TIME_EACH,
    MEMORY_USED,
    CPUS_ASKED,
    TIME_ASKED,
    MEMORY_ASKED,
    STATUS,
    USER,
    GROUP,
    PROGRAM,
    QUEUE,
    PARTITION,
    PRECEDING_JOB,
    THINK_TIME
  }

  private static final List<Column> COLUMNS = List.of(Column.values());

  private final SharedLogState shared;
  private final Map<Long, String> queueNames = new HashMap<>();
  private final long[] row = new long[COLUMNS.size()];
  private final Map<List<Long>, LoggedJob.Owner> owners = new HashMap<>();
  private final Map<List<Long>, LoggedJob.Ask> asks = new HashMap<>();
  private long firstSecond;

  SwfLog(SharedLogState shared) {
    this.shared = shared;
  }

  static boolean recognises(String line) {
    return ROW.matcher(line).lookingAt();
  }

  void comment(String line) {
    Matcher header = HEADER.matcher(line);
    if (header.lookingAt()) {
      long number = Long.parseLong(header.group(2));
      int count = (int) Math.min(number, MOST_CPUS);
      switch (header.group(1).toLowerCase(Locale.ROOT)) {
        case "unixstarttime" -> firstSecond = number;
        case "maxnodes" -> shared.machineHas(count, 0);
        case "maxprocs" -> shared.machineHas(0, count);
        default ->
            Optional.ofNullable(header.group(3))
                .filter(name -> !queueNames.containsValue(name))
                .ifPresent(name -> queueNames.put(number, name));
      }
    }
  }

  @Override
  public Optional<LoggedJob> read(String line) throws SyntaxException {
    split(line);
    // These are the parts of a job that was swapped out. It has a line for the whole as well.
    if (get(Column.STATUS) >= 2 && get(Column.STATUS) <= 4) {
      return Optional.empty();
    }
    if (get(Column.SUBMIT_TIME) < 0) {
      throw new SyntaxException("the job has no submit time", 0, 0);
    }
    long cpus = get(Column.CPUS_HELD) > 0 ? get(Column.CPUS_HELD) : get(Column.CPUS_ASKED);
    if (cpus > MOST_CPUS) {
      throw new SyntaxException("no cluster has " + cpus + " processors", 0, 0);
    }
    long length = length();
    boolean ran = length >= 0 && cpus > 0;
    if (ran && get(Column.WAIT_TIME) < 0) {
      shared.guess("the trace gives no wait, so the job counts as having started at once");
    }
    long submitted = firstSecond + get(Column.SUBMIT_TIME);
    long started = submitted + Math.max(0, get(Column.WAIT_TIME));
    return Optional.of(
        new LoggedJob(
            Long.toString(get(Column.JOB)),
            owner(),
            ask(Math.max(1, cpus)),
            Math.max(0, get(Column.TIME_ASKED)),
            submitted,
            submitted,
            ran ? started : LoggedJob.NEVER,
            started + (ran ? length : 0),
            ran ? (int) cpus : 0,
            List.of()));
  }

  private long length() {
    if (get(Column.RUN_TIME) < 0 && get(Column.CPU_TIME_EACH) > 0) {
      shared.guess("the trace gives no run time, so the CPU time of each processor stands for it");
      return get(Column.CPU_TIME_EACH);
    }
    return get(Column.RUN_TIME);
  }

  private LoggedJob.Owner owner() {
    return owners.computeIfAbsent(
        List.of(get(Column.USER), get(Column.GROUP)),
        ids ->
            new LoggedJob.Owner(
                ids.get(0) < 0 ? "unknown" : "user" + ids.get(0),
                ids.get(1) < 0 ? "" : "group" + ids.get(1),
                "",
                ""));
  }

  /** Processors anywhere, and so many kilobytes for each. */
  private LoggedJob.Ask ask(long cpus) {
    long queue = get(Column.QUEUE);
    long memory = get(Column.MEMORY_ASKED);
    return asks.computeIfAbsent(
        List.of(queue, cpus, memory),
        key ->
            new LoggedJob.Ask(
                Dialect.PBS,
                queue < 0 ? "" : queueNames.getOrDefault(queue, "queue" + queue),
                memory > 0
                    ? List.of("-lprocs=" + cpus, "-lpmem=" + memory + "kb")
                    : List.of("-lprocs=" + cpus)));
  }

  @SuppressWarnings("EnumOrdinal") // the format fixes the order
  private long get(Column column) {
    return row[column.ordinal()];
  }

  private void split(String line) throws SyntaxException {
    int to = 0;
    for (int i = 0; i < row.length; i++) {
      int from = to;
      while (from < line.length() && line.charAt(from) <= ' ') {
        from++;
      }
      if (from == line.length()) {
        throw new SyntaxException("the line has " + i + " of its 18 fields", from, from);
      }
      to = from;
      while (to < line.length() && line.charAt(to) > ' ') {
        to++;
      }
      row[i] = value(line, from, to, COLUMNS.get(i));
    }
  }

  /** A fraction is rounded. */
  private static long value(String line, int from, int to, Column column) throws SyntaxException {
    double value;
    try {
      value =
          isPlain(line, from, to)
              ? (double) Long.parseLong(line, from, to, 10)
              : Double.parseDouble(line.substring(from, to));
    } catch (NumberFormatException notOne) {
      value = Double.NaN;
    }
    if (!(Math.abs(value) <= LoggedJob.LATEST / 4.0)) {
      throw new SyntaxException(
          "the field for the "
              + column.name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + " is not a number that it could be",
          from,
          to);
    }
    return Math.round(value);
  }

  private static boolean isPlain(String line, int from, int to) {
    for (int at = from; at < to; at++) {
      if (line.charAt(at) == '.' || line.charAt(at) > '9') {
        return false;
      }
    }
    return true;
  }
}
