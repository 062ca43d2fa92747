package org.qferry.shims.slurm.control;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.text.English;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code scontrol show job}. */
final class ShowJob {
  private static final String UNKNOWN = "Unknown";

  private final List<String> lines = new ArrayList<>();
  private final SlurmJob shown;
  private final Job job;
  private final JobRequest request;
  private final Site site;
  private final boolean detailed;

  private ShowJob(SlurmJob shown, Site site, boolean detailed) {
    this.shown = shown;
    this.job = shown.job();
    this.request = shown.request();
    this.site = site;
    this.detailed = detailed;
  }

  static void print(
      Optional<String> id, boolean detailed, Records records, Invocation call, Cluster cluster)
      throws Complaint {
    List<Job> jobs =
        id.isPresent()
            ? SlurmIds.jobs(SlurmIds.split(id.get()), call, cluster)
            : cluster.jobs().stream().filter(job -> cluster.maySee(call.caller(), job)).toList();
    if (jobs.isEmpty() && id.isPresent()) {
      throw new Complaint(1, "slurm_load_jobs error: Invalid job id specified");
    } else if (jobs.isEmpty()) {
      call.out().println("No jobs in the system");
    }
    for (SlurmJob shown : SlurmJob.of(jobs, true, call.now())) {
      ShowJob record = new ShowJob(shown, cluster.site(), detailed);
      record.addState();
      record.addTimes();
      record.addSize();
      record.addRest();
      records.print(record.lines);
    }
  }

  private void addState() {
    Account owner = job.owner();
    lines.add(
        "JobId="
            + JobFacts.ownNumber(job)
            + shown
                .indexes()
                .map(indexes -> " ArrayJobId=" + job.id().number() + " ArrayTaskId=" + indexes)
                .orElse("")
            + " JobName="
            + JobFacts.name(job));
    lines.add(
        "UserId=%s(%d) GroupId=%s(%d) MCS_label=N/A"
            .formatted(owner.user(), owner.uid(), owner.group(), owner.gid()));
    lines.add(
        "Priority=%d Nice=%d Account=%s QOS=%s"
            .formatted(
                shown.priority(),
                request.get(Timing.NICE).orElse(0),
                shown.label(Labels.ACCOUNT),
                shown.label(Labels.QOS)));
    lines.add(
        "JobState=%s Reason=%s Dependency=%s"
            .formatted(shown.state(), shown.reason().replace(' ', '_'), shown.dependency()));
    lines.add(
        "Requeue=%d Restarts=%d BatchFlag=%d Reboot=0 ExitCode=%s"
            .formatted(
                bit(request.get(Timing.RERUNNABLE).orElse(true)),
                Math.max(0, job.starts() - 1),
                bit(!request.has(Launch.INTERACTIVE)),
                shown.exitCode()));
    if (detailed) {
      lines.add("DerivedExitCode=0:0");
    }
  }

  private void addTimes() {
    Optional<Instant> submitted = Optional.of(job.submission().submitted());
    boolean blocked =
        job.isWaiting() && (!job.holds().isEmpty() || !shown.dependency().equals(SlurmJob.NULL));
    String eligible =
        blocked ? UNKNOWN : shown.time(request.get(Timing.BEGIN).or(() -> submitted), "");
    lines.add(
        "RunTime=%s TimeLimit=%s TimeMin=%s"
            .formatted(
                SlurmValues.printTime(shown.elapsed()),
                shown.timeLimit().map(SlurmValues::printTime).orElse("UNLIMITED"),
                request.get(Limits.LEAST_WALLTIME).map(SlurmValues::printTime).orElse("N/A")));
    lines.add("SubmitTime=" + shown.time(submitted, "") + " EligibleTime=" + eligible);
    lines.add("AccrueTime=" + eligible);
    lines.add(
        "StartTime=%s EndTime=%s Deadline=%s"
            .formatted(
                shown.time(shown.start(), UNKNOWN),
                shown.time(shown.end(), UNKNOWN),
                shown.time(request.get(Timing.DEADLINE), "N/A")));
    lines.add(
        "SuspendTime=None SecsPreSuspend=0 LastSchedEval="
            + shown.time(job.run().map(Run::started).or(() -> submitted), "")
            + " Scheduler=Main");
  }

  private void addSize() {
    int sockets = request.get(Layout.SOCKETS_PER_NODE).orElse(0);
    Chunk chunk = request.chunks().get(0);
    lines.add(
        "Partition="
            + shown.partition()
            + " AllocNode:Sid="
            + job.submission().submitter().host()
            + ":0");
    lines.add(
        "ReqNodeList="
            + hosts(request.list(Hosts.REQUIRED))
            + " ExcNodeList="
            + hosts(request.list(Hosts.EXCLUDED)));
    lines.add("NodeList=" + shown.nodeList());
    job.run().ifPresent(run -> lines.add("BatchHost=" + run.allocation().firstNode()));
    lines.add(
        "NumNodes=%s NumCPUs=%d NumTasks=%d CPUs/Task=%d ReqB:S:C:T=0:0:%s:%s"
            .formatted(
                chunk
                    .get(Chunk.NODES)
                    .filter(count -> job.run().isEmpty() && !count.isExact())
                    .map(Count::toString)
                    .orElse(Integer.toString(JobFacts.nodes(job))),
                JobFacts.cpus(job),
                JobFacts.asked(job, Chunk::fewestTasks),
                shown.cpusPerTask(),
                orAny(Layout.CORES_PER_SOCKET),
                orAny(Layout.THREADS_PER_CORE)));
    lines.add("TRES=" + shown.trackedResources());
    lines.add(
        "Socks/Node=%s NtasksPerN:B:S:C=%d:0:%s:%s CoreSpec=*"
            .formatted(
                sockets > 0 ? sockets : "*",
                chunk.get(Chunk.TASKS_PER_NODE).orElse(0),
                orAny(Layout.TASKS_PER_SOCKET),
                orAny(Layout.TASKS_PER_CORE)));
    if (detailed) {
      job.run().ifPresent(run -> lines.addAll(new NodeDetails(site).lines(run.allocation())));
    }
    lines.add(
        "MinCPUsNode=%d MinMemory%s=%s MinTmpDiskNode=%s"
            .formatted(
                shown.leastCpusPerNode(),
                shown.asksMemoryPerCpu() ? "CPU" : "Node",
                SlurmJob.size(shown.leastMemory()),
                SlurmJob.size(request.get(Resources.TEMPORARY_DISK).orElse(Memory.ZERO))));
  }

  private void addRest() {
    String sharing =
        request
            .get(Resources.SHARING)
            .map(
                how ->
                    switch (how) {
                      case EXCLUSIVE -> "NO";
                      case SAME_USER -> "USER";
                      case OVERSUBSCRIBE -> "YES";
                    })
            .orElse("OK");
    lines.add("Features=" + shown.written("constraint") + " DelayBoot=00:00:00");
    lines.add(
        "OverSubscribe=%s Contiguous=%d Licenses=%s Network=(null)"
            .formatted(sharing, bit(request.is(Layout.CONTIGUOUS)), shown.written("licenses")));
    lines.add("Command=" + shown.written("command"));
    lines.add("WorkDir=" + shown.workDirectory());
    request
        .get(Labels.COMMENT)
        .ifPresent(comment -> lines.add("Comment=" + Text.plain(comment) + " "));
    job.ending()
        .filter(ending -> !ending.notes().isEmpty())
        .ifPresent(ending -> lines.add("SystemComment=" + String.join("; ", ending.notes())));
    if (!request.has(Launch.INTERACTIVE)) {
      lines.add("StdErr=" + shown.stderr());
      lines.add("StdIn=" + shown.path(request.get(Launch.STDIN), "/dev/null"));
      lines.add("StdOut=" + shown.stdout());
    }
    lines.add("Power=");
    addPerGpu();
    request
        .attribute("mail-type")
        .ifPresent(
            types ->
                lines.add(
                    "MailUser="
                        + Text.plain(request.attribute("mail-user").orElse(job.owner().user()))
                        + " MailType="
                        + Text.plain(types).toUpperCase(Locale.ROOT)));
    lines.add("");
  }

  private void addPerGpu() {
    request
        .get(Resources.CPUS_PER_GPU)
        .ifPresent(cpus -> lines.add("CpusPerTres=gres:gpu:" + cpus));
    if (request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerGpu each) {
      lines.add("MemPerTres=gres:gpu:" + each.amount().megabytes());
    }
    for (Per per : Per.values()) {
      shown
          .gpusPer(per)
          .ifPresent(gpus -> lines.add("TresPer" + English.capitalised(per.name()) + "=" + gpus));
    }
  }

  private String orAny(Key<JobRequest, Integer> key) {
    return request.get(key).map(Object::toString).orElse("*");
  }

  private static String hosts(List<String> names) {
    return names.isEmpty() ? SlurmJob.NULL : HostLists.compress(names);
  }

  private static int bit(boolean value) {
    return value ? 1 : 0;
  }
}
