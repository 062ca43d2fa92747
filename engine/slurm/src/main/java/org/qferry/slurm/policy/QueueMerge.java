package org.qferry.slurm.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.slurm.conf.ConfValues;

/** Slurm's partitions as queues, with what only the old site knows of them. */
final class QueueMerge {
  private static final List<Key<Queue, ?>> ACCESS =
      List.of(
          Queue.USERS,
          Queue.DENIED_USERS,
          Queue.GROUPS,
          Queue.USERS_OR_GROUPS,
          Queue.JOB_GROUP_ONLY);
  private static final List<Key<Queue, ?>> OF_THE_PARTITION =
      List.of(Queue.TIER, Queue.PRIORITY, Queue.SUBMIT_HOSTS, Queue.MAX_CPUS_PER_NODE);
  private static final List<Key<Queue, ?>> OF_THE_TABLE =
      List.of(
          Queue.ROUTES,
          Queue.ROUTED_ONLY,
          Queue.BATCH_ONLY,
          Queue.INTERACTIVE_ONLY,
          Queue.EXCLUSIVE_ALLOWED,
          Queue.SIZELESS_JOB_IS_ONE_CPU);

  /** The bounds that Slurm has, in sets that it keeps as one. */
  private static final List<List<Key<Bounds, ?>>> BOUNDS =
      List.of(
          List.of(Bounds.WALLTIME),
          List.of(Bounds.NODES),
          List.of(Bounds.CPUS),
          List.of(Bounds.GPUS),
          List.of(Bounds.MEMORY),
          List.of(Bounds.MEMORY_PER_NODE),
          List.of(Bounds.MEMORY_PER_PROCESS, Bounds.RESIDENT_SIZE));

  /** Those that it lacks, and that therefore refuse no job. */
  static final List<Key<Bounds, ?>> NOT_IN_SLURM =
      List.of(
          Bounds.CPU_TIME,
          Bounds.CPU_TIME_PER_PROCESS,
          Bounds.VIRTUAL_MEMORY,
          Bounds.VIRTUAL_MEMORY_PER_PROCESS,
          Bounds.FILE_SIZE);

  private static final List<List<Key<JobRequest, ?>>> DEFAULTS =
      List.of(
          List.of(Limits.WALLTIME),
          List.of(Resources.MEMORY, Resources.MEMORY_PER_PROCESS),
          List.of(Resources.CHUNKS, Hosts.SELECTION, Resources.GPUS, Resources.COUNTED),
          List.of(Hosts.ARCH),
          List.of(Labels.ACCOUNT),
          List.of(Labels.QOS),
          List.of(Timing.RERUNNABLE),
          List.of(Resources.SHARING));

  /** A queue as the old site, convert and the running Slurm have it. */
  private record Versions(Queue old, Queue converted, Queue live) {
    Drift<Bounds> maximum() {
      return new Drift<>(converted.maximum(), live.maximum());
    }

    Drift<JobRequest> defaults() {
      return new Drift<>(defaultsOf(converted), defaultsOf(live));
    }
  }

  private final Converted base;
  private final LiveSlurm live;
  private final OldNames names;
  private final boolean isHandWritten;
  private final List<Node> nodes;
  private final List<Versions> versions = new ArrayList<>();

  /**
   * @param read the live policy, as a site
   * @param nodes as commands see them
   */
  QueueMerge(Converted base, LiveSlurm live, Site read, List<Node> nodes, boolean isHandWritten) {
    this.base = base;
    this.live = live;
    this.names = new OldNames(base.old(), live.policy().partitions().keySet());
    this.nodes = nodes;
    this.isHandWritten = isHandWritten;
    Map<String, Queue> others = new LinkedHashMap<>();
    read.queues().forEach(queue -> others.put(queue.name(), queue));
    for (Queue old : base.old().queues()) {
      Queue now = others.remove(names.partition(old.name()));
      Queue converted = base.queues().queue(SlurmNames.partition(old.name())).orElse(old);
      if (now != null) {
        versions.add(new Versions(old, explicit(converted), explicit(now)));
      } else if (isHandWritten && old.routes()) {
        versions.add(new Versions(old, old, old));
      }
    }
    for (Queue added : others.values()) {
      Queue blank = new Queue(added.name(), SlurmPolicy.SLURM, Settings.none());
      versions.add(
          new Versions(blank, blank.with(Queue.TIER, 1, SlurmPolicy.SLURM), explicit(added)));
    }
  }

  /** Whole nodes are allowed unless the table says otherwise, whatever the old system's habit. */
  private static Queue explicit(Queue queue) {
    return new Queue(
        queue.name(),
        queue.origin(),
        queue.settings().withDefault(Queue.EXCLUSIVE_ALLOWED, true, SlurmPolicy.SLURM));
  }

  /** With no DefaultTime a job gets the longest, which is no setting of its own. */
  private static Settings<JobRequest> defaultsOf(Queue queue) {
    Settings<JobRequest> all =
        JobRequest.empty(Dialect.SLURM).withDefaults(queue.list(Queue.JOB_DEFAULTS)).settings();
    return all.origin(Limits.WALLTIME).equals(queue.maximum().origin(Bounds.WALLTIME))
        ? all.without(Limits.WALLTIME)
        : all;
  }

  /**
   * The site, with these queues. Slurm has no limit or default for all partitions, so one of the
   * site's that a partition lacks becomes each of the other queues' own.
   */
  Site into(Site site) {
    Settings<Bounds> allMost = site.get(Placing.MAXIMUM).orElse(Settings.none());
    Settings<Bounds> shared = isHandWritten ? allMost : without(allMost, NOT_IN_SLURM);
    for (List<Key<Bounds, ?>> keys : BOUNDS) {
      if (isLackedSomewhere(keys, Versions::maximum)) {
        shared = without(shared, keys);
      }
    }
    Settings<Bounds> handedDown = without(allMost, List.copyOf(shared.keys()));
    List<Key<JobRequest, ?>> lacked =
        DEFAULTS.stream()
            .filter(keys -> isLackedSomewhere(keys, Versions::defaults))
            .flatMap(List::stream)
            .toList();
    Map<Boolean, List<JobRequest>> defaults =
        site.list(Site.JOB_DEFAULTS).stream()
            .collect(Collectors.partitioningBy(usual -> sets(usual, lacked)));
    Settings<Site> settings = site.settings();
    if (site.has(Placing.MAXIMUM)) {
      settings = Drift.set(settings, Placing.MAXIMUM, Optional.of(shared));
    }
    if (site.has(Site.JOB_DEFAULTS)) {
      settings = Drift.set(settings, Site.JOB_DEFAULTS, Optional.ofNullable(defaults.get(false)));
    }
    List<JobRequest> ownDefaults = requireNonNull(defaults.get(true));
    return new Site(
        site.dialect(),
        settings,
        nodes,
        versions.stream().map(queue -> merge(queue, handedDown, ownDefaults)).toList());
  }

  private <O> boolean isLackedSomewhere(List<Key<O, ?>> keys, Function<Versions, Drift<O>> part) {
    return !isHandWritten
        && versions.stream()
            .filter(queue -> !queue.live().routes())
            .anyMatch(
                queue -> {
                  Drift<O> drift = part.apply(queue);
                  return keys.stream().noneMatch(drift.live()::has)
                      && (base.old().queue(queue.old().name()).isEmpty()
                          || keys.stream().anyMatch(drift::in));
                });
  }

  private Queue merge(Versions queue, Settings<Bounds> siteMost, List<JobRequest> siteDefaults) {
    Queue old = queue.old();
    Drift<Queue> drift = new Drift<>(queue.converted().settings(), queue.live().settings());
    Settings<Queue> merged = old.settings();
    for (Key<Queue, Boolean> state : List.of(Queue.CLOSED, Queue.STOPPED)) {
      merged = Drift.set(merged, state, queue.live().get(state));
    }
    if (isHandWritten) {
      merged = followWhatIsSet(queue, drift, merged);
    } else {
      boolean inherits = !queue.live().routes();
      merged =
          drift.followEach(
              drift.followEach(drift.follow(merged, ACCESS), OF_THE_PARTITION), OF_THE_TABLE);
      if (drift.in(Queue.ROUTES)) {
        merged =
            Drift.set(
                merged,
                Queue.ROUTES,
                queue.live().get(Queue.ROUTES).map(all -> all.stream().map(names::queue).toList()));
      }
      Drift<Bounds> least = new Drift<>(queue.converted().minimum(), queue.live().minimum());
      merged = withBounds(merged, Queue.MINIMUM, old.minimum(), least);
      merged =
          withBounds(
              merged,
              Queue.MAXIMUM,
              inherits ? siteMost.overlaidWith(old.maximum()) : old.maximum(),
              queue.maximum());
      merged = withDefaults(merged, inherits ? siteDefaults : List.of(), queue.defaults());
    }
    return new Queue(old.name(), old.origin(), withNodes(merged, names.partition(old.name())));
  }

  /** The old site's routes, lists and defaults stand, and so do limits that the partition lacks. */
  private static Settings<Queue> followWhatIsSet(
      Versions queue, Drift<Queue> drift, Settings<Queue> old) {
    Settings<Queue> merged =
        drift.followEach(old, OF_THE_PARTITION.stream().filter(queue.live()::has).toList());
    if (queue.live().has(Queue.GROUPS) && drift.in(Queue.GROUPS)) {
      merged =
          drift.follow(merged, List.of(Queue.GROUPS, Queue.JOB_GROUP_ONLY, Queue.USERS_OR_GROUPS));
    }
    Settings<Bounds> most =
        queue
            .maximum()
            .followEach(queue.old().maximum(), List.copyOf(queue.live().maximum().keys()));
    return most.keys().isEmpty() ? merged : Drift.set(merged, Queue.MAXIMUM, Optional.of(most));
  }

  private static Settings<Queue> withBounds(
      Settings<Queue> queue,
      Key<Queue, Settings<Bounds>> side,
      Settings<Bounds> old,
      Drift<Bounds> drift) {
    Settings<Bounds> merged = without(old, NOT_IN_SLURM);
    for (List<Key<Bounds, ?>> keys : BOUNDS) {
      merged = drift.follow(merged, keys);
    }
    // LSF's limit on memory is the one that Slurm's table holds for each task.
    Optional<Memory> each = merged.get(Bounds.MEMORY_PER_PROCESS);
    if (old.has(Bounds.RESIDENT_SIZE) && !merged.has(Bounds.RESIDENT_SIZE)) {
      merged = Drift.set(merged, Bounds.RESIDENT_SIZE, each).without(Bounds.MEMORY_PER_PROCESS);
    }
    return Drift.set(queue, side, Optional.of(merged).filter(bounds -> !bounds.keys().isEmpty()));
  }

  private static Settings<Queue> withDefaults(
      Settings<Queue> queue, List<JobRequest> ofSite, Drift<JobRequest> drift) {
    List<JobRequest> all = new ArrayList<>(queue.list(Queue.JOB_DEFAULTS));
    ofSite.stream()
        .filter(usual -> all.stream().noneMatch(own -> sets(own, usual.settings().keys())))
        .toList()
        .forEach(all::add);
    for (List<Key<JobRequest, ?>> keys : DEFAULTS) {
      if (keys.stream().anyMatch(drift::in)) {
        all.removeIf(usual -> sets(usual, keys));
        Settings<JobRequest> now = drift.follow(Settings.none(), keys);
        if (!now.keys().isEmpty()) {
          all.add(QmgrAttributes.withResourceList(new JobRequest(Dialect.SLURM, now, Map.of())));
        }
      }
    }
    return Drift.set(
        queue, Queue.JOB_DEFAULTS, Optional.of(List.copyOf(all)).filter(some -> !some.isEmpty()));
  }

  private static boolean sets(JobRequest usual, Collection<Key<JobRequest, ?>> keys) {
    return keys.stream().anyMatch(usual::has);
  }

  private Settings<Queue> withNodes(Settings<Queue> queue, String partition) {
    if (live.nodes().isEmpty() || !live.policy().partitions().containsKey(partition)) {
      return queue;
    }
    List<String> all = live.nodeNames();
    Set<String> now =
        Set.copyOf(ConfValues.items("Nodes", live.policy().setting(partition, "Nodes"), all));
    Set<String> converted =
        Set.copyOf(
            ConfValues.items(
                "Nodes", base.policy().setting(partition, "Nodes"), base.nodes().keySet()));
    boolean isAsConverted =
        base.policy().partitions().containsKey(partition)
            && now.equals(converted)
            && (queue.has(Queue.NODES) || base.nodes().keySet().containsAll(all));
    if (isAsConverted) {
      return queue;
    }
    List<String> hosts =
        nodes.stream().map(Node::name).filter(name -> now.contains(SlurmNames.node(name))).toList();
    return Drift.set(
        queue,
        Queue.NODES,
        Optional.of(hosts).filter(some -> queue.has(Queue.NODES) || !now.containsAll(all)));
  }

  private static Settings<Bounds> without(
      Settings<Bounds> bounds, List<? extends Key<Bounds, ?>> keys) {
    Settings<Bounds> rest = bounds;
    for (Key<Bounds, ?> key : keys) {
      rest = rest.without(key);
    }
    return rest;
  }
}
