package org.qferry.dialects.torque.site;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** What pbs_server holds: the attributes of itself, its queues and its nodes, still as text. */
final class ServerState {
  /** The server, a queue or a node. */
  final class Entity {
    private final String section;
    private final String name;
    private final Origin origin;
    private final Map<String, Written> attributes = new LinkedHashMap<>();

    private Entity(String section, String name, Origin origin) {
      this.section = section;
      this.name = name;
      this.origin = origin;
    }

    String name() {
      return name;
    }

    Origin origin() {
      return origin;
    }

    Collection<Written> attributes() {
      return attributes.values();
    }

    Optional<Written> get(String attribute) {
      return Optional.ofNullable(attributes.get(SettingValues.upper(attribute)));
    }

    boolean isTrue(String attribute) {
      return get(attribute).filter(setting -> SettingValues.isTrue(setting.value())).isPresent();
    }

    Written enter(String attribute, String value, Span place) {
      return ledger.enter(section, name, attribute, value, place);
    }

    void set(String attribute, String value, Span place) {
      Written old = attributes.put(SettingValues.upper(attribute), enter(attribute, value, place));
      if (old != null && old.value().equals(value)) {
        ledger.follows(old.place(), place);
      } else if (old != null) {
        ledger.replaced(old.place(), place);
      }
    }

    /** Gives an attribute the value that a later setting has worked out from it. */
    void amend(Written old, String value, Written change) {
      ledger.follows(change.place(), old.place());
      attributes.put(SettingValues.upper(old.name()), old.withValue(value));
    }

    void unset(String attribute, Span place) {
      String folded = SettingValues.upper(attribute);
      List<String> gone =
          attributes.keySet().stream()
              .filter(key -> key.equals(folded) || key.startsWith(folded + "."))
              .toList();
      gone.forEach(key -> ledger.replaced(requireNonNull(attributes.remove(key)).place(), place));
    }
  }

  private final Ledger ledger;
  private final Entity itself;
  private final Map<String, Entity> queues = new LinkedHashMap<>();
  private final Map<String, Entity> nodes = new LinkedHashMap<>();

  ServerState(Ledger ledger) {
    this.ledger = ledger;
    this.itself = new Entity("server", "", TorqueSite.DEFAULT);
  }

  Ledger ledger() {
    return ledger;
  }

  Entity itself() {
    return itself;
  }

  Collection<Entity> queues() {
    return queues.values();
  }

  Collection<Entity> nodes() {
    return nodes.values();
  }

  boolean has(QmgrCommand.Target kind, String name) {
    return kind == QmgrCommand.Target.SERVER || named(kind).containsKey(name);
  }

  /** The entity, made if it is new. */
  Entity get(QmgrCommand.Target kind, String name, Origin origin) {
    return kind == QmgrCommand.Target.SERVER
        ? itself
        : named(kind).computeIfAbsent(name, unused -> new Entity(section(kind), name, origin));
  }

  /** The same, for a line that exists to name it. */
  Entity declare(QmgrCommand.Target kind, String name, Span place) {
    Entity entity = get(kind, name, place);
    entity.enter("name", name, place);
    ledger.follows(place, entity.origin());
    return entity;
  }

  void delete(QmgrCommand.Target kind, String name, Span place) {
    Entity gone = named(kind).remove(name);
    if (gone != null) {
      ledger.replaced(gone.origin(), place);
      gone.attributes().forEach(attribute -> ledger.replaced(attribute.place(), place));
    }
  }

  /** The attributes of each entity, by its heading. */
  Map<String, List<Written>> inForce() {
    Map<String, List<Written>> all = new HashMap<>();
    all.put(heading(QmgrCommand.Target.SERVER, ""), List.copyOf(itself.attributes()));
    queues.forEach(
        (name, queue) ->
            all.put(heading(QmgrCommand.Target.QUEUE, name), List.copyOf(queue.attributes())));
    nodes.forEach(
        (name, node) ->
            all.put(heading(QmgrCommand.Target.NODE, name), List.copyOf(node.attributes())));
    return all;
  }

  static String heading(QmgrCommand.Target kind, String name) {
    return kind == QmgrCommand.Target.SERVER ? section(kind) : section(kind) + " " + name;
  }

  static String section(QmgrCommand.Target kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private Map<String, Entity> named(QmgrCommand.Target kind) {
    return kind == QmgrCommand.Target.NODE ? nodes : queues;
  }
}
