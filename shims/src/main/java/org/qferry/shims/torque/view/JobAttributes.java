package org.qferry.shims.torque.view;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.Dialect;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Everything that {@code qstat -f} and {@code -x} say of a job, in Torque's order. */
public final class JobAttributes {
  /** pbs_server's finer states, by the letter that each goes with. */
  private static final Map<Character, Integer> SUBSTATES =
      Map.of('Q', 10, 'H', 20, 'W', 30, 'R', 42, 'S', 43, 'E', 50, 'C', 59);

  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final TorqueJob shown;
  private final Job job;
  private final Invocation call;
  private final Function<Instant, String> time;
  private final boolean forManager;

  /** Whether the caller may see what the owner typed, which can hold secrets. */
  private final boolean seesPrivate;

  private JobAttributes(TorqueJob shown, Invocation call, Function<Instant, String> time) {
    this.shown = shown;
    this.job = shown.first();
    this.call = call;
    this.time = time;
    this.forManager = shown.cluster().isOperator(call.caller());
    this.seesPrivate = job.belongsTo(call.caller()) || shown.cluster().isManager(call.caller());
  }

  public static Map<String, String> of(
      TorqueJob job, DependText depend, Invocation call, Function<Instant, String> time) {
    JobAttributes all = new JobAttributes(job, call, time);
    all.addIdentity();
    all.addRequest(depend);
    all.addHistory();
    return all.attributes;
  }

  private void addIdentity() {
    put("Job_Name", shown.name());
    put("Job_Owner", job.owner().user() + "@" + job.submission().submitter().host());
    if (shown.run().isPresent()) {
      Ending.Usage used = shown.cluster().usage(job);
      put("resources_used.cput", Text.hours(used.cpuTime()));
      put("resources_used.energy_used", 0);
      put("resources_used.mem", used.peakResident().kilobytes() + "kb");
      put("resources_used.vmem", used.peakResident().kilobytes() + "kb");
      put("resources_used.walltime", Text.hours(JobFacts.elapsed(job, call.now().toInstant())));
    }
    put("job_state", shown.state());
    put("queue", job.queue());
    put("server", shown.cluster().serverName());
  }

  private void addRequest(DependText depend) {
    JobRequest request = job.request();
    Instant submitted = job.submission().submitted();
    put("Account_Name", request.get(Labels.ACCOUNT));
    putWritten("Checkpoint", "u");
    put("ctime", time.apply(submitted));
    put("depend", depend.of(shown));
    OutputPaths paths = OutputPaths.of(request);
    putWritten("Error_Path", OutputPaths.show(paths.stderr(), shown));
    put("exec_host", shown.execHost());
    put("Execution_Time", request.get(Timing.BEGIN).map(time));
    putWritten("group_list", "");
    put("Hold_Types", shown.holds());
    put("interactive", request.get(Launch.INTERACTIVE).map(how -> "True"));
    putWritten(
        "Join_Path", request.isWrittenFor(Dialect.PBS) || request.has(Launch.STDERR) ? "n" : "oe");
    putWritten("Keep_Files", "n");
    putWritten("Mail_Points", "a");
    putWritten("Mail_Users", String.join(",", request.list(Labels.MAIL_TO)));
    put(
        "mtime",
        time.apply(
            job.ending().map(Ending::at).or(() -> job.run().map(Run::started)).orElse(submitted)));
    putWritten(
        "Output_Path",
        request.has(Launch.STDOUT) || request.isWrittenFor(Dialect.PBS)
            ? OutputPaths.show(paths.stdout(), shown)
            : "");
    put("Priority", request.get(Timing.USER_PRIORITY).orElse(0));
    put("qtime", time.apply(submitted));
    put("Rerunable", request.get(Timing.RERUNNABLE).orElse(true) ? "True" : "False");
    TorqueJob.resources(job, forManager)
        .forEach((name, text) -> put("Resource_List." + name, text));
    put("session_id", shown.run().flatMap(run -> shown.cluster().processId(job)));
    putWritten("Shell_Path_List", "");
    put("substate", Optional.ofNullable(forManager ? SUBSTATES.get(shown.state()) : null));

    if (seesPrivate) {
      put(
          "Variable_List",
          request
              .attribute("Variable_List")
              .map(list -> "PBS_O_QUEUE=" + job.submission().firstQueue() + "," + list));
    }
    put("euser", job.owner().user());
    put("egroup", TorqueJob.group(job));
    if (forManager) {
      put("hashname", shown.run().map(run -> shown.id()));
      put("queue_rank", job.rank());
    }
    put(
        "queue_type",
        shown.cluster().site().queue(job.queue()).filter(Queue::routes).isPresent() ? "R" : "E");
  }

  private void addHistory() {
    put(
        "comment",
        job.ending()
            .filter(ending -> !shown.isWholeArray() && !ending.notes().isEmpty())
            .map(ending -> String.join("; ", ending.notes())));
    if (shown.state() == 'Q' || shown.run().isPresent()) {
      put("etime", time.apply(TorqueJob.eligible(job)));
    }
    put("umask", job.request().get(Launch.UMASK).map(Umask::bits));
    put("exit_status", shown.exitStatus());
    if (seesPrivate) {
      putWritten("submit_args", "");
    }
    if (shown.isWholeArray()) {
      putWritten("job_array_request", "");
    } else {
      job.id().index().ifPresent(index -> put("job_array_id", index));
    }
    put("start_time", shown.run().map(Run::started).map(time));
    Duration elapsed = JobFacts.elapsed(job, call.now().toInstant());
    put(
        "Walltime.Remaining",
        shown
            .run()
            .filter(run -> job.isRunning())
            .flatMap(Run::timeLimit)
            .map(limit -> limit.minus(elapsed).toSeconds()));
    put(
        "start_count",
        Optional.of(job.starts()).filter(starts -> starts > 0 && !shown.isWholeArray()));
    put("fault_tolerant", "False");
    put(
        "comp_time",
        job.ending().filter(ending -> !shown.isWholeArray()).map(Ending::at).map(time));
    put("job_radix", 0);
    put(
        "total_runtime",
        shown
            .run()
            .filter(run -> job.isFinished())
            .map(run -> String.format(Locale.ROOT, "%.6f", elapsed.toMillis() / 1e3)));
    put("submit_host", job.submission().submitter().host());
    put(
        "init_work_dir",
        job.request()
            .attribute("init_work_dir")
            .flatMap(written -> job.request().get(Launch.START_DIRECTORY))
            .map(path -> JobFacts.path(job, path, shown.id()))
            .orElse(job.submission().submitter().directory().text()));
    putWritten("job_arguments", "");
    put("request_version", 1);
  }

  /** With an empty {@code otherwise}, only if it was written. */
  private void putWritten(String name, String otherwise) {
    put(
        name,
        Optional.of(job.request().attribute(name).orElse(otherwise))
            .filter(text -> !text.isEmpty()));
  }

  private void put(String name, Optional<?> value) {
    value.ifPresent(present -> put(name, present));
  }

  private void put(String name, Object value) {
    attributes.put(Text.plain(name), Text.plain(value.toString()));
  }
}
