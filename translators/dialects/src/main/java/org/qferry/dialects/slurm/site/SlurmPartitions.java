package org.qferry.dialects.slurm.site;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;

/** The PartitionName lines of slurm.conf. They are read last, since they may name later nodes. */
final class SlurmPartitions {
  private static final int JOBS_PER_CORE_BY_DEFAULT = 4;

  private record Definition(Written head, Collection<Written> settings) {}

  private final SiteDraft draft;
  private final Rules<SettingsDraft<Queue>> rules;
  private final List<Definition> definitions = new ArrayList<>();
  private Map<String, Written> defaults = Map.of();

  SlurmPartitions(SiteDraft draft, SlurmNodes nodes) {
    this.draft = draft;
    this.rules =
        JobDefaults.addTo(new Rules<>("a Slurm partition"), Queue.JOB_DEFAULTS, Queue.MAXIMUM)
            .on("Nodes", (queue, s) -> queue.set(Queue.NODES, nodes.resolve(s), s.place()))
            .on("Default", this::makeDefault)
            .on("State", SlurmPartitions::state)
            .on("MaxTime", SlurmPartitions::maxTime)
            .on("DefaultTime", SlurmPartitions::defaultTime)
            .on(
                "MaxNodes",
                limited(
                    (q, s) ->
                        q.set(
                            Queue.MAXIMUM,
                            Bounds.NODES,
                            SettingValues.count(s.value()),
                            s.place())))
            .on(
                "MinNodes",
                (q, s) ->
                    q.set(Queue.MINIMUM, Bounds.NODES, SettingValues.count(s.value()), s.place()))
            .on("MaxCPUsPerNode", limited(Rules.set(Queue.MAX_CPUS_PER_NODE, SettingValues::count)))
            .on("OverSubscribe Shared", SlurmPartitions::oversubscription)
            .on(
                "ExclusiveUser",
                (q, s) ->
                    q.setSwitch(Queue.ONE_USER_PER_NODE, SettingValues.truth(s.value()), s.place()))
            .on("Exclusive", SlurmPartitions::exclusive)
            .on("PriorityTier Priority", Rules.set(Queue.TIER, SettingValues::count))
            .on("PriorityJobFactor", Rules.set(Queue.PRIORITY, SettingValues::count))
            .on("AllowGroups", unlessAll(Queue.GROUPS, SettingValues::names))
            .on("AllocNodes", unlessAll(Queue.SUBMIT_HOSTS, HostLists::expand))
            .on("RootOnly", SlurmPartitions::rootOnly)
            .on("LLN", SlurmPartitions::leastLoaded)
            .on(
                """
                AllowAccounts AllowQos Alternate CpuBind DenyAccounts DenyQos DisableRootJobs
                GraceTime Hidden OverTimeLimit PreemptMode QOS ReqResv ResumeTimeout
                SelectTypeParameters SuspendTime SuspendTimeout TRESBillingWeights
                MaxCPUsPerSocket PowerDownOnIdle ExclusiveTopo Topology
                """,
                SlurmSite.passedOn());
  }

  void define(List<Written> line) {
    Map<String, Written> settings = SlurmSite.over(defaults, line);
    if (line.get(0).value().equalsIgnoreCase("DEFAULT")) {
      defaults = settings;
    } else {
      definitions.add(new Definition(line.get(0), settings.values()));
    }
  }

  void finish() {
    for (Definition definition : definitions) {
      Written head = definition.head();
      if (draft.findQueue(head.value()).isPresent()) {
        draft
            .ledger()
            .reject(
                SiteCode.DEFINED_TWICE
                    .error(head.place(), "partition " + head.value() + " is already defined")
                    .withRemedy("Join the two lines, or rename one."));
        continue;
      }
      SettingsDraft<Queue> queue = draft.queue(head.value(), head.place());
      definition.settings().forEach(setting -> rules.apply(queue, setting, draft.ledger()));
      queue.offer(Queue.NODES, List.of(), SlurmSite.DEFAULT);
      queue.offer(Queue.TIER, 1, SlurmSite.DEFAULT);
      if (queue.list(Queue.JOB_DEFAULTS).stream().noneMatch(d -> d.has(Limits.WALLTIME))) {
        queue
            .get(Queue.MAXIMUM)
            .flatMap(most -> most.sourced(Bounds.WALLTIME))
            .ifPresent(most -> setDefault(queue, most));
      }
    }
  }

  /** The name of each partition's QOS, for those that have one. */
  Map<String, String> qualities() {
    Map<String, String> names = new LinkedHashMap<>();
    values("QOS").forEach((partition, qos) -> names.put(partition, qos.value()));
    return names;
  }

  /** Of a key, for each partition that has it. */
  Map<String, Sourced<String>> values(String key) {
    Map<String, Sourced<String>> byPartition = new LinkedHashMap<>();
    for (Definition definition : definitions) {
      definition.settings().stream()
          .filter(setting -> setting.name().equalsIgnoreCase(key))
          .forEach(
              setting ->
                  byPartition.put(
                      definition.head().value(), new Sourced<>(setting.value(), setting.place())));
    }
    return byPartition;
  }

  private void makeDefault(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    if (SettingValues.truth(setting.value())) {
      draft.site().set(Site.DEFAULT_QUEUES, List.of(queue.name()), setting.place());
    }
  }

  private static void state(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    List<Key<Queue, Boolean>> switches =
        SettingValues.choice(
            setting.value(),
            Map.of(
                "UP", List.of(),
                "DOWN", List.of(Queue.STOPPED),
                "DRAIN", List.of(Queue.CLOSED),
                "INACTIVE", List.of(Queue.CLOSED, Queue.STOPPED)));
    switches.forEach(key -> queue.set(key, true, setting.place()));
  }

  private static void maxTime(SettingsDraft<Queue> queue, Written setting) throws SyntaxException {
    SlurmValues.time(setting.value())
        .ifPresent(most -> queue.set(Queue.MAXIMUM, Bounds.WALLTIME, most, setting.place()));
  }

  private static void defaultTime(SettingsDraft<Queue> queue, Written setting)
      throws SyntaxException {
    if (!setting.value().equalsIgnoreCase("NONE")) {
      SlurmValues.time(setting.value())
          .ifPresent(time -> setDefault(queue, new Sourced<>(time, setting.place())));
    }
  }

  private static void setDefault(SettingsDraft<Queue> queue, Sourced<Duration> time) {
    JobRequest request = JobRequest.of(Dialect.SLURM, Limits.WALLTIME, time.value(), time.origin());
    queue.addDefault(Queue.JOB_DEFAULTS, request, time.origin());
  }

  private static void oversubscription(SettingsDraft<Queue> queue, Written setting)
      throws BadValue {
    String[] fields = setting.value().split(":", 2);
    int jobs = fields.length > 1 ? SettingValues.count(fields[1]) : JOBS_PER_CORE_BY_DEFAULT;
    Map<String, Optional<Queue.Oversubscription>> meanings =
        Map.of(
            "NO", Optional.empty(),
            "EXCLUSIVE", Optional.of(new Queue.Oversubscription.WholeNodes()),
            "YES", Optional.of(new Queue.Oversubscription.Allowed(jobs)),
            "FORCE", Optional.of(new Queue.Oversubscription.Forced(jobs)));
    SettingValues.choice(fields[0], meanings)
        .ifPresent(mode -> queue.set(Queue.OVERSUBSCRIPTION, mode, setting.place()));
  }

  private static void exclusive(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    boolean wholeNodes =
        SettingValues.choice(
            setting.value(),
            Map.of("NODE", true, "TOPO", true, "USER", false, "NO", false, "NONE", false));
    if (wholeNodes) {
      queue.set(Queue.OVERSUBSCRIPTION, new Queue.Oversubscription.WholeNodes(), setting.place());
    }
    queue.setSwitch(
        Queue.ONE_USER_PER_NODE, setting.value().equalsIgnoreCase("USER"), setting.place());
  }

  private static void rootOnly(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    if (SettingValues.truth(setting.value())) {
      queue.set(Queue.USERS, List.of("root"), setting.place());
    }
  }

  private static void leastLoaded(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    if (SettingValues.truth(setting.value())) {
      queue.set(Queue.NODE_CHOICE, Placing.NodeChoice.LEAST_LOADED, setting.place());
    }
  }

  private static Rules.Action<SettingsDraft<Queue>> limited(
      Rules.Action<SettingsDraft<Queue>> action) {
    return (queue, setting) -> {
      if (!JobDefaults.isUnlimited(setting.value())) {
        action.apply(queue, setting);
      }
    };
  }

  private static Rules.Action<SettingsDraft<Queue>> unlessAll(
      Key<Queue, List<String>> key, Rules.Reader<List<String>> reader) {
    return (queue, setting) -> {
      if (!setting.value().equalsIgnoreCase("ALL")) {
        queue.set(key, reader.read(setting.value()), setting.place());
      }
    };
  }
}
