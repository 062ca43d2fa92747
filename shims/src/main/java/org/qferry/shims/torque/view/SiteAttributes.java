package org.qferry.shims.torque.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.text.Ranges;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/**
 * What Torque says of its server, queues and nodes: their settings, and their state beside them.
 */
public final class SiteAttributes {

  /** The release of Torque whose behaviour the commands have. */
  public static final String RELEASE = "6.1.3";

  private final Cluster cluster;
  private final ServerSettings settings;

  public SiteAttributes(Cluster cluster) {
    this.cluster = cluster;
    this.settings = new ServerSettings(cluster.site());
  }

  public Map<String, String> ofServer() {
    Map<String, String> attributes = settings.ofServer();
    attributes.put("server_state", cluster.site().is(Site.STOPPED) ? "Idle" : "Active");
    attributes.putIfAbsent("acl_hosts", cluster.serverName());
    attributes.putIfAbsent("mail_from", "adm");
    attributes.put("pbs_version", RELEASE);
    attributes.put("next_job_number", Long.toString(cluster.nextNumber()));
    addCounts(cluster.jobs(), attributes);
    return ServerSettings.inOrder(Target.SERVER, attributes);
  }

  public Map<String, String> of(Queue queue) {
    Map<String, String> attributes = settings.of(queue);
    addCounts(
        cluster.jobs().stream().filter(job -> job.queue().equals(queue.name())).toList(),
        attributes);
    return ServerSettings.inOrder(Target.QUEUE, attributes);
  }

  public Map<String, String> of(NodeStatus status) {
    Map<String, String> attributes = settings.of(status.node());
    attributes.put("state", String.join(",", states(status)));
    attributes.put("power_state", "Running");
    StringJoiner jobs = new StringJoiner(",");
    for (NodeStatus.Tenant each : status.tenants()) {
      jobs.add(Ranges.of(each.share().cpuIds()) + "/" + TorqueIds.of(each.job(), cluster));
    }
    attributes.put("jobs", jobs.toString());
    if (status.node().state() != Node.State.DOWN) {
      attributes.put("status", report(status));
    }
    attributes.replaceAll((name, value) -> Text.plain(value));
    return ServerSettings.inOrder(Target.NODE, attributes);
  }

  public static List<String> states(NodeStatus status) {
    boolean isFull =
        !status.tenants().isEmpty()
            && status.tenants().stream().mapToInt(each -> each.share().cpuIds().size()).sum()
                >= status.node().cpus();
    return switch (status.node().state()) {
      case DOWN -> List.of("down");
      case DRAINED -> isFull ? List.of("offline", "job-exclusive") : List.of("offline");
      case UP -> List.of(isFull ? "job-exclusive" : "free");
    };
  }

  /** The part of a mom's report that the site's files and the scheduler's counts can give. */
  private String report(NodeStatus status) {
    Node node = status.node();
    StringJoiner report = new StringJoiner(",");
    node.get(Node.ARCH).ifPresent(arch -> report.add("arch=" + arch));
    report.add("opsys=linux");
    if (node.has(Node.MEMORY)) {
      long all = node.get(Node.MEMORY).orElseThrow().kilobytes();
      long free = Math.max(0, all - status.heldMemory().kilobytes());
      report.add("totmem=" + all + "kb,availmem=" + free + "kb,physmem=" + all + "kb");
    }
    Stream<String> jobs = status.tenants().stream().map(each -> TorqueIds.of(each.job(), cluster));
    return report
        + ",ncpus="
        + node.cpus()
        + ",version="
        + RELEASE
        + ",jobs="
        + jobs.collect(joining(" "));
  }

  private static void addCounts(List<Job> jobs, Map<String, String> attributes) {
    attributes.put("total_jobs", Integer.toString(jobs.size()));
    attributes.put(
        "state_count",
        "Transit:0 Queued:%d Held:%d Waiting:%d Running:%d Exiting:%d Complete:%d "
            .formatted(TorqueJob.counts(jobs, "Q", "H", "W", "RS", "E", "C")));
    int nodes =
        jobs.stream()
            .filter(Job::isRunning)
            .mapToInt(job -> JobFacts.asked(job, Chunk::fewestNodes))
            .sum();
    attributes.put("resources_assigned.nodect", nodes == 0 ? "" : Integer.toString(nodes));
  }
}
