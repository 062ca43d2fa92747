package org.qferry.dialects.lsf.queue;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.accounting.LogFields;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.GivenOption;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Key;

/**
 * What a job asks for, as JOB_NEW and JOB_MODIFY2 give it.
 *
 * @param options bsub's by their names, with one char for each byte. A flag's value is empty, and
 *     -f has a line for each file.
 * @param rest what the options cannot say exactly
 */
record JournalRequest(SortedMap<String, String> options, JobRequest rest) {
  static final int INTERACTIVE = 0x4000000;
  static final int HOLD = 0x1;
  private static final int NEW_COMMAND = 0x2;
  private static final int BLOCK = 0x4;
  private static final int RERUNNABLE_BY_QUEUE = 0x40;
  private static final int INPUT_SPOOL = 0x80;
  private static final int COMMAND_SPOOL = 0x100;
  private static final int USER_PRIORITY = 0x200;
  private static final int DESCRIPTION = 0x4000;
  private static final long SAME_SLOTS = 2147483646;
  private static final long DEFAULT_SLOTS = 2147483647;
  private static final long SAME = -1;
  private static final long REMOVED = -2;

  /** The bit of a record's options that says that each was given. */
  private static final Map<String, Integer> BITS =
      Map.ofEntries(
          Map.entry("-J", 0x1),
          Map.entry("-q", 0x2),
          Map.entry("-m", 0x4),
          Map.entry("-i", 0x8),
          Map.entry("-o", 0x10),
          Map.entry("-e", 0x20),
          Map.entry("-x", 0x40),
          Map.entry("-N", 0x80),
          Map.entry("-B", 0x100),
          Map.entry("-G", 0x200),
          Map.entry("-k", 0x800),
          Map.entry("-r", 0x4000),
          Map.entry("-w", 0x20000),
          Map.entry("-R", 0x40000),
          Map.entry("-f", 0x80000),
          Map.entry("-E", 0x100000),
          Map.entry("-L", 0x200000),
          Map.entry("-u", 0x400000),
          Map.entry("-P", 0x2000000));

  private static final int CHECKPOINT_PERIOD = 0x400;

  /** Without it, a JOB_NEW has its sizes in bytes. bsub sets it only if one would not fit so. */
  private static final long SIZES_IN_KILOBYTES = 0x80000000L;

  private static final int HOST_SPEC = 0x10000;
  private static final Set<String> FLAGS = Set.of("-x", "-N", "-B", "-r");

  /** In the order of a record's limits. Two are unused. */
  private static final List<String> LIMITS =
      List.of("-c", "-F", "-D", "-S", "-C", "-M", "", "", "-v", "-W", "-p");

  /** The rest of a JOB_NEW. */
  record Submitted(
      JournalRequest request,
      String user,
      Instant at,
      Umask umask,
      String host,
      Bytes directory,
      String jobFile,
      boolean isHeld,
      boolean isRerunnableByQueue,
      List<String> notes) {}

  /** From the field after the job's number on. */
  static Submitted ofNewJob(LogFields fields) throws SyntaxException {
    Draft job =
        new Draft(fields, new JournalRequest(new TreeMap<>(), JobRequest.empty(Dialect.LSF)));
    fields.skip(1);
    job.given = fields.number();
    long fewestSlots = fields.number();
    Instant at = fields.time().orElse(Instant.EPOCH);
    job.takeTimes();
    fields.skip(3);
    String user = fields.text();
    long[] limits = job.limits();
    fields.skip(1);
    job.setLimits(limits, fields.decimal(), (job.given & SIZES_IN_KILOBYTES) != 0 ? 1 : 1024);
    Umask umask = new Umask((int) fields.number() & 0777);
    job.options.put("-q", fields.text());
    job.take("-R");
    String host = fields.text();
    String directory = fields.text();
    job.take("-k", "-i", "-o", "-e");
    fields.skip(1);
    String jobFile = fields.text();
    job.set("-m", String.join(" ", fields.counted()));
    job.take("-w", "-E", "-J");
    job.setCommand(fields.text());
    job.takeFiles();
    job.take("-u", "-P");
    fields.skip((job.given & INTERACTIVE) != 0 ? 1 : 0);
    job.setSlots(fewestSlots, fields.number());
    fields.skip(1);
    job.take("-L");
    long more = fields.number();
    fields.skip((more & BLOCK) != 0 ? 2 : 1);
    String inputSpool = fields.text();
    String commandSpool = fields.text();
    fields.skip(1);
    String priority = fields.text();
    job.take("-G");
    fields.skip(1);
    job.setIf(true, "-g", fields.text());
    job.setIf((more & DESCRIPTION) != 0, "-Jd", (more & DESCRIPTION) != 0 ? fields.text() : "");
    fields.number();
    job.setIf((more & USER_PRIORITY) != 0, "-sp", priority);
    job.setIf((more & INPUT_SPOOL) != 0, "-i", inputSpool);
    if ((job.given & INTERACTIVE) != 0) {
      job.rest = job.rest.with(Launch.INTERACTIVE, Launch.Interaction.PIPES, StateFiles.ORIGIN);
    }
    List<String> notes =
        Stream.of(inputSpool, commandSpool)
            .filter(path -> !path.isEmpty())
            .map(
                path ->
                    "it reads "
                        + Bytes.ofRaw(path)
                        + ", which Openlava spooled; keep that file until it has run")
            .toList();
    return new Submitted(
        job.done(),
        user,
        at,
        umask,
        host,
        Bytes.ofRaw(directory),
        jobFile,
        (more & HOLD) != 0,
        (more & RERUNNABLE_BY_QUEUE) != 0,
        notes);
  }

  /** After a JOB_MODIFY2, from the field after the job's id on. */
  JournalRequest modified(LogFields fields) throws SyntaxException {
    Draft job = new Draft(fields, this);
    job.given = fields.number();
    long more = fields.number();
    long deleted = fields.number();
    BITS.forEach(
        (name, bit) -> {
          if ((deleted & bit) != 0
              && !name.equals("-q")
              && !(name.equals("-J") && arrayPart().isPresent())) {
            job.options.remove(name);
          }
        });
    fields.skip(4);
    long fewestSlots = fields.number();
    job.takeTimes();
    fields.skip(2);
    if (job.has("-J")) {
      job.options.put("-J", renamed(fields.text()));
    }
    job.takeIfGiven("-q");
    job.setIf(job.has("-m"), "-m", job.has("-m") ? String.join(" ", fields.counted()) : "");
    job.takeIfGiven("-R");
    job.setLimits(job.limits(), 1, 1);
    fields.skip((job.given & HOST_SPEC) != 0 ? 1 : 0);
    job.takeIfGiven("-w");
    fields.skip(1);
    job.setIf(true, "-i", job.has("-i") || (more & INPUT_SPOOL) != 0 ? fields.text() : "");
    job.takeIfGiven("-o", "-e");
    if ((more & NEW_COMMAND) != 0) {
      job.setCommand(fields.text());
    }
    fields.skip((job.given & CHECKPOINT_PERIOD) != 0 ? 1 : 0);
    job.takeIfGiven("-k");
    if (job.has("-f")) {
      job.takeFiles();
    }
    fields.skip(3);
    job.takeIfGiven("-E", "-u", "-P");
    fields.skip(1);
    job.setSlots(fewestSlots, fields.number());
    job.takeIfGiven("-L");
    fields.skip(1);
    long moreDeleted = fields.number();
    job.options
        .keySet()
        .removeIf(
            name ->
                (name.equals("-sp") && (moreDeleted & USER_PRIORITY) != 0)
                    || (name.equals("-Jd") && (moreDeleted & DESCRIPTION) != 0));
    job.setIf(true, "-i", (more & INPUT_SPOOL) != 0 ? fields.text() : "");
    fields.skip((more & COMMAND_SPOOL) != 0 ? 1 : 0);
    job.setIf(true, "-sp", (more & USER_PRIORITY) != 0 ? fields.text() : "");
    job.setIf(true, "-Jd", (more & DESCRIPTION) != 0 ? fields.text() : "");
    return job.done();
  }

  /** An array keeps its indexes under a new name, and {@code %3} changes only its limit. */
  private String renamed(String given) {
    String old = options.getOrDefault("-J", "");
    return arrayPart()
        .map(
            part -> given.startsWith("%") ? old.replaceFirst("%[0-9]+$", "") + given : given + part)
        .orElse(given);
  }

  /** {@code [1-9]%2} */
  Optional<String> arrayPart() {
    return Optional.ofNullable(options.get("-J"))
        .filter(name -> name.contains("["))
        .map(name -> name.substring(name.indexOf('[')));
  }

  /** By which other jobs name it. */
  String name() {
    return Optional.ofNullable(options.get("-J"))
        .map(name -> Bytes.ofRaw(name.split("\\[", 2)[0]).text())
        .orElse(rest.attribute("command").orElse(""));
  }

  JournalRequest with(String name, String value) {
    SortedMap<String, String> changed = new TreeMap<>(options);
    changed.put(name, value);
    return new JournalRequest(changed, rest);
  }

  SavedJob.Request saved() {
    List<GivenOption> given = new ArrayList<>();
    options.forEach(
        (name, value) -> {
          if (FLAGS.contains(name)) {
            given.add(SavedJob.flag(name));
          } else if (!(name.equals("-P") && value.equals("default"))) {
            (name.equals("-f") ? value.lines() : Stream.of(value))
                .forEach(each -> given.add(SavedJob.option(name, Bytes.ofRaw(each))));
          }
        });
    return new SavedJob.Request(
        options.getOrDefault("-q", ""),
        given,
        options.containsKey("-J") ? rest : rest.with(Labels.NAME, name(), StateFiles.ORIGIN));
  }

  /** One record's fields, on their way into a request. */
  private static final class Draft {
    final LogFields fields;
    final SortedMap<String, String> options;
    JobRequest rest;
    long given;

    Draft(LogFields fields, JournalRequest before) {
      this.fields = fields;
      this.options = new TreeMap<>(before.options);
      this.rest = before.rest;
    }

    boolean has(String name) {
      return (given & requireNonNull(BITS.get(name))) != 0;
    }

    void setIf(boolean isGiven, String name, String value) {
      if (isGiven && !value.isEmpty()) {
        options.put(name, value);
      }
    }

    void set(String name, String value) {
      setIf(has(name), name, value);
    }

    void take(String... names) throws SyntaxException {
      for (String name : names) {
        set(name, fields.text());
      }
    }

    void takeIfGiven(String... names) throws SyntaxException {
      for (String name : names) {
        set(name, has(name) ? fields.text() : "");
      }
    }

    void takeTimes() throws SyntaxException {
      for (Key<JobRequest, Instant> key : List.of(Timing.BEGIN, Timing.DEADLINE)) {
        long seconds = fields.number();
        rest =
            seconds > 0
                ? rest.with(key, Instant.ofEpochSecond(seconds), StateFiles.ORIGIN)
                : seconds == REMOVED ? rest.without(key) : rest;
      }
    }

    /** The bits of a file's way are: 1 to the node, 2 back, and 8 appended on the way back. */
    void takeFiles() throws SyntaxException {
      List<String> copies = new ArrayList<>();
      for (long left = fields.number(); left > 0; left--) {
        String local = fields.text();
        String remote = fields.text();
        long way = fields.number();
        copies.add(
            local
                + " "
                + ((way & 1) != 0 ? ">" : "")
                + ((way & 8) != 0 ? "<<" : (way & 2) != 0 ? "<" : "")
                + " "
                + remote);
      }
      set("-f", String.join("\n", copies));
    }

    long[] limits() throws SyntaxException {
      long[] limits = new long[LIMITS.size()];
      for (int at = 0; at < limits.length; at++) {
        limits[at] = fields.number();
      }
      return limits;
    }

    /**
     * @param hostFactor by which the server has multiplied the times
     */
    void setLimits(long[] limits, double hostFactor, int unitsPerKilobyte) {
      for (int at = 0; at < limits.length; at++) {
        String name = LIMITS.get(at);
        if (limits[at] == REMOVED) {
          options.remove(name);
        } else if (limits[at] > SAME && name.matches("-[cW]")) {
          options.put(
              name,
              Long.toString(
                  (long)
                      Math.ceil(Math.rint(limits[at] / (hostFactor > 0 ? hostFactor : 1)) / 60)));
        } else if (limits[at] > SAME && !name.isEmpty()) {
          options.put(
              name, name.equals("-p") ? "" + limits[at] : limits[at] / unitsPerKilobyte + "KB");
        }
      }
    }

    void setSlots(long fewest, long most) {
      if (fewest == DEFAULT_SLOTS || (fewest <= 1 && most <= 1)) {
        options.remove("-n");
      } else if (fewest != SAME_SLOTS) {
        options.put("-n", fewest + (most > fewest ? "," + most : ""));
      }
    }

    void setCommand(String raw) {
      rest = rest.withAttribute("command", Bytes.ofRaw(raw).text());
    }

    JournalRequest done() {
      FLAGS.stream().filter(this::has).forEach(flag -> options.put(flag, ""));
      return new JournalRequest(options, rest);
    }
  }
}
