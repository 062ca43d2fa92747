package org.qferry.migration.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;

/**
 * Torque's accounting log: {@code DATE TIME;TYPE;ID;KEY=VALUE ...}. A record of type E tells all of
 * a job.
 */
final class TorqueLog implements LogFormat {
  private static final Pattern HEAD =
      Pattern.compile("[0-9]{2}/[0-9]{2}/[0-9]{4} [0-9]{2}:[0-9]{2}:[0-9]{2};([A-Za-z]);([^;]*);");
  private static final String RESOURCE = "Resource_List.";

  /** The server works the first two out from {@code nodes}, and the third is kept apart. */
  private static final Set<String> NOT_OPTIONS = Set.of("neednodes", "nodect", "walltime");

  private static final int MOST_SLOTS = 1 << 20;

  private final SharedLogState shared;
  private final Map<String, Field> fields = new HashMap<>();
  private String line = "";

  /** Where in the line a value stands. */
  private record Field(int from, int to) {}

  TorqueLog(SharedLogState shared) {
    this.shared = shared;
  }

  static boolean recognises(String line) {
    return HEAD.matcher(line).lookingAt();
  }

  @Override
  public Optional<LoggedJob> read(String text) throws SyntaxException {
    Matcher head = HEAD.matcher(text);
    if (!head.lookingAt()) {
      throw new SyntaxException(
          "expected a date, a type and a job id, as in 01/31/2024 08:00:00;E;12.head;", 0, 0);
    }
    // An array as a whole has a record too, beside those of its elements.
    if (!head.group(1).equals("E") || head.group(2).contains("[]")) {
      return Optional.empty();
    }
    line = text;
    List<String> options = split(head.end());
    long submitted = time("ctime");
    long ended = time("end");
    long started = fields.containsKey("start") ? time("start") : 0;
    if (ended < Math.max(submitted, started)) {
      throw new SyntaxException(
          "the job ends before it begins", field("end").from(), field("end").to());
    }
    long eligible = Math.max(submitted, fields.containsKey("etime") ? time("etime") : 0);
    List<LoggedJob.Slots> hosts = hosts();
    return Optional.of(
        new LoggedJob(
            head.group(2),
            owner(),
            shared.one(new LoggedJob.Ask(Dialect.PBS, text(field("queue")), options)),
            timeLimit(),
            submitted,
            Math.min(eligible, started == 0 ? ended : started),
            started == 0 ? LoggedJob.NEVER : started,
            ended,
            hosts.stream().mapToInt(LoggedJob.Slots::count).sum(),
            hosts));
  }

  /** Notes where each value stands, and returns the resources as options for qsub. */
  private List<String> split(int start) throws SyntaxException {
    fields.clear();
    List<String> resources = new ArrayList<>();
    for (int from = start, to; from < line.length(); from = to + 1) {
      to = end(' ', from, line.length());
      int equals = end('=', from, to);
      // A job's name may hold blanks, so a word need not be a setting.
      if (equals < to) {
        String key = line.substring(from, equals);
        if (fields.put(key, new Field(equals + 1, to)) != null && key.equals("ctime")) {
          throw new SyntaxException(
              "the record is cut short, and another follows on its line", from, to);
        }
        if (key.startsWith(RESOURCE) && !NOT_OPTIONS.contains(key.substring(RESOURCE.length()))) {
          resources.add("-l" + line.substring(from + RESOURCE.length(), to));
        }
      }
    }
    return List.copyOf(resources);
  }

  /** The place of a character within a stretch of the line, or else the stretch's end. */
  private int end(char mark, int from, int to) {
    int at = from;
    while (at < to && line.charAt(at) != mark) {
      at++;
    }
    return at;
  }

  private Field field(String key) throws SyntaxException {
    Field field = fields.get(key);
    if (field == null) {
      throw new SyntaxException(
          "the record has no " + key + "=, so it seems to be cut short",
          line.length(),
          line.length());
    }
    return field;
  }

  private String text(@Nullable Field field) {
    return field == null ? "" : line.substring(field.from(), field.to());
  }

  private long time(String key) throws SyntaxException {
    Field field = field(key);
    long time = LogFormat.number(line, field.from(), field.to(), key);
    if (time < 0 || time > LoggedJob.LATEST) {
      throw new SyntaxException(key + " is not a time", field.from(), field.to());
    }
    return time;
  }

  private long timeLimit() throws SyntaxException {
    Field field = fields.get(RESOURCE + "walltime");
    try {
      return field == null ? 0 : TorqueValues.time(text(field)).toSeconds();
    } catch (SyntaxException mistake) {
      throw mistake.shifted(Objects.requireNonNull(field).from());
    }
  }

  private LoggedJob.Owner owner() throws SyntaxException {
    String address = text(fields.get("owner"));
    int at = address.indexOf('@');
    return shared.one(
        new LoggedJob.Owner(
            text(field("user")),
            text(fields.get("group")),
            text(fields.get("account")),
            at < 0 ? "" : address.substring(at + 1)));
  }

  /**
   * {@code n1/0+n1/1+n2/0}, or since Torque 5, {@code n1/0-3,8+n2/0}. PBS Pro writes {@code
   * n1/0*4}.
   */
  private List<LoggedJob.Slots> hosts() throws SyntaxException {
    Field all = fields.getOrDefault("exec_host", new Field(0, 0));
    Map<String, LoggedJob.Slots> byHost = new LinkedHashMap<>();
    for (int from = all.from(), to; from < all.to(); from = to + 1) {
      to = end('+', from, all.to());
      int slash = end('/', from, to);
      String host = line.substring(from, slash);
      byHost.merge(host, slots(host, slash + 1, to), TorqueLog::together);
    }
    return byHost.values().stream().map(shared::one).toList();
  }

  private LoggedJob.Slots slots(String host, int start, int stop) throws SyntaxException {
    int star = end('*', start, stop);
    if (star < stop) {
      int count = slot(star + 1, stop);
      return new LoggedJob.Slots(host, count, count);
    }
    LoggedJob.Slots slots = new LoggedJob.Slots(host, start < stop ? 0 : 1, 1);
    for (int from = start, to; from < stop; from = to + 1) {
      to = end(',', from, stop);
      int dash = end('-', from, to);
      int first = slot(from, dash);
      int last = dash < to ? Math.max(first, slot(dash + 1, to)) : first;
      slots = together(slots, new LoggedJob.Slots(host, last - first + 1, last + 1));
    }
    return slots;
  }

  private int slot(int from, int to) throws SyntaxException {
    long slot = LogFormat.number(line, from, to, "a slot in exec_host");
    if (slot < 0 || slot > MOST_SLOTS) {
      throw new SyntaxException("no host has such a slot", from, to);
    }
    return (int) slot;
  }

  private static LoggedJob.Slots together(LoggedJob.Slots a, LoggedJob.Slots b) {
    return new LoggedJob.Slots(
        a.host(), Math.min(a.count() + b.count(), MOST_SLOTS), Math.max(a.atLeast(), b.atLeast()));
  }
}
