package org.qferry.migration.verify.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.scheduler.policy.PreemptionRules;

/**
 * Sets each class of job against each that it can meet on a node. A class is a queue and a QOS,
 * which is all that either system's rules for preemption go by.
 */
final class PreemptionPlans {
  private final JobPool pool;
  private final PreemptionRules rules;
  private final Site peaceful;
  private final Map<JobClass, List<Observation>> classes = new LinkedHashMap<>();

  /** Each is a challenger's class, and then a holder's. */
  private final Set<List<JobClass>> met = new HashSet<>();

  private final List<PreemptionPlan> plans = new ArrayList<>();

  record JobClass(String queue, Optional<String> qos) {
    static JobClass of(OldOutcome.Runs job) {
      return new JobClass(job.queue(), job.credentials().qos());
    }

    @Override
    public String toString() {
      return "queue " + queue + qos.map(name -> " with QOS " + name).orElse("");
    }
  }

  PreemptionPlans(JobPool pool) {
    this.pool = pool;
    rules = new PreemptionRules(pool.site());
    peaceful = JobPool.without(pool.site(), Policy.PREEMPTIONS);
    for (Observation kind : pool.kinds()) {
      classes.computeIfAbsent(JobClass.of(kind.old()), unused -> new ArrayList<>()).add(kind);
    }
    Map<List<JobClass>, Node> meetings = new LinkedHashMap<>();
    pool.kinds().stream()
        .flatMap(kind -> pool.nodesFor(kind).stream())
        .distinct()
        .sorted(Comparator.comparingInt((Node node) -> -on(node).size()))
        .forEach(node -> meetings.putIfAbsent(on(node), node));
    meetings.forEach(this::planPreemptees);
    meetings.forEach(this::planOthers);
  }

  /** Those in which the old site preempts come first. */
  List<PreemptionPlan> all() {
    return plans;
  }

  private List<JobClass> on(Node node) {
    return classes.keySet().stream()
        .filter(it -> pool.nodesFor(kindsOf(it).get(0)).contains(node))
        .toList();
  }

  private List<Observation> kindsOf(JobClass jobClass) {
    return requireNonNull(classes.get(jobClass));
  }

  private boolean isPreemptee(JobClass jobClass) {
    return rules.isPreemptee(kindsOf(jobClass).get(0).old().credentials());
  }

  private boolean isUnmet(JobClass holder, List<JobClass> present) {
    return present.stream().anyMatch(challenger -> !met.contains(List.of(challenger, holder)));
  }

  /** Each beside jobs that are to be spared, so that the right one must be chosen. */
  private void planPreemptees(List<JobClass> present, Node node) {
    for (JobClass victim : present) {
      if (isPreemptee(victim) && isUnmet(victim, present)) {
        fill(node, List.of(victim), present)
            .ifPresent(holders -> challenge(holders, present, node));
      }
    }
  }

  /** As many together as the node holds, since none is to be touched. */
  private void planOthers(List<JobClass> present, Node node) {
    List<JobClass> left = new ArrayList<>(present);
    left.removeIf(it -> isPreemptee(it) || !isUnmet(it, present));
    while (!left.isEmpty()) {
      Optional<List<PinnedJob>> holders = fill(node, left, present);
      left.remove(0);
      holders.ifPresent(
          some -> {
            challenge(some, present, node);
            some.forEach(job -> left.remove(JobClass.of(job.old())));
          });
    }
  }

  /**
   * One small job of each class wanted, if the first can start, and then any that fill the node.
   */
  private Optional<List<PinnedJob>> fill(Node node, List<JobClass> wanted, List<JobClass> present) {
    OldQueue queue = new OldQueue(pool.old(), peaceful);
    for (JobClass each : wanted) {
      boolean started =
          kindsOf(each).stream()
              .anyMatch(kind -> pool.pin(kind, node).filter(queue::start).isPresent());
      if (!started && queue.jobs().isEmpty()) {
        return Optional.empty();
      }
    }
    List<Observation> fillers =
        Stream.concat(present.stream().filter(it -> !isPreemptee(it)), wanted.stream())
            .flatMap(it -> kindsOf(it).stream())
            .toList();
    for (Observation kind : fillers) {
      boolean started = true;
      while (started) {
        long idle = node.cpus() - queue.jobs().stream().mapToLong(job -> job.size().cpus()).sum();
        if (idle <= 0) {
          return Optional.of(queue.jobs());
        }
        started =
            pool.startLargest(queue, kind, List.of(node), Wish.CPUS_ON_ONE_NODE, idle).isPresent();
      }
    }
    return Optional.empty();
  }

  private void challenge(List<PinnedJob> holders, List<JobClass> present, Node node) {
    List<PreemptionPlan.Challenge> challenges = new ArrayList<>();
    for (JobClass challenger : present) {
      List<List<JobClass>> pairs =
          holders.stream().map(job -> List.of(challenger, JobClass.of(job.old()))).toList();
      Optional<PreemptionPlan.Challenge> found =
          met.containsAll(pairs)
              ? Optional.empty()
              : kindsOf(challenger).stream()
                  .flatMap(kind -> pool.pin(kind, node).stream())
                  .flatMap(job -> judge(holders, job).stream())
                  .findFirst();
      found.ifPresent(
          challenge -> {
            challenges.add(challenge);
            // One that preempts does not show what it would do to the rest, were they alone.
            met.addAll(challenge.preempts() ? pairs.subList(0, 1) : pairs);
          });
    }
    // The holders stay until one of them gives way.
    challenges.sort(Comparator.comparing(PreemptionPlan.Challenge::preempts));
    if (!challenges.isEmpty()) {
      plans.add(new PreemptionPlan(holders, challenges));
    }
    if (Profiles.of(pool.old().dialect()).has(Trait.LEGACY)) {
      challenges.stream()
          .filter(PreemptionPlan.Challenge::preempts)
          .findFirst()
          .ifPresent(challenge -> planOldCommands(holders, challenge.job(), node));
    }
  }

  /** What becomes of a preemptee also depends on whether it may be run again. */
  private void planOldCommands(List<PinnedJob> holders, PinnedJob challenger, Node node) {
    PinnedJob victim = holders.get(0);
    Stream.concat(
            Stream.of(victim),
            pool.pin(victim.kind(), node, probe -> probe.with(Wish.NOT_RERUNNABLE, "")).stream())
        .forEach(
            variant -> {
              List<PinnedJob> varied = new ArrayList<>(holders);
              varied.set(0, variant);
              varied.replaceAll(PinnedJob::sentByOldCommand);
              judge(varied, challenger.sentByOldCommand())
                  .ifPresent(it -> plans.add(new PreemptionPlan(varied, List.of(it))));
            });
  }

  /** Absent if it shows nothing: it waits for a limit, or needs no room made. */
  private Optional<PreemptionPlan.Challenge> judge(List<PinnedJob> holders, PinnedJob job) {
    OldQueue queue = new OldQueue(pool.old(), pool.site());
    boolean shows =
        holders.stream().allMatch(queue::start)
            && queue.submit(job)
            && queue.quotaInTheWay().isEmpty()
            && !queue.fates().stream().allMatch(JobFate.RUNS::equals);
    return shows ? Optional.of(new PreemptionPlan.Challenge(job, queue.fates())) : Optional.empty();
  }
}
