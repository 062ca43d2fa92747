package org.qferry.slurm.policy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.dialects.torque.site.ResourceValues;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.Dialect;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** Those of Torque's attributes that Slurm can hold, for the server and the queues of any site. */
final class QmgrAttributes {
  private final Map<String, String> values = new LinkedHashMap<>();

  private QmgrAttributes() {}

  static Map<String, String> ofServer(Site site) {
    QmgrAttributes server = new QmgrAttributes();
    server.put("scheduling", Optional.of(site.is(Site.STOPPED) ? "False" : "True"));
    server.put("default_queue", site.list(Site.DEFAULT_QUEUES).stream().findFirst());
    server.put("query_other_jobs", Optional.of(site.is(Site.HIDE_OTHERS_JOBS) ? "False" : "True"));
    Map.of("managers", Site.MANAGERS, "operators", Site.OPERATORS)
        .forEach(
            (name, key) ->
                server.putList(
                    name,
                    site.get(key).map(all -> all.stream().map(user -> user + "@*").toList())));
    server.put("max_queuable", site.get(Site.MAX_QUEUED));
    server.put("max_job_array_size", site.get(Site.MAX_ARRAY_ELEMENTS));
    server.put("max_slot_limit", site.get(Site.MAX_ARRAY_RUNNING));
    server.put(
        "max_user_queuable",
        limit(site, Scope.of(Scope.Dimension.USER, Scope.EACH), Quota.Measure.UNFINISHED_JOBS));
    server.putRunning(site, new Scope(Map.of()));
    server.putBounds("resources_max.", site.get(Placing.MAXIMUM).orElse(Settings.none()));
    server.putDefaults(site.list(Site.JOB_DEFAULTS));
    return server.values;
  }

  static Map<String, String> of(Site site, Queue queue) {
    QmgrAttributes own = new QmgrAttributes();
    own.put("queue_type", Optional.of(queue.routes() ? "Route" : "Execution"));
    own.putList("route_destinations", queue.get(Queue.ROUTES));
    own.putSwitch("from_route_only", queue.is(Queue.ROUTED_ONLY));
    own.put("Priority", queue.get(priorityKey(site)));
    own.put("max_queuable", queue.get(Queue.MAX_QUEUED));
    own.put("max_user_queuable", queue.get(Queue.MAX_QUEUED_PER_USER));
    own.putRunning(site, Scope.of(Scope.Dimension.QUEUE, queue.name()));
    own.putBounds("resources_max.", queue.maximum());
    own.putBounds("resources_min.", queue.minimum());
    own.putDefaults(queue.list(Queue.JOB_DEFAULTS));
    own.putAccess(queue);
    own.putList(
        "acl_hosts", queue.get(Queue.SUBMIT_HOSTS).or(() -> nodesBeyondProperties(site, queue)));
    own.putSwitch("acl_host_enable", queue.has(Queue.SUBMIT_HOSTS));
    own.put(
        "disallowed_types",
        Optional.of(
            queue.is(Queue.BATCH_ONLY)
                ? "interactive"
                : queue.is(Queue.INTERACTIVE_ONLY) ? "batch" : ""));
    return own.values;
  }

  /**
   * Maui weighs a queue's priority with other things. Torque by itself serves queues in its order.
   */
  static Key<Queue, Integer> priorityKey(Site site) {
    return site.has(Policy.WEIGHTS) ? Queue.PRIORITY : Queue.TIER;
  }

  /** Its nodes, unless they are just those with the properties that it needs. */
  private static Optional<List<String>> nodesBeyondProperties(Site site, Queue queue) {
    List<String> needed =
        site
            .get(Site.IN_FORCE)
            .orElse(Map.of())
            .getOrDefault(ServerSettings.heading(QmgrCommand.Target.QUEUE, queue.name()), List.of())
            .stream()
            .filter(setting -> WrittenInForce.NEEDS_PROPERTIES.contains(setting.name()))
            .flatMap(
                setting ->
                    Stream.of(
                        setting.value().replaceAll("^[0-9]+(:|$)|:?ppn=[0-9]+", "").split("[:,]")))
            .filter(property -> !property.isEmpty())
            .toList();
    Set<String> suitable =
        site.nodes().stream()
            .filter(node -> node.list(Node.FEATURES).containsAll(needed))
            .map(Node::name)
            .collect(Collectors.toSet());
    return queue.get(Queue.NODES).filter(own -> !suitable.equals(Set.copyOf(own)));
  }

  /** With the attributes that qstat shows of a job that has it as a default. */
  static JobRequest withResourceList(JobRequest usual) {
    JobRequest written = usual;
    for (Map.Entry<String, String> resource : resources(usual).entrySet()) {
      written = written.withAttribute("Resource_List." + resource.getKey(), resource.getValue());
    }
    return written;
  }

  private static Map<String, String> resources(JobRequest usual) {
    QmgrAttributes list = new QmgrAttributes();
    list.put("walltime", usual.get(Limits.WALLTIME).map(TorqueValues::printTime));
    usual
        .get(Resources.MEMORY)
        .ifPresent(
            memory ->
                list.put(
                    memory instanceof MemoryRequest.PerCpu ? "pmem" : "mem",
                    memory.size().map(TorqueValues::printSize)));
    list.put("pmem", usual.get(Resources.MEMORY_PER_PROCESS).map(TorqueValues::printSize));
    list.put("arch", usual.get(Hosts.ARCH));
    for (Chunk chunk : usual.list(Resources.CHUNKS)) {
      if (chunk.has(Chunk.NODES)) {
        list.put(
            "nodes",
            Optional.of(
                chunk.fewestNodes()
                    + chunk.get(Chunk.TASKS_PER_NODE).map(each -> ":ppn=" + each).orElse("")));
      } else {
        list.put("procs", Optional.of(chunk.fewestTasks()));
      }
    }
    return list.values;
  }

  private void putAccess(Queue queue) {
    List<String> users = new ArrayList<>(queue.list(Queue.USERS));
    queue.list(Queue.DENIED_USERS).forEach(user -> users.add("-" + user));
    if (!queue.has(Queue.USERS) && !users.isEmpty()) {
      users.add("+");
    }
    putSwitch("acl_user_enable", queue.has(Queue.USERS) || !users.isEmpty());
    putList("acl_users", Optional.of(users));
    putSwitch("acl_group_enable", queue.has(Queue.GROUPS));
    putList("acl_groups", queue.get(Queue.GROUPS));
    putSwitch("acl_group_sloppy", queue.has(Queue.GROUPS) && !queue.is(Queue.JOB_GROUP_ONLY));
    putSwitch("acl_logic_or", queue.is(Queue.USERS_OR_GROUPS));
  }

  private void putRunning(Site site, Scope all) {
    put("max_running", limit(site, all, Quota.Measure.JOBS));
    put("max_user_run", limit(site, all.and(Scope.Dimension.USER, Scope.EACH), Quota.Measure.JOBS));
    put(
        "max_group_run",
        limit(site, all.and(Scope.Dimension.GROUP, Scope.EACH), Quota.Measure.JOBS));
  }

  private static Optional<Long> limit(Site site, Scope scope, Quota.Measure measure) {
    return site.list(Policy.QUOTAS).stream()
        .filter(quota -> quota.measure() == measure && quota.scope().equals(scope))
        .map(Quota::limit)
        .findFirst();
  }

  private void putBounds(String prefix, Settings<Bounds> bounds) {
    ResourceValues.written(bounds)
        .forEach((resource, value) -> values.put(prefix + resource, value));
    put(prefix + "gpus", bounds.get(Bounds.GPUS));
  }

  private void putDefaults(List<JobRequest> defaults) {
    resources(JobRequest.empty(Dialect.SLURM).withDefaults(defaults))
        .forEach((resource, value) -> values.put("resources_default." + resource, value));
  }

  private void putSwitch(String name, boolean on) {
    put(name, Optional.of(on ? "True" : ""));
  }

  private void putList(String name, Optional<List<String>> list) {
    put(name, list.map(all -> String.join(",", all)));
  }

  private void put(String name, Optional<?> value) {
    value
        .map(Object::toString)
        .filter(text -> !text.isEmpty())
        .ifPresent(text -> values.put(name, text));
  }
}
