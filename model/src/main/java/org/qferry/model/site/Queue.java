package org.qferry.model.site;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** A queue, class or partition. */
public record Queue(String name, Origin origin, Settings<Queue> settings)
    implements HasSettings<Queue> {
  public static final Key<Queue, String> DESCRIPTION = new Key<>("description");

  /** If absent, all of the site's. */
  public static final Key<Queue, List<String>> NODES = new Key<>("nodes");

  /** Makes it a routing queue: a job goes on to the first of these that takes it. */
  public static final Key<Queue, List<String>> ROUTES = new Key<>("routes");

  /** Takes jobs only from a routing queue. */
  public static final Key<Queue, Boolean> ROUTED_ONLY = new Key<>("routed_only");

  /** The minimum of CPUs also holds for a job that says nothing of its size. */
  public static final Key<Queue, Boolean> SIZELESS_JOB_IS_ONE_CPU =
      new Key<>("sizeless_job_is_one_cpu");

  /** Set only if it differs from {@link Policy#PREEMPT_ACTION}. */
  public static final Key<Queue, Preemption.Action> PREEMPT_ACTION = new Key<>("preempt_action");

  /** Takes no new jobs. */
  public static final Key<Queue, Boolean> CLOSED = new Key<>("closed");

  /** Starts no jobs. */
  public static final Key<Queue, Boolean> STOPPED = new Key<>("stopped");

  /** Every job of a higher tier goes before any of a lower one. */
  public static final Key<Queue, Integer> TIER = new Key<>("tier");

  /** A term in its jobs' priority. */
  public static final Key<Queue, Integer> PRIORITY = new Key<>("priority");

  /** One small request for each default. See {@link JobRequest#withDefaults}. */
  public static final Key<Queue, List<JobRequest>> JOB_DEFAULTS = new Key<>("job_defaults");

  public static final Key<Queue, Settings<Bounds>> MINIMUM = new Key<>("minimum");
  public static final Key<Queue, Settings<Bounds>> MAXIMUM = new Key<>("maximum");

  /** If set, only these may submit. A site's user groups are expanded. */
  public static final Key<Queue, List<String>> USERS = new Key<>("users");

  /** If set, only members of these Unix groups may submit. */
  public static final Key<Queue, List<String>> GROUPS = new Key<>("groups");

  /** {@link #GROUPS} is held against the job's own group, not against all of its owner's. */
  public static final Key<Queue, Boolean> JOB_GROUP_ONLY = new Key<>("job_group_only");

  /** Unfinished jobs, counting each element of an array. */
  public static final Key<Queue, Integer> MAX_QUEUED = new Key<>("max_queued");

  public static final Key<Queue, Integer> MAX_QUEUED_PER_USER = new Key<>("max_queued_per_user");

  /** How many CPUs of one node the queue's jobs may hold together. */
  public static final Key<Queue, Integer> MAX_CPUS_PER_NODE = new Key<>("max_cpus_per_node");

  public static final Key<Queue, Oversubscription> OVERSUBSCRIPTION = new Key<>("oversubscription");

  /** Overrides {@link Placing#NODE_CHOICE}. */
  public static final Key<Queue, Placing.NodeChoice> NODE_CHOICE = new Key<>("node_choice");

  /** A job needs to pass only one of {@link #USERS} and {@link #GROUPS}. */
  public static final Key<Queue, Boolean> USERS_OR_GROUPS = new Key<>("users_or_groups");

  public static final Key<Queue, List<String>> DENIED_USERS = new Key<>("denied_users");

  /** If set, jobs may be submitted only from these hosts. */
  public static final Key<Queue, List<String>> SUBMIT_HOSTS = new Key<>("submit_hosts");

  /** Refuses interactive jobs. */
  public static final Key<Queue, Boolean> BATCH_ONLY = new Key<>("batch_only");

  public static final Key<Queue, Boolean> INTERACTIVE_ONLY = new Key<>("interactive_only");

  /** Whether a job may ask for whole nodes. If not set, that is the dialect's choice. */
  public static final Key<Queue, Boolean> EXCLUSIVE_ALLOWED = new Key<>("exclusive_allowed");

  /** A node runs the jobs of one user at a time. */
  public static final Key<Queue, Boolean> ONE_USER_PER_NODE = new Key<>("one_user_per_node");

  /** Shell lines that run as the job's owner, on its first node, before and after it. */
  public static final Key<Queue, String> BEFORE_COMMAND = new Key<>("before_command");

  public static final Key<Queue, String> AFTER_COMMAND = new Key<>("after_command");

  /** A job that ends with one of these goes back to wait. */
  public static final Key<Queue, List<Integer>> REQUEUE_EXIT_CODES =
      new Key<>("requeue_exit_codes");

  /** The operating system's nice value for its jobs' processes. */
  public static final Key<Queue, Integer> PROCESS_NICE = new Key<>("process_nice");

  /** Override {@link Site#KEEP_FINISHED} and {@link Site#KILL_DELAY}. */
  public static final Key<Queue, Duration> KEEP_FINISHED = new Key<>("keep_finished");

  public static final Key<Queue, Duration> KILL_DELAY = new Key<>("kill_delay");

  /** If set, its jobs start only within one of these. */
  public static final Key<Queue, List<Window>> WINDOWS = new Key<>("windows");

  /**
   * A stretch of time that comes round.
   *
   * @param opens from midnight, or from the start of Sunday, as {@code closes} is
   */
  public record Window(Duration opens, Duration closes, boolean weekly) {}

  /** How many jobs may hold one core or node. If not set, one job holds a core. */
  public sealed interface Oversubscription {
    /** Every job gets whole nodes. */
    record WholeNodes() implements Oversubscription {}

    /** Among jobs that ask for it. */
    record Allowed(int jobsPerCore) implements Oversubscription {}

    record Forced(int jobsPerCore) implements Oversubscription {}
  }

  public boolean routes() {
    return has(ROUTES);
  }

  /**
   * Whether its lists of users and groups let this user in.
   *
   * @param groups all of the user's Unix groups
   * @param jobGroup the one that the job runs under
   */
  public boolean admits(String user, List<String> groups, String jobGroup, Site site) {
    Stream<String> names =
        Stream.concat(Stream.of(user), groups.stream().filter(site::mayBeUnixGroup));
    List<String> own = is(JOB_GROUP_ONLY) ? List.of(jobGroup) : groups;
    boolean byUser = !has(USERS) || names.anyMatch(list(USERS)::contains);
    boolean byGroup = !has(GROUPS) || !Collections.disjoint(list(GROUPS), own);
    boolean eitherWillDo = is(USERS_OR_GROUPS) && has(USERS) && has(GROUPS);
    return (eitherWillDo ? (byUser || byGroup) : (byUser && byGroup))
        && !list(DENIED_USERS).contains(user);
  }

  public Settings<Bounds> minimum() {
    return get(MINIMUM).orElse(Settings.none());
  }

  /** Its own, without the site's {@link Placing#MAXIMUM}. */
  public Settings<Bounds> maximum() {
    return get(MAXIMUM).orElse(Settings.none());
  }

  public <T> Queue with(Key<Queue, T> key, T value, Origin from) {
    return new Queue(name, origin, settings.with(key, value, from));
  }

  /** The exit codes with which a job of this queue waits again. */
  public List<Integer> requeueExitCodes(JobRequest job) {
    return job.get(Timing.REQUEUE_EXIT_CODES).orElse(list(REQUEUE_EXIT_CODES));
  }
}
