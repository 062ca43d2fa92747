package org.qferry.slurm.status;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.Row;

/** Asks sacct and scontrol about jobs, and reads their lines and squeue's. */
final class JobQueries {
  static final String QUEUE_FIELDS =
      """
      ArrayJobID ArrayTaskID JobID State Reason UserName UserID GroupID Partition
      SubmitTime EligibleTime StartTime EndTime TimeLimit NumNodes NumTasks NumCPUs tres-alloc
      tres-per-node NodeList exit_code RestartCnt PriorityLong Dependency Name Comment Account
      AllocNodes WorkDir STDOUT Nice
      """;

  static final String ACCOUNTING_FIELDS =
      """
      JobID JobIDRaw State Reason User UID Group GID Partition Submit Eligible Start End Timelimit
      NNodes NCPUS ReqCPUS ReqTRES NodeList ExitCode JobName Comment Account WorkDir
      """;

  /** Backfill writes this in place of "no limit". */
  private static final Duration FOR_EVER = Duration.ofDays(365);

  private static final Set<String> NO_LIMIT =
      Set.of("", "UNLIMITED", "NOT_SET", "INVALID", "Partition_Limit");

  private static final Pattern GPUS = Pattern.compile("gpu(?::[^:,=]+)??[:=](\\d{1,6})(?:,|$)");
  private static final Pattern EXIT = Pattern.compile("(-?\\d{1,10})(?::(\\d{1,3}))?");
  private static final Pattern NICE = Pattern.compile("(-?\\d{1,10})?");
  private static final Pattern ID = Pattern.compile("(\\d+)(?:_\\[?([^\\]]+)\\]?)?.*");
  private static final Pattern SHARE =
      Pattern.compile(
          " +Nodes=(\\S+) CPU_IDs=(\\S+) Mem=(\\d+) GRES=(?:.*gpu[^(]*\\(IDX:([0-9,-]+))?");

  private JobQueries() {}

  /** The controller lists what it refused, for a while, under a number that nobody was told. */
  static boolean wasRefused(Row row) {
    return row.state().equals("FAILED")
        && row.hosts().isEmpty()
        && row.restarts() <= 0
        && row.end().equals(Optional.of(row.submitted()));
  }

  /**
   * The jobs that have ended.
   *
   * @param limit absent to wait for a database that does not answer
   */
  static List<Row> accounting(Slurm slurm, String selection, Optional<Duration> limit)
      throws IOException {
    Table table = new Table(ACCOUNTING_FIELDS);
    List<String> words =
        new ArrayList<>(List.of("sacct", "--allusers", "--allocations", "--noheader", selection));
    words.addAll(table.sacctOptions());
    Answer answer = limit.isEmpty() ? slurm.tryAsking(words) : slurm.askOnce(words, limit.get());
    if (!answer.succeeded()) {
      throw new IOException(answer.cause());
    }
    List<Row> rows = new ArrayList<>();
    for (Table.Line line : table.read(answer.text())) {
      rows.add(fromAccounting(line));
    }
    return rows.stream().filter(Row::hasEnded).toList();
  }

  /** The CPUs, memory and GPUs that running jobs hold on each node, by the jobs' own numbers. */
  static Map<Long, List<Allocation.Share>> layouts(Slurm slurm, OptionalLong number)
      throws IOException {
    List<String> words = new ArrayList<>(List.of("scontrol", "--all", "--details", "show", "job"));
    number.ifPresent(one -> words.add(Long.toString(one)));
    Map<Long, List<Allocation.Share>> layouts = new HashMap<>();
    List<Allocation.Share> shares = new ArrayList<>();
    for (String line : slurm.tryAsking(words).text().lines().toList()) {
      Matcher share = SHARE.matcher(line);
      if (line.startsWith("JobId=") && line.matches("JobId=\\d{1,18} .*")) {
        shares = new ArrayList<>();
        layouts.putIfAbsent(Long.parseLong(line.substring(6, line.indexOf(' '))), shares);
      } else if (share.lookingAt()) {
        List<Integer> cpus = numbers(share.group(2));
        Memory memory = SlurmFields.size(share.group(3)).orElse(Memory.ZERO);
        List<Integer> gpus = numbers(Objects.toString(share.group(4), ""));
        for (String host : SlurmFields.hosts(share.group(1))) {
          shares.add(
              new Allocation.Share(host, cpus.size(), cpus, cpus.size(), memory, gpus, Map.of()));
        }
      }
    }
    return layouts;
  }

  private static List<Integer> numbers(String ranges) {
    return SlurmFields.ranges(ranges)
        .filter(all -> all.sizeAtMost() <= 1 << 16)
        .map(all -> all.indexes().boxed().toList())
        .orElse(List.of());
  }

  static Row fromQueue(Table.Line line, Map<String, String> groups) throws IOException {
    long gid = line.number("GroupID");
    int nodes = (int) Math.max(1, line.number("NumNodes"));
    return new Row(
        line.number("ArrayJobID"),
        indexes(line, "ArrayTaskID", line.text("ArrayTaskID")),
        line.number("JobID"),
        state(line),
        line.text("Reason"),
        owner(
            line.raw("UserName"),
            line.number("UserID"),
            groups.getOrDefault(line.raw("GroupID"), line.raw("GroupID")),
            gid),
        line.raw("Partition"),
        moment(line, "SubmitTime").orElse(Instant.EPOCH),
        moment(line, "EligibleTime"),
        moment(line, "StartTime"),
        moment(line, "EndTime"),
        limit(line, "TimeLimit"),
        nodes,
        // For a job that names no count, Slurm prints a number near 2^32.
        Math.max(0, (int) line.number("NumTasks")),
        (int) line.number("NumCPUs"),
        memory(line.raw("tres-alloc")),
        Math.max(gpus(line.raw("tres-alloc")), nodes * gpus(line.raw("tres-per-node"))),
        line.text("NodeList"),
        exit(line, "exit_code"),
        (int) line.number("RestartCnt"),
        line.number("PriorityLong"),
        nice(line),
        line.text("Dependency"),
        new Row.Labels(
            line.raw("Name"),
            line.text("Comment"),
            line.text("Account"),
            line.text("AllocNodes"),
            line.text("WorkDir"),
            output(line)));
  }

  /** From 24.05, squeue leaves a relative path as it is. */
  private static String output(Table.Line line) {
    String path = line.text("STDOUT");
    return path.isEmpty() || path.startsWith("/") ? path : line.text("WorkDir") + "/" + path;
  }

  static Row fromAccounting(Table.Line line) throws IOException {
    Matcher id = ID.matcher(line.raw("JobID"));
    if (!id.matches()) {
      throw line.unreadable("JobID");
    }
    int cpus = (int) Math.max(line.number("NCPUS"), line.number("ReqCPUS"));
    return new Row(
        Long.parseLong(id.group(1)),
        indexes(line, "JobID", Objects.toString(id.group(2), "")),
        line.number("JobIDRaw"),
        state(line),
        line.text("Reason"),
        owner(line.raw("User"), line.number("UID"), line.raw("Group"), line.number("GID")),
        line.raw("Partition"),
        moment(line, "Submit").orElse(Instant.EPOCH),
        moment(line, "Eligible"),
        moment(line, "Start"),
        moment(line, "End"),
        limit(line, "Timelimit"),
        (int) Math.max(1, line.number("NNodes")),
        cpus,
        cpus,
        memory(line.raw("ReqTRES")),
        gpus(line.raw("ReqTRES")),
        line.text("NodeList"),
        exit(line, "ExitCode"),
        Row.RESTARTS_UNKNOWN,
        0,
        0,
        "",
        new Row.Labels(
            line.raw("JobName"),
            line.text("Comment"),
            line.text("Account"),
            "",
            line.text("WorkDir"),
            ""));
  }

  private static int nice(Table.Line line) throws IOException {
    // Some releases print a negative one as unsigned.
    if (!NICE.matcher(line.text("Nice")).matches()) {
      throw line.unreadable("Nice");
    }
    return line.text("Nice").isEmpty() ? 0 : (int) Long.parseLong(line.text("Nice"));
  }

  private static Account owner(String user, long uid, String group, long gid) {
    return new Account(user, uid, group, gid, List.of(group), "", "");
  }

  private static Optional<Instant> moment(Table.Line line, String field) throws IOException {
    long seconds = line.number(field);
    if (seconds != 0 && !line.text(field).equals(Long.toString(seconds))) {
      throw line.unreadable(field);
    }
    return seconds == 0 ? Optional.empty() : Optional.of(Instant.ofEpochSecond(seconds));
  }

  private static String state(Table.Line line) throws IOException {
    // As in "CANCELLED by 1001".
    String state = line.raw("State").split(" ", 2)[0];
    if (!Row.isKnownState(state)) {
      throw line.unreadable("State");
    }
    return state;
  }

  private static String indexes(Table.Line line, String field, String text) throws IOException {
    if (!text.isEmpty() && SlurmFields.ranges(text).isEmpty()) {
      throw line.unreadable(field);
    }
    return text;
  }

  private static Optional<Duration> limit(Table.Line line, String field) throws IOException {
    Optional<Duration> limit = SlurmFields.time(line.raw(field));
    if (limit.isEmpty() && !NO_LIMIT.contains(line.text(field))) {
      throw line.unreadable(field);
    }
    return limit.filter(time -> time.compareTo(FOR_EVER) < 0);
  }

  private static Memory memory(String resources) {
    int at = resources.indexOf(",mem=");
    return at < 0 ? Memory.ZERO : SlurmFields.size(resources.substring(at + 5)).orElse(Memory.ZERO);
  }

  private static int gpus(String resources) {
    if (!resources.contains("gpu")) {
      return 0;
    }
    Matcher count = GPUS.matcher(resources);
    return count.find() ? Integer.parseInt(count.group(1)) : 1;
  }

  /** {@code CODE:SIGNAL}; or, from the squeue of 22.05, a wait status. */
  private static Ending.Exit exit(Table.Line line, String field) throws IOException {
    if (line.text(field).isEmpty() || line.raw(field).equals("-2")) {
      // None has been set. The job's state says whether that is a success.
      return new Ending.Exit.WithCode(0);
    }
    Matcher parts = EXIT.matcher(line.raw(field));
    if (!parts.matches()) {
      throw line.unreadable(field);
    }
    long first = Long.parseLong(parts.group(1));
    int code = (int) (parts.group(2) == null ? first >> 8 : first) & 0xff;
    int signal = parts.group(2) == null ? (int) first & 0x7f : Integer.parseInt(parts.group(2));
    // Slurm puts numbers of its own where the signal would be, such as 125 for a lack of memory.
    return signal == 0 || signal > 64
        ? new Ending.Exit.WithCode(signal == 0 ? code : 1)
        : new Ending.Exit.BySignal(new Signal(signal));
  }
}
