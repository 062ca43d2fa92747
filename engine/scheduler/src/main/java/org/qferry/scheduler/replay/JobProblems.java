package org.qferry.scheduler.replay;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;
import org.qferry.model.user.Account;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.demand.Amounts;

/** Traces the scheduler's refusals and reasons back to the settings behind them. */
final class JobProblems {
  private final Site site;
  private final Map<List<Object>, Optional<Origin>> closestNodes = new HashMap<>();

  private record Blame(String cause, Optional<Origin> setting) {}

  JobProblems(Site site) {
    this.site = site;
  }

  JobProblem refused(Refusal refusal, String queue) {
    return of(JobProblem.Kind.REFUSED, refusal, queue);
  }

  /**
   * Slurm asks its database before its scheduler. The engine has no such database, so this is
   * judged here.
   */
  Optional<JobProblem> ofAccount(Arrival arrival) {
    Map<String, List<String>> members = site.get(Policy.ACCOUNT_MEMBERS).orElse(null);
    Account owner = arrival.submitter().account();
    return arrival
        .request()
        .get(Labels.ACCOUNT)
        .filter(
            account ->
                members != null
                    && !account.equals(owner.group())
                    && Collections.disjoint(
                        members.getOrDefault(account, List.of()),
                        List.of(owner.user(), Scope.EACH)))
        .map(
            account ->
                new JobProblem(
                    JobProblem.Kind.REFUSED,
                    "the job names an account that sacctmgr.sh does not give its owner; add a line \"acct add account NAME\" and a line \"open_to_all NAME\" for each, or enforce nothing",
                    owner.user() + " does not have the account " + account,
                    site.origin(Policy.ACCOUNT_MEMBERS)));
  }

  JobProblem neverStarts(WaitReason reason, String queue) {
    Optional<Refusal> refusal = Admission.finalCause(reason);
    if (refusal.isPresent()) {
      return of(JobProblem.Kind.NEVER_STARTS, refusal.get(), queue);
    }
    Blame blame = blame(reason, queue);
    return new JobProblem(
        JobProblem.Kind.NEVER_STARTS, blame.cause(), blame.cause(), blame.setting());
  }

  JobProblem cutShort(Job job, long needed, Duration limit) {
    return new JobProblem(
        JobProblem.Kind.CUT_SHORT,
        "queue " + job.queue() + " ends a job after " + Amounts.of(limit),
        "the job ran for " + Amounts.of(Duration.ofSeconds(needed)),
        job.request().origin(Limits.WALLTIME));
  }

  JobProblem preempted(Job job) {
    String cause = "in queue " + job.queue() + ", the job is preempted and not requeued";
    return new JobProblem(
        JobProblem.Kind.CUT_SHORT,
        cause,
        cause,
        site.origin(Policy.PREEMPT_ACTION).or(() -> site.origin(Policy.PREEMPTIONS)));
  }

  private JobProblem of(JobProblem.Kind kind, Refusal refusal, String queue) {
    Blame blame = blame(refusal, queue);
    return new JobProblem(kind, blame.cause(), refusal.describe(), blame.setting());
  }

  private Blame blame(WaitReason reason, String queue) {
    if (reason instanceof WaitReason.QueueStopped) {
      return new Blame(
          "queue " + queue + " starts no jobs",
          site.origin(Site.STOPPED).or(() -> setting(queue, List.of(Queue.STOPPED))));
    } else if (reason instanceof WaitReason.OverQuota over) {
      return blame(over.quota());
    } else if (reason instanceof WaitReason.NodesUnavailable unavailable) {
      Stream<Origin> states =
          unavailable.nodes().stream()
              .limit(1)
              .flatMap(name -> site.node(name).stream())
              .filter(node -> node.state() != Node.State.UP)
              .flatMap(node -> node.origin(Node.STATE).stream());
      Stream<Origin> reservations =
          site.list(Policy.RESERVATIONS).stream()
              .filter(
                  kept ->
                      kept.get(Reservation.NODES)
                          .map(nodes -> !Collections.disjoint(nodes, unavailable.nodes()))
                          .orElse(true))
              .map(Reservation::origin);
      return new Blame(
          "in queue " + queue + ", the job needs nodes that are down, drained or reserved",
          Stream.concat(states, reservations).findFirst());
    }
    return new Blame(
        "in queue " + queue + ", the job still waited when all else had ended",
        setting(queue, List.of()));
  }

  private Blame blame(Refusal refusal, String queue) {
    if (refusal instanceof Refusal.OutsideBounds outside) {
      return blame(outside);
    } else if (refusal instanceof Refusal.LargerThanQuota large) {
      return blame(large.quota());
    } else if (refusal instanceof Refusal.CannotFit misfit) {
      return blame(misfit.need(), queue);
    } else if (refusal instanceof Refusal.QueueTooSmall small) {
      String noun = small.need() == Need.NODES ? "node" : "CPU";
      return new Blame(
          "queue " + small.queue() + " has only " + English.counted(small.has(), noun),
          setting(small.queue(), List.of(Queue.NODES)));
    } else if (refusal instanceof Refusal.QueueForbidden forbidden) {
      return new Blame(
          "the job's owner may not use queue " + forbidden.queue(),
          setting(
              forbidden.queue(),
              List.of(Queue.USERS, Queue.GROUPS, Queue.DENIED_USERS, Queue.SUBMIT_HOSTS)));
    }
    return new Blame(refusal.describe(), setting(refusal));
  }

  private Optional<Origin> setting(Refusal refusal) {
    if (refusal instanceof Refusal.QueueClosed closed) {
      return setting(closed.queue(), List.of(Queue.CLOSED));
    } else if (refusal instanceof Refusal.TooManyJobs full) {
      return setting(
          full.queue(), List.of(full.perUser() ? Queue.MAX_QUEUED_PER_USER : Queue.MAX_QUEUED));
    } else if (refusal instanceof Refusal.WrongKindOfJob wrong) {
      return setting(
          wrong.queue(),
          List.of(
              wrong.sort() == Refusal.WrongKindOfJob.Sort.EXCLUSIVE
                  ? Queue.EXCLUSIVE_ALLOWED
                  : Queue.INTERACTIVE_ONLY));
    } else if (refusal instanceof Refusal.HostOutsideQueue outside) {
      return setting(outside.queue(), List.of(Queue.NODES));
    } else if (refusal instanceof Refusal.NoRoute lost) {
      return setting(lost.queue(), List.of(Queue.ROUTES));
    } else if (refusal instanceof Refusal.SiteFull) {
      return site.origin(Site.MAX_QUEUED);
    } else if (refusal instanceof Refusal.GpusOnlyPerNode) {
      return site.origin(Placing.GPUS_PER_NODE_ONLY);
    }
    return Optional.empty();
  }

  private Blame blame(Refusal.OutsideBounds outside) {
    Stream<Settings<Bounds>> bounds =
        Stream.concat(
            site
                .queue(outside.queue())
                .flatMap(queue -> queue.get(outside.tooLarge() ? Queue.MAXIMUM : Queue.MINIMUM))
                .stream(),
            site.get(Placing.MAXIMUM).stream());
    return new Blame(
        "queue %s allows %s of at %s %s"
            .formatted(
                outside.queue(),
                outside.measure().replace('_', ' ').replace("cpu", "CPU"),
                outside.tooLarge() ? "most" : "least",
                outside.bound()),
        bounds
            .flatMap(all -> all.entries().entrySet().stream())
            .filter(bound -> bound.getKey().id().equals(outside.measure()))
            .map(bound -> bound.getValue().origin())
            .findFirst());
  }

  private static Blame blame(Quota quota) {
    String measure =
        quota.measure().name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("cpu", "CPU");
    String whom = quota.scope().names().isEmpty() ? "the site" : quota.scope().toString();
    return new Blame(
        "the quota on " + measure + " for " + whom + " is " + quota.limit(),
        Optional.of(quota.origin()));
  }

  private Blame blame(Need need, String queue) {
    String lack =
        switch (need) {
          case CPUS, CPUS_PER_NODE, LAYOUT -> "CPUs";
          case MEMORY, USABLE_MEMORY -> "memory";
          case GPUS -> "GPUs";
          case NODES, HOSTS -> "nodes";
          case FEATURES, ARCH -> "features";
          case DISK -> "temporary disk";
          case NODE_RESOURCE, LICENCES -> "counted resources";
        };
    return new Blame(
        "queue " + queue + " lacks the " + lack + " that the job needs",
        closestNodes.computeIfAbsent(List.of(need, queue), key -> setting(need, queue)));
  }

  /** Where one node is too small, the line of the queue's largest. */
  private Optional<Origin> setting(Need need, String queue) {
    Optional<Set<String>> members =
        site.queue(queue).flatMap(it -> it.get(Queue.NODES)).map(Set::copyOf);
    Stream<Node> nodes =
        site.nodes().stream()
            .filter(node -> members.map(names -> names.contains(node.name())).orElse(true));
    Optional<Origin> ofNode =
        switch (need) {
          case CPUS_PER_NODE, LAYOUT ->
              nodes.max(Comparator.comparingInt(Node::cpus)).map(Node::origin);
          case MEMORY, USABLE_MEMORY ->
              nodes
                  .max(Comparator.comparing(node -> node.get(Node.MEMORY).orElse(Memory.ZERO)))
                  .map(Node::origin);
          case GPUS ->
              nodes
                  .max(Comparator.comparingInt(node -> node.list(Node.GPUS).size()))
                  .map(Node::origin);
          case LICENCES -> site.origin(Site.COUNTED);
          default -> Optional.empty();
        };
    return ofNode.or(() -> setting(queue, List.of(Queue.NODES)));
  }

  /** The first of some settings that a queue has, or else the queue itself. */
  private Optional<Origin> setting(String name, List<Key<Queue, ?>> keys) {
    return site.queue(name)
        .map(
            queue ->
                keys.stream()
                    .flatMap(key -> queue.origin(key).stream())
                    .findFirst()
                    .orElse(queue.origin()));
  }
}
