package org.qferry.shims.torque.list;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** The views that {@code qstat} has of queues and of the server: -q, -Q and -B. */
final class QueueListing {
  private final PrintStream out;
  private final Cluster cluster;
  private final List<Job> jobs;
  private final ServerSettings settings;

  private QueueListing(PrintStream out, Cluster cluster, List<Job> jobs) {
    this.out = out;
    this.cluster = cluster;
    this.jobs = jobs;
    this.settings = new ServerSettings(cluster.site());
  }

  static int run(Invocation call, Cluster cluster, Options options) throws Complaint {
    if (options.has("-x")) {
      throw new Complaint(2, "qstat: qferry does not support -x with -q, -Q or -B");
    }
    Teaching.show(
        call,
        options.has("-B")
            ? List.of(
                "scontrol", options.has("-f") ? "show" : "ping", options.has("-f") ? "config" : "")
            : options.has("-f")
                ? List.of("scontrol", "show", "partition")
                : List.of("sinfo", "--summarize"));
    QueueListing listing =
        new QueueListing(
            call.out(), cluster, options.has("-q") ? cluster.unfinishedJobs() : cluster.jobs());
    if (options.has("-B") && options.has("-f")) {
      call.out().println("Server: " + cluster.serverName());
      JobListing.printAttributes(new SiteAttributes(cluster).ofServer(), options, call.out());
      return 0;
    } else if (options.has("-B")) {
      listing.printServer();
      return 0;
    }
    List<Queue> queues =
        new ArrayList<>(options.operands().isEmpty() ? cluster.site().queues() : List.of());
    for (String name : options.operands()) {
      queues.add(
          cluster
              .site()
              .queue(TorqueIds.withoutServer(name))
              .orElseThrow(
                  () ->
                      new Complaint(
                          ServerError.UNKNOWN_QUEUE,
                          "qstat: Unknown queue MSG=cannot locate queue " + name + " ")));
    }
    if (options.has("-Q") && options.has("-f")) {
      for (Queue queue : queues) {
        call.out().println("Queue: " + queue.name());
        JobListing.printAttributes(new SiteAttributes(cluster).of(queue), options, call.out());
      }
    } else if (options.has("-Q")) {
      listing.printCounts(queues);
    } else {
      listing.printLimits(queues);
    }
    return 0;
  }

  private void printLimits(List<Queue> queues) {
    out.printf("%nserver: %s%n%n", cluster.serverName());
    out.println("Queue            Memory CPU Time Walltime Node  Run Que Lm  State");
    out.println("---------------- ------ -------- -------- ----  --- --- --  -----");
    for (Queue queue : queues) {
      Settings<Bounds> most = queue.maximum();
      out.printf(
          "%-16.16s %6s %8s %8s %5s %3d %3d %2s   %s %s%n",
          queue.name(),
          settings.of(queue).getOrDefault("resources_max.mem", "--  "),
          most.get(Bounds.CPU_TIME).map(Text::hours).orElse("--   "),
          most.get(Bounds.WALLTIME).map(Text::hours).orElse("--   "),
          most.get(Bounds.NODES).map(Object::toString).orElse("-- "),
          count(List.of(queue), "RES"),
          count(List.of(queue), "QHW"),
          settings.of(queue).getOrDefault("max_running", "--"),
          queue.is(Queue.CLOSED) ? "D" : "E",
          queue.is(Queue.STOPPED) ? "S" : "R");
    }
    out.println(" ".repeat(47) + "----- -----");
    out.printf("%s%5d %5d%n", " ".repeat(47), count(queues, "RES"), count(queues, "QHW"));
  }

  private void printCounts(List<Queue> queues) {
    out.println(
        "Queue              Max    Tot   Ena   Str   Que   Run   Hld   Wat   Trn   Ext T   Cpt");
    out.println(
        "----------------   ---   ----    --    --   ---   ---   ---   ---   ---   --- -   ---");
    for (Queue queue : queues) {
      List<Queue> one = List.of(queue);
      out.printf(
          "%-16.16s %5s %6d %5s %5s%s %s %5d%n",
          queue.name(),
          settings.of(queue).getOrDefault("max_running", "0"),
          count(one, "QRSHWEC"),
          queue.is(Queue.CLOSED) ? "no" : "yes",
          queue.is(Queue.STOPPED) ? "no" : "yes",
          counts(one),
          queue.routes() ? "R" : "E",
          count(one, "C"));
    }
  }

  private void printServer() {
    List<Queue> all = cluster.site().queues();
    out.println(
        "Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext   Com Status    ");
    out.println(
        "----------------   ---   ---   ---   ---   ---   ---   ---   ---   --- ----------");
    out.printf(
        "%-16.16s %5s %5d%s %5d %-10s%n",
        cluster.serverName(),
        settings.ofServer().getOrDefault("max_running", "0"),
        count(all, "QRSHWEC"),
        counts(all),
        count(all, "C"),
        cluster.site().is(Site.STOPPED) ? "Idle" : "Active");
  }

  private String counts(List<Queue> queues) {
    return Stream.of("Q", "RS", "H", "W", "T", "E")
        .map(states -> Text.right(count(queues, states), 6))
        .collect(joining());
  }

  private long count(List<Queue> queues, String states) {
    Set<String> names = queues.stream().map(Queue::name).collect(Collectors.toSet());
    return jobs.stream()
        .filter(job -> names.contains(job.queue()) && states.indexOf(TorqueJob.state(job)) >= 0)
        .count();
  }
}
