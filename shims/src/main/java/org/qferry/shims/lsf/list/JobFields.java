package org.qferry.shims.lsf.list;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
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
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.Text;

/** The fields of {@code bjobs -o}, under IBM LSF's names. A value that is not known is empty. */
final class JobFields {

  /**
   * One job, when it is listed.
   *
   * @param unit K, M, G, T or P if the column asks for sizes in one
   */
  record Row(LsfJob shown, Cluster cluster, ZonedDateTime now, Optional<Character> unit) {
    Row in(Optional<Character> other) {
      return new Row(shown, cluster, now, other);
    }

    Optional<String> option(String... names) {
      return shown.option(names);
    }

    <T> Optional<T> asked(Key<JobRequest, T> key) {
      return job().request().get(key);
    }

    Optional<String> limit(Key<JobRequest, Memory> key) {
      return asked(key).map(amount -> size(amount, ""));
    }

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

  static final List<OutputField<Row>> ALL =
      new OutputField.Choices<Row>()
          .add("JOBID:7 id", row -> row.job().id().number())
          .add("JOBINDEX:8", row -> row.job().id().index().orElse(0))
          .add("STAT:5", row -> row.shown().status())
          .add("USER:7", row -> row.job().owner().user())
          .add("USER_GROUP:15 ugroup", row -> row.option("-G"))
          .add("QUEUE:10", row -> row.job().queue())
          .add("JOB_NAME:10 name", row -> row.shown().name())
          .add("JOB_DESCRIPTION:17 description", row -> row.option("-Jd"))
          .add("PROJ_NAME:11 proj project", row -> row.shown().project())
          .add("APPLICATION:13 app", row -> row.option("-app"))
          .add("SERVICE_CLASS:13 sla", row -> row.option("-sla"))
          .add("JOB_GROUP:10 group", row -> row.option("-g"))
          .add("JOB_PRIORITY:12 priority", row -> row.option("-sp"))
          .add("RSVID:40", row -> row.option("-U"))
          .add("DEPENDENCY:15", row -> row.option("-w"))
          .add("PEND_REASON:11", row -> row.job().isWaiting() ? row.shown().reason() : "")
          // The comments that IBM's bkill, bstop and bresume take with -C, which qferry's do not.
          .add("KILL_REASON:50", row -> "")
          .add("SUSPEND_REASON:50", row -> "")
          .add("RESUME_REASON:50", row -> "")
          .add("COMMAND:15 cmd", row -> row.shown().command())
          .add("PRE_EXEC_COMMAND:16 pre_cmd", row -> row.option("-E"))
          .add("POST_EXEC_COMMAND:17 post_cmd", row -> row.option("-Ep"))
          .add("PIDS:20", row -> row.cluster().processId(row.job()))
          .add("EXIT_CODE:10", row -> row.shown().exitCode())
          .add("EXIT_REASON:50", row -> row.job().ending().map(JobFields::exitReason))
          .add("INTERACTIVE:11", row -> row.job().request().has(Launch.INTERACTIVE) ? "Y" : "N")
          .add("FROM_HOST:11", row -> row.shown().fromHost())
          .add("FIRST_HOST:11", row -> JobFacts.hosts(row.job()).stream().findFirst())
          .add("EXEC_HOST:11", row -> row.shown().countedHosts())
          .add("NEXEC_HOST:10", row -> row.job().run().map(run -> run.allocation().nodes().size()))
          .add("ASK_HOSTS:30", row -> row.option("-m"))
          .add("ALLOC_SLOT:20", row -> row.shown().countedHosts())
          .add("NALLOC_SLOT:10", row -> row.job().run().map(run -> run.allocation().cpus()))
          .add("EXCLUSIVE:13", row -> row.shown().isExclusive() ? "Y" : "N")
          .add("NREQ_SLOT:10", row -> row.shown().slotsAsked().min())
          .add("SUBMIT_TIME:15", row -> row.time(row.job().submission().submitted()))
          .add("START_TIME:15", row -> JobFacts.started(row.job()).map(row::time))
          .add("SPECIFIED_START_TIME:20 sstart_time", row -> row.asked(Timing.BEGIN).map(row::time))
          .add(
              "SPECIFIED_TERMINATE_TIME:24 sterminate_time",
              row -> row.asked(Timing.DEADLINE).map(row::time))
          .add("TIME_LEFT:11", JobFields::timeLeft)
          .add("FINISH_TIME:16", JobFields::finishTime)
          .add("%COMPLETE:11", JobFields::complete)
          .add("PEND_TIME:12", JobFields::secondsPending)
          .add(
              "CPU_USED:10",
              row ->
                  row.usage()
                      .map(used -> "%.1f second(s)".formatted(used.cpuTime().toMillis() / 1000.0)))
          .add("RUN_TIME:15", row -> row.elapsed().toSeconds() + " second(s)")
          .add("SLOTS:5", row -> row.job().run().map(run -> run.allocation().tasks()))
          .add("MEM:10", JobFields::peakMemory)
          .add("MAX_MEM:10", JobFields::peakMemory)
          // Neither is measured, but tools ask for them beside those that are.
          .add("AVG_MEM:10", row -> "")
          .add("SWAP:10", row -> "")
          .add("MEMLIMIT:10", row -> row.limit(Limits.RESIDENT_SIZE))
          .add("SWAPLIMIT:10", row -> row.limit(Limits.VIRTUAL_MEMORY))
          .add(
              "GPU_NUM:10 gnum",
              row ->
                  row.job().request().list(Resources.GPUS).stream()
                      .findFirst()
                      .map(GpuRequest::count))
          .add("MIN_REQ_PROC:12", row -> row.shown().slotsAsked().min())
          .add("MAX_REQ_PROC:12", row -> row.shown().slotsAsked().max())
          .add("EFFECTIVE_RESREQ:17 eresreq", row -> row.option("-R"))
          .add("COMBINED_RESREQ:20 cresreq", row -> row.option("-R"))
          .add("FILELIMIT:10", row -> row.limit(Limits.FILE_SIZE))
          .add("CORELIMIT:10", row -> row.limit(Limits.CORE_FILE_SIZE))
          .add("STACKLIMIT:10", row -> row.limit(Limits.STACK_SIZE))
          .add("PROCESSLIMIT:12", row -> row.asked(Limits.PROCESSES))
          .add(
              "RUNTIMELIMIT:12",
              row ->
                  JobFacts.timeLimit(row.job())
                      .map(limit -> "%.1f".formatted(limit.toSeconds() / 60.0)))
          .add("INPUT_FILE:10", row -> row.option("-i"))
          .add("OUTPUT_FILE:11", row -> row.option("-o", "-oo"))
          .add("ERROR_FILE:10", row -> row.option("-e", "-eo"))
          .add("SUB_CWD:10", row -> row.shown().fromHome(JobFacts.submitDirectory(row.job())))
          .add("EXEC_HOME:10", row -> row.job().run().map(run -> row.job().owner().home()))
          .add("EXEC_CWD:10", row -> row.job().run().map(run -> row.shown().startDirectory()))
          .all();

  private JobFields() {}

  private static Optional<String> complete(Row row) {
    return row.limitOfRun()
        .filter(limit -> !limit.isZero())
        .map(limit -> Math.min(100, 100.0 * row.elapsed().toMillis() / limit.toMillis()))
        .map(percent -> Text.format("%.2f%% L", percent));
  }

  private static Optional<String> peakMemory(Row row) {
    return row.usage().map(used -> row.size(used.peakResident(), "bytes"));
  }

  private static long secondsPending(Row row) {
    Job job = row.job();
    Instant until =
        JobFacts.started(job).or(() -> JobFacts.ended(job)).orElse(row.now().toInstant());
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
    return JobFacts.ended(row.job())
        .map(row::time)
        .or(() -> JobFacts.deadline(row.job()).map(end -> row.time(end) + " L"));
  }

  private static String exitReason(Ending ending) {
    return switch (ending.cause()) {
      case CANCELLED -> "TERM_OWNER: job killed by owner";
      case TIME_LIMIT -> "TERM_RUNLIMIT: job killed after reaching LSF run time limit";
      case MEMORY_LIMIT -> "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit";
      case UNMEETABLE_DEPENDENCY ->
          "TERM_ORPHAN_SYSTEM: orphaned job terminated automatically by LSF";
      case LAUNCH_FAILED, SETUP_FAILED, LOST -> "TERM_UNKNOWN: job exited, reason unknown";
      default -> "";
    };
  }
}
