package org.qferry.shims.torque.admin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.torque.site.Attribute;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.dialects.torque.site.TorqueSite;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.grammars.site.QmgrCommand.Operator;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.grammars.site.QmgrCommand.Verb;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.SiteAttributes;

/**
 * qmgr's {@code create}, {@code delete}, {@code set} and {@code unset}, for one object. A command
 * is checked as pbs_server would, and kept in a plain form that is read after the site's files.
 * States that other commands change too are kept as those commands keep them, so that the last
 * change counts.
 */
final class QmgrEditor {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_]([\\w.-]{0,253}\\w)?");

  private final ShimCall call;

  private final Site site;
  private final Target target;
  private final String name;
  private final String heading;
  private final List<String> lines = new ArrayList<>();
  private final List<SiteChange> states = new ArrayList<>();
  private final Set<String> withoutEffect = new LinkedHashSet<>();

  QmgrEditor(ShimCall call, Target target, String name) {
    this.call = call;

    this.site = call.site();
    this.target = target;
    this.name = name;
    this.heading = ServerSettings.heading(target, name);
  }

  void execute(QmgrCommand command) throws Complaint {
    if ((command.verb() == Verb.CREATE || command.verb() == Verb.DELETE) && !call.isManager()) {
      throw refused("Unauthorized Request  MSG=error in permissions (PERM_MANAGER)");
    } else if (!call.isOperator()) {
      throw refused(ServerError.ofChange(new Refusal.NotAManager()).text());
    }
    Optional<Map<String, String>> existing = existing();
    if (command.verb() == Verb.CREATE) {
      create(existing.isPresent());
    } else if (existing.isEmpty()) {
      throw refused(target == Target.QUEUE ? "Unknown queue" : "Unknown node ");
    } else if (command.verb() == Verb.DELETE) {
      delete();
    }
    Map<String, String> values = existing.orElseGet(HashMap::new);
    for (QmgrCommand.Attribute given : command.attributes()) {
      change(given, command.verb() == Verb.UNSET, values);
    }
    save();
  }

  private Optional<Map<String, String>> existing() {
    ServerSettings settings = new ServerSettings(site);
    return switch (target) {
      case SERVER -> Optional.of(new SiteAttributes(call.cluster()).ofServer());
      case QUEUE -> site.queue(name).map(settings::of);
      case NODE -> site.node(name).map(settings::of);
    };
  }

  private void create(boolean exists) throws Complaint {
    if (target == Target.SERVER) {
      throw refused("Invalid request");
    } else if (exists) {
      throw refused(target == Target.QUEUE ? "Queue already exists" : "Node name already exists");
    } else if (!NAME.matcher(name).matches()) {
      throw refused("Illegal attribute or resource value for name");
    }
    lines.add("create " + heading);
    if (target == Target.QUEUE) {
      states.addAll(
          List.of(new SiteChange.CloseQueue(name, true), new SiteChange.StopQueue(name, true)));
    } else {
      // A node that none of the site's files knows has no mom behind it.
      boolean isKnown = site.list(Site.AS_WRITTEN).stream().anyMatch(this::describesNode);
      states.add(new SiteChange.SetNodeState(name, isKnown ? Node.State.UP : Node.State.DOWN));
      states.add(new SiteChange.NoteNode(name, ""));
    }
  }

  private boolean describesNode(Written setting) {
    String file = setting.place().path();
    return !file.equals(TorqueSite.LIVE_COMMANDS)
        && (setting.subject().equals(name) || file.endsWith("/" + name + ".config"));
  }

  private void delete() throws Complaint {
    if (target == Target.SERVER) {
      throw refused("Invalid request");
    } else if (target == Target.QUEUE
        && call.cluster().unfinishedJobs().stream().anyMatch(job -> job.queue().equals(name))) {
      throw refused("Cannot delete busy queue");
    } else if (target == Target.NODE
        && call.cluster().nodes().stream()
            .anyMatch(status -> status.node().name().equals(name) && !status.tenants().isEmpty())) {
      throw refused(
          "Invalid request MSG=jobs are running on the node; take it offline, and let them end");
    }
    lines.add("delete " + heading);
  }

  private void change(QmgrCommand.Attribute given, boolean unsets, Map<String, String> values)
      throws Complaint {
    String typed = given.name().text();
    Attribute attribute =
        Attribute.named(target, typed).orElseThrow(() -> refused("Undefined attribute  " + typed));
    String resource = Attribute.resourceOf(typed);
    boolean takesResource = attribute.kind() == Attribute.Kind.RESOURCES;
    if (attribute.kind() == Attribute.Kind.READ_ONLY) {
      throw refused("Cannot set attribute, read only or insufficient permission  " + typed);
    } else if (resource.isEmpty()
        ? takesResource && !unsets
        : !takesResource || !Attribute.isResource(resource)) {
      throw refused("Unknown resource type  " + typed);
    }
    String fullName = attribute.fullName(typed);
    String value =
        unsets
            ? ""
            : combined(attribute, resource, values.getOrDefault(fullName, ""), given)
                .flatMap(text -> attribute.spell(resource, text))
                .orElseThrow(() -> refused("Illegal attribute or resource value for " + typed));
    String old = Objects.requireNonNullElse(values.put(fullName, value), "");
    if (!attribute.hasEffect()) {
      withoutEffect.add(fullName);
    }
    if (attribute.kind() == Attribute.Kind.LIST
        && given.operator() != Operator.ASSIGN
        && !value.isEmpty()) {
      // As it was typed, so that it keeps what another manager has changed meanwhile.
      String operator = given.operator() == Operator.ADD ? " += " : " -= ";
      List<String> items = new ArrayList<>(SettingValues.names(given.value().orElseThrow()));
      items.removeIf(
          item -> given.operator() == Operator.ADD && SettingValues.names(old).contains(item));
      ServerSettings.commands(target, name, Map.of(fullName, String.join(",", items)))
          .forEach(line -> lines.add(line.replaceFirst(" \\+?= ", operator)));
    } else {
      record(fullName, value);
    }
  }

  /** {@code +=} and {@code -=} edit a list, and add to or take from a number. */
  private static Optional<String> combined(
      Attribute attribute, String resource, String old, QmgrCommand.Attribute given) {
    String value = given.value().orElseThrow();
    boolean adds = given.operator() == Operator.ADD;
    if (given.operator() == Operator.ASSIGN || (adds && old.isEmpty())) {
      return Optional.of(value);
    } else if (attribute.kind() == Attribute.Kind.LIST || attribute.name().equals("state")) {
      List<String> items = new ArrayList<>(SettingValues.names(old));
      items.removeAll(SettingValues.names(value));
      items.addAll(adds ? SettingValues.names(value) : List.of());
      return Optional.of(String.join(",", items));
    }
    return attribute
        .spell(resource, value)
        .filter(number -> number.matches("-?[0-9]{1,10}") && old.matches("-?[0-9]{1,10}"))
        .map(
            number ->
                Long.toString(Long.parseLong(old) + (adds ? 1 : -1) * Long.parseLong(number)));
  }

  /** An empty value unsets it. */
  private void record(String attribute, String value) throws Complaint {
    if (target == Target.NODE && attribute.equals("state")) {
      states.add(new SiteChange.SetNodeState(name, nodeState(value)));
      return;
    } else if (target == Target.NODE && attribute.equals("note")) {
      states.add(new SiteChange.NoteNode(name, value));
      return;
    } else if (attribute.equals("enabled") || attribute.equals("started")) {
      boolean off = !value.equals("True");
      states.add(
          attribute.equals("enabled")
              ? new SiteChange.CloseQueue(name, off)
              : new SiteChange.StopQueue(name, off));
      if (!call.isManager() || !takesCommands()) {
        return;
      }
    }
    lines.addAll(
        value.isEmpty()
            ? List.of("unset " + heading + " " + attribute)
            : ServerSettings.commands(target, name, Map.of(attribute, value)));
  }

  private static Node.State nodeState(String value) throws Complaint {
    List<String> words = SettingValues.names(value);
    if (!List.of("free", "offline", "down", "busy", "job-exclusive", "reserve", "state-unknown")
        .containsAll(words)) {
      throw refused("Illegal attribute or resource value for state");
    }
    return words.contains("offline")
        ? Node.State.DRAINED
        : words.contains("down") ? Node.State.DOWN : Node.State.UP;
  }

  private boolean takesCommands() {
    return site.dialect().isEmpty() || site.has(Site.IN_FORCE);
  }

  private void save() throws Complaint {
    List<SiteChange> changes = new ArrayList<>(states);
    if (!lines.isEmpty() && !takesCommands()) {
      throw refused(
          "Invalid request MSG=this site is not described by Torque's files; edit its own, and reload them with badmin reconfig or scontrol reconfigure");
    } else if (!lines.isEmpty()) {
      changes.add(0, new SiteChange.Commands(String.join("\n", lines)));
    }
    try {
      call.amend(changes);
    } catch (RefusedException e) {
      throw refused(ServerError.ofChange(e.refusal()).text());
    }
    for (String attribute : withoutEffect) {
      call.warn("qferry: " + attribute + " is kept and printed back, but has no effect");
    }
  }

  private static Complaint refused(String text) {
    return new Complaint(2, text);
  }
}
