package org.qferry.shims.maui.list;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code checkjob}. */
public record Checkjob(ShimCall call, MauiJob shown, Job job, List<MauiReservation> reservations) {
  public static int run(ShimCall call) throws Complaint {
    List<MauiReservation> reservations = MauiReservation.all(call);
    Map<JobId, Schedule.Entry> entries = MauiJob.waiting(call.cluster());
    for (String name : call.operands()) {
      List<MauiJob> jobs = MauiJob.named(name, call.cluster());
      if (jobs.isEmpty()) {
        throw MauiText.failure(call, MauiText.noSuchJob(name));
      } else if (!call.owns(jobs.get(0).job()) && !MauiRights.maySeeAll(call)) {
        String words = "user %s is not authorized to check status of job '%s'";
        throw MauiText.failure(call, words.formatted(call.caller().user(), jobs.get(0).name()));
      }
      for (MauiJob job : jobs) {
        Checkjob check = new Checkjob(call, job, job.job(), reservations);
        check.printIdentity();
        check.printRequest();
        check.printScheduling(Optional.ofNullable(entries.get(job.job().id())));
      }
    }
    return 0;
  }

  private void printIdentity() {
    Instant now = call.now().toInstant();
    call.printLine(
        """


      checking job %s

      State: %s
      Creds:  user:%s  group:%s%s  class:%s  qos:%s
      WallTime: %s of %s
      SubmitTime: %s
        (Time Queued  Total: %s  Eligible: %s)
      """,
        shown.name(),
        shown.state().replaceFirst(".+Hold", "Idle").replace("Deferred", "Idle  EState: Deferred"),
        shown.user(),
        shown.group(),
        Text.ifAny("  account:%s", shown.account()),
        job.queue(),
        shown.qos(),
        MauiText.time(JobFacts.elapsed(job, now)),
        MauiText.time(shown.walltime()),
        MauiText.date(shown.submitted(), call),
        MauiText.time(shown.queued(now)),
        MauiText.time(shown.isBlocked() ? Duration.ZERO : shown.queued(now)));
    shown.started().ifPresent(start -> call.println("StartTime: " + MauiText.date(start, call)));
  }

  private void printRequest() {
    call.println("Total Tasks: " + shown.processors() + "\n");
    List<Chunk> chunks = job.request().chunks();
    Optional<String> memory = NodeAvailability.memoryPerTask(shown).map(MauiText::size);
    for (int n = 0; n < chunks.size(); n++) {
      call.printLine(
          """
        Req[%d]  TaskCount: %d  Partition: %s
        Network: [NONE]  Memory >= 0  Disk >= 0  Swap >= 0
        Opsys: [NONE]  Arch: %s  Features: %s%s""",
          n,
          chunks.get(n).fewestCpus(),
          job.isRunning() ? "DEFAULT" : "ALL",
          shown.arch(),
          MauiText.list(chunks.get(n).list(Chunk.FEATURES)),
          Text.ifAny("\nDedicated Resources Per Task: PROCS: 1  MEM: %s", memory));
    }
    if (job.run().isPresent()) {
      Stream<Allocation.Share> shares = job.run().get().allocation().nodes().stream();
      call.println(
          "Allocated Nodes:\n"
              + MauiText.list(shares.map(each -> each.node() + ":" + each.cpus()).toList()));
    }
    call.println("\n\nIWD: [NONE]  Executable:  [NONE]\nStartCount: " + job.starts());
    call.println("PartitionMask: [ALL]");
    if (JobFacts.isRerunnable(job)) {
      call.println("Flags:       RESTARTABLE");
    }
    job.priority().ifPresent(priority -> call.println("SystemPriority:  " + priority));
    call.println("");
  }

  private void printScheduling(Optional<Schedule.Entry> entry) {
    for (MauiReservation own : reservations) {
      if (own.job().isPresent() && own.name().equals(shown.name())) {
        call.printLine(
            "Reservation '%s' (%s -> %s  Duration: %s)",
            own.name(), own.startsIn(call), own.endsIn(call), own.duration());
      }
    }
    if (!shown.holds().isEmpty()) {
      call.println("Holds:    " + String.join("  ", shown.holds()) + "  ");
    }
    String deferred =
        "job is deferred.  Reason:  NoResources  (%s)\nHolds:    Defer  (hold reason:  NoResources)";
    shown.deferral().ifPresent(why -> call.printLine(deferred, why));
    Optional<Long> priority = entry.map(found -> (long) shown.priority(found));
    call.printLine(
        "PE:  %.2f%s", (double) shown.processors(), Text.ifAny("  StartPriority:  %d", priority));
    if (shown.isBlocked()) {
      String held =
          shown.isKeptByServer() ? "non-idle state '" + shown.state() + "'" : "job hold active";
      String why =
          shown.violation(false).map(rule -> "job " + shown.name() + " " + rule).orElse(held);
      call.printLine("cannot select job %s for partition DEFAULT (%s)", shown.name(), why);
    } else if (job.isWaiting()) {
      new NodeAvailability(call, shown, reservations).print();
    }
    call.println("");
  }
}
