package org.qferry.shims.lsf;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** The tables of {@code bjobs}: plain, {@code -w} and {@code -A}. */
final class JobTable {
  static final DateTimeFormatter SHORT_TIME =
      DateTimeFormatter.ofPattern("MMM ppd HH:mm", Locale.ENGLISH);

  private static final int EXEC_HOST_COLUMN = 45;

  private final PrintStream out;
  private final Options options;
  private final ZoneId zone;

  JobTable(Invocation call, Options options) {
    this.out = call.out();
    this.options = options;
    this.zone = call.now().getZone();
  }

  void print(List<LsfJob> jobs) {
    header("JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME");
    boolean wide = options.has("-w");
    for (LsfJob shown : jobs) {
      Job job = shown.job();
      List<String> slots = shown.slots();
      String hosts =
          slots.isEmpty()
              ? (wide || job.isFinished() ? "   -" : "")
              : wide ? String.join(":", slots) : Text.head(slots.get(0), 11);
      out.println(
          String.join(
              " ",
              Text.left(job.id().number(), 7),
              cell(job.owner().user(), 7),
              Text.left(shown.status(), 5),
              cell(job.queue(), 10),
              cell(shown.fromHost(), 11),
              Text.left(hosts, 11),
              Text.left(wide ? shown.name() : Text.tail(shown.name(), 10, "*"), 10),
              Text.left(
                  SHORT_TIME.format(job.submission().submitted().atZone(zone)), wide ? 0 : 14)));
      if (!wide) {
        slots.stream()
            .skip(1)
            .forEach(host -> out.println(" ".repeat(EXEC_HOST_COLUMN) + Text.head(host, 11)));
      }
      if (options.hasAny("-p", "-s")) {
        shown.reason().ifPresent(reason -> out.println(" " + reason + ";"));
      }
    }
  }

  void printArrays(List<LsfJob> jobs, Cluster cluster) throws Complaint {
    List<Long> arrays =
        jobs.stream()
            .map(shown -> shown.job().id())
            .filter(id -> id.index().isPresent())
            .map(JobId::number)
            .distinct()
            .sorted()
            .toList();
    if (arrays.isEmpty()) {
      throw new Complaint(LsfCommands.FAILED, "No job array found");
    }
    header("JOBID    ARRAY_SPEC  OWNER   NJOBS PEND DONE  RUN EXIT SSUSP USUSP PSUSP");
    for (long number : arrays) {
      List<LsfJob> elements = cluster.jobs(JobId.of(number)).stream().map(LsfJob::new).toList();
      if (elements.isEmpty()) {
        continue;
      }
      Job first = elements.get(0).job();
      String spec = Text.plain(first.request().attribute("-J").orElse(first.request().name()));
      ToLongFunction<String> count =
          status -> elements.stream().filter(element -> element.status().equals(status)).count();
      out.printf(
          "%-8d %-11s %-7s %5d%s%s%n",
          number,
          options.has("-w") ? spec : Text.head(spec, 8),
          cell(first.owner().user(), 7),
          elements.size(),
          Stream.of("PEND", "DONE", "RUN", "EXIT")
              .map(status -> " " + Text.right(count.applyAsLong(status), 4))
              .collect(joining()),
          Stream.of("SSUSP", "USUSP", "PSUSP")
              .map(status -> " " + Text.right(count.applyAsLong(status), 5))
              .collect(joining()));
    }
  }

  private String cell(String text, int width) {
    return Text.left(options.has("-w") ? text : Text.head(text, width), width);
  }

  private void header(String line) {
    if (!options.has("-noheader")) {
      out.println(line);
    }
  }
}
