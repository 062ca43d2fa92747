package org.qferry.shims.torque.view;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Everything that {@code qstat -f} and {@code -x} say of a job, in Torque's order. */
public final class JobAttributes extends Attributes {
  /** pbs_server's finer states, by the letter that each goes with. */
  private static final Map<Character, Integer> SUBSTATES =
      Map.of('Q', 10, 'H', 20, 'W', 30, 'R', 42, 'S', 43, 'E', 50, 'C', 59);

  private final TorqueJob shown;
  private final Job job;
  private final ShimCall call;
  private final Function<Instant, String> time;
  private final boolean forManager;

  /** Whether the caller may see what the owner typed, which can hold secrets. */
  private final boolean seesPrivate;

  private JobAttributes(TorqueJob shown, ShimCall call, Function<Instant, String> time) {
    this.shown = shown;
    this.job = shown.first();
    this.call = call;
    this.time = time;
    this.forManager = call.isOperator();
    this.seesPrivate = call.owns(job) || call.isManager();
  }

  public static Map<String, String> of(
      TorqueJob job, DependText depend, ShimCall call, Function<Instant, String> time) {
    JobAttributes all = new JobAttributes(job, call, time);
    all.addIdentity();
    all.addRequest(depend);
    all.addHistory();
    return all.map();
  }

  private void addIdentity() {
    put("Job_Name", shown.name());
    put("Job_Owner", TorqueJob.owner(job));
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
    OutputPaths paths = OutputPaths.asListed(request);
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
    put("mtime", time.apply(JobFacts.ended(job).or(() -> JobFacts.started(job)).orElse(submitted)));
    putWritten(
        "Output_Path",
        request.has(Launch.STDOUT) || request.isWrittenFor(Dialect.PBS)
            ? OutputPaths.show(paths.stdout(), shown)
            : "");
    put("Priority", request.get(Timing.USER_PRIORITY).orElse(0));
    put("qtime", time.apply(submitted));
    put("Rerunable", JobFacts.isRerunnable(job) ? "True" : "False");
    TorqueJob.resources(job, forManager)
        .forEach((name, text) -> put("Resource_List." + name, text));
    put("session_id", shown.run().flatMap(run -> shown.cluster().processId(job)));
    putWritten("Shell_Path_List", "");
    Stream.of("stagein", "stageout", "User_List").forEach(name -> putWritten(name, ""));
    put("substate", Optional.ofNullable(forManager ? SUBSTATES.get(shown.state()) : null));

    if (seesPrivate) {
      String queue = "PBS_O_QUEUE=" + job.submission().firstQueue() + ",";
      put("Variable_List", request.attribute("Variable_List").map(queue::concat));
    }
    put("euser", job.owner().user());
    put("egroup", TorqueJob.group(job));
    if (forManager) {
      put("hashname", shown.run().map(run -> shown.id()));
      put("queue_rank", job.rank());
    }
    put("queue_type", shown.isInRoutingQueue() ? "R" : "E");
  }

  private void addHistory() {
    boolean isOneJob = !shown.isWholeArray();
    put("comment", JobFacts.notes(job).filter(notes -> isOneJob));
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
    if (isOneJob && job.isRunning()) {
      put(
          "Walltime.Remaining",
          JobFacts.timeLimit(job).map(limit -> limit.minus(elapsed).toSeconds()));
    }
    put("start_count", Optional.of(job.starts()).filter(starts -> starts > 0 && isOneJob));
    put("fault_tolerant", "False");
    put("comp_time", JobFacts.ended(job).filter(end -> isOneJob).map(time));
    put("job_radix", 0);
    if (shown.run().isPresent() && job.isFinished()) {
      put("total_runtime", Text.format("%.6f", elapsed.toMillis() / 1e3));
    }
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
}
