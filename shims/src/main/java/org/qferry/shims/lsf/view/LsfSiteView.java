package org.qferry.shims.lsf.view;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** A site in Openlava's terms, whichever system its files were written for. */
public record LsfSiteView(Site site) {
  public static final String BAD_HOST = "Bad host name, host group name or cluster name";

  public static LsfSiteView of(ShimCall call) {
    return new LsfSiteView(call.site());
  }

  public Queue queue(String name) throws Complaint {
    return site.queue(name).orElseThrow(() -> Lsf.failure(name + ": No such queue"));
  }

  /** A host, the members of a host group, or all. */
  public List<String> hosts(String name) throws Complaint {
    if (site.node(name).isPresent()) {
      return List.of(name);
    } else if (name.equals("all") || name.equals(clusterName())) {
      return site.nodes().stream().map(Node::name).toList();
    }
    return Optional.ofNullable(groups(Site.HOST_GROUPS).get(name))
        .orElseThrow(() -> Lsf.failure(name + ": " + BAD_HOST));
  }

  public List<String> hosts(List<String> names) throws Complaint {
    List<String> hosts = new ArrayList<>();
    for (String name : names) {
      hosts.addAll(hosts(name));
    }
    return hosts;
  }

  /** Those of a group; any other name stands for itself. */
  public List<String> members(Key<Site, Map<String, List<String>>> kind, String name) {
    return groups(kind).getOrDefault(name, List.of(name));
  }

  public Map<String, List<String>> groups(Key<Site, Map<String, List<String>>> kind) {
    return site.get(kind).orElse(Map.of());
  }

  /** Tests for a user, a member of one of the site's user groups, or {@code all}. */
  public Predicate<String> users(String name) {
    Set<String> members = Set.copyOf(members(Site.USER_GROUPS, name));
    String written = written("UserGroup", name, "GROUP_MEMBER").orElse("");
    boolean everyone = name.equals("all") || words(written).contains("all");
    return user -> everyone || members.contains(user);
  }

  /** What {@code LSF_ENVDIR} and {@code LSF_CONFDIR} name, under a server's home. */
  public static Path configurationFolder(Path home) {
    return home.resolve("etc");
  }

  /** Those of lsf.conf, with qferry's folders in place of the old installation's. */
  public Map<String, String> settings(Path home) {
    Map<String, String> settings = new LinkedHashMap<>(Map.of("LSB_SHAREDIR", home.toString()));
    written("lsf.conf").forEach(setting -> settings.put(setting.name(), setting.value()));
    settings.keySet().removeAll(Set.of("LSF_BINDIR", "LSF_LIBDIR", "LSF_SERVERDIR"));
    Path folder = configurationFolder(home);
    settings.put("LSF_ENVDIR", folder.toString());
    settings.put("LSF_CONFDIR", folder.toString());
    settings.put("LSB_CONFDIR", folder.resolve("lsbatch").toString());
    return settings;
  }

  public boolean isLsfSite() {
    return site.isWrittenFor(Dialect.LSF);
  }

  public String clusterName() {
    return site.get(Site.CLUSTER_NAME).orElse("qferry");
  }

  /** The settings of one kind of section. None unless the site was written for Openlava or LSF. */
  public Stream<Written> written(String section) {
    return isLsfSite()
        ? site.list(Site.AS_WRITTEN).stream()
            .filter(setting -> setting.section().equalsIgnoreCase(section))
        : Stream.empty();
  }

  public Optional<String> written(String section, String subject, String name) {
    return written(section)
        .filter(
            setting -> setting.subject().equals(subject) && setting.name().equalsIgnoreCase(name))
        .map(Written::value)
        .reduce((earlier, later) -> later);
  }

  /** A whole number of lsb.params, or 0. */
  public long parameter(String name) {
    return written("Parameters", "", name)
        .filter(value -> value.matches("[0-9]{1,9}"))
        .map(Long::parseLong)
        .orElse(0L);
  }

  /** The names of {@code (a b)}. */
  public static List<String> words(String list) {
    return Stream.of(list.split("[\\s(),]+")).filter(word -> !word.isEmpty()).toList();
  }

  /** Each name with a blank after it, and a group's with a slash too. */
  public String marked(List<String> names, Key<Site, Map<String, List<String>>> kind) {
    return names.stream()
        .map(name -> name + (groups(kind).containsKey(name) ? "/ " : " "))
        .collect(joining());
  }

  /** The limit on the slots of exactly this scope, or {@code -}. */
  public String slotLimit(Scope... firstThatHasOne) {
    for (Scope scope : firstThatHasOne) {
      for (Quota quota : site.list(Policy.QUOTAS)) {
        if (quota.measure() == Quota.Measure.CPUS && quota.scope().equals(scope)) {
          return Long.toString(quota.limit());
        }
      }
    }
    return "-";
  }
}
