package org.qferry.shims.torque.log;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * The {@code key=value} words of a job's records of type S and E.
 *
 * @param resources its Resource_List
 */
record AccountingFields(Job job, Supplier<Map<String, String>> resources) {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z};]");

  /** With the resources as its submitter wrote them. */
  static AccountingFields asAsked(Job job) {
    return new AccountingFields(
        job,
        () -> {
          Map<String, String> resources = TorqueJob.resources(job, true);
          job.request().get(Labels.QOS).ifPresent(qos -> resources.putIfAbsent("qos", qos));
          return resources;
        });
  }

  /** With the resources that it holds, as qsub would have asked for them. */
  static AccountingFields asGiven(Job job) {
    return new AccountingFields(job, () -> given(job, job.run().orElseThrow()));
  }

  private static Map<String, String> given(Job job, Run run) {
    List<Allocation.Share> shares = run.allocation().nodes();
    int gpus = job.request().list(Resources.GPUS).stream().mapToInt(GpuRequest::count).sum();
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (int at = 0; at < shares.size(); at++) {
      int own = (gpus + shares.size() - 1 - at) / shares.size();
      counts.merge(
          ":ppn=" + shares.get(at).cpus() + (own > 0 ? ":gpus=" + own : ""), 1, Integer::sum);
    }
    String nodes =
        counts.entrySet().stream()
            .map(chunk -> chunk.getValue() + chunk.getKey())
            .collect(joining("+"));
    Map<String, String> resources =
        new TreeMap<>(Map.of("nodes", nodes, "neednodes", nodes, "nodect", "" + shares.size()));
    run.timeLimit().ifPresent(limit -> resources.put("walltime", Text.hours(limit)));
    job.request()
        .get(Resources.MEMORY)
        .flatMap(MemoryRequest::size)
        .ifPresent(size -> resources.put("mem", size.megabytes() + "mb"));
    return resources;
  }

  /** A user's text, with nothing left that a reader could take for the start of a field. */
  static String word(String text) {
    return SEPARATORS.matcher(Text.plain(text)).replaceAll("_").replace('=', '_');
  }

  String ofStart() {
    Run run = job.run().orElseThrow();
    long submitted = job.submission().submitted().getEpochSecond();
    Attributes fields =
        new Attributes()
            .put("user", job.owner().user())
            .put("group", TorqueJob.group(job))
            .put("account", job.request().get(Labels.ACCOUNT).map(AccountingFields::word))
            .put("jobname", word(TorqueJob.name(job)))
            .put("queue", run.queue())
            .put("ctime", submitted)
            .put("qtime", submitted)
            .put("etime", TorqueJob.eligible(job).getEpochSecond())
            .put("start_count", job.starts())
            .put("start", run.started().getEpochSecond())
            .put("owner", word(TorqueJob.owner(job)))
            .put("exec_host", TorqueJob.execHost(run));
    resources.get().forEach((name, value) -> fields.put("Resource_List." + name, value));
    return fields.map().entrySet().stream()
        .map(field -> SEPARATORS.matcher(field.toString()).replaceAll("_") + " ")
        .collect(joining());
  }

  String ofEnd() {
    Allocation held = job.run().orElseThrow().allocation();
    Ending ending = job.ending().orElseThrow();
    return "total_execution_slots=%d unique_node_count=%d end=%d %s"
        .formatted(
            held.cpus(), held.nodes().size(), ending.at().getEpochSecond(), outcome(job, ending));
  }

  /** Use that nobody has measured is left out. */
  static String outcome(Job job, Ending ending) {
    int status = TorqueJob.exitStatus(ending).orElse(TorqueJob.DELETED);
    String walltime = Text.hours(JobFacts.elapsed(job, ending.at()));
    long peak = ending.usage().peakResident().kilobytes();
    return ending.usage().isMeasured()
        ? "Exit_status=%d resources_used.cput=%d resources_used.vmem=%dkb resources_used.walltime=%s resources_used.mem=%dkb resources_used.energy_used=0"
            .formatted(status, ending.usage().cpuTime().toSeconds(), peak, walltime, peak)
        : "Exit_status=%d resources_used.walltime=%s".formatted(status, walltime);
  }
}
