package org.qferry.shims.torque.admin;

import java.io.IOException;
import java.util.List;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code momctl}. There are no moms, so it answers from what is known of each node. */
public record Momctl(ShimCall call) {
  public int run() throws IOException, Complaint {
    if (!call.caller().isRoot()) {
      throw new Complaint(1, "Must be run as root");
    } else if (!call.hasAny("-q", "-d", "-C", "-c")) {
      throw call.misuse("");
    }
    return call.forEach(
        call.has("-h") ? call.items("-h") : List.of(call.submitter().host()), this::ask);
  }

  private void ask(String name) throws Complaint {
    List<NodeStatus> nodes =
        call.cluster().nodes().stream()
            .filter(each -> Pbsnodes.isNamed(each.node(), name))
            .toList();
    if (nodes.isEmpty()) {
      throw new Complaint(1, "cannot connect to MOM on node '" + name + "': there is no such node");
    }
    for (NodeStatus node : nodes) {
      if (call.has("-q")) {
        query(node);
      } else if (call.has("-d")) {
        diagnose(node);
      } else if (call.has("-c")) {
        clear(node);
      } else {
        call.println("mom " + node.node().name() + " successfully cycled cycle forced");
      }
    }
  }

  private void query(NodeStatus node) {
    List<String> status =
        List.of(new SiteAttributes(call.cluster()).of(node).getOrDefault("status", "").split(","));
    for (GivenOption asked :
        call.options().options().stream().filter(given -> given.name().equals("-q")).toList()) {
      String answer =
          status.stream()
              .filter(fact -> fact.startsWith(asked.text() + "="))
              .findFirst()
              .orElse(asked.text() + "=? 15201");
      call.printLine("%12s: %12s = '%s'", node.node().name(), asked.text(), answer);
    }
  }

  /** What only a mom would know is shown as 0. */
  private void diagnose(NodeStatus node) {
    String name = node.node().name();
    call.println("");
    call.printLine(
        "Host: %s/%s   Version: %s   IP address: %s   PID: 0",
        name,
        name,
        SiteAttributes.RELEASE,
        node.node()
            .get(Node.ADDRESS)
            .filter(address -> address.matches("[0-9.]+"))
            .orElse("0.0.0.0"));
    call.println("Server[0]: " + call.cluster().serverName() + " (0.0.0.0:0)");
    call.println("MOM active:             0 seconds");
    call.println("LogLevel:               0 (use SIGUSR1/SIGUSR2 to adjust)");
    for (Job job : jobs(node)) {
      call.printLine(
          "job[%s]  state=RUNNING sidlist=%s",
          TorqueIds.of(job.id(), call.cluster()),
          call.cluster().processId(job).map(Object::toString).orElse(""));
    }
    call.println(
        (node.tenants().isEmpty() ? "NOTE:  no local jobs detected\n" : "")
            + "\ndiagnostics complete\n");
  }

  private void clear(NodeStatus node) throws Complaint {
    String which = call.value("-c").orElseThrow();
    for (Job job : jobs(node)) {
      if (which.equals("all")
          || TorqueIds.parse(which).filter(id -> id.covers(job.id())).isPresent()) {
        try {
          call.change(job.id(), new Change.Cancel());
        } catch (RefusedException e) {
          throw new Complaint(
              1,
              "ERROR:    job clear failed on "
                  + node.node().name()
                  + ": "
                  + e.refusal().describe());
        }
      }
    }
    call.println("job clear request successful on " + node.node().name());
  }

  private List<Job> jobs(NodeStatus node) {
    return node.tenants().stream()
        .flatMap(tenant -> call.cluster().jobs(tenant.job()).stream())
        .toList();
  }
}
