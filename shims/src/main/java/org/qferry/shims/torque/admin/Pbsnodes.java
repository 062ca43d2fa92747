package org.qferry.shims.torque.admin;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueXml;

/** {@code pbsnodes}. */
public record Pbsnodes(ShimCall call) {

  /** What each word after -l stands for. */
  public static final Map<String, List<String>> STATES =
      Map.of(
          "all", List.of("free", "job-exclusive", "offline", "down"),
          "up", List.of("free", "job-exclusive"),
          "active", List.of("job-exclusive"),
          "job-exclusive", List.of("job-exclusive"),
          "free", List.of("free"),
          "offline", List.of("offline"),
          "down", List.of("down"),
          "busy", List.of(),
          "unknown", List.of());

  public int run() throws IOException, Complaint {
    if (call.hasAny("-o", "-c", "-r", "-N", "-A")) {
      if (call.operands().isEmpty() || call.has("-l")) {
        throw call.misuse("");
      }
      return call.forEach(call.operands(), this::mark);
    } else if (call.has("-l")) {
      listStates();
    } else if (call.has("-x")) {
      SiteAttributes site = new SiteAttributes(call.cluster());
      call.println(
          TorqueXml.of(
              "Node", "name", named(call.operands()), each -> each.node().name(), site::of));
    } else {
      SiteAttributes site = new SiteAttributes(call.cluster());
      for (NodeStatus status : named(call.operands())) {
        call.println(status.node().name());
        site.of(status).forEach((name, value) -> call.println("     " + name + " = " + value));
        call.println("");
      }
    }
    return 0;
  }

  private void listStates() throws Complaint {
    List<String> asked =
        call.operands().stream()
            .limit(1)
            .map(STATES::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    List<String> wanted = asked == null ? List.of("offline", "down") : asked;
    for (NodeStatus status : named(call.operandsAfter(asked == null ? 0 : 1))) {
      List<String> states = SiteAttributes.states(status);
      if (!Collections.disjoint(wanted, states)) {
        Optional<String> note = status.node().get(Node.NOTE).filter(unused -> call.has("-n"));
        String layout = note.isPresent() ? "%-20s %-26s %s" : "%-20s %s";
        call.printLine(
            layout, status.node().name(), String.join(",", states), Text.plain(note.orElse("")));
      }
    }
  }

  private void mark(String name) throws Complaint {
    try {
      call.amend(named(List.of(name)).stream().flatMap(each -> changes(each.node())).toList());
    } catch (RefusedException e) {
      ServerError error = ServerError.ofChange(e.refusal());
      throw new Complaint(error.status(), "Error marking node " + name + " - " + error.text());
    }
  }

  private Stream<SiteChange> changes(Node node) {
    List<SiteChange> changes = new ArrayList<>();
    if (call.has("-o")) {
      changes.add(new SiteChange.SetNodeState(node.name(), Node.State.DRAINED));
    } else if (call.has("-r") || (call.has("-c") && node.state() == Node.State.DRAINED)) {
      changes.add(new SiteChange.SetNodeState(node.name(), Node.State.UP));
    }
    String earlier = Text.ifAny("%s,", node.get(Node.NOTE));
    call.value("-N")
        .map(note -> note.equals("n") ? "" : note)
        .or(() -> call.value("-A").map(earlier::concat))
        .ifPresent(note -> changes.add(new SiteChange.NoteNode(node.name(), note)));
    return changes.stream();
  }

  private List<NodeStatus> named(List<String> names) throws Complaint {
    List<NodeStatus> all = call.cluster().nodes();
    List<NodeStatus> found = new ArrayList<>(names.isEmpty() ? all : List.of());
    for (String name : names) {
      if (!found.addAll(all.stream().filter(each -> isNamed(each.node(), name)).toList())) {
        throw name.startsWith(":")
            ? new Complaint(2, "pbsnodes: No nodes found")
            : new Complaint(1, "pbsnodes: Unknown node  MSG=cannot locate specified node");
      }
    }
    return found;
  }

  /** Those that an operand stands for, joined by commas. */
  public String nodeNames(String name) {
    return call.site().nodes().stream()
        .filter(node -> isNamed(node, name))
        .map(Node::name)
        .collect(joining(","));
  }

  public static boolean isNamed(Node node, String name) {
    return name.startsWith(":")
        ? name.equals(":ALL") || node.list(Node.FEATURES).contains(name.substring(1))
        : node.name().equals(name);
  }
}
