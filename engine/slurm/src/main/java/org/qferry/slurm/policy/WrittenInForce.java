package org.qferry.slurm.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.torque.site.Attribute;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Brings the settings that commands print back as they were written in line with Slurm. */
public final class WrittenInForce {
  static final Set<String> NEEDS_PROPERTIES =
      Set.of("resources_default.neednodes", "features_required");
  private static final Span IN_SLURM = SourceFile.of("(Slurm)", "").top();

  /** Torque has several names for some resources. */
  private static final Map<String, List<String>> SYNONYMS =
      Map.of(
          "nodect", List.of("nodes"),
          "procct", List.of("ncpus", "procs"),
          "gpus", List.of("ngpus"),
          "nodes", List.of("ncpus", "procs", "nodect"),
          "procs", List.of("ncpus", "nodes", "nodect"));

  private WrittenInForce() {}

  /**
   * @param site as Slurm has it, with the old files' words
   */
  static Site update(Converted base, Site site) {
    Site old = base.old();
    Set<Origin> gone = origins(old);
    gone.removeAll(origins(site));
    Site updated =
        site.with(
            Site.AS_WRITTEN,
            old.list(Site.AS_WRITTEN).stream().filter(it -> !gone.contains(it.place())).toList(),
            SlurmPolicy.SLURM);
    boolean isTorque = old.has(Site.IN_FORCE);
    if (!isTorque && Profiles.has(old, Trait.LEGACY)) {
      return updated;
    }
    Map<String, List<Written>> all = new HashMap<>(old.get(Site.IN_FORCE).orElse(Map.of()));
    amend(
        all,
        base,
        QmgrCommand.Target.SERVER,
        "",
        isTorque ? QmgrAttributes.ofServer(old) : Map.of(),
        QmgrAttributes.ofServer(site));
    for (Queue queue : site.queues()) {
      Map<String, String> before =
          old.queue(queue.name())
              .filter(it -> isTorque)
              .map(it -> QmgrAttributes.of(old, it))
              .orElse(Map.of());
      Map<String, String> now = QmgrAttributes.of(site, queue);
      if (before.isEmpty()) {
        // Their values are the queue's own, but only those that have been set are shown.
        now.putAll(Map.of("enabled", "True", "started", "True"));
      }
      amend(all, base, QmgrCommand.Target.QUEUE, queue.name(), before, now);
    }
    return updated.with(Site.IN_FORCE, all, SlurmPolicy.SLURM);
  }

  private static void amend(
      Map<String, List<Written>> all,
      Converted base,
      QmgrCommand.Target target,
      String subject,
      Map<String, String> before,
      Map<String, String> now) {
    String heading = ServerSettings.heading(target, subject);
    List<Written> settings = new ArrayList<>(all.getOrDefault(heading, List.of()));
    settings.removeIf(
        setting ->
            base.ledger().verdict(setting).fate() == Fate.DROPPED
                && Attribute.named(target, setting.name()).filter(Attribute::hasEffect).isEmpty()
                && !now.containsKey(setting.name()));
    for (String name :
        new TreeSet<>(Stream.concat(before.keySet().stream(), now.keySet().stream()).toList())) {
      String value = now.getOrDefault(name, "");
      if (!value.equals(before.getOrDefault(name, ""))) {
        settings.removeIf(setting -> isReplacedBy(setting, name, now));
        if (!value.isEmpty()) {
          settings.add(new Written(heading.split(" ", -1)[0], subject, name, value, IN_SLURM));
        }
      }
    }
    all.put(heading, settings);
  }

  private static boolean isReplacedBy(Written setting, String name, Map<String, String> now) {
    String resource = Attribute.resourceOf(name);
    String prefix = name.substring(0, name.length() - resource.length());
    boolean listsNodes =
        name.equals("acl_hosts") && now.containsKey(name) && !now.containsKey("acl_host_enable");
    return setting.name().equalsIgnoreCase(name)
        || (!setting.place().equals(IN_SLURM)
            && SYNONYMS.getOrDefault(resource, List.of()).stream()
                .anyMatch(other -> setting.name().equalsIgnoreCase(prefix + other)))
        || (listsNodes && NEEDS_PROPERTIES.contains(setting.name()));
  }

  /** Of the values that Slurm can change. */
  private static Set<Origin> origins(Site site) {
    Set<Origin> origins = new HashSet<>();
    Stream.of(Policy.QUOTAS, Policy.JOB_LIMITS)
        .flatMap(key -> site.list(key).stream())
        .map(Quota::origin)
        .forEach(origins::add);
    Stream.concat(
            site.queues().stream().map(Queue::settings),
            site.list(Policy.PARTIES).stream().map(Party::settings))
        .flatMap(settings -> settings.entries().values().stream())
        .forEach(value -> origins.add(value.origin()));
    return origins;
  }

  /** The commands of qmgr that give one site's server and queues the attributes of another's. */
  public static List<String> commandsBetween(Site from, Site to) {
    ServerSettings before = new ServerSettings(from);
    ServerSettings after = new ServerSettings(to);
    List<String> lines = new ArrayList<>();
    from.queues().stream()
        .filter(queue -> to.queue(queue.name()).isEmpty())
        .forEach(queue -> lines.add("delete queue " + queue.name()));
    for (Queue queue : to.queues()) {
      Optional<Queue> old = from.queue(queue.name());
      if (old.isEmpty()) {
        lines.add("create queue " + queue.name());
      }
      lines.addAll(
          commands(
              QmgrCommand.Target.QUEUE,
              queue.name(),
              old.map(before::of).orElse(Map.of()),
              after.of(queue)));
    }
    lines.addAll(
        commands(
            QmgrCommand.Target.SERVER,
            "",
            from.has(Site.IN_FORCE) ? before.ofServer() : Map.of(),
            after.ofServer()));
    return lines;
  }

  private static List<String> commands(
      QmgrCommand.Target target,
      String subject,
      Map<String, String> before,
      Map<String, String> after) {
    Map<String, String> changed = new LinkedHashMap<>(after);
    changed.entrySet().removeAll(before.entrySet());
    return Stream.concat(
            before.keySet().stream()
                .filter(name -> !after.containsKey(name))
                .map(name -> "unset " + ServerSettings.heading(target, subject) + " " + name),
            ServerSettings.commands(target, subject, changed).stream())
        .toList();
  }
}
