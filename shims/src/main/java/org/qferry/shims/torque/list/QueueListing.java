package org.qferry.shims.torque.list;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.model.job.Job;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** The views that {@code qstat} has of queues and of the server: -q, -Q and -B. */
record QueueListing(ShimCall call, ServerSettings settings) {
  private static final String ANY_STATE = "QRSHWEC";

  QueueListing(ShimCall call) {
    this(call, new ServerSettings(call.site()));
  }

  void print() throws Complaint, IOException {
    SiteAttributes site = new SiteAttributes(call.cluster());
    if (call.has("-F") && call.has("-B")) {
      ProListing.printJson(
          call,
          "Server",
          List.of(site),
          server -> call.cluster().serverName(),
          SiteAttributes::ofServer);
    } else if (call.has("-F")) {
      ProListing.printJson(call, "Queue", queues(), Queue::name, site::of);
    } else if (call.has("-x")) {
      throw new Complaint(2, "qstat: qferry does not support -x with -q, -Q or -B");
    } else if (call.has("-B") && call.has("-f")) {
      JobListing.printAttributes(call, "Server: " + call.cluster().serverName(), site.ofServer());
    } else if (call.has("-B")) {
      printServer();
    } else if (call.has("-Q") && call.has("-f")) {
      queues()
          .forEach(
              each -> JobListing.printAttributes(call, "Queue: " + each.name(), site.of(each)));
    } else if (call.has("-Q")) {
      printCounts(queues());
    } else {
      printLimits(queues());
    }
  }

  private List<Queue> queues() throws Complaint {
    List<Queue> queues = new ArrayList<>();
    for (String name : call.operands()) {
      String unknown = "qstat: Unknown queue MSG=cannot locate queue " + name + " ";
      Optional<Queue> queue = call.site().queue(TorqueIds.withoutServer(name));
      queues.add(queue.orElseThrow(() -> new Complaint(ServerError.UNKNOWN_QUEUE, unknown)));
    }
    return queues.isEmpty() ? call.site().queues() : queues;
  }

  private void printLimits(List<Queue> queues) {
    List<Job> jobs = call.cluster().unfinishedJobs();
    call.println("\nserver: " + call.cluster().serverName() + "\n");
    call.println("Queue            Memory CPU Time Walltime Node  Run Que Lm  State");
    call.println("---------------- ------ -------- -------- ----  --- --- --  -----");
    for (Queue queue : queues) {
      Settings<Bounds> most = queue.maximum();
      call.printLine(
          "%-16.16s %6s %8s %8s %5s %s %2s   %s %s",
          queue.name(),
          settings.of(queue).getOrDefault("resources_max.mem", "--  "),
          most.get(Bounds.CPU_TIME).map(Text::hours).orElse("--   "),
          most.get(Bounds.WALLTIME).map(Text::hours).orElse("--   "),
          most.get(Bounds.NODES).map(Object::toString).orElse("-- "),
          counts("%3d %3d", jobs, List.of(queue), "RES", "QHW"),
          settings.of(queue).getOrDefault("max_running", "--"),
          queue.is(Queue.CLOSED) ? "D" : "E",
          queue.is(Queue.STOPPED) ? "S" : "R");
    }
    call.println(" ".repeat(47) + "----- -----");
    call.println(" ".repeat(47) + counts("%5d %5d", jobs, queues, "RES", "QHW"));
  }

  private void printCounts(List<Queue> queues) {
    List<Job> jobs = call.cluster().jobs();
    call.println(
        "Queue              Max    Tot   Ena   Str   Que   Run   Hld   Wat   Trn   Ext T   Cpt");
    call.println(
        "----------------   ---   ----    --    --   ---   ---   ---   ---   ---   --- -   ---");
    for (Queue queue : queues) {
      String switches =
          Text.format(
              "%5s %5s",
              queue.is(Queue.CLOSED) ? "no" : "yes", queue.is(Queue.STOPPED) ? "no" : "yes");
      String layout = "%6d " + switches + "%6d".repeat(6) + (queue.routes() ? " R %5d" : " E %5d");
      printRow(queue.name(), settings.of(queue), layout, jobs, List.of(queue));
    }
  }

  private void printServer() {
    call.println(
        "Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext   Com Status    ");
    call.println(
        "----------------   ---   ---   ---   ---   ---   ---   ---   ---   --- ----------");
    String layout =
        "%5d"
            + "%6d".repeat(6)
            + " %5d "
            + Text.left(call.site().is(Site.STOPPED) ? "Idle" : "Active", 10);
    printRow(
        call.cluster().serverName(),
        settings.ofServer(),
        layout,
        call.cluster().jobs(),
        call.site().queues());
  }

  private void printRow(
      String name,
      Map<String, String> attributes,
      String layout,
      List<Job> jobs,
      List<Queue> queues) {
    String counts = counts(layout, jobs, queues, ANY_STATE, "Q", "RS", "H", "W", "T", "E", "C");
    call.printLine("%-16.16s %5s %s", name, attributes.getOrDefault("max_running", "0"), counts);
  }

  private static String counts(
      String layout, List<Job> jobs, List<Queue> queues, String... states) {
    Set<String> names = queues.stream().map(Queue::name).collect(Collectors.toSet());
    List<Job> own = jobs.stream().filter(job -> names.contains(job.queue())).toList();
    return Text.format(layout, TorqueJob.counts(own, states));
  }
}
