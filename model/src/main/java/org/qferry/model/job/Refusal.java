package org.qferry.model.job;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import org.qferry.model.JobId;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;

/** Why a Cluster will not do something. The code that decided makes it; each dialect words it. */
public sealed interface Refusal {
  /** The cause in plain words, for messages that no old command had. */
  String describe();

  record UnknownQueue(String queue) implements Refusal {
    @Override
    public String describe() {
      return "there is no queue called " + queue;
    }
  }

  record NoDefaultQueue() implements Refusal {
    @Override
    public String describe() {
      return "the job names no queue, and the site has no default one";
    }
  }

  record QueueClosed(String queue) implements Refusal {
    @Override
    public String describe() {
      return "queue " + queue + " takes no new jobs";
    }
  }

  record QueueForbidden(String queue, String user) implements Refusal {
    @Override
    public String describe() {
      return user + " may not use queue " + queue;
    }
  }

  /**
   * @param measure the id of a key of {@code Bounds}
   */
  record OutsideBounds(String queue, String measure, boolean tooLarge, String asked, String bound)
      implements Refusal {
    @Override
    public String describe() {
      return "%s is %s, and queue %s allows at %s %s"
          .formatted(measure.replace('_', ' '), asked, queue, tooLarge ? "most" : "least", bound);
    }
  }

  /**
   * @param causes one for each destination of the routing queue
   */
  record NoRoute(String queue, List<Refusal> causes) implements Refusal {
    @Override
    public String describe() {
      return causes.stream()
          .map(Refusal::describe)
          .distinct()
          .collect(joining("; ", "no destination of queue " + queue + " takes the job: ", ""));
    }
  }

  record TooManyJobs(String queue, boolean perUser, int limit) implements Refusal {
    @Override
    public String describe() {
      return "queue %s holds at most %d jobs%s"
          .formatted(queue, limit, perUser ? " of one user" : "");
    }
  }

  /**
   * @param party the quota's scope, with names in place of "each"
   */
  record LargerThanQuota(Quota quota, Scope party, long asked) implements Refusal {
    @Override
    public String describe() {
      return "the quota on %s for %s is %d, and the job would make it %d"
          .formatted(
              quota
                  .measure()
                  .name()
                  .toLowerCase(Locale.ROOT)
                  .replace('_', ' ')
                  .replace("cpu", "CPU"),
              party,
              quota.limit(),
              asked);
    }
  }

  record NotRerunnable(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "job " + id + " may not be run a second time";
    }
  }

  record SiteFull(int limit) implements Refusal {
    @Override
    public String describe() {
      return "the site holds at most " + limit + " unfinished jobs";
    }
  }

  record UserFull(String user, int limit) implements Refusal {
    @Override
    public String describe() {
      return user + " may have at most " + limit + " unfinished jobs";
    }
  }

  record WrongKindOfJob(String queue, Sort sort) implements Refusal {
    @Override
    public String describe() {
      return "queue " + queue + " takes no " + sort.name().toLowerCase(Locale.ROOT) + " jobs";
    }

    /** What the job is. */
    public enum Sort {
      INTERACTIVE,
      BATCH,
      EXCLUSIVE
    }
  }

  /** The job names a host, feature, licence or group that the site does not have. */
  record UnknownName(Kind kind, String name) implements Refusal {
    @Override
    public String describe() {
      return "the site has no "
          + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
          + " called "
          + name;
    }

    /** What was named. */
    public enum Kind {
      HOST,
      FEATURE,
      LICENCE,
      NODE_RESOURCE,
      GROUP
    }
  }

  /** No set of the queue's nodes could hold the job, even when idle. */
  record CannotFit(Need need, String detail) implements Refusal {
    @Override
    public String describe() {
      return detail;
    }

    /** The requirement that rules the nodes out. */
    public enum Need {
      /** In all, or on one node once threads, cores and the queue's limits are counted. */
      CPUS,
      /** More than any node has. */
      CPUS_PER_NODE,
      NODES,
      /** More than any node has. */
      MEMORY,
      /** More than the nodes can give to jobs, or can pay for the job's CPUs or GPUs. */
      USABLE_MEMORY,
      GPUS,
      /** Features, or a selection expression. */
      FEATURES,
      ARCH,
      HOSTS,
      DISK,
      /** More sockets, cores or threads than any node has. */
      LAYOUT,
      /** A resource counted on each node. */
      NODE_RESOURCE,
      /** A resource counted for the whole cluster. */
      LICENCES
    }
  }

  /**
   * The job needs more than all of the queue's nodes come to.
   *
   * @param need {@code CPUS} or {@code NODES}
   */
  record QueueTooSmall(String queue, CannotFit.Need need, long asked, long has) implements Refusal {
    @Override
    public String describe() {
      return "the job needs %d %s, and queue %s has %d in all"
          .formatted(asked, need == CannotFit.Need.NODES ? "nodes" : "CPUs", queue, has);
    }
  }

  record HostOutsideQueue(String queue, String host) implements Refusal {
    @Override
    public String describe() {
      return "queue " + queue + " does not have the host " + host;
    }
  }

  record HostRequiredAndExcluded(String host) implements Refusal {
    @Override
    public String describe() {
      return "the job both requires and excludes the host " + host;
    }
  }

  record GpusOnlyPerNode() implements Refusal {
    @Override
    public String describe() {
      return "this site counts GPUs for each node, and not by the job, the task or the socket";
    }
  }

  record GpusWithAndWithoutType() implements Refusal {
    @Override
    public String describe() {
      return "the job asks for GPUs both with and without a type";
    }
  }

  record PartOfArray(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "job " + id + " is part of an array, and this can be changed only for the whole of it";
    }
  }

  record ArrayTooLarge(long asked, long limit) implements Refusal {
    @Override
    public String describe() {
      return "the array needs " + asked + " indexes, and the site allows " + limit;
    }
  }

  /**
   * @param target an id or a name
   */
  record UnknownDependency(String target) implements Refusal {
    @Override
    public String describe() {
      return "the job depends on " + target + ", and no such job is known";
    }
  }

  record RootMayNotSubmit() implements Refusal {
    @Override
    public String describe() {
      return "root may not submit jobs at this site";
    }
  }

  record UnknownJob(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "there is no job " + id;
    }
  }

  record NotPermitted(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "only its owner or a manager may do that to job " + id;
    }
  }

  record NotAManager() implements Refusal {
    @Override
    public String describe() {
      return "only a manager may change the site";
    }
  }

  record AlreadyFinished(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "job " + id + " has already finished";
    }
  }

  record AlreadyStarted(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "job " + id + " has already started";
    }
  }

  record NotStarted(JobId id) implements Refusal {
    @Override
    public String describe() {
      return "job " + id + " is not running";
    }
  }

  /** The Cluster itself is in trouble, as with a full disk. Nothing was changed. */
  record Unavailable(String cause) implements Refusal {
    @Override
    public String describe() {
      return cause;
    }
  }
}
