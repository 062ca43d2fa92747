package org.qferry.shims.lsf;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Key;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bjobs -l}, and {@code -UF}, which is the same with no line breaks. */
final class LongListing {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss", Locale.ENGLISH);
  private static final int LINE = 79;
  private static final int INDENT = 21;
  private static final String LOAD_THRESHOLDS =
      """

       SCHEDULING PARAMETERS:
                 r15s   r1m  r15m   ut      pg    io   ls    it    tmp    swp    mem
       loadSched   -     -     -     -       -     -    -     -     -      -      - \s
       loadStop    -     -     -     -       -     -    -     -     -      -      - \s
      """;

  /** In the order shown. */
  private static final List<Map.Entry<String, Key<JobRequest, Memory>>> SIZE_LIMITS =
      List.of(
          Map.entry("FILELIMIT", Limits.FILE_SIZE),
          Map.entry("DATALIMIT", Limits.DATA_SIZE),
          Map.entry("STACKLIMIT", Limits.STACK_SIZE),
          Map.entry("CORELIMIT", Limits.CORE_FILE_SIZE),
          Map.entry("MEMLIMIT", Limits.RESIDENT_SIZE),
          Map.entry("SWAPLIMIT", Limits.VIRTUAL_MEMORY));

  private final PrintStream out;
  private final ZoneId zone;
  private final Cluster cluster;
  private final boolean unbroken;

  LongListing(Invocation call, Cluster cluster, boolean unbroken) {
    this.out = call.out();
    this.zone = call.now().getZone();
    this.cluster = cluster;
    this.unbroken = unbroken;
  }

  void print(List<LsfJob> jobs) {
    for (int n = 0; n < jobs.size(); n++) {
      out.println(n == 0 ? "" : "-".repeat(LINE - 1) + "\n");
      LsfJob shown = jobs.get(n);
      paragraph(identity(shown));
      paragraph(submission(shown));
      printLimits(shown);
      printProgress(shown);
      out.print(LOAD_THRESHOLDS);
    }
  }

  private String identity(LsfJob shown) {
    Job job = shown.job();
    JobRequest request = job.request();
    boolean isNamed = request.dialect() != Dialect.LSF || request.attribute("-J").isPresent();
    return (unbroken ? "Job <" : "Job Id <")
        + job.id()
        + ">"
        + item("Job Name", Optional.of(shown.name()).filter(name -> isNamed))
        + ", User <"
        + job.owner().user()
        + ">, Project <"
        + shown.project()
        + ">"
        + item("Mail", request.attribute("-u"))
        + ", Status <"
        + shown.status()
        + ">, Queue <"
        + job.queue()
        + ">"
        + (request.has(Launch.INTERACTIVE) ? ", Interactive mode" : "")
        + ", Command <"
        + shown.command()
        + ">";
  }

  private String submission(LsfJob shown) {
    Job job = shown.job();
    JobRequest request = job.request();
    String home = job.owner().home();
    String directory = job.submission().submitter().directory().text();
    int slots = JobFacts.asked(job, Chunk::fewestTasks);
    return at(job.submission().submitted())
        + ": Submitted from host <"
        + shown.fromHost()
        + ">"
        + (request.is(Timing.HELD) ? " on hold" : "")
        + item("Specified Start Time", request.get(Timing.BEGIN).map(this::at))
        + item("Specified Termination Time", request.get(Timing.DEADLINE).map(this::at))
        + item(
            "CWD",
            Optional.of(
                (directory + "/").startsWith(home + "/")
                    ? "$HOME" + directory.substring(home.length())
                    : directory))
        + item("Input File", request.attribute("-i"))
        + item("Output File", request.attribute("-o").or(() -> request.attribute("-oo")))
        + item("Error File", request.attribute("-e").or(() -> request.attribute("-eo")))
        + (request.get(Resources.SHARING).equals(Optional.of(Resources.Sharing.EXCLUSIVE))
            ? ", Exclusive Execution"
            : "")
        + (slots > 1 ? ", " + slots + " Processors Requested" : "")
        + item("Requested Resources", request.attribute("-R"))
        + item("Dependency Condition", request.attribute("-w"))
        + item(
            "Specified Hosts",
            request.attribute("-m").map(hosts -> String.join(">, <", hosts.strip().split("\\s+"))))
        + ";";
  }

  private void printLimits(LsfJob shown) {
    JobRequest request = shown.job().request();
    String host = shown.slots().stream().findFirst().orElse(shown.fromHost());
    Map<String, String> times = new LinkedHashMap<>();
    BiConsumer<String, Key<JobRequest, Duration>> addTime =
        (title, key) ->
            asked(request, key)
                .ifPresent(
                    limit ->
                        times.put(
                            Text.left(title, 24),
                            Text.left(
                                "%.1f min of %s".formatted(limit.toSeconds() / 60.0, host), 24)));
    addTime.accept("CPULIMIT", Limits.CPU_TIME);
    addTime.accept("RUNLIMIT", Limits.WALLTIME);
    printRow(times);
    Map<String, String> sizes = new LinkedHashMap<>();
    for (Map.Entry<String, Key<JobRequest, Memory>> limit : SIZE_LIMITS) {
      int width =
          limit.getKey().equals("SWAPLIMIT")
              ? 8
              : limit.getKey().length() - (limit.getKey().equals("FILELIMIT") ? 1 : 0);
      asked(request, limit.getValue())
          .ifPresent(size -> sizes.put(limit.getKey(), Text.right(size.kilobytes() + " K", width)));
    }
    asked(request, Limits.PROCESSES)
        .ifPresent(count -> sizes.put("PROCESSLIMIT", Text.right(count, 7) + " ".repeat(6)));
    printRow(sizes);
  }

  /** A queue's own limits are not shown. */
  private static <T> Optional<T> asked(JobRequest request, Key<JobRequest, T> key) {
    boolean written =
        request.dialect() != Dialect.LSF
            || Stream.of("-W", "-c", "-M", "-F", "-D", "-S", "-C", "-v", "-p")
                .anyMatch(option -> request.attribute(option).isPresent());
    return request.get(key).filter(value -> written);
  }

  private void printRow(Map<String, String> cells) {
    if (!cells.isEmpty()) {
      out.println(
          "\n " + String.join(" ", cells.keySet()) + "\n " + String.join(" ", cells.values()));
    }
  }

  private void printProgress(LsfJob shown) {
    Job job = shown.job();
    List<String> slots = shown.slots();
    job.run()
        .ifPresent(
            run ->
                paragraph(
                    at(run.started())
                        + ": Started on "
                        + (slots.size() > 1 ? slots.size() + " Hosts/Processors " : "")
                        + "<"
                        + String.join("> <", slots)
                        + ">, Execution Home <"
                        + job.owner().home()
                        + ">"
                        + item(
                            "Execution CWD",
                            job.request()
                                .get(Launch.START_DIRECTORY)
                                .map(path -> JobFacts.path(job, path, job.id().toString())))
                        + ";"));
    shown
        .reason()
        .ifPresent(
            reason ->
                out.println(
                    (job.isWaiting() ? " PENDING" : "\n SUSPENDING")
                        + " REASONS:\n "
                        + reason
                        + ";"));
    job.ending()
        .ifPresent(
            ending -> {
              String used =
                  " The CPU time used is %.1f seconds."
                      .formatted(cluster.usage(job).cpuTime().toMillis() / 1000.0);
              paragraph(
                  at(ending.at())
                      + ": "
                      + (ending.succeeded()
                          ? "Done successfully." + used
                          : shown
                              .exitCode()
                              .map(code -> "Exited with exit code " + code + "." + used)
                              .orElse("Exited")));
              if (job.run().isPresent()) {
                out.println(
                    "\n MEMORY USAGE:\n MAX MEM: "
                        + ending.usage().peakResident().megabytes()
                        + " Mbytes;");
              }
            });
  }

  private static String item(String title, Optional<String> value) {
    return value.map(text -> ", " + title + " <" + Text.plain(text) + ">").orElse("");
  }

  private String at(Instant time) {
    return TIME.format(time.atZone(zone));
  }

  /** Breaks in mid-word, and drops a blank that falls at a break. */
  private void paragraph(String text) {
    int at = unbroken ? text.length() : Math.min(LINE, text.length());
    out.println(text.substring(0, at));
    while (at < text.length()) {
      int from = text.charAt(at) == ' ' ? at + 1 : at;
      at = Math.min(text.length(), from + LINE - INDENT);
      out.println(" ".repeat(INDENT) + text.substring(from, at));
    }
  }
}
