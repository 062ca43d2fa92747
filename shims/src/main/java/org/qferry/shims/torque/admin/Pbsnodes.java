package org.qferry.shims.torque.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueXml;

/** {@code pbsnodes}. */
public final class Pbsnodes {
  private static final String SYNOPSIS =
      """
      pbsnodes [-a] [-q] [-x] [NODE | :PROPERTY]...
             pbsnodes -l [-n] [STATE] [NODE | :PROPERTY]...
             pbsnodes [-o | -c | -r] [-N note | -A note] {NODE | :PROPERTY}...""";
  public static final OptionTable OPTIONS =
      new OptionTable(
          Synopsis.wording(SYNOPSIS), "-a -A= -c -l -n -N= -o -q -r -s= -x", "-d -m= -p");

  /** What each word after -l stands for. */
  private static final Map<String, List<String>> STATES =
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

  private Pbsnodes() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);
    if (options.hasAny("-o", "-c", "-r", "-N", "-A")) {
      return mark(options, call, cluster);
    } else if (options.has("-l")) {
      return listStates(options, call, cluster);
    }
    Teaching.show(call, "scontrol", "show", "nodes", String.join(",", options.operands()));
    SiteAttributes site = new SiteAttributes(cluster);
    List<NodeStatus> nodes = named(options.operands(), cluster);
    if (options.has("-x")) {
      call.out()
          .println(
              TorqueXml.of(
                  "Node",
                  nodes.stream()
                      .map(
                          status -> {
                            Map<String, String> attributes =
                                new LinkedHashMap<>(Map.of("name", status.node().name()));
                            attributes.putAll(site.of(status));
                            return attributes;
                          })));
      return 0;
    }
    for (NodeStatus status : nodes) {
      call.out().println(status.node().name());
      site.of(status).forEach((name, value) -> call.out().println("     " + name + " = " + value));
      call.out().println();
    }
    return 0;
  }

  private static int listStates(Options options, Invocation call, Cluster cluster)
      throws Complaint {
    List<String> names = new ArrayList<>(options.operands());
    boolean hasState = !names.isEmpty() && STATES.containsKey(names.get(0));
    Teaching.show(call, "sinfo", hasState ? "--Node" : "--list-reasons");
    List<String> wanted =
        hasState ? requireNonNull(STATES.get(names.remove(0))) : List.of("offline", "down");
    for (NodeStatus status : named(names, cluster)) {
      List<String> states = SiteAttributes.states(status);
      if (!Collections.disjoint(wanted, states)) {
        String state = String.join(",", states);
        Optional<String> note = status.node().get(Node.NOTE).filter(unused -> options.has("-n"));
        call.out()
            .println(
                Text.left(status.node().name(), 20)
                    + " "
                    + note.map(text -> Text.left(state, 26) + " " + Text.plain(text))
                        .orElse(state));
      }
    }
    return 0;
  }

  private static int mark(Options options, Invocation call, Cluster cluster) throws Complaint {
    if (options.operands().isEmpty() || options.has("-l")) {
      throw Synopsis.usage(SYNOPSIS, "");
    }
    int status = 0;
    for (String name : options.operands()) {
      try {
        List<Node> nodes = named(List.of(name), cluster).stream().map(NodeStatus::node).toList();
        Teaching.show(
            call,
            "scontrol",
            "update",
            nodes.stream().map(Node::name).collect(joining(",", "NodeName=", "")),
            options.has("-o") ? "State=DRAIN" : options.hasAny("-c", "-r") ? "State=RESUME" : "",
            Teaching.option(
                "Reason",
                options
                    .value("-N")
                    .or(() -> options.value("-A"))
                    .or(() -> options.value("-o").map(flag -> "offline"))));
        cluster.amend(
            call.caller(),
            nodes.stream().flatMap(node -> changes(node, options).stream()).toList());
      } catch (RefusedException e) {
        ServerError error = ServerError.ofChange(e.refusal());
        status =
            new Complaint(error.status(), "Error marking node " + name + " - " + error.text())
                .tell(call);
      } catch (Complaint unknown) {
        status = unknown.tell(call);
      }
    }
    return status;
  }

  private static List<SiteChange> changes(Node node, Options options) {
    List<SiteChange> changes = new ArrayList<>();
    if (options.has("-o")) {
      changes.add(new SiteChange.SetNodeState(node.name(), Node.State.DRAINED));
    } else if (options.has("-r") || (options.has("-c") && node.state() == Node.State.DRAINED)) {
      changes.add(new SiteChange.SetNodeState(node.name(), Node.State.UP));
    }
    options
        .value("-N")
        .map(note -> note.equals("n") ? "" : note)
        .or(
            () ->
                options
                    .value("-A")
                    .map(more -> node.get(Node.NOTE).map(old -> old + "," + more).orElse(more)))
        .ifPresent(note -> changes.add(new SiteChange.NoteNode(node.name(), note)));
    return changes;
  }

  private static List<NodeStatus> named(List<String> names, Cluster cluster) throws Complaint {
    List<NodeStatus> all = cluster.nodes();
    List<NodeStatus> found = new ArrayList<>(names.isEmpty() ? all : List.of());
    for (String name : names) {
      boolean isProperty = name.startsWith(":");
      List<NodeStatus> matching =
          all.stream()
              .filter(
                  status ->
                      isProperty
                          ? name.equals(":ALL")
                              || status.node().list(Node.FEATURES).contains(name.substring(1))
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
}
