package org.qferry.dialects.lsf.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;

/** Reads a line of lsb.acct, as Openlava or IBM LSF wrote it. */
public final class AcctReader {

  private static final Pattern KIND = Pattern.compile("[A-Z0-9]+(_[A-Z0-9]+)+");

  private static final Pattern SEVERAL = Pattern.compile("([0-9]{1,7})\\*(.+)");
  private static final int MOST_SLOTS = 10_000_000;
  private static final int EXCLUSIVE = 1 << 6;

  private final LogFields fields;
  private final Map<String, String> options = new HashMap<>();

  private AcctReader(String line) {
    this.fields = new LogFields(line);
  }

  /** Absent for a blank line, or a record of another kind. */
  public static Optional<FinishRecord> read(String line) throws SyntaxException {
    AcctReader reader = new AcctReader(line.replaceFirst("^\uFEFF", ""));
    if (line.isBlank()) {
      return Optional.empty();
    }
    String kind = reader.fields.text();
    if (!KIND.matcher(kind).matches()) {
      throw reader.fields.expected("the name of a record, such as JOB_FINISH");
    }
    return kind.equals("JOB_FINISH") ? Optional.of(reader.finish()) : Optional.empty();
  }

  private FinishRecord finish() throws SyntaxException {
    // Platform's and IBM's versions have a dot, and Openlava's do not.
    boolean ofIbm = fields.text().contains(".");
    Instant ended = fields.time().orElse(Instant.EPOCH);
    long number = number();
    long uid = number();
    if ((number() & EXCLUSIVE) != 0) {
      options.put("-x", "");
    }
    int fewestSlots = count();
    Instant submitted = fields.time().orElse(ended);
    Optional<Instant> begin = fields.time();
    Optional<Instant> deadline = fields.time();
    Optional<Instant> started = fields.time();
    String user = fields.text();
    String queue = fields.text();
    takeOptions("-R", "-w", "-E");
    String fromHost = fields.text();
    String directory = fields.text();
    takeOptions("-i", "-o", "-e");
    fields.skip(1);
    option("-m", String.join(" ", fields.counted()));
    List<String> slots = slots();
    boolean succeeded = (number() & AcctWriter.DONE) != 0;
    fields.skip(1);
    String name = fields.text();
    String command = fields.text();
    double cpuSeconds = amount() + amount();
    fields.skip(1 + AcctWriter.OTHER_USAGE_FIELDS);
    takeOptions("-u");
    String project = fields.text();
    int waitStatus = count();
    int mostSlots = count();
    takeOptions("-L");
    fields.skip(ofIbm ? 1 : 0);
    int index = count();
    Memory peak = Memory.ofKilobytes(1).times((long) amount());
    return new FinishRecord(
        index == 0 ? JobId.of(number) : JobId.of(number, index),
        uid,
        user,
        queue,
        new FinishRecord.Asked(
            name,
            command,
            project,
            fromHost,
            directory,
            new Count(fewestSlots, Math.max(fewestSlots, mostSlots)),
            begin,
            deadline,
            options),
        submitted,
        started,
        ended,
        slots,
        succeeded,
        waitStatus,
        new Ending.Usage(Duration.ofMillis(Math.round(cpuSeconds * 1000)), peak));
  }

  private void takeOptions(String... names) throws SyntaxException {
    for (String name : names) {
      option(name, fields.text());
    }
  }

  private void option(String name, String value) {
    if (!value.isEmpty()) {
      options.put(name, value);
    }
  }

  /** What is unknown is -1 in the file, and 0 here. */
  private double amount() throws SyntaxException {
    return Math.max(0, fields.decimal());
  }

  private long number() throws SyntaxException {
    return (long) amount();
  }

  private int count() throws SyntaxException {
    return (int) amount();
  }

  /** A host for each slot. Under SHORT_EVENTFILE, {@code 8*n01} stands for eight. */
  private List<String> slots() throws SyntaxException {
    List<String> slots = new ArrayList<>();
    for (String host : fields.counted()) {
      Matcher several = SEVERAL.matcher(host);
      slots.addAll(
          several.matches()
              ? Collections.nCopies(Integer.parseInt(several.group(1)), several.group(2))
              : List.of(host));
      if (slots.size() > MOST_SLOTS) {
        throw fields.expected("at most " + MOST_SLOTS + " slots");
      }
    }
    return slots;
  }
}
