package org.qferry.shims.maui.list;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.request.Labels;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code showq}. */
public final class Showq {

  private static final String WAITING_HEADER =
      "JOBNAME            USERNAME      STATE  PROC     WCLIMIT            QUEUETIME\n";

  private final ShimCall call;

  private final Instant now;

  private final List<MauiNode> nodes;
  private final Map<JobId, Schedule.Entry> entries;
  private final List<MauiJob> active;
  private final List<MauiJob> idle;
  private final List<MauiJob> blocked;

  private Showq(ShimCall call) {
    this.call = call;

    this.now = call.now().toInstant();

    this.nodes =
        MauiNode.all(call.cluster()).stream()
            .filter(node -> node.isUp() || node.dedicated() > 0)
            .toList();
    this.entries = MauiJob.waiting(call.cluster());
    Map<JobId, Integer> places = new HashMap<>();
    entries.keySet().forEach(id -> places.put(id, places.size()));
    List<MauiJob> jobs =
        MauiJob.all(call.cluster()).stream()
            .filter(job -> call.allows("-u", job.user()))
            .filter(MauiRights.visible(call))
            .toList();
    this.active =
        jobs.stream()
            .filter(job -> job.job().isRunning())
            .sorted(Comparator.comparing(Showq::end))
            .toList();
    this.idle =
        jobs.stream()
            .filter(job -> job.job().isWaiting() && !job.isBlocked())
            .sorted(Comparator.comparing(job -> places.getOrDefault(job.job().id(), places.size())))
            .toList();
    this.blocked = jobs.stream().filter(MauiJob::isBlocked).toList();
  }

  public static int run(ShimCall call) throws Complaint {

    Showq listing = new Showq(call);
    if (call.has("-r")) {
      listing.printActive();
    } else if (call.has("-i")) {
      listing.printIdle();
    } else if (call.has("-b")) {
      listing.printBlocked();
    } else {
      listing.printAll();
    }
    return 0;
  }

  private void printAll() {
    call.println(
        "ACTIVE JOBS--------------------\nJOBNAME            USERNAME      STATE  PROC   REMAINING            STARTTIME\n");
    active.forEach(
        job -> printRow(job, MauiText.until(end(job), call), job.started().orElseThrow()));
    long busyNodes = nodes.stream().filter(node -> node.dedicated() > 0).count();
    call.printLine(
        "\n%6d Active Job%s   %5d of %4d Processors Active (%.2f%%)",
        active.size(),
        active.size() == 1 ? " " : "s",
        busyProcessors(),
        processors(),
        percent(busyProcessors(), processors()));
    call.printLine(
        "%26d of %4d Nodes Active      (%.2f%%)",
        busyNodes, nodes.size(), percent(busyNodes, nodes.size()));

    call.println("\nIDLE JOBS----------------------\n" + WAITING_HEADER);
    idle.forEach(this::printWaiting);
    call.println("\n" + idle.size() + " Idle Job" + (idle.size() == 1 ? " " : "s"));

    call.println("\nBLOCKED JOBS----------------\n" + WAITING_HEADER);
    blocked.forEach(this::printWaiting);
    call.printLine(
        "\nTotal Jobs: %d   Active Jobs: %d   Idle Jobs: %d   Blocked Jobs: %d",
        active.size() + idle.size() + blocked.size(), active.size(), idle.size(), blocked.size());
  }

  private void printRow(MauiJob job, String time, Instant since) {
    String start =
        Text.format("%-18s %8.8s %10s %5d", job.name(), job.user(), job.state(), job.processors());
    call.println(start + " " + Text.right(time, 11) + "  " + MauiText.date(since, call));
  }

  private void printWaiting(MauiJob job) {
    printRow(job, MauiText.time(job.walltime()), job.submitted());
  }

  private void printActive() {
    call.println(
        "           JobName  S Par  Effic  XFactor  Q      User    Group    MHost Procs   Remaining            StartTime\n");
    for (MauiJob job : active) {
      long held = JobFacts.elapsed(job.job(), now).toMillis() * job.processors();
      call.printLine(
          "%18s  %.1s DEF %6.2f  %7.1f %2.2s %9s %8.8s %8.8s %5d %11s  %s",
          job.name(),
          job.state(),
          Math.min(999, percent(call.cluster().usage(job.job()).cpuTime().toMillis(), held)),
          job.expansion(now),
          job.qos(),
          job.user(),
          job.group(),
          JobFacts.hosts(job.job()).get(0),
          job.processors(),
          MauiText.until(end(job), call),
          MauiText.date(job.started().orElseThrow(), call));
    }
    call.printLine(
        "\n%3d Jobs   %5d of %5d Processors Active (%.2f%%)",
        active.size(), busyProcessors(), processors(), percent(busyProcessors(), processors()));
  }

  private void printIdle() {
    call.println(
        "           JobName    Priority  XFactor  Q      User    Group  Procs     WCLimit     Class      SystemQueueTime\n");
    Set<JobId> promised =
        call.cluster().plans().waiting().stream()
            .filter(entry -> entry.promised().isPresent())
            .map(Schedule.Entry::job)
            .collect(Collectors.toSet());
    for (MauiJob job : idle) {
      Optional<Schedule.Entry> entry = Optional.ofNullable(entries.get(job.job().id()));
      call.printLine(
          "%18s%s %10d %8.1f %2.2s %9s %8.8s %6d %11s %9s  %s",
          job.name(),
          promised.contains(job.job().id()) ? "*" : " ",
          entry.map(job::priority).orElse(0.0).longValue(),
          job.expansion(now),
          job.job().request().has(Labels.QOS) ? job.qos() : "-",
          job.user(),
          job.group(),
          job.processors(),
          MauiText.time(job.walltime()),
          job.job().queue(),
          MauiText.date(job.submitted(), call));
    }
    double backlog =
        idle.stream()
            .mapToDouble(job -> job.processors() * (job.walltime().toSeconds() / 3600.0))
            .sum();
    call.printLine(
        "\nJobs: %d  Total Backlog:  %.2f ProcHours  (%.2f Hours)",
        idle.size(), backlog, backlog / Math.max(1, processors()));
  }

  private void printBlocked() {
    call.println("           JobName      User               Reason\n");
    for (MauiJob job : blocked) {
      String state = (job.isKeptByServer() ? "'" : "state '") + job.state() + "'";
      call.printLine("%18s %9s %s", job.name(), job.user(), job.violation(false).orElse(state));
    }
  }

  private static Instant end(MauiJob job) {
    return job.started().orElseThrow().plus(job.walltime());
  }

  private int processors() {
    return nodes.stream().mapToInt(node -> node.node().cpus()).sum();
  }

  private int busyProcessors() {
    return nodes.stream().mapToInt(MauiNode::dedicated).sum();
  }

  private static double percent(long part, long whole) {
    return whole == 0 ? 0 : 100.0 * part / whole;
  }
}
