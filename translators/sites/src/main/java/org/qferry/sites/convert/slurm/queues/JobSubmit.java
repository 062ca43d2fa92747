package org.qferry.sites.convert.slurm.queues;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Dialect;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.RouteDefaults;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.policy.AccountsScript;
import org.qferry.sites.convert.slurm.policy.NoWalltimeQos;
import org.qferry.sites.convert.slurm.policy.PriorityWeights;
import org.qferry.sites.convert.slurm.policy.ReservationsScript;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** The data table of job_submit.lua. The code around it is the same for every site. */
public final class JobSubmit {
  private final Output out;
  private final Site site;
  private final Machines machines;
  private final LuaTable table;

  private final Set<String> definedUsers = new HashSet<>();

  public JobSubmit(
      Output out,
      Machines machines,
      List<Queue> queues,
      AccountsScript accounts,
      PriorityWeights priorities,
      ReservationsScript reservations) {
    this.out = out;
    this.site = out.site();
    this.machines = machines;
    this.table = new LuaTable(out);
    site.get(Site.USER_GROUPS).ifPresent(groups -> groups.values().forEach(definedUsers::addAll));

    LuaTable rows = new LuaTable(out);
    LuaTable aliases = new LuaTable(out);
    for (Queue queue : queues) {
      String name = SlurmNames.partition(queue.name());
      LuaTable row = row(queue);
      if (accounts.noWalltime().isOfferedIn(queue)) {
        row.put(NoWalltimeQos.TABLE_KEY, true);
      }
      rows.nested(LuaTable.named(name), row);
      if (!name.equals(queue.name())) {
        aliases.put(LuaTable.named(queue.name()), name);
      }
    }
    site.sourced(Site.DEFAULT_QUEUES)
        .filter(list -> list.value().size() > 1)
        .ifPresent(list -> table.put("default_queues", partitions(list.value()), list.origin()));
    site.sourced(Site.MAX_ARRAY_RUNNING)
        .ifPresent(most -> table.put("max_array_running", most.value(), most.origin()));
    if (Profiles.has(site, Trait.BOUNDS_EACH_MEMORY_APART)
        && queues.stream()
            .flatMap(queue -> Stream.of(queue.minimum(), QueueTerms.maximum(site, queue)))
            .anyMatch(
                bounds -> bounds.has(Bounds.MEMORY) || bounds.has(Bounds.MEMORY_PER_PROCESS))) {
      table.put("memory_limits_apart", true);
    }
    table.nested("aliases", aliases);
    if (queues.stream().anyMatch(queue -> QueueTerms.defaults(site, queue).has(Hosts.ARCH))) {
      table.put(
          "arches",
          machines.all().stream()
              .flatMap(node -> node.get(Node.ARCH).stream())
              .map(SlurmNames::feature)
              .distinct()
              .sorted()
              .toList());
    }
    if (!machines.tracksMemory() && !machines.all().isEmpty()) {
      table.put("memory_unknown", true);
    }
    if (!machines.knowsDisks()) {
      table.put("disk_unknown", true);
    }
    table.nested("queues", rows);
    new LuaParties(out, accounts, priorities).addTo(table, reservations.assigned());
  }

  public boolean isNeeded() {
    return !table.isEmpty();
  }

  public void write() {
    if (isNeeded()) {
      String text =
          Templates.text("job_submit.lua").replace("@SITE@", "local site = " + table.text());
      out.add(NewFile.text("job_submit.lua", "routing, access lists, limits and defaults", text));
    }
  }

  private LuaTable row(Queue queue) {
    LuaTable row = new LuaTable(out);
    queue
        .sourced(Queue.ROUTES)
        .ifPresent(routes -> row.put("routes", partitions(routes.value()), routes.origin()));
    queue.origin(Queue.ROUTED_ONLY).ifPresent(from -> row.put("routed_only", true, from));
    List<String> defaults = site.list(Site.DEFAULT_QUEUES);
    if (defaults.size() > 1 && defaults.contains(queue.name())) {
      row.put("default_up_to", largestJob(queue));
    }
    access(queue, row);
    queue.origin(Queue.BATCH_ONLY).ifPresent(from -> row.put("batch_only", true, from));
    queue.origin(Queue.INTERACTIVE_ONLY).ifPresent(from -> row.put("interactive_only", true, from));
    Origin[] exclusive = queue.origin(Queue.EXCLUSIVE_ALLOWED).stream().toArray(Origin[]::new);
    if (queue
        .get(Queue.EXCLUSIVE_ALLOWED)
        .orElse(!site.is(Placing.EXCLUSIVE_ONLY_WHERE_ALLOWED) || site.queues().isEmpty())) {
      Stream.of(exclusive).forEach(from -> out.ledger().rule(from, Verdict.SLURM_DEFAULT));
    } else {
      row.put("no_exclusive", true, exclusive);
    }
    row.inline("min", bounds(queue.minimum(), true));
    row.inline("max", bounds(QueueTerms.maximum(site, queue), false));
    row.inline("defaults", new LuaDefaults(out, machines, queue).table());
    if (queue.routes()) {
      row.inline("assumes", assumed(queue));
    }
    queue
        .origin(Queue.SIZELESS_JOB_IS_ONE_CPU)
        .ifPresent(from -> row.put("sizeless_is_one_cpu", true, from));
    if (site.routesTo(queue)) {
      queue.sourced(Queue.MAX_QUEUED).ifPresent(most -> room(row, "max_queued", most));
      queue
          .sourced(Queue.MAX_QUEUED_PER_USER)
          .ifPresent(most -> room(row, "max_queued_per_user", most));
    }
    return row;
  }

  /** Those of a route's defaults for which a destination has a minimum. */
  private LuaTable assumed(Queue route) {
    JobRequest usual =
        JobRequest.empty(Dialect.SLURM).withDefaults(RouteDefaults.of(site, route).all());
    Predicate<Key<Bounds, ?>> counts =
        measure ->
            route.list(Queue.ROUTES).stream()
                .flatMap(name -> site.queue(name).stream())
                .anyMatch(next -> next.minimum().has(measure));
    LuaTable row = new LuaTable(out);
    usual
        .sourced(Limits.WALLTIME)
        .filter(time -> counts.test(Bounds.WALLTIME))
        .ifPresent(time -> row.put("minutes", time.value().toMinutes(), time.origin()));
    usual
        .sourced(Resources.MEMORY)
        .filter(size -> counts.test(Bounds.MEMORY))
        .ifPresent(
            size ->
                row.put("memory", size.value().size().orElseThrow().megabytes(), size.origin()));
    usual
        .sourced(Resources.MEMORY_PER_PROCESS)
        .filter(size -> counts.test(Bounds.MEMORY_PER_PROCESS))
        .ifPresent(size -> row.put("memory_per_task", size.value().megabytes(), size.origin()));
    usual
        .sourced(Resources.CHUNKS)
        .filter(
            size ->
                counts.test(Bounds.CPUS) && !QueueTerms.defaults(site, route).has(Resources.CHUNKS))
        .ifPresent(size -> row.put("cpus", usual.fewestCpus(), size.origin()));
    return row;
  }

  /** In CPUs. The filter can see neither a partition's hosts nor its QOS. */
  private long largestJob(Queue queue) {
    Scope all = Scope.of(Scope.Dimension.QUEUE, queue.name());
    Set<Scope> scopes = Set.of(all, all.and(Scope.Dimension.USER, Scope.EACH));
    long hosts =
        machines.all().stream()
            .filter(
                node -> queue.get(Queue.NODES).map(own -> own.contains(node.name())).orElse(true))
            .mapToLong(Node::cpus)
            .sum();
    return site.list(Policy.QUOTAS).stream()
        .filter(quota -> quota.measure() == Quota.Measure.CPUS && scopes.contains(quota.scope()))
        .mapToLong(Quota::limit)
        .reduce(hosts, Math::min);
  }

  private void room(LuaTable row, String key, Sourced<Integer> most) {
    row.put(key, most.value(), most.origin());
    out.approximated(
        most.origin(),
        "a routed job that finds every destination full waits in the first, not in the routing queue; and jobs that are sent within one second may not be counted",
        Outcome.ADMISSION);
  }

  private void access(Queue queue, LuaTable row) {
    if (queue.is(Queue.JOB_GROUP_ONLY)) {
      Sourced<List<String>> groups = queue.sourced(Queue.GROUPS).orElseThrow();
      if (QueueTerms.checksGroups(queue)) {
        row.put("job_group_only", true, groups.origin());
      } else {
        row.put("job_groups", groups.value(), groups.origin());
      }
    }
    queue
        .sourced(Queue.USERS)
        .ifPresent(
            users -> row.put("users", users.value().stream().distinct().toList(), users.origin()));
    queue
        .sourced(Queue.DENIED_USERS)
        .ifPresent(users -> row.put("denied_users", users.value(), users.origin()));
    List<String> groups =
        new ArrayList<>(QueueTerms.checksGroups(queue) ? queue.list(Queue.GROUPS) : List.of());
    if (site.is(Policy.NAMES_MAY_BE_UNIX_GROUPS)) {
      // LSF takes a name that it does not know for a user's, or else a Unix group's.
      queue.list(Queue.USERS).stream()
          .filter(name -> !definedUsers.contains(name))
          .forEach(groups::add);
    }
    if (!groups.isEmpty()) {
      row.put(
          "groups",
          groups,
          queue.origin(Queue.GROUPS).or(() -> queue.origin(Queue.USERS)).orElseThrow());
    }
    queue
        .origin(Queue.USERS_OR_GROUPS)
        .ifPresent(from -> out.carried(from, "job_submit.lua: users and groups"));
  }

  private LuaTable bounds(Settings<Bounds> bounds, boolean least) {
    LuaTable limits = new LuaTable(out);
    if (least) {
      bounds
          .sourced(Bounds.WALLTIME)
          .ifPresent(
              time -> limits.put("minutes", QueueTerms.minutes(time.value()), time.origin()));
      bounds
          .sourced(Bounds.NODES)
          .ifPresent(count -> limits.put("nodes", count.value(), count.origin()));
    }
    bounds
        .sourced(Bounds.CPUS)
        .ifPresent(count -> limits.put("cpus", count.value(), count.origin()));
    bounds
        .sourced(Bounds.GPUS)
        .ifPresent(count -> limits.put("gpus", count.value(), count.origin()));
    bounds
        .sourced(Bounds.MEMORY)
        .ifPresent(size -> limits.put("memory", size.value().megabytes(), size.origin()));
    bounds
        .origin(Bounds.MEMORY)
        .filter(any -> Profiles.has(site, Trait.BOUNDS_EACH_MEMORY_APART))
        .ifPresent(
            from ->
                out.approximated(
                    from,
                    "job_submit.lua takes sbatch's --mem-per-cpu for pmem, which this does not bound; a script with procs and mem is translated to that option"));
    bounds
        .sourced(Bounds.MEMORY_PER_PROCESS)
        .or(() -> bounds.sourced(Bounds.RESIDENT_SIZE))
        .ifPresent(size -> limits.put("memory_per_task", size.value().megabytes(), size.origin()));
    return limits;
  }

  private static List<String> partitions(List<String> queues) {
    return queues.stream().map(SlurmNames::partition).toList();
  }
}
