package org.qferry.dialects.site.reading;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Dialect;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

/** A site under construction, to which each of its files adds. */
public final class SiteDraft {
  /** Several times the nodes of the largest cluster. */
  public static final int MOST_NODES = 500_000;

  private final Ledger ledger = new Ledger();
  private final SettingsDraft<Site> site =
      new SettingsDraft<>("", new Origin.Default("the site"), ledger);
  private final Map<String, SettingsDraft<Node>> nodes = new LinkedHashMap<>();
  private final Map<String, SettingsDraft<Node>> nodesByShortName = new HashMap<>();
  private final Map<String, SettingsDraft<Queue>> queues = new LinkedHashMap<>();
  private final Map<String, List<SettingsDraft<Node>>> nodesByFeature = new HashMap<>();
  private final PolicyDraft policy = new PolicyDraft(ledger);

  public Ledger ledger() {
    return ledger;
  }

  public SettingsDraft<Site> site() {
    return site;
  }

  public PolicyDraft policy() {
    return policy;
  }

  public Collection<SettingsDraft<Node>> nodes() {
    return Collections.unmodifiableCollection(nodes.values());
  }

  public Collection<SettingsDraft<Queue>> queues() {
    return Collections.unmodifiableCollection(queues.values());
  }

  /** The node of exactly this name, made if it is new. */
  public SettingsDraft<Node> node(String name, Origin origin) {
    SettingsDraft<Node> node = nodes.get(name);
    if (node == null) {
      node = new SettingsDraft<>(name, origin, ledger);
      nodes.put(name, node);
      nodesByShortName.putIfAbsent(shortName(name), node);
    }
    ledger.follows(origin, node.origin());
    return node;
  }

  public boolean hasNode(String name) {
    return nodes.containsKey(name);
  }

  /** One file may give a host's domain where another does not. */
  public Optional<SettingsDraft<Node>> findNode(String name) {
    return Optional.ofNullable(nodes.get(name))
        .or(
            () ->
                Optional.ofNullable(nodesByShortName.get(shortName(name)))
                    .filter(node -> !node.name().contains(".") || !name.contains(".")));
  }

  /** The node that a second file means by this name, made if there is none. */
  public SettingsDraft<Node> sameNode(String name, Origin origin) {
    return node(findNode(name).map(SettingsDraft::name).orElse(name), origin);
  }

  /** Expands a host list that defines nodes. */
  public List<String> newNames(String hostList) throws BadValue, SyntaxException {
    List<String> names = HostLists.expand(hostList);
    if (names.isEmpty()) {
      throw new BadValue("expected a name");
    }
    if (nodes.size() + names.size() > MOST_NODES) {
      throw new BadValue("a site can have at most " + MOST_NODES + " nodes");
    }
    return names;
  }

  /** Those of the names that are nodes. The others are reported, if the site's nodes are known. */
  public List<String> knownNodes(Collection<String> names, Origin place) {
    Set<String> known = new LinkedHashSet<>();
    List<String> unknown = new ArrayList<>();
    names.forEach(
        name ->
            findNode(name)
                .ifPresentOrElse(node -> known.add(node.name()), () -> unknown.add(name)));
    if (!unknown.isEmpty() && !nodes.isEmpty()) {
      ledger.report(
          SiteCode.UNDEFINED_NAME
              .warning(place, "the site has no node " + someOf(unknown))
              .withRemedy(
                  findNode(unknown.get(0).replaceAll("(?<![0-9])0(?=[0-9])", ""))
                      .map(
                          meant ->
                              "Did you mean "
                                  + meant.name()
                                  + "? A zero before the bracket is part of every name.")
                      .orElse("Define it, or take it out of this list.")));
    }
    return List.copyOf(known);
  }

  /** Sets a list of nodes, which means nothing in a site whose nodes are not known. */
  public <O> void setNodes(
      SettingsDraft<O> owner, Key<O, List<String>> key, List<String> names, Origin from) {
    if (nodes.isEmpty()) {
      ledger.rule(
          from,
          Verdict.dropped(
              "the site's nodes are not known", "Add the list of nodes, and convert again."));
    } else {
      owner.set(key, names, from);
    }
  }

  /** Keeps a queue to those of its nodes that have all these features, which are now final. */
  public void confine(SettingsDraft<Queue> queue, List<String> features, Origin from) {
    Predicate<SettingsDraft<Node>> suits = node -> node.list(Node.FEATURES).containsAll(features);
    if (queue.has(Queue.NODES) || features.isEmpty()) {
      confine(queue, suits, from);
      return;
    }
    if (nodesByFeature.isEmpty()) {
      nodes()
          .forEach(
              node ->
                  node.list(Node.FEATURES)
                      .forEach(
                          feature ->
                              nodesByFeature
                                  .computeIfAbsent(feature, unused -> new ArrayList<>())
                                  .add(node)));
    }
    List<SettingsDraft<Node>> candidates = nodesByFeature.getOrDefault(features.get(0), List.of());
    setNodes(
        queue,
        Queue.NODES,
        candidates.stream().filter(suits).map(SettingsDraft::name).toList(),
        from);
  }

  public void confine(
      SettingsDraft<Queue> queue, Predicate<SettingsDraft<Node>> suits, Origin from) {
    Optional<Sourced<List<String>>> before = queue.sourced(Queue.NODES);
    Stream<SettingsDraft<Node>> candidates =
        before
            .map(names -> names.value().stream().map(nodes::get))
            .orElseGet(() -> nodes().stream());
    before.ifPresent(names -> ledger.follows(names.origin(), from));
    setNodes(queue, Queue.NODES, candidates.filter(suits).map(SettingsDraft::name).toList(), from);
  }

  /** A host list short enough for a message. */
  public static String someOf(List<String> hosts) {
    String all = HostLists.compress(hosts);
    return all.length() <= 100 || hosts.size() <= 3
        ? all
        : HostLists.compress(hosts.subList(0, 3)) + " and " + (hosts.size() - 3) + " more";
  }

  public SettingsDraft<Queue> queue(String name, Origin origin) {
    SettingsDraft<Queue> queue =
        queues.computeIfAbsent(name, unused -> new SettingsDraft<>(name, origin, ledger));
    ledger.follows(origin, queue.origin());
    return queue;
  }

  public Optional<SettingsDraft<Queue>> findQueue(String name) {
    return Optional.ofNullable(queues.get(name));
  }

  public Site build(Dialect dialect) {
    policy.addTo(site);
    return new Site(
        Optional.of(dialect),
        site.settings().with(Site.AS_WRITTEN, List.copyOf(ledger.settings()), site.origin()),
        nodes().stream().map(n -> new Node(n.name(), n.origin(), n.settings())).toList(),
        queues().stream().map(q -> new Queue(q.name(), q.origin(), q.settings())).toList());
  }

  private static String shortName(String host) {
    int dot = host.indexOf('.');
    return (dot < 0 ? host : host.substring(0, dot)).toLowerCase(Locale.ROOT);
  }
}
