package org.qferry.dialects.torque.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/**
 * A site's settings as Torque's attributes: by their full names, spelled and ordered as qmgr has
 * them.
 */
public final class ServerSettings {
  private final Site site;

  public ServerSettings(Site site) {
    this.site = site;
  }

  public Map<String, String> ofServer() {
    Map<String, String> attributes = written(Target.SERVER, "");
    attributes.put("scheduling", truth(!site.is(Site.STOPPED)));
    if (!site.has(Site.IN_FORCE)) {
      attributes.put("managers", String.join(",", site.list(Site.MANAGERS)));
      attributes.put(
          "default_queue", site.list(Site.DEFAULT_QUEUES).stream().findFirst().orElse(""));
      attributes.put("query_other_jobs", truth(!site.is(Site.HIDE_OTHERS_JOBS)));
    }
    return inOrder(Target.SERVER, attributes);
  }

  public Map<String, String> of(Queue queue) {
    Map<String, String> attributes =
        site.has(Site.IN_FORCE) ? written(Target.QUEUE, queue.name()) : described(queue);
    // Commands other than qmgr change these too. Torque leaves them out until they are first set.
    Map.of("enabled", Queue.CLOSED, "started", Queue.STOPPED)
        .forEach(
            (name, off) -> {
              if (!queue.is(off) || attributes.containsKey(name)) {
                attributes.put(name, truth(!queue.is(off)));
              }
            });
    return inOrder(Target.QUEUE, attributes);
  }

  public Map<String, String> of(Node node) {
    Map<String, String> attributes = written(Target.NODE, node.name());
    attributes.keySet().removeIf(name -> !name.endsWith("_port"));
    attributes.put(
        "state",
        switch (node.state()) {
          case UP -> "free";
          case DRAINED -> "offline";
          case DOWN -> "down";
        });
    attributes.put("np", Integer.toString(node.cpus()));
    attributes.put("properties", String.join(",", node.list(Node.FEATURES)));
    attributes.put("ntype", "cluster");
    attributes.put("note", node.get(Node.NOTE).orElse(""));
    attributes.put(
        "gpus",
        node.list(Node.GPUS).isEmpty() ? "" : Integer.toString(node.list(Node.GPUS).size()));
    return inOrder(Target.NODE, attributes);
  }

  /** For a site that Torque's files do not describe. */
  private static Map<String, String> described(Queue queue) {
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("queue_type", queue.routes() ? "Route" : "Execution");
    attributes.put("route_destinations", String.join(",", queue.list(Queue.ROUTES)));
    queue.get(Queue.TIER).ifPresent(tier -> attributes.put("Priority", tier.toString()));
    queue
        .get(Queue.MAXIMUM)
        .map(ResourceValues::written)
        .orElse(Map.of())
        .forEach((resource, value) -> attributes.put("resources_max." + resource, value));
    queue
        .get(Queue.MINIMUM)
        .map(ResourceValues::written)
        .orElse(Map.of())
        .forEach((resource, value) -> attributes.put("resources_min." + resource, value));
    queue.list(Queue.JOB_DEFAULTS).stream()
        .flatMap(fallback -> fallback.get(Limits.WALLTIME).stream())
        .forEach(
            time -> attributes.put("resources_default.walltime", TorqueValues.printTime(time)));
    attributes.put("enabled", "");
    attributes.put("started", "");
    return attributes;
  }

  private Map<String, String> written(Target target, String subject) {
    Map<String, String> attributes = new LinkedHashMap<>();
    for (Written setting :
        site.get(Site.IN_FORCE)
            .orElse(Map.of())
            .getOrDefault(ServerState.heading(target, subject), List.of())) {
      Optional<Attribute> known = Attribute.named(target, setting.name());
      if (known.isEmpty()) {
        attributes.put(setting.name(), setting.value());
      } else if (known.get().kind() != Attribute.Kind.READ_ONLY) {
        attributes.put(
            known.get().fullName(setting.name()),
            known
                .get()
                .spell(Attribute.resourceOf(setting.name()), setting.value())
                .orElse(setting.value()));
      }
    }
    attributes.remove("server_name");
    return attributes;
  }

  /**
   * Without the empty ones. The resources of one attribute keep their order; unknown names come
   * last.
   */
  public static Map<String, String> inOrder(Target target, Map<String, String> attributes) {
    List<Attribute> order = List.copyOf(Attribute.all(target));
    Map<String, String> sorted = new LinkedHashMap<>();
    attributes.entrySet().stream()
        .filter(entry -> !entry.getValue().isEmpty())
        .sorted(
            Comparator.comparingInt(
                entry ->
                    Attribute.named(target, entry.getKey())
                        .map(order::indexOf)
                        .orElse(order.size())))
        .forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return sorted;
  }

  /** The lines that set these attributes, with one for each item of a list. */
  public static List<String> commands(
      Target target, String subject, Map<String, String> attributes) {
    List<String> lines = new ArrayList<>();
    attributes.forEach(
        (name, value) -> {
          boolean isList =
              Attribute.named(target, name)
                  .filter(known -> known.kind() == Attribute.Kind.LIST)
                  .isPresent();
          String operator = " = ";
          for (String item : isList ? SettingValues.names(value) : List.of(value)) {
            lines.add(
                "set "
                    + ServerState.heading(target, subject)
                    + " "
                    + name
                    + operator
                    + quoted(item));
            operator = " += ";
          }
        });
    return lines;
  }

  /** {@code queue short}, or {@code server}. */
  public static String heading(Target target, String subject) {
    return ServerState.heading(target, subject);
  }

  /** qmgr has no escapes, so a text with both kinds of quote loses its double ones. */
  private static String quoted(String value) {
    if (value.matches("[^\\s,;\"'#=]([^\\s,;\"'#=]|(?<![-+=])=(?=\\w))*(?<![-+\\\\])")) {
      return value;
    }
    String line = value.replaceAll("\\p{Cc}", " ");
    return line.contains("\"") && !line.contains("'")
        ? "'" + line + "'"
        : "\"" + line.replace('"', '\'') + "\"";
  }

  private static String truth(boolean value) {
    return value ? "True" : "False";
  }
}
