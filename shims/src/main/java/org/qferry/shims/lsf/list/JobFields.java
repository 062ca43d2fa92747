package org.qferry.shims.lsf.list;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.source.Key;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** The fields of {@code bjobs -o}, under IBM LSF's names. A value that is not known is empty. */
final class JobFields {
  /**
   * @param names its title first, then its other names
   * @param width what {@code name:} gives it
   */
  record Field(List<String> names, int width, Function<Row, Object> value) {
    String title() {
      return names.get(0).toUpperCase(Locale.ROOT);
    }
  }

  /**
   * One job, when it is listed.
   *
   * @param unit K, M, G, T or P if the column asks for sizes in one
   */
  record Row(LsfJob shown, Cluster cluster, ZonedDateTime now, Optional<Character> unit) {
    Job job() {
      return shown.job();
    }

    Duration elapsed() {
      return JobFacts.elapsed(job(), now.toInstant());
    }

    Optional<Ending.Usage> usage() {
      return job().run().map(run -> cluster.usage(job()));
    }

    Optional<Duration> limitOfRun() {
      return job().run().flatMap(Run::timeLimit);
    }

    String time(Instant time) {
      return BjobsTable.SHORT_TIME.format(time.atZone(now.getZone()));
    }

    String size(Memory amount, String suffix) {
      int fitting =
          Math.min(
              UNITS.length() - 1,
              Math.max(0, (63 - Long.numberOfLeadingZeros(amount.bytes())) / 10 - 1));
      int power = unit.map(UNITS::indexOf).orElse(fitting);
      double count = amount.bytes() / Math.pow(1024, power + 1);
      return unit.isPresent()
          ? "%.2f%c".formatted(count, UNITS.charAt(power))
          : "%.1f".formatted(count).replaceFirst("\\.0$", "") + " " + UNITS.charAt(power) + suffix;
    }
  }

  private static final String UNITS = "KMGTP";

  static final List<Field> ALL =
      List.of(
          field("jobid id", 7, row -> row.job().id().number()),
          field("jobindex", 8, row -> row.job().id().index().orElse(0)),
          field("stat", 5, row -> row.shown().status()),
          field("user", 7, row -> row.job().owner().user()),
          option("user_group ugroup", 15, "-G"),
          field("queue", 10, row -> row.job().queue()),
          field("job_name name", 10, row -> row.shown().name()),
          option("job_description description", 17, "-Jd"),
          field("proj_name proj project", 11, row -> row.shown().project()),
          option("application app", 13, "-app"),
          option("service_class sla", 13, "-sla"),
          option("job_group group", 10, "-g"),
          option("job_priority priority", 12, "-sp"),
          option("rsvid", 40, "-U"),
          option("dependency", 15, "-w"),
          known(
              "pend_reason",
              11,
              row -> row.shown().reason().filter(reason -> row.job().isWaiting())),
          // The comments that IBM's bkill, bstop and bresume take with -C, which qferry's do not.
          field("kill_reason", 50, row -> ""),
          field("suspend_reason", 50, row -> ""),
          field("resume_reason", 50, row -> ""),
          field("command cmd", 15, row -> row.shown().command()),
          option("pre_exec_command pre_cmd", 16, "-E"),
          option("post_exec_command post_cmd", 17, "-Ep"),
          known("pids", 20, row -> row.cluster().processId(row.job())),
          known("exit_code", 10, row -> row.shown().exitCode()),
          known("exit_reason", 50, row -> row.job().ending().map(JobFields::exitReason)),
          field("interactive", 11, row -> row.job().request().has(Launch.INTERACTIVE) ? "Y" : "N"),
          field("from_host", 11, row -> row.shown().fromHost()),
          known("first_host", 11, row -> JobFacts.hosts(row.job()).stream().findFirst()),
          field("exec_host", 11, row -> row.shown().countedHosts()),
          known(
              "nexec_host", 10, row -> row.job().run().map(run -> run.allocation().nodes().size())),
          option("ask_hosts", 30, "-m"),
          field("alloc_slot", 20, row -> row.shown().countedHosts()),
          known("nalloc_slot", 10, row -> row.job().run().map(run -> run.allocation().cpus())),
          field("exclusive", 13, row -> row.shown().isExclusive() ? "Y" : "N"),
          field("nreq_slot", 10, row -> row.shown().slotsAsked().min()),
          time("submit_time", 15, job -> Optional.of(job.submission().submitted())),
          time("start_time", 15, job -> job.run().map(Run::started)),
          time("specified_start_time sstart_time", 20, job -> job.request().get(Timing.BEGIN)),
          time(
              "specified_terminate_time sterminate_time",
              24,
              job -> job.request().get(Timing.DEADLINE)),
          known("time_left", 11, JobFields::timeLeft),
          known("finish_time", 16, JobFields::finishTime),
          known(
              "%complete",
              11,
              row ->
                  row.limitOfRun()
                      .filter(limit -> !limit.isZero())
                      .map(
                          limit ->
                              "%.2f%% L"
                                  .formatted(
                                      Math.min(
                                          100,
                                          100.0 * row.elapsed().toMillis() / limit.toMillis())))),
          field("pend_time", 12, JobFields::secondsPending),
          known(
              "cpu_used",
              10,
              row ->
                  row.usage()
                      .map(used -> "%.1f second(s)".formatted(used.cpuTime().toMillis() / 1000.0))),
          field("run_time", 15, row -> row.elapsed().toSeconds() + " second(s)"),
          known("slots", 5, row -> row.job().run().map(run -> run.allocation().tasks())),
          known("mem", 10, JobFields::peakMemory),
          known("max_mem", 10, JobFields::peakMemory),
          // Neither is measured, but tools ask for them beside those that are.
          field("avg_mem", 10, row -> ""),
          field("swap", 10, row -> ""),
          size("memlimit", Limits.RESIDENT_SIZE),
          size("swaplimit", Limits.VIRTUAL_MEMORY),
          known(
              "gpu_num gnum",
              10,
              row ->
                  row.job().request().list(Resources.GPUS).stream()
                      .findFirst()
                      .map(GpuRequest::count)),
          field("min_req_proc", 12, row -> row.shown().slotsAsked().min()),
          field("max_req_proc", 12, row -> row.shown().slotsAsked().max()),
          option("effective_resreq eresreq", 17, "-R"),
          option("combined_resreq cresreq", 20, "-R"),
          size("filelimit", Limits.FILE_SIZE),
          size("corelimit", Limits.CORE_FILE_SIZE),
          size("stacklimit", Limits.STACK_SIZE),
          known("processlimit", 12, row -> row.job().request().get(Limits.PROCESSES)),
          known(
              "runtimelimit",
              12,
              row ->
                  JobFacts.timeLimit(row.job())
                      .map(limit -> "%.1f".formatted(limit.toSeconds() / 60.0))),
          option("input_file", 10, "-i"),
          option("output_file", 11, "-o", "-oo"),
          option("error_file", 10, "-e", "-eo"),
          field(
              "sub_cwd",
              10,
              row ->
                  row.shown()
                      .fromHome(Text.plain(row.job().submission().submitter().directory().text()))),
          known("exec_home", 10, row -> row.job().run().map(run -> row.job().owner().home())),
          known("exec_cwd", 10, row -> row.job().run().map(run -> row.shown().startDirectory())));

  private JobFields() {}

  private static Field field(String names, int width, Function<Row, Object> value) {
    return new Field(List.of(names.split(" ")), width, value);
  }

  private static Field known(String names, int width, Function<Row, Optional<?>> value) {
    return field(names, width, row -> value.apply(row).map(Object::toString).orElse(""));
  }

  private static Field option(String names, int width, String... options) {
    return known(names, width, row -> row.shown().option(options));
  }

  private static Field time(String names, int width, Function<Job, Optional<Instant>> value) {
    return known(names, width, row -> value.apply(row.job()).map(row::time));
  }

  private static Field size(String name, Key<JobRequest, Memory> limit) {
    return known(
        name, 10, row -> row.job().request().get(limit).map(amount -> row.size(amount, "")));
  }

  private static Optional<String> peakMemory(Row row) {
    return row.usage().map(used -> row.size(used.peakResident(), "bytes"));
  }

  private static long secondsPending(Row row) {
    Job job = row.job();
    Instant until =
        job.run()
            .map(Run::started)
            .or(() -> job.ending().map(Ending::at))
            .orElse(row.now().toInstant());
    return Math.max(0, Duration.between(job.submission().submitted(), until).toSeconds());
  }

  /** An L marks what follows from the run limit. */
  private static Optional<String> timeLeft(Row row) {
    return row.limitOfRun()
        .filter(limit -> row.job().isRunning())
        .map(limit -> Math.max(0, limit.minus(row.elapsed()).toMinutes()))
        .map(minutes -> minutes / 60 + ":" + Text.twoDigits(minutes % 60) + " L");
  }

  private static Optional<String> finishTime(Row row) {
    return row.job()
        .ending()
        .map(ending -> row.time(ending.at()))
        .or(
            () ->
                row.job()
                    .run()
                    .flatMap(run -> run.timeLimit().map(run.started()::plus))
                    .map(end -> row.time(end) + " L"));
  }

  private static String exitReason(Ending ending) {
    return switch (ending.cause()) {
      case CANCELLED -> "TERM_OWNER: job killed by owner";
      case TIME_LIMIT -> "TERM_RUNLIMIT: job killed after reaching LSF run time limit";
      case MEMORY_LIMIT -> "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit";
      case UNMEETABLE_DEPENDENCY ->
          "TERM_ORPHAN_SYSTEM: orphaned job terminated automatically by LSF";
      case LAUNCH_FAILED, LOST -> "TERM_UNKNOWN: job exited, reason unknown";
      default -> "";
    };
  }
}
