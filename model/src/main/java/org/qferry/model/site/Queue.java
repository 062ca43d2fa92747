package org.qferry.model.site;

import java.util.List;
import org.qferry.model.request.JobRequest;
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

  /** Unfinished jobs, counting each element of an array. */
  public static final Key<Queue, Integer> MAX_QUEUED = new Key<>("max_queued");

  public static final Key<Queue, Integer> MAX_QUEUED_PER_USER = new Key<>("max_queued_per_user");

  /** How many CPUs of one node the queue's jobs may hold together. */
  public static final Key<Queue, Integer> MAX_CPUS_PER_NODE = new Key<>("max_cpus_per_node");

  public static final Key<Queue, Oversubscription> OVERSUBSCRIPTION = new Key<>("oversubscription");

  /** Overrides {@link Placing#NODE_CHOICE}. */
  public static final Key<Queue, Placing.NodeChoice> NODE_CHOICE = new Key<>("node_choice");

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

  public <T> Queue with(Key<Queue, T> key, T value, Origin from) {
    return new Queue(name, origin, settings.with(key, value, from));
  }
}
