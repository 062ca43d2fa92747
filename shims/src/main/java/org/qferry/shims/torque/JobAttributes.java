package org.qferry.shims.torque;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.Dialect;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.OutputFile;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Everything that {@code qstat -f} and {@code -x} say of a job, in Torque's order. */
final class JobAttributes {
  private static final Map<Dependency.Milestone, String> DEPENDENCY_TYPES =
      Map.of(
          Dependency.Milestone.STARTED,
          "after",
          Dependency.Milestone.SUCCEEDED,
          "afterok",
          Dependency.Milestone.FAILED,
          "afternotok",
          Dependency.Milestone.ENDED,
          "afterany");

  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final TorqueJob shown;
  private final Job job;
  private final Invocation call;
  private final Function<Instant, String> time;

  private JobAttributes(TorqueJob shown, Invocation call, Function<Instant, String> time) {
    this.shown = shown;
    this.job = shown.first();
    this.call = call;
    this.time = time;
  }

  static Map<String, String> of(TorqueJob job, Invocation call, Function<Instant, String> time) {
    JobAttributes all = new JobAttributes(job, call, time);
    all.addIdentity();
    all.addRequest();
    all.addHistory();
    return all.attributes;
  }

  private void addIdentity() {
    put("Job_Name", shown.name());
    put("Job_Owner", job.owner().user() + "@" + job.submission().submitter().host());
    if (shown.run().isPresent()) {
      Ending.Usage used = shown.cluster().usage(job);
      put("resources_used.cput", Text.hours(used.cpuTime()));
      put("resources_used.mem", used.peakResident().kilobytes() + "kb");
      put("resources_used.walltime", Text.hours(JobFacts.elapsed(job, call.now().toInstant())));
    }
    put("job_state", shown.state());
    put("queue", job.queue());
    put("server", shown.cluster().serverName());
  }

  private void addRequest() {
    JobRequest request = job.request();
    Instant submitted = job.submission().submitted();
    put("Account_Name", request.get(Labels.ACCOUNT));
    putWritten("Checkpoint", "u");
    put("ctime", time.apply(submitted));
    put("depend", request.get(Timing.DEPENDENCY).flatMap(this::depend));
    put(
        "Error_Path",
        request.get(Launch.STDERR).or(() -> request.get(Launch.STDOUT)).map(this::path));
    put("exec_host", shown.execHost());
    put("Execution_Time", request.get(Timing.BEGIN).map(time));
    putWritten("group_list", "");
    put("Hold_Types", shown.holds());
    put("interactive", request.get(Launch.INTERACTIVE).map(how -> "True"));
    putWritten(
        "Join_Path", request.dialect() == Dialect.PBS || request.has(Launch.STDERR) ? "n" : "oe");
    putWritten("Keep_Files", "n");
    putWritten("Mail_Points", "a");
    putWritten("Mail_Users", String.join(",", request.list(Labels.MAIL_TO)));
    put(
        "mtime",
        time.apply(
            job.ending().map(Ending::at).or(() -> job.run().map(Run::started)).orElse(submitted)));
    put("Output_Path", request.get(Launch.STDOUT).map(this::path));
    put("Priority", request.get(Timing.USER_PRIORITY).orElse(0));
    put("qtime", time.apply(submitted));
    put("Rerunable", request.get(Timing.RERUNNABLE).orElse(true) ? "True" : "False");
    shown.resources().forEach((name, text) -> put("Resource_List." + name, text));
    put("session_id", shown.run().flatMap(run -> shown.cluster().processId(job)));
    putWritten("Shell_Path_List", "");
    // Values given with -v may be secrets.
    if (job.owner().uid() == call.caller().uid() || shown.cluster().isManager(call.caller())) {
      put(
          "Variable_List",
          request
              .attribute("Variable_List")
              .map(list -> "PBS_O_QUEUE=" + job.submission().firstQueue() + "," + list));
    }
    put("euser", job.owner().user());
    put("egroup", job.owner().group());
  }

  private void addHistory() {
    put(
        "comment",
        job.ending()
            .filter(ending -> !shown.isWholeArray() && !ending.notes().isEmpty())
            .map(ending -> String.join("; ", ending.notes())));
    put("exit_status", shown.exitStatus());
    if (job.owner().uid() == call.caller().uid() || shown.cluster().isManager(call.caller())) {
      putWritten("submit_args", "");
    }
    if (shown.isWholeArray()) {
      putWritten("job_array_request", "");
    } else {
      job.id().index().ifPresent(index -> put("job_array_id", index));
    }
    put("start_time", shown.run().map(Run::started).map(time));
    put("start_count", shown.run().map(run -> job.starts()));
    put(
        "comp_time",
        job.ending().filter(ending -> !shown.isWholeArray()).map(Ending::at).map(time));
    put("submit_host", job.submission().submitter().host());
    put("init_work_dir", job.submission().submitter().directory());
  }

  private String path(OutputFile file) {
    return job.submission().submitter().host() + ":" + JobFacts.path(job, file.path(), shown.id());
  }

  /** Absent for a condition of another dialect that Torque has no way to write. */
  private Optional<String> depend(Dependency dependency) {
    Map<String, String> byType = new LinkedHashMap<>();
    for (Dependency part :
        dependency instanceof Dependency.All all ? all.operands() : List.of(dependency)) {
      if (part instanceof Dependency.Expected expected) {
        byType.put("on", ":" + expected.jobs());
      } else if (part instanceof Dependency.Reached reached
          && reached.target() instanceof Dependency.Target.ById target) {
        List<Job> parents = shown.cluster().jobs(target.id());
        boolean isArray =
            target.id().index().isEmpty()
                && !parents.isEmpty()
                && parents.get(0).id().index().isPresent();
        String id =
            isArray
                ? TorqueIds.of(parents.get(0).submission(), shown.cluster())
                : TorqueIds.of(target.id(), shown.cluster());
        byType.merge(
            DEPENDENCY_TYPES.get(reached.milestone()) + (isArray ? "array" : ""),
            ":" + id,
            String::concat);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(
        byType.entrySet().stream()
            .map(entry -> entry.getKey() + entry.getValue())
            .collect(joining(",")));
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
