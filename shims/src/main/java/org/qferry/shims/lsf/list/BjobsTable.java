package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Rows;
import org.qferry.shims.text.Text;

/** The tables of {@code bjobs}: plain, {@code -w}, {@code -W} and {@code -A}. */
final class BjobsTable {
  static final DateTimeFormatter SHORT_TIME =
      DateTimeFormatter.ofPattern("MMM ppd HH:mm", Locale.ENGLISH);

  private static final DateTimeFormatter ONE_WORD_TIME =
      DateTimeFormatter.ofPattern("MM/dd-HH:mm:ss", Locale.ENGLISH);
  private static final int EXEC_HOST_COLUMN = 45;

  private final ShimCall call;

  private final ZoneId zone;
  private final boolean wide;
  private final Map<Long, String> minutes = new HashMap<>();

  BjobsTable(ShimCall call) {
    this.call = call;

    this.zone = call.now().getZone();
    this.wide = call.hasAny("-w", "-W");
  }

  void print(List<LsfJob> jobs) {
    boolean withUsage = call.has("-W");
    Lsf.header(
        call,
        "JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME"
            + (withUsage ? "  PROJ_NAME CPU_USED MEM SWAP PIDS START_TIME FINISH_TIME" : ""));
    boolean withReasons = call.hasAny("-p", "-s");
    try (Rows rows = new Rows(call.out())) {
      for (LsfJob shown : jobs) {
        List<String> slots = shown.slots();
        addCells(shown, slots, rows);
        if (withUsage) {
          rows.endWith(usage(shown));
        } else {
          rows.left(shortTime(shown.job().submission().submitted()), wide ? 0 : 14).end();
        }
        for (int slot = 1; !wide && slot < slots.size(); slot++) {
          rows.left("", EXEC_HOST_COLUMN - 1).endWith(Text.head(slots.get(slot), 11));
        }
        if (withReasons) {
          shown.reason().ifPresent(reason -> rows.endWith(" " + reason + ";"));
        }
      }
    }
  }

  private void addCells(LsfJob shown, List<String> slots, Rows rows) {
    Job job = shown.job();
    String hosts =
        slots.isEmpty()
            ? (wide || job.isFinished() ? "   -" : "")
            : wide ? String.join(":", slots) : Text.head(slots.get(0), 11);
    rows.left(Long.toString(job.id().number()), 7)
        .left(cut(job.owner().user(), 7), 7)
        .left(shown.status(), 5)
        .left(cut(job.queue(), 10), 10)
        .left(cut(shown.fromHost(), 11), 11)
        .left(hosts, 11)
        .left(wide ? shown.name() : Text.tail(shown.name(), 10, "*"), 10);
  }

  /** Jobs come in bursts, so most share their minute with another. */
  private String shortTime(Instant time) {
    return minutes.computeIfAbsent(
        time.getEpochSecond() / 60, unused -> SHORT_TIME.format(time.atZone(zone)));
  }

  /** One word for each field, since programs count them from the right. */
  private String usage(LsfJob shown) {
    Job job = shown.job();
    Ending.Usage used = call.cluster().usage(job);
    Duration cpu = used.cpuTime();
    return String.join(
        " ",
        oneWord(Optional.of(job.submission().submitted())),
        Text.left(shown.project().replace(' ', '_'), 10),
        "%03d:%02d:%02d.%02d"
            .formatted(
                cpu.toHours(), cpu.toMinutesPart(), cpu.toSecondsPart(), cpu.toMillisPart() / 10),
        Text.left(used.peakResident().kilobytes(), 6),
        Text.left(0, 6),
        call.cluster().processId(job).map(Object::toString).orElse(" - "),
        oneWord(JobFacts.started(job)),
        oneWord(JobFacts.ended(job)));
  }

  private String oneWord(Optional<Instant> time) {
    return time.map(known -> ONE_WORD_TIME.format(known.atZone(zone))).orElse("-");
  }

  void printArrays(List<LsfJob> jobs) throws Complaint {
    Set<Long> arrays = new TreeSet<>();
    jobs.forEach(
        shown -> shown.job().id().index().ifPresent(any -> arrays.add(shown.job().id().number())));
    if (arrays.isEmpty()) {
      throw Lsf.failure("No job array found");
    }
    Lsf.header(call, "JOBID    ARRAY_SPEC  OWNER   NJOBS PEND DONE  RUN EXIT SSUSP USUSP PSUSP");
    for (long number : arrays) {
      List<LsfJob> elements =
          call.cluster().jobs(JobId.of(number)).stream().map(LsfJob::new).toList();
      if (elements.isEmpty()) {
        continue;
      }
      LsfJob first = elements.get(0);
      String spec = first.option("-J").orElse(JobFacts.name(first.job()));
      call.printLine(
          "%-8d %-11s %-7s %5d%s",
          number,
          wide ? spec : Text.head(spec, 8),
          cut(first.job().owner().user(), 7),
          elements.size(),
          counts(elements));
    }
  }

  private String cut(String text, int width) {
    return wide ? text : Text.head(text, width);
  }

  private static String counts(List<LsfJob> elements) {
    List<String> states = elements.stream().map(LsfJob::status).toList();
    return Stream.of("PEND", "DONE", "RUN", "EXIT", "SSUSP", "USUSP", "PSUSP")
        .map(
            state ->
                " " + Text.right(Collections.frequency(states, state), Math.max(4, state.length())))
        .collect(joining());
  }
}
