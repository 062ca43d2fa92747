package org.qferry.dialects.torque.site;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;

/** What a Torque queue's attributes mean. */
final class QueueAttributes {
  private record Subject(SettingsDraft<Queue> queue, ServerState.Entity entity) {}

  private final SiteDraft draft;
  private final boolean hasMaui;
  private final boolean isSloppyEverywhere;
  private final Rules<Subject> rules;
  private final Map<SettingsDraft<Queue>, Written> neededFeatures = new LinkedHashMap<>();

  /**
   * @param hasMaui Maui weighs a queue's priority with other things; Torque's own scheduler serves
   *     the queues strictly in its order
   */
  QueueAttributes(SiteDraft draft, ServerState.Entity server, boolean hasMaui) {
    this.isSloppyEverywhere = server.isTrue("acl_group_sloppy");
    this.draft = draft;
    this.hasMaui = hasMaui;
    this.rules =
        new Rules<Subject>("a Torque queue")
            .on("queue_type", QueueAttributes::type)
            .on("route_destinations", this::routes)
            .on(
                "from_route_only",
                (it, s) ->
                    it.queue()
                        .setSwitch(Queue.ROUTED_ONLY, SettingValues.truth(s.value()), s.place()))
            .on(
                "enabled",
                (it, s) ->
                    it.queue().setSwitch(Queue.CLOSED, !SettingValues.truth(s.value()), s.place()))
            .on(
                "started",
                (it, s) ->
                    it.queue().setSwitch(Queue.STOPPED, !SettingValues.truth(s.value()), s.place()))
            .on("Priority", set(hasMaui ? Queue.PRIORITY : Queue.TIER, SettingValues::integer))
            .on("comment", set(Queue.DESCRIPTION, text -> text))
            .on("max_queuable", set(Queue.MAX_QUEUED, SettingValues::count))
            .on("max_user_queuable", set(Queue.MAX_QUEUED_PER_USER, SettingValues::count))
            .on("keep_completed", set(Queue.KEEP_FINISHED, SettingValues::seconds))
            .on("kill_delay", set(Queue.KILL_DELAY, SettingValues::seconds))
            .on(
                "max_running",
                (it, s) -> ServerAttributes.limit(scope(it), Quota.Measure.JOBS, s, draft))
            .on("max_user_run", perParty(Scope.Dimension.USER))
            .on("max_group_run", perParty(Scope.Dimension.GROUP))
            .on("resources_max.*", (it, s) -> ResourceValues.bound(it.queue(), Queue.MAXIMUM, s))
            .on("resources_min.*", QueueAttributes::minimum)
            .on(
                "resources_default.*",
                (it, s) -> ResourceValues.jobDefault(it.queue(), Queue.JOB_DEFAULTS, s))
            .on(
                "resources_default.neednodes features_required required_login_property",
                this::needNodes)
            .on("acl_users", QueueAttributes::users)
            .on("acl_groups", this::groups)
            .on("acl_hosts", this::hosts)
            .on("acl_user_enable", enables("acl_users"))
            .on("acl_group_enable", enables("acl_groups"))
            .on("acl_host_enable", enables("acl_hosts"))
            .on(
                "acl_logic_or",
                (it, s) ->
                    it.queue()
                        .setSwitch(
                            Queue.USERS_OR_GROUPS, SettingValues.truth(s.value()), s.place()))
            .on("disallowed_types", QueueAttributes::disallowed)
            .on("acl_group_sloppy", QueueAttributes::sloppy)
            .notApplicable(
                "a job is routed once, when it is submitted",
                "route_held_jobs route_waiting_jobs route_retry_time route_lifetime alt_router")
            .rule(
                "total_jobs state_count mtime resources_assigned.* hostlist ghost_queue is_transit",
                Verdict.ONLY_STATE)
            .dropped(
                "resources_available.*",
                "it is not converted",
                "Set GrpTRES on the partition's QOS.")
            .dropped(
                "req_information_*",
                "limits on requests made with -L are not converted",
                "State them in job_submit.lua.")
            .dropped(
                "checkpoint_*",
                "Slurm does not checkpoint jobs",
                "Have jobs checkpoint themselves, with DMTCP for one.");
  }

  void apply(ServerState.Entity entity) {
    SettingsDraft<Queue> queue = draft.queue(entity.name(), entity.origin());
    queue.set(Queue.CLOSED, true, TorqueSite.DEFAULT);
    queue.set(Queue.STOPPED, true, TorqueSite.DEFAULT);
    entity
        .attributes()
        .forEach(attribute -> rules.apply(new Subject(queue, entity), attribute, draft.ledger()));
  }

  /** Comes last, because Maui's file may give nodes features too. */
  void confineToFeatures() {
    neededFeatures.forEach(
        (queue, setting) ->
            draft.confine(queue, List.of(setting.value().split("[:,]")), setting.place()));
  }

  /** A routed job waits until its destination has room, so no more run there than it holds. */
  void limitRoutedJobs() {
    draft.queues().stream()
        .flatMap(queue -> queue.list(Queue.ROUTES).stream())
        .distinct()
        .flatMap(name -> draft.findQueue(name).stream())
        .filter(queue -> !queue.has(Queue.ROUTES))
        .forEach(
            queue -> {
              Scope all = Scope.of(Scope.Dimension.QUEUE, queue.name());
              queue.sourced(Queue.MAX_QUEUED).ifPresent(most -> limitRunning(all, most));
              queue
                  .sourced(Queue.MAX_QUEUED_PER_USER)
                  .ifPresent(most -> limitRunning(all.and(Scope.Dimension.USER, Scope.EACH), most));
            });
  }

  private void limitRunning(Scope scope, Sourced<Integer> most) {
    draft.policy().imply(new Quota(scope, Quota.Measure.JOBS, most.value(), most.origin()));
  }

  /** Every job has a procct. Only one that gives ncpus or procs has those. */
  private static void minimum(Subject it, Written setting) throws BadValue, SyntaxException {
    ResourceValues.bound(it.queue(), Queue.MINIMUM, setting);
    if (setting.name().matches("(?i).*\\.(procct|ncpus|procs)")
        && SettingValues.count(setting.value()) > 1) {
      if (setting.name().matches("(?i).*procct")) {
        it.queue().set(Queue.SIZELESS_JOB_IS_ONE_CPU, true, setting.place());
      } else {
        it.queue()
            .ledger()
            .rule(
                setting.place(),
                Verdict.approximated(
                    "it holds for a job that asks for its CPUs in another way too"));
      }
    }
  }

  private static void sloppy(Subject it, Written setting) throws BadValue {
    SettingValues.truth(setting.value());
    it.entity()
        .get("acl_groups")
        .ifPresentOrElse(
            list -> it.queue().ledger().follows(setting.place(), list.place()),
            () ->
                it.queue()
                    .ledger()
                    .rule(setting.place(), Verdict.notApplicable("the queue has no acl_groups")));
  }

  private static <T> Rules.Action<Subject> set(Key<Queue, T> key, Rules.Reader<T> reader) {
    return (it, setting) -> it.queue().set(key, reader.read(setting.value()), setting.place());
  }

  private static Scope scope(Subject it) {
    return Scope.of(Scope.Dimension.QUEUE, it.queue().name());
  }

  private Rules.Action<Subject> perParty(Scope.Dimension party) {
    return (it, setting) ->
        ServerAttributes.limit(
            scope(it).and(party, Scope.EACH), Quota.Measure.JOBS, setting, draft);
  }

  private static boolean routes(ServerState.Entity entity) {
    return entity
        .get("queue_type")
        .filter(type -> "ROUTE".startsWith(SettingValues.upper(type.value())))
        .isPresent();
  }

  private static void type(Subject it, Written setting) throws BadValue {
    if (routes(it.entity())) {
      it.queue().offer(Queue.ROUTES, List.of(), setting.place());
    } else if (!"EXECUTION".startsWith(SettingValues.upper(setting.value()))) {
      throw new BadValue("expected Execution or Route");
    }
    it.queue().ledger().follows(setting.place(), it.queue().origin());
  }

  private void routes(Subject it, Written setting) {
    if (!routes(it.entity())) {
      draft.ledger().rule(setting.place(), Verdict.notApplicable("this is not a routing queue"));
      return;
    }
    String home = draft.site().get(Site.SERVER_NAME).orElse("localhost").split("\\.", -1)[0];
    List<String> local = new ArrayList<>();
    for (String destination : SettingValues.names(setting.value())) {
      String[] parts = destination.split("@", 2);
      String host = parts.length == 1 ? home : parts[1].split("[.:]", -1)[0];
      if (host.equalsIgnoreCase(home)
          || host.equals("localhost")
          || !draft.site().has(Site.SERVER_NAME)) {
        local.add(parts[0]);
      } else {
        draft
            .ledger()
            .rule(
                setting.place(),
                Verdict.approximated(destination + " is on another server, and is left out")
                    .withRemedy("Users can send jobs there with sbatch --clusters."));
      }
    }
    it.queue().set(Queue.ROUTES, local.stream().distinct().toList(), setting.place());
  }

  private void needNodes(Subject it, Written setting) {
    if (setting.value().matches("[0-9]+(:ppn=[0-9]+)?")) {
      draft.ledger().rule(setting.place(), Verdict.notApplicable("Torque works it out from nodes"));
    } else {
      neededFeatures.put(
          it.queue(), setting.withValue(setting.value().replaceAll("^[0-9]+:|:ppn=[0-9]+", "")));
    }
  }

  private static Rules.Action<Subject> enables(String list) {
    return (it, setting) -> {
      Optional<Written> listed = it.entity().get(list);
      if (SettingValues.truth(setting.value()) && listed.isPresent()) {
        it.queue().ledger().follows(setting.place(), listed.get().place());
      } else if (SettingValues.truth(setting.value()) && list.equals("acl_users")) {
        it.queue().set(Queue.USERS, List.of(), setting.place());
      } else {
        it.queue().asSlurmDoes(setting.place());
      }
    };
  }

  private static boolean isEnabled(Subject it, String enable, Written list) {
    if (!it.entity().isTrue(enable)) {
      it.queue()
          .ledger()
          .rule(
              list.place(),
              Verdict.notApplicable("it has no effect while " + enable + " is not True"));
    }
    return it.entity().isTrue(enable);
  }

  /** {@code -ann} keeps her out, and a lone {@code +} or {@code *} lets all others in. */
  private static void users(Subject it, Written setting) {
    if (isEnabled(it, "acl_user_enable", setting)) {
      List<String> entries = ServerAttributes.accounts(setting.value());
      List<String> denied =
          entries.stream().filter(e -> e.matches("-.+")).map(e -> e.substring(1)).toList();
      if (!denied.isEmpty()) {
        it.queue().set(Queue.DENIED_USERS, denied, setting.place());
      }
      if (entries.contains("+") || entries.contains("*")) {
        it.queue().asSlurmDoes(setting.place());
      } else {
        it.queue()
            .set(
                Queue.USERS,
                entries.stream()
                    .filter(e -> !e.startsWith("-"))
                    .map(e -> e.replaceFirst("^\\+", ""))
                    .toList(),
                setting.place());
      }
    }
  }

  private void groups(Subject it, Written setting) {
    if (isEnabled(it, "acl_group_enable", setting)) {
      if (!it.entity()
          .get("acl_group_sloppy")
          .map(own -> SettingValues.isTrue(own.value()))
          .orElse(isSloppyEverywhere)) {
        it.queue().set(Queue.JOB_GROUP_ONLY, true, setting.place());
      }
      it.queue()
          .set(
              Queue.GROUPS,
              SettingValues.names(setting.value()).stream().distinct().toList(),
              setting.place());
    }
  }

  /** With the list switched off, Maui reads it as the nodes that the queue runs on. */
  private void hosts(Subject it, Written setting) {
    List<String> hosts = SettingValues.names(setting.value().replace('+', ','));
    if (it.entity().isTrue("acl_host_enable")) {
      it.queue().set(Queue.SUBMIT_HOSTS, hosts, setting.place());
    } else if (!hasMaui && hosts.stream().noneMatch(host -> draft.findNode(host).isPresent())) {
      isEnabled(it, "acl_host_enable", setting);
    } else {
      draft.setNodes(
          it.queue(), Queue.NODES, draft.knownNodes(hosts, setting.place()), setting.place());
    }
  }

  private static void disallowed(Subject it, Written setting) {
    for (String type : SettingValues.names(setting.value())) {
      switch (type) {
        case "interactive" -> it.queue().set(Queue.BATCH_ONLY, true, setting.place());
        case "batch" -> it.queue().set(Queue.INTERACTIVE_ONLY, true, setting.place());
        default ->
            it.queue()
                .ledger()
                .rule(
                    setting.place(),
                    Verdict.dropped(
                        "jobs of type " + type + " are not kept out",
                        "Refuse them in job_submit.lua."));
      }
    }
  }
}
