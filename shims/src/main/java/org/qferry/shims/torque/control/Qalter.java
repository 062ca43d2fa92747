package org.qferry.shims.torque.control;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.Synopsis;

/** {@code qalter}. The options that it shares with qsub go through qsub's reader. */
public final class Qalter {
  private static final String SYNOPSIS =
      """
      qalter [-a time] [-A account] [-c interval] [-e path] [-h holds] [-j oe|eo|n] [-k o|e|oe|n] [-l resources]
             [-m events] [-M addresses] [-n] [-N name] [-o path] [-p priority] [-r y|n] [-S shell]
             [-t range | -t %limit] [-W attribute=value] JOBID...""";
  public static final OptionTable OPTIONS =
      new OptionTable(
          Synopsis.wording(SYNOPSIS),
          "-a= -A= -c= -e= -h= -j= -k= -l= -m= -M= -n -N= -o= -p= -q -r= -S= -t= -W=",
          "-L= -u= -v= -x=");
  private static final Set<String> OWN_OPTIONS = Set.of("-h", "-q", "-t");
  private static final JobReader READER = JobReaders.of(Dialect.PBS);
  private static final int JOB_IS_RUNNING = 169;

  private final Invocation call;
  private final Cluster cluster;
  private final Options options;
  private final JobChanges jobs;

  private Qalter(Invocation call, Cluster cluster, Options options) {
    this.call = call;
    this.cluster = cluster;
    this.options = options;
    this.jobs = new JobChanges(call, cluster, unknown -> "");
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);
    if (options.operands().isEmpty()) {
      throw Synopsis.usage(SYNOPSIS, "");
    }
    for (Map.Entry<String, String> form :
        Map.of("-h", "n|[uos]+", "-t", "[-,0-9]*(%[1-9][0-9]{0,8})?", "-j", "oe|eo|n").entrySet()) {
      if (options
          .value(form.getKey())
          .filter(value -> !value.matches(form.getValue()))
          .isPresent()) {
        throw Synopsis.usage(SYNOPSIS, "qalter: illegal " + form.getKey() + " value");
      }
    }
    Qalter command = new Qalter(call, cluster, options);
    Optional<String> range = options.value("-t").filter(text -> !text.contains("%"));
    return command.jobs.forEach(options.operands(), range, command::alter);
  }

  private void alter(JobId id) throws RefusedException, Complaint {
    List<Job> unfinished = jobs.changeable(id);
    Job job = unfinished.get(0);
    boolean waits = unfinished.stream().anyMatch(Job::isWaiting);
    JobRequest changes = read(job);
    teach(id, changes);
    AlteredOutputs outputs = new AlteredOutputs(options, cluster);
    Change.Alter alter =
        waits || options.hasAny("-o", "-e", "-j", "-k")
            ? outputs.withOutputs(job.request(), changes)
            : outputs.relabelled(job, changes);
    try {
      if (!alter.changes().settings().keys().isEmpty() || !alter.changes().attributes().isEmpty()) {
        cluster.change(call.caller(), id, alter);
      }
    } catch (RefusedException e) {
      if (e.refusal() instanceof Refusal.AlreadyStarted) {
        throw jobs.error(
            id,
            JOB_IS_RUNNING,
            "Cannot modify attribute while job running  " + fixedAttribute(changes));
      }
      throw e;
    }
    if (options.has("-h")) {
      Set<Job.Hold> wanted = Qhold.holds(options.value("-h").orElseThrow());
      cluster.change(call.caller(), id, new Change.Hold(wanted));
      Set<Job.Hold> rest = Qhold.holds(cluster.isOperator(call.caller()) ? "uos" : "u");
      rest.removeAll(wanted);
      cluster.change(call.caller(), id, new Change.Release(rest));
    }
  }

  /** The arguments with which qsub would ask for the same. */
  private List<Bytes> asQsub(Job job) throws Complaint {
    List<String> words = new ArrayList<>();
    options
        .given()
        .forEach(
            (option, values) ->
                values.forEach(
                    value -> {
                      // The two paths are read apart, and joined afterwards.
                      if (!OWN_OPTIONS.contains(option) && !option.equals("-j")) {
                        words.addAll(
                            option.equals("-n")
                                ? List.of(option)
                                : List.of(
                                    option, option.matches("-[oe]") ? fromHere(value) : value));
                      }
                    }));
    Optional<String> limit = slotLimit();
    if (limit.isPresent() && !job.request().has(Timing.ARRAY)) {
      throw jobs.error(job.id(), ServerError.BAD_ARRAY, "Bad Job Array Request");
    } else if (job.request().has(Timing.ARRAY)) {
      // Only as an array's do the paths get their index.
      words.addAll(List.of("-t", "0" + limit.orElse("")));
    }
    return words.stream().map(Bytes::of).toList();
  }

  /** The {@code %2} of {@code -t}. */
  private Optional<String> slotLimit() {
    return options
        .value("-t")
        .filter(text -> text.contains("%"))
        .map(text -> text.substring(text.indexOf('%')));
  }

  private JobRequest read(Job job) throws Complaint {
    Reading reading =
        READER.readChanges(READER.parse(asQsub(job)), Submitting.context(call, cluster));
    if (!reading.mistakes().isEmpty()) {
      Mistake mistake = reading.mistakes().get(0);
      throw ServerError.of(mistake)
          .map(
              error ->
                  Submitting.complaint(
                      call,
                      error.status(),
                      jobs.error(job.id(), error.status(), error.text()).text(),
                      mistake))
          .orElse(
              Synopsis.usage(
                  SYNOPSIS + "\n\n" + Submitting.explanation(mistake),
                  "qalter: illegal " + mistake.option() + " value"));
    }
    if (call.isTerminal(Invocation.Channel.STDERR)) {
      reading.diagnostics().forEach(finding -> call.err().print(DiagnosticText.of(finding)));
    }
    JobRequest request =
        slotLimit().isPresent() ? reading.request() : reading.request().without(Timing.ARRAY);
    Map<String, String> attributes = new LinkedHashMap<>(request.attributes());
    attributes.remove("job_array_request");
    options.value("-j").ifPresent(join -> attributes.put("Join_Path", join));
    return new JobRequest(job.request().dialect(), request.settings(), attributes);
  }

  /** A relative path starts where qalter is run, not where the job was submitted. */
  private String fromHere(String path) {
    String local = path.replaceFirst("^[A-Za-z0-9][\\w.-]*:", "");
    return local.matches("(/|~|\\$\\{?(HOME|PBS_O_)).*")
        ? local
        : call.submitter().directory().text() + "/" + local;
  }

  /** The first of the changed attributes that a running job keeps. */
  private String fixedAttribute(JobRequest changes) {
    return changes.attributes().keySet().stream()
        .filter(
            name ->
                !name.matches(
                    "Job_Name|Account_Name|Mail_.*|Rerunable|Resource_List\\.(walltime|qos)"))
        .findFirst()
        .orElse(
            options.has("-o")
                ? "Output_Path"
                : options.has("-e") ? "Error_Path" : "Execution_Time");
  }

  private void teach(JobId id, JobRequest changes) {
    Teaching.show(
        call,
        "scontrol",
        "update",
        "JobId=" + Teaching.id(id),
        Teaching.option("JobName", changes.get(Labels.NAME)),
        Teaching.option("Account", changes.get(Labels.ACCOUNT)),
        Teaching.option("TimeLimit", changes.get(Limits.WALLTIME).map(SlurmValues::printTime)),
        Teaching.option("NumNodes", changes.attribute("Resource_List.nodect")),
        Teaching.option(
            "NumTasks",
            changes
                .get(Resources.CHUNKS)
                .map(chunks -> chunks.stream().mapToInt(Chunk::fewestTasks).sum())),
        Teaching.option(
            "StartTime",
            changes
                .get(Timing.BEGIN)
                .map(time -> LocalDateTime.ofInstant(time, call.now().getZone()))),
        Teaching.option(
            "Dependency",
            changes.attribute("depend").map(text -> text.replace("." + cluster.serverName(), ""))),
        Teaching.option("MailUser", changes.attribute("Mail_Users")),
        Teaching.option(
            "ArrayTaskThrottle", changes.get(Timing.ARRAY).map(array -> array.atOnce().orElse(0))));
  }
}
