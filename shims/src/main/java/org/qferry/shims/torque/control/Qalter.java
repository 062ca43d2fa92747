package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueJob;

/** {@code qalter}. All but its own options go through qsub's reader. */
public record Qalter(ShimCall call, JobChanges jobs) {
  /** The two paths are read apart and joined afterwards, so {@code -j} is among them. */
  private static final Map<String, String> OWN_VALUES =
      Map.of("-h", "n|[uos]+", "-t", "[-,0-9]*(%[1-9][0-9]{0,8})?", "-j", "oe|eo|n", "-q", "");

  private static final int JOB_IS_RUNNING = 169;

  public Qalter(ShimCall call) {
    this(call, new JobChanges(call, unknown -> ""));
  }

  public int run() throws IOException, Complaint {
    if (!call.options().mistakes().isEmpty()) {
      throw call.misuse(call.options().mistakes().get(0));
    } else if (call.operands().isEmpty()) {
      throw call.misuse("");
    }
    for (Map.Entry<String, String> own : OWN_VALUES.entrySet()) {
      if (!call.value(own.getKey()).stream().allMatch(value -> value.matches(own.getValue()))) {
        throw call.misuse("qalter: illegal " + own.getKey() + " value");
      }
    }
    return jobs.forEach(
        call.operands(), id -> alter(id, id.index().isPresent() && !call.has("-t")));
  }

  /**
   * @param isLoneElement it was named by itself, so a file that it is given is its own
   */
  private void alter(JobId id, boolean isLoneElement) throws RefusedException, Complaint {
    List<Job> unfinished = jobs.changeable(id);
    if (id.index().isEmpty()
        && unfinished.stream().anyMatch(each -> each.request().has(Timing.ELEMENT))
        && slotLimit().isEmpty()) {
      // What a change means depends on what each has now.
      for (Job element : unfinished) {
        alter(element.id(), false);
      }
      return;
    }
    Job job = unfinished.get(0);
    JobRequest changes = read(job, isLoneElement);
    if (id.index().isPresent() && call.has("-N")) {
      changes = changes.withAttribute(TorqueJob.ELEMENT_NAME, changes.name());
    }
    AlteredOutputs outputs = new AlteredOutputs(call);
    Change.Alter alter =
        unfinished.stream().anyMatch(Job::isWaiting) || call.hasAny("-o", "-e", "-j", "-k")
            ? outputs.withOutputs(job.request(), changes)
            : outputs.relabelled(job, changes);
    alter = new AlteredAttributes(call, job.request()).completed(alter);
    call.teaching().showUpdate(id, alter);
    try {
      if (call.has("-A") && unfinished.stream().noneMatch(Job::isWaiting)) {
        throw new RefusedException(new Refusal.AlreadyStarted(id));
      }
      if (!alter.keys().isEmpty()
          || !alter.changes().attributes().isEmpty()
          || !alter.removedAttributes().isEmpty()) {
        call.change(id, alter);
      }
    } catch (RefusedException e) {
      if (e.refusal() instanceof Refusal.AlreadyStarted) {
        String words = "Cannot modify attribute while job running  " + fixedAttribute(changes);
        throw jobs.error(id, JOB_IS_RUNNING, words);
      }
      throw e;
    }
    if (call.has("-h")) {
      Set<Job.Hold> wanted = Qhold.holds(call.value("-h").orElseThrow());
      call.change(id, new Change.Hold(wanted));
      Set<Job.Hold> rest = Qhold.holds(call.isOperator() ? "uos" : "u");
      rest.removeAll(wanted);
      Qhold.release(jobs, id, rest);
    }
  }

  /** The options with which qsub would ask for the same. */
  private CommandLine asQsub(Job job, boolean isLoneElement) throws Complaint {
    List<GivenOption> options = new ArrayList<>();
    call.options().options().stream()
        .filter(given -> !OWN_VALUES.containsKey(given.name()))
        .flatMap(AlteredAttributes::withoutRemovals)
        .forEach(given -> options.add(given.name().matches("-[oe]") ? fromHere(given) : given));
    boolean namesDirectory =
        Stream.of("-o", "-e")
            .flatMap(name -> call.value(name).stream())
            .anyMatch(path -> path.endsWith("/"));
    if (job.request().has(Timing.ARRAY) && (!isLoneElement || namesDirectory || call.has("-k"))) {
      // Only as an array's do the paths get their index.
      options.add(
          GivenOption.of("-t", "0" + slotLimit(), new Origin.CommandLine("-t " + slotLimit())));
    } else if (!slotLimit().isEmpty()) {
      throw jobs.error(job.id(), ServerError.BAD_ARRAY, "Bad Job Array Request");
    }
    return CommandLine.of(options);
  }

  /** The {@code %2} of {@code -t}, or nothing. */
  private String slotLimit() {
    return call.value("-t").orElse("").replaceFirst("^[^%]*", "");
  }

  private JobRequest read(Job job, boolean isLoneElement) throws Complaint {
    Reading reading =
        JobReaders.of(Dialect.PBS).readChanges(asQsub(job, isLoneElement), call.context());
    if (!reading.mistakes().isEmpty()) {
      throw complaint(job.id(), reading.mistakes().get(0));
    }
    call.warn(reading.diagnostics());
    JobRequest request =
        slotLimit().isEmpty() ? reading.request().without(Timing.ARRAY) : reading.request();
    Map<String, String> attributes = new LinkedHashMap<>(request.attributes());
    attributes.remove("job_array_request");
    call.value("-j").ifPresent(join -> attributes.put("Join_Path", join));
    return new JobRequest(job.request().dialect(), request.settings(), attributes);
  }

  private Complaint complaint(JobId id, Mistake mistake) {
    ServerError error = ServerError.of(mistake).orElse(null);
    if (error == null) {
      String usage = call.misuse("qalter: illegal " + mistake.option() + " value").text();
      return new Complaint(2, usage + "\n\n" + Submitting.explanation(mistake));
    }
    // Torque's qalter leaves out the resource's name.
    String words = error.text().replaceFirst("(?<=value for) Resource_List.*", "");
    return call.complaint(error.status(), jobs.error(id, 0, words).text(), mistake);
  }

  /** A relative path starts where qalter is run, not where the job was submitted. */
  private GivenOption fromHere(GivenOption path) {
    String local = path.text().replaceFirst("^[A-Za-z0-9][\\w.-]*:", "");
    String start =
        local.matches("(/|~|\\$\\{?(HOME|PBS_O_)).*")
            ? ""
            : call.submitter().directory().text() + "/";
    return GivenOption.of(path.name(), start + local, path.origin());
  }

  /** The first of the changed attributes that a running job keeps. */
  private String fixedAttribute(JobRequest changes) {
    String changeable = "Job_Name|Priority|Mail_.*|Rerunable|Resource_List\\.(walltime|qos)";
    return changes.attributes().keySet().stream()
        .filter(name -> !name.matches(changeable))
        .findFirst()
        .orElse(call.has("-o") ? "Output_Path" : call.has("-e") ? "Error_Path" : "Execution_Time");
  }
}
