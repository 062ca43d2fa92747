package org.qferry.shims.maui.list;

import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code checkjob}. */
public final class Checkjob {
  public static final MauiSyntax SYNTAX =
      new MauiSyntax("[-v] JOBID...", "-v", "-A -l= -n= -r=", 1);

  private final Invocation call;
  private final Cluster cluster;
  private final PrintStream out;
  private final MauiJob shown;
  private final Job job;
  private final List<Booking> bookings;

  private Checkjob(Invocation call, Cluster cluster, MauiJob shown, List<Booking> bookings) {
    this.call = call;
    this.cluster = cluster;
    this.out = call.out();
    this.shown = shown;
    this.job = shown.job();
    this.bookings = bookings;
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    List<Booking> bookings = Booking.all(cluster, call.now().toInstant());
    Map<JobId, Schedule.Entry> entries =
        cluster.schedule().waiting().stream()
            .collect(
                Collectors.toMap(Schedule.Entry::job, entry -> entry, (first, second) -> first));
    for (String name : options.operands()) {
      List<MauiJob> jobs = MauiJob.named(name, cluster);
      if (jobs.isEmpty()) {
        throw MauiText.failure(call, MauiText.noSuchJob(name));
      } else if (!jobs.get(0).job().belongsTo(call.caller())
          && !MauiClient.maySeeAll(call, cluster)) {
        throw MauiText.failure(
            call,
            "user "
                + call.caller().user()
                + " is not authorized to check status of job '"
                + jobs.get(0).name()
                + "'");
      }
      for (MauiJob job : jobs) {
        Teaching.show(call, "scontrol", "show", "job", Teaching.id(job.job().id()));
        Checkjob check = new Checkjob(call, cluster, job, bookings);
        check.printIdentity();
        check.printRequest();
        check.printOutlook(Optional.ofNullable(entries.get(job.job().id())), options.has("-v"));
      }
    }
    return 0;
  }

  private void printIdentity() {
    Instant now = call.now().toInstant();
    String state = shown.state();
    out.println("\n\nchecking job " + shown.name() + "\n");
    out.println(
        "State: "
            + (state.equals("Deferred")
                ? "Idle  EState: Deferred"
                : state.matches(".+Hold") ? "Idle" : state));
    out.println(
        "Creds:  user:"
            + shown.user()
            + "  group:"
            + shown.group()
            + shown.account().map(account -> "  account:" + account).orElse("")
            + "  class:"
            + job.queue()
            + "  qos:"
            + shown.qos());
    out.println(
        "WallTime: "
            + MauiText.time(JobFacts.elapsed(job, now))
            + " of "
            + MauiText.time(shown.walltime()));
    out.println("SubmitTime: " + MauiText.date(job.submission().submitted(), call));
    out.println(
        "  (Time Queued  Total: "
            + MauiText.time(shown.queued(now))
            + "  Eligible: "
            + MauiText.time(shown.isBlocked() ? Duration.ZERO : shown.queued(now))
            + ")\n");
    shown.started().ifPresent(start -> out.println("StartTime: " + MauiText.date(start, call)));
  }

  private void printRequest() {
    out.println("Total Tasks: " + shown.processors() + "\n");
    List<Chunk> chunks = job.request().chunks();
    for (int n = 0; n < chunks.size(); n++) {
      out.println(
          "Req["
              + n
              + "]  TaskCount: "
              + chunks.get(n).fewestCpus()
              + "  Partition: "
              + (job.isRunning() ? "DEFAULT" : "ALL"));
      out.println("Network: [NONE]  Memory >= 0  Disk >= 0  Swap >= 0");
      out.println(
          "Opsys: [NONE]  Arch: "
              + job.request().get(Hosts.ARCH).map(Text::plain).orElse(MauiText.NONE)
              + "  Features: "
              + MauiText.list(chunks.get(n).list(Chunk.FEATURES)));
      NodeReview.memoryPerTask(shown)
          .ifPresent(
              memory ->
                  out.println(
                      "Dedicated Resources Per Task: PROCS: 1  MEM: " + MauiText.size(memory)));
    }
    job.run()
        .ifPresent(
            run ->
                out.println(
                    "Allocated Nodes:\n"
                        + MauiText.list(
                            run.allocation().nodes().stream()
                                .map(share -> share.node() + ":" + share.cpus())
                                .toList())));
    out.println(
        "\n\nIWD: [NONE]  Executable:  [NONE]\nStartCount: "
            + job.starts()
            + "\nPartitionMask: [ALL]");
    if (job.request().get(Timing.RERUNNABLE).orElse(true)) {
      out.println("Flags:       RESTARTABLE");
    }
    job.priority().ifPresent(priority -> out.println("SystemPriority:  " + priority));
    out.println();
  }

  private void printOutlook(Optional<Schedule.Entry> entry, boolean verbose) {
    bookings.stream()
        .filter(booking -> booking.job().isPresent() && booking.name().equals(shown.name()))
        .forEach(
            booking ->
                out.println(
                    format(
                        "Reservation '%s' (%s -> %s  Duration: %s)",
                        booking.name(),
                        MauiText.until(booking.start(), call),
                        booking.endsIn(call),
                        booking.duration())));
    if (!shown.holds().isEmpty()) {
      out.println("Holds:    " + String.join("  ", shown.holds()) + "  ");
    }
    shown
        .deferral()
        .ifPresent(
            why ->
                out.println(
                    "job is deferred.  Reason:  NoResources  ("
                        + why
                        + ")\nHolds:    Defer  (hold reason:  NoResources)"));
    out.println(
        format("PE:  %.2f", (double) shown.processors())
            + entry.map(found -> "  StartPriority:  " + (long) shown.priority(found)).orElse(""));
    if (shown.isBlocked()) {
      out.println(
          "cannot select job "
              + shown.name()
              + " for partition DEFAULT ("
              + shown
                  .violation(false)
                  .map(rule -> "job " + shown.name() + " " + rule)
                  .orElse(
                      shown.isKeptByServer()
                          ? "non-idle state '" + shown.state() + "'"
                          : "job hold active")
              + ")");
    } else if (job.isWaiting()) {
      new NodeReview(shown, cluster, bookings, call.now().toInstant()).print(out, verbose);
    }
    out.println();
  }
}
