package org.qferry.shims.maui.control;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.JobFacts;

/** Maui's commands that change jobs. */
public record JobCommands(ShimCall call) {
  private static final Set<Job.Hold> HOLD = Set.of(Job.Hold.SCHEDULER);

  private interface Step {
    void take(MauiJob job) throws RefusedException;
  }

  /** {@code ALL} is the caller's own jobs; an operator's means everyone's. */
  public static List<MauiJob> named(ShimCall call, String name) {
    return name.equals("ALL")
        ? MauiJob.all(call.cluster()).stream()
            .filter(job -> call.isOperator() || call.owns(job.job()))
            .toList()
        : MauiJob.named(name, call.cluster());
  }

  /** As Maui does, it reports on stdout, and exits 0 when it refuses a user. */
  public int cancel() {
    int status = 0;
    for (String name : call.operands()) {
      List<MauiJob> jobs = named(call, name);
      call.println(call.command().equals("mjobctl") ? "" : "\n");
      if (jobs.isEmpty()) {
        call.println(MauiText.noSuchJob(name));
        status = 1;
      }
      for (MauiJob job : jobs) {
        String which = "job '" + job.name() + "'";
        try {
          call.change(job.job().id(), new Change.Cancel());
          call.println(which + " cancelled");
        } catch (RefusedException e) {
          if (e.refusal() instanceof Refusal.NotPermitted) {
            call.println("user " + call.caller().user() + " is not authorized to cancel " + which);
          } else {
            call.println("ERROR:  cannot cancel " + which + ": " + e.refusal().describe());
            status = 1;
          }
        }
      }
      call.println("");
    }
    return status;
  }

  public int control() throws Complaint {
    if (Stream.of("-c", "-r", "-R", "-s").filter(call::has).count() != 1) {
      throw call.misuse("give one of -c, -r, -R and -s");
    } else if (call.has("-c")) {
      return cancel();
    }
    Change change =
        call.has("-s")
            ? new Change.Suspend()
            : call.has("-r") ? new Change.Resume() : new Change.Requeue(false);
    String done = call.has("-s") ? "suspended" : call.has("-r") ? "resumed" : "requeued";
    return forEach(
        call.operands(), "job successfully " + done, job -> call.change(job.job().id(), change));
  }

  /** As Maui does, it exits 0 when the job cannot run. */
  public int runNow() throws Complaint, InterruptedException {
    MauiRights.require(call.isOperator(), call);
    String name = call.operands().get(0);
    MauiJob job =
        MauiJob.named(name, call.cluster()).stream()
            .findFirst()
            .orElseThrow(() -> MauiText.failure(call, MauiText.noSuchJob(name)));
    call.println("\n\n" + start(job) + "\n");
    return 0;
  }

  private String start(MauiJob job) throws InterruptedException {
    JobId id = job.job().id();
    if (!job.job().isWaiting()) {
      return "job '%s' is in state '%s'  (state must be idle)".formatted(job.name(), job.state());
    } else if (!call.hasAny("-x", "-f")
        && JobFacts.waitReason(job.job()).orElse(null) instanceof WaitReason.OverQuota over) {
      String party =
          over.party().names().keySet().stream()
              .map(English::of)
              .sorted()
              .findFirst()
              .orElse("system");
      String measure =
          switch (over.quota().measure()) {
            case CPUS -> "Proc";
            case NODES -> "Node";
            case CPU_SECONDS -> "ProcSecond";
            case CPU_EQUIVALENTS -> "PE";
            default -> "Job";
          };
      return "job cannot run (rejected by policy Max"
          + measure
          + "Per"
          + Character.toUpperCase(party.charAt(0))
          + party.substring(1)
          + ")";
    }
    try {
      call.change(id, new Change.RunNow(call.value("-n")));
    } catch (RefusedException e) {
      return "job cannot run  (" + e.refusal().describe() + ")";
    }
    // Slurm only puts it first.
    boolean waits =
        call
            .cluster()
            .await(id, jobs -> jobs.stream().noneMatch(Job::isWaiting), Duration.ofSeconds(5))
            .stream()
            .anyMatch(Job::isWaiting);
    return "job '%s' %s on %d proc%s"
        .formatted(
            job.name(),
            waits ? "is first in line, but cannot yet be started" : "started",
            job.processors(),
            job.processors() == 1 ? "" : "s");
  }

  /** As Maui does, it exits 0 for a QOS that there is not. */
  public int setQos() throws Complaint {
    String qos = call.operands().get(0);
    boolean exists =
        qos.equals(Party.NO_QOS)
            || call.site().list(Policy.PARTIES).stream()
                .anyMatch(
                    party ->
                        (party.kind() == Scope.Dimension.QOS && party.name().equals(qos))
                            || party.qualities().contains(qos));
    if (!exists) {
      call.println("\nERROR:  invalid QOS specified");
      return 0;
    }
    return forEachAllowed(
        call.operandsAfter(1),
        "job QOS adjusted",
        job ->
            call.change(
                job.job().id(),
                new Change.Alter(
                    JobRequest.of(
                        job.job().request().dialect(),
                        Labels.QOS,
                        qos,
                        new Origin.CommandLine("of setqos")),
                    Set.of())));
  }

  public int hold() throws Complaint {
    return forEach(call.operands(), "job holds adjusted", this::hold);
  }

  private void hold(MauiJob job) throws RefusedException {
    noteKinds(job, job.holdKinds() + kinds("b"));
    call.change(job.job().id(), new Change.Hold(HOLD));
  }

  public int release() throws Complaint {
    return forEach(call.operands(), "job holds adjusted", this::release);
  }

  private void release(MauiJob job) throws RefusedException {
    String left = job.holdKinds().replaceAll("[" + kinds("usb") + "]", "");
    if (left.isEmpty() || call.has("-a") || job.job().id().index().isPresent()) {
      call.change(job.job().id(), new Change.Release(HOLD));
    } else {
      noteKinds(job, left);
    }
  }

  public int setPriority() throws Complaint {
    Change change =
        new Change.SetPriority(
            priority() == 0 ? OptionalLong.empty() : OptionalLong.of(priority()));
    return forEach(
        call.operandsAfter(1),
        "job system priority adjusted",
        job -> call.change(job.job().id(), change));
  }

  public long priority() throws Complaint {
    if (!call.operands().get(0).matches("[0-9]{1,3}|1000")) {
      throw call.misuse("system priority must be in the range 0 - 1000");
    }
    return Long.parseLong(call.operands().get(0));
  }

  private String kinds(String otherwise) {
    String given = Stream.of("u", "s", "b").filter(kind -> call.has("-" + kind)).collect(joining());
    return given.isEmpty() ? otherwise : given;
  }

  /** An array's elements share one request, so theirs is always a batch hold. */
  private void noteKinds(MauiJob shown, String kinds) throws RefusedException {
    Job job = shown.job();
    String letters = Stream.of("u", "s", "b").filter(kinds::contains).collect(joining());
    if (job.id().index().isEmpty()
        && !letters.equals(job.request().attribute(MauiJob.HOLD_KINDS).orElse("b"))) {
      JobRequest note =
          JobRequest.empty(job.request().dialect()).withAttribute(MauiJob.HOLD_KINDS, letters);
      call.change(job.id(), new Change.Alter(note, Set.of()));
    }
  }

  private int forEach(List<String> names, String done, Step step) throws Complaint {
    MauiRights.require(call.isOperator(), call);
    return forEachAllowed(names, done, step);
  }

  private int forEachAllowed(List<String> names, String done, Step step) throws Complaint {
    for (String name : names) {
      List<MauiJob> jobs = named(call, name);
      if (jobs.isEmpty()) {
        throw MauiText.failure(call, MauiText.noSuchJob(name));
      }
      try {
        for (MauiJob job : jobs) {
          step.take(job);
        }
      } catch (RefusedException e) {
        throw MauiText.failure(call, "ERROR:  " + e.refusal().describe());
      }
      call.println("\n" + done);
    }
    return 0;
  }
}
