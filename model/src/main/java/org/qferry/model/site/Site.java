package org.qferry.model.site;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/**
 * A cluster's configuration.
 *
 * @param dialect the system that it was written for; absent if the site is simply this machine
 * @param settings keyed by the constants here and in {@link Placing}
 */
public record Site(
    Optional<Dialect> dialect, Settings<Site> settings, List<Node> nodes, List<Queue> queues)
    implements HasSettings<Site> {
  public static final Key<Site, String> CLUSTER_NAME = new Key<>("cluster_name");

  /** Users make these. No file has them. */
  public static final Key<Site, List<JobGroup>> JOB_GROUPS = new Key<>("job_groups");

  /** The head node, as in {@code 12.head}. */
  public static final Key<Site, String> SERVER_NAME = new Key<>("server_name");

  /** Candidates, in order. */
  public static final Key<Site, List<String>> DEFAULT_QUEUES = new Key<>("default_queues");

  /** One small request for each default; a queue's own come first. */
  public static final Key<Site, List<JobRequest>> JOB_DEFAULTS = new Key<>("job_defaults");

  /** The accounts, beside root, that may change any job and the site. */
  public static final Key<Site, List<String>> MANAGERS = new Key<>("managers");

  /** Holds on a shared server only. */
  public static final Key<Site, Boolean> ROOT_MAY_NOT_SUBMIT = new Key<>("root_may_not_submit");

  public static final Key<Site, Boolean> HIDE_OTHERS_JOBS = new Key<>("hide_others_jobs");
  public static final Key<Site, Long> FIRST_JOB_NUMBER = new Key<>("first_job_number");
  public static final Key<Site, Integer> MAX_ARRAY_ELEMENTS = new Key<>("max_array_elements");
  public static final Key<Site, Integer> MAX_ARRAY_INDEX = new Key<>("max_array_index");

  /** How many elements of an array may run at once. An array that asks for more is refused. */
  public static final Key<Site, Integer> MAX_ARRAY_RUNNING = new Key<>("max_array_running");

  public static final Key<Site, Duration> KEEP_FINISHED = new Key<>("keep_finished");

  /** From one signal to the next, harder one, when a job is ended. */
  public static final Key<Site, Duration> KILL_DELAY = new Key<>("kill_delay");

  /** What a size with no suffix means in a job's limits and reservations. */
  public static final Key<Site, Memory> BARE_SIZE_UNIT = new Key<>("bare_size_unit");

  /** What a job reserves is for each of its tasks, unless it says otherwise. */
  public static final Key<Site, Boolean> RESERVES_PER_TASK = new Key<>("reserves_per_task");

  /** A script that is given as a job's command has its directives read. */
  public static final Key<Site, Boolean> READS_NAMED_SCRIPTS = new Key<>("reads_named_scripts");

  /** Licences, and other resources counted for the cluster as a whole. */
  public static final Key<Site, Map<String, Long>> COUNTED = new Key<>("counted");

  /** Members by group, with nested groups expanded. */
  public static final Key<Site, Map<String, List<String>>> HOST_GROUPS = new Key<>("host_groups");

  public static final Key<Site, Map<String, List<String>>> USER_GROUPS = new Key<>("user_groups");

  /** Programs that run as the server's account, before and after each job. */
  public static final Key<Site, String> PROLOG = new Key<>("prolog");

  public static final Key<Site, String> EPILOG = new Key<>("epilog");

  /** Called as sendmail is; at a Slurm site, as mail(1) is. */
  public static final Key<Site, String> MAIL_PROGRAM = new Key<>("mail_program");

  /** Where mail for a bare user name goes. */
  public static final Key<Site, String> MAIL_DOMAIN = new Key<>("mail_domain");

  /** Starts no jobs, in any queue. */
  public static final Key<Site, Boolean> STOPPED = new Key<>("stopped");

  /** The accounts that may change any job, queue state or node state, but nothing else. */
  public static final Key<Site, List<String>> OPERATORS = new Key<>("operators");

  /** Unfinished jobs, counting each element of an array. */
  public static final Key<Site, Integer> MAX_QUEUED = new Key<>("max_queued");

  /** Every setting of the site's files, in the order read. It decides nothing. */
  public static final Key<Site, List<Written>> AS_WRITTEN = new Key<>("as_written");

  /**
   * Those of {@link #AS_WRITTEN} that count in the end, by what they are set on ({@code queue
   * short}), for commands that print them back. Only a system whose settings can be edited live has
   * it.
   */
  public static final Key<Site, Map<String, List<Written>>> IN_FORCE = new Key<>("in_force");

  public Site {
    nodes = List.copyOf(nodes);
    queues = List.copyOf(queues);
  }

  public Optional<Queue> queue(String name) {
    return queues.stream().filter(queue -> queue.name().equals(name)).findFirst();
  }

  public boolean isWrittenFor(Dialect system) {
    return dialect.equals(Optional.of(system));
  }

  /** Whether it is a queue that runs jobs, and that a routing queue sends some to. */
  public boolean routesTo(Queue destination) {
    return !destination.routes()
        && queues.stream().anyMatch(queue -> queue.list(Queue.ROUTES).contains(destination.name()));
  }

  /** The files do not tell whether a user has the name, unless they put it in a group. */
  public boolean mayBeUnixGroup(String name) {
    return is(Policy.NAMES_MAY_BE_UNIX_GROUPS)
        && get(USER_GROUPS).orElse(Map.of()).values().stream()
            .noneMatch(members -> members.contains(name));
  }

  /** A site whose files name no queue gets one, on all its nodes. */
  public Site withAQueue() {
    if (!queues.isEmpty()) {
      return this;
    }
    Origin made = new Origin.Default("qferry");
    String name = list(DEFAULT_QUEUES).stream().findFirst().orElse("batch");
    return new Site(
        dialect,
        settings.withDefault(DEFAULT_QUEUES, List.of(name), made),
        nodes,
        List.of(new Queue(name, made, Settings.none())));
  }

  public Optional<Node> node(String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
  }

  public Site withQueue(String name, UnaryOperator<Queue> change) {
    return new Site(
        dialect,
        settings,
        nodes,
        queues.stream()
            .map(queue -> queue.name().equals(name) ? change.apply(queue) : queue)
            .toList());
  }

  public Site withNode(String name, UnaryOperator<Node> change) {
    return new Site(
        dialect,
        settings,
        nodes.stream().map(node -> node.name().equals(name) ? change.apply(node) : node).toList(),
        queues);
  }

  public <T> Site with(Key<Site, T> key, T value, Origin origin) {
    return new Site(dialect, settings.with(key, value, origin), nodes, queues);
  }

  /** The old systems did, so a size that their files lack is unknown. To Slurm it is 0. */
  public boolean measuredItsDisks() {
    return !dialect.equals(Optional.of(Dialect.SLURM));
  }
}
