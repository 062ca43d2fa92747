package org.qferry.shims.torque;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code pbsnodes}, for looking at nodes. */
final class Pbsnodes {
  private static final String SYNOPSIS =
      "pbsnodes [-a] [-x] [NODE | :PROPERTY]...\n       pbsnodes -l [-n] [STATE | NODE]...";
  private static final OptionTable OPTIONS =
      new OptionTable(
          TorqueCommands.wording(SYNOPSIS),
          "-a -l -n -q -x --version",
          "-A= -c -d -m= -N= -o -p -r -s=");

  /** What each word after -l stands for. */
  private static final Map<String, List<String>> STATES =
      Map.of(
          "all", List.of("free", "job-exclusive", "offline", "down"),
          "up", List.of("free", "job-exclusive"),
          "active", List.of("job-exclusive"),
          "job-exclusive", List.of("job-exclusive"),
          "free", List.of("free"),
          "offline", List.of("offline"),
          "down", List.of("down"));

  private Pbsnodes() {}

  static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);
    if (options.has("--version")) {
      return TorqueCommands.version(call);
    }
    List<String> names = new ArrayList<>(options.operands());
    if (options.has("-l")) {
      List<String> states =
          !names.isEmpty() && STATES.containsKey(names.get(0))
              ? STATES.get(names.remove(0))
              : List.of("offline", "down");
      for (NodeStatus status : named(names, cluster.nodes())) {
        if (requireNonNull(states).contains(state(status))) {
          Optional<String> note = status.node().get(Node.NOTE).filter(unused -> options.has("-n"));
          call.out()
              .println(
                  Text.left(status.node().name(), 20)
                      + " "
                      + note.map(text -> Text.left(state(status), 26) + " " + text)
                          .orElse(state(status)));
        }
      }
    } else if (options.has("-x")) {
      call.out()
          .println(
              TorqueXml.of(
                  "Node",
                  named(names, cluster.nodes()).stream()
                      .map(status -> attributes(status, cluster))));
    } else {
      for (NodeStatus status : named(names, cluster.nodes())) {
        attributes(status, cluster)
            .forEach(
                (name, value) ->
                    call.out()
                        .println(name.equals("name") ? value : "     " + name + " = " + value));
        call.out().println();
      }
    }
    return 0;
  }

  private static List<NodeStatus> named(List<String> names, List<NodeStatus> all) throws Complaint {
    List<NodeStatus> found = new ArrayList<>(names.isEmpty() ? all : List.of());
    for (String name : names) {
      boolean isProperty = name.startsWith(":");
      List<NodeStatus> matching =
          all.stream()
              .filter(
                  status ->
                      isProperty
                          ? status.node().list(Node.FEATURES).contains(name.substring(1))
                          : status.node().name().equals(name))
              .toList();
      if (matching.isEmpty()) {
        throw isProperty
            ? new Complaint(2, "pbsnodes: No nodes found")
            : new Complaint(1, "pbsnodes: Unknown node  MSG=cannot locate specified node");
      }
      found.addAll(matching);
    }
    return found;
  }

  private static String state(NodeStatus status) {
    return switch (status.node().state()) {
      case DOWN -> "down";
      case DRAINED -> "offline";
      case UP ->
          status.tenants().stream().mapToInt(tenant -> tenant.share().cpuIds().size()).sum()
                  >= status.node().cpus()
              ? "job-exclusive"
              : "free";
    };
  }

  private static Map<String, String> attributes(NodeStatus status, Cluster cluster) {
    Node node = status.node();
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("name", node.name());
    attributes.put("state", state(status));
    attributes.put("power_state", "Running");
    attributes.put("np", Integer.toString(node.cpus()));
    attributes.put("properties", String.join(",", node.list(Node.FEATURES)));
    attributes.put("ntype", "cluster");
    attributes.put(
        "jobs",
        status.tenants().stream()
            .map(
                tenant ->
                    Text.ranges(tenant.share().cpuIds())
                        + "/"
                        + TorqueIds.of(tenant.job(), cluster))
            .collect(joining(",")));
    attributes.put(
        "status",
        node.get(Node.ARCH).map(arch -> "arch=" + arch + ",").orElse("")
            + "opsys=linux,"
            + node.get(Node.MEMORY)
                .map(memory -> "physmem=" + memory.kilobytes() + "kb,")
                .orElse("")
            + "ncpus="
            + node.cpus());
    attributes.put("note", node.get(Node.NOTE).orElse(""));
    attributes.put(
        "gpus",
        node.list(Node.GPUS).isEmpty() ? "" : Integer.toString(node.list(Node.GPUS).size()));
    attributes.values().removeIf(String::isEmpty);
    return attributes;
  }
}
