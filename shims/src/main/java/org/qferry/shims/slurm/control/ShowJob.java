package org.qferry.shims.slurm.control;

import java.util.List;
import java.util.Optional;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Job;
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
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.text.English;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code scontrol show job}. */
final class ShowJob extends ScontrolRecord {
  private static final String UNKNOWN = "Unknown";

  private final SlurmJob shown;
  private final Job job;
  private final JobRequest request;

  private ShowJob(SlurmJob shown) {
    this.shown = shown;
    this.job = shown.job();
    this.request = shown.request();
  }

  static void print(Optional<String> id, ShimCall call) throws Complaint {
    List<Job> jobs =
        id.isPresent()
            ? SlurmIds.jobs(SlurmIds.split(id.get()), call)
            : call.cluster().jobs().stream().filter(call::maySee).toList();
    if (jobs.isEmpty() && id.isPresent()) {
      throw new Complaint(1, "slurm_load_jobs error: Invalid job id specified");
    } else if (jobs.isEmpty()) {
      call.println("No jobs in the system");
    }
    for (SlurmJob shown : SlurmJob.of(jobs, true, call.now())) {
      ShowJob record = new ShowJob(shown);
      record.addState(call.has("--details"));
      record.addTimes();
      record.addSize(call);
      record.addRest(call);
      record.print(call);
    }
  }

  private void addState(boolean detailed) {
    Account owner = job.owner();
    String array =
        Text.ifAny(" ArrayJobId=" + job.id().number() + " ArrayTaskId=%s", shown.indexes());
    add("JobId=%d%s JobName=%s", JobFacts.ownNumber(job), array, JobFacts.name(job));
    add(
        "UserId=%s(%d) GroupId=%s(%d) MCS_label=N/A",
        owner.user(), owner.uid(), owner.group(), owner.gid());
    add(
        "Priority=%d Nice=%d Account=%s QOS=%s",
        shown.priority(),
        request.get(Timing.NICE).orElse(0),
        shown.label(Labels.ACCOUNT),
        shown.label(Labels.QOS));
    add(
        "JobState=%s Reason=%s Dependency=%s",
        shown.state(), shown.reason().replace(' ', '_'), shown.dependency());
    add(
        "Requeue=%d Restarts=%d BatchFlag=%d Reboot=0 ExitCode=%s",
        bit(JobFacts.isRerunnable(job)),
        Math.max(0, job.starts() - 1),
        bit(!request.has(Launch.INTERACTIVE)),
        shown.exitCode());
    if (detailed) {
      add("DerivedExitCode=0:0");
    }
  }

  private void addTimes() {
    String submitted = shown.submitted();
    boolean blocked =
        job.isWaiting() && (!job.holds().isEmpty() || !shown.dependency().equals(SlurmJob.NULL));
    String eligible = blocked ? UNKNOWN : shown.time(request.get(Timing.BEGIN), submitted);
    add(
        "RunTime=%s TimeLimit=%s TimeMin=%s",
        SlurmValues.printTime(shown.elapsed()),
        shown.timeLimit().map(SlurmValues::printTime).orElse("UNLIMITED"),
        request.get(Limits.LEAST_WALLTIME).map(SlurmValues::printTime).orElse("N/A"));
    add("SubmitTime=%s EligibleTime=%s", submitted, eligible);
    add("AccrueTime=%s", eligible);
    add(
        "StartTime=%s EndTime=%s Deadline=%s",
        shown.time(shown.start(), UNKNOWN),
        shown.time(shown.end(), UNKNOWN),
        shown.time(request.get(Timing.DEADLINE), "N/A"));
    add(
        "SuspendTime=None SecsPreSuspend=0 LastSchedEval=%s Scheduler=Main",
        shown.time(JobFacts.started(job), submitted));
  }

  private void addSize(ShimCall call) {
    Chunk chunk = request.chunks().get(0);
    Optional<Count> range =
        chunk.get(Chunk.NODES).filter(count -> job.run().isEmpty() && !count.isExact());
    add("Partition=%s AllocNode:Sid=%s:0", shown.partition(), job.submission().submitter().host());
    add("ReqNodeList=%s ExcNodeList=%s", hosts(Hosts.REQUIRED), hosts(Hosts.EXCLUDED));
    add("NodeList=%s", shown.nodeList());
    add("BatchHost=%s", JobFacts.hosts(job).stream().findFirst());
    add(
        "NumNodes=%s NumCPUs=%d NumTasks=%d CPUs/Task=%d ReqB:S:C:T=0:0:%s:%s",
        range.isPresent() ? range : JobFacts.nodes(job),
        JobFacts.cpus(job),
        JobFacts.asked(job, Chunk::fewestTasks),
        shown.cpusPerTask(),
        orAny(Layout.CORES_PER_SOCKET),
        orAny(Layout.THREADS_PER_CORE));
    add("TRES=%s", shown.trackedResources());
    add(
        "Socks/Node=%s NtasksPerN:B:S:C=%d:0:%s:%s CoreSpec=*",
        orAny(Layout.SOCKETS_PER_NODE),
        chunk.get(Chunk.TASKS_PER_NODE).orElse(0),
        orAny(Layout.TASKS_PER_SOCKET),
        orAny(Layout.TASKS_PER_CORE));
    if (call.has("--details") && job.run().isPresent()) {
      new NodeDetails(call.site())
          .lines(job.run().get().allocation())
          .forEach(line -> add("%s", line));
    }
    add(
        "MinCPUsNode=%d MinMemory%s=%s MinTmpDiskNode=%s",
        shown.leastCpusPerNode(),
        shown.asksMemoryPerCpu() ? "CPU" : "Node",
        SlurmJob.size(shown.leastMemory()),
        SlurmJob.size(request.get(Resources.TEMPORARY_DISK).orElse(Memory.ZERO)));
  }

  private void addRest(ShimCall call) {
    boolean getsWholeNodes =
        call.site()
            .queue(job.queue())
            .flatMap(queue -> queue.get(Queue.OVERSUBSCRIPTION))
            .filter(Queue.Oversubscription.WholeNodes.class::isInstance)
            .isPresent();
    add("Features=%s DelayBoot=00:00:00", shown.written("constraint"));
    add(
        "OverSubscribe=%s Contiguous=%d Licenses=%s Network=(null)",
        getsWholeNodes
            ? "NO"
            : request.get(Resources.SHARING).map(ShowJob::oversubscribe).orElse("OK"),
        bit(request.is(Layout.CONTIGUOUS)),
        shown.written("licenses"));
    add("Command=%s", shown.written("command"));
    add("WorkDir=%s", shown.workDirectory());
    add("Comment=%s ", request.get(Labels.COMMENT).map(Text::plain));
    add("SystemComment=%s", JobFacts.notes(job));
    if (!request.has(Launch.INTERACTIVE)) {
      add("StdErr=%s", shown.stderr());
      add("StdIn=%s", shown.path(request.get(Launch.STDIN), "/dev/null"));
      add("StdOut=%s", shown.stdout());
    }
    add("Power=");
    add("CpusPerTres=gres:gpu:%d", request.get(Resources.CPUS_PER_GPU));
    if (request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerGpu each) {
      add("MemPerTres=gres:gpu:%d", each.amount().megabytes());
    }
    for (Per per : Per.values()) {
      add("TresPer%s=%s", English.capitalised(per.name()), shown.gpusPer(per));
    }
    String address = Text.plain(request.attribute("mail-user").orElse(job.owner().user()));
    add("MailUser=%s MailType=%S", address, request.attribute("mail-type").map(Text::plain));
    add("");
  }

  private static String oversubscribe(Resources.Sharing sharing) {
    return switch (sharing) {
      case EXCLUSIVE -> "NO";
      case SAME_USER -> "USER";
      case OVERSUBSCRIBE -> "YES";
    };
  }

  private String orAny(Key<JobRequest, Integer> key) {
    return request.get(key).map(Object::toString).orElse("*");
  }

  private String hosts(Key<JobRequest, List<String>> key) {
    return request.list(key).isEmpty() ? SlurmJob.NULL : HostLists.compress(request.list(key));
  }

  private static int bit(boolean value) {
    return value ? 1 : 0;
  }
}
