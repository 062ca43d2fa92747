package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.site.Queue;
import org.qferry.scheduler.policy.JobCredentials;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.PreemptionRules;
import org.qferry.scheduler.policy.Priorities;

/**
 * Decides which waiting job preempts which running ones. The nodes are then closed to all others
 * until it has started, since a job that took them meanwhile would only be preempted in its turn.
 */
final class PreemptionPlanner {
  private static final int MOST_ENTRIES_LOOKED_AT = 5000;
  private static final int MOST_SEARCHES = 20;

  /** A job that lacks the priority may gain it by waiting. */
  private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(5);

  private final Occupancy occupancy;
  private final PreemptionRules rules;
  private final Set<QueueEntry> preemptors = new HashSet<>();
  private final Set<JobId> preemptees = new LinkedHashSet<>();
  private final Map<JobId, Handover> handovers = new LinkedHashMap<>();
  private boolean hasNews;
  private Optional<Instant> nextLook = Optional.empty();

  /**
   * A job that waits for others to end.
   *
   * @param leaving those that still run
   */
  private record Handover(QueueEntry preemptor, BitSet nodes, Set<JobId> leaving) {}

  /** What was found for one waiting job. */
  record Plan(QueueEntry preemptor, Allocation allocation, List<Job> preemptees) {}

  private record Preemptee(Occupancy.Stay stay, boolean hasGivenWay, int tier, double priority) {}

  PreemptionPlanner(Occupancy occupancy, PreemptionRules rules) {
    this.occupancy = occupancy;
    this.rules = rules;
  }

  void waiting(QueueEntry queueEntry) {
    hasNews |= rules.isPreemptor(queueEntry.credentials()) && preemptors.add(queueEntry);
  }

  /** Returns whether that has opened nodes again. */
  boolean noLongerWaiting(QueueEntry queueEntry) {
    Handover given = preemptors.remove(queueEntry) ? handovers.remove(queueEntry.job()) : null;
    if (given != null) {
      occupancy.closedNodes().andNot(given.nodes());
      hasNews = true;
    }
    return given != null;
  }

  void started(JobId job, JobCredentials credentials) {
    hasNews |= rules.isPreemptee(credentials) && preemptees.add(job);
  }

  void ended(JobId job) {
    preemptees.remove(job);
    handovers.values().forEach(handover -> handover.leaving().remove(job));
    hasNews = true;
  }

  boolean hasHandoverDue() {
    return !handovers.isEmpty()
        && handovers.values().stream().anyMatch(each -> each.leaving().isEmpty());
  }

  /**
   * Opens the nodes of one job whose preemptees have all gone. Empty if it cannot start after all.
   */
  Optional<Start> handOver(Instant now) {
    Handover due =
        handovers.values().stream()
            .filter(each -> each.leaving().isEmpty())
            .findFirst()
            .orElseThrow();
    QueueEntry preemptor = due.preemptor();
    handovers.remove(preemptor.job());
    occupancy.closedNodes().andNot(due.nodes());
    return occupancy
        .place(preemptor, due.nodes(), now)
        .filter(allocation -> !occupancy.bars(preemptor, false))
        .map(allocation -> new Start(preemptor, allocation, preemptor.timeLimit(now)));
  }

  Optional<Instant> nextLook() {
    return nextLook;
  }

  /**
   * @param inOrder the waiting jobs, none of which can start as things are
   * @param running gives a running job as it now stands
   */
  Optional<Plan> plan(
      Collection<QueueEntry> inOrder,
      Function<JobId, Job> running,
      Priorities priorities,
      Instant now) {
    if (!hasNews && nextLook.filter(at -> !at.isAfter(now)).isEmpty()) {
      return Optional.empty();
    }
    hasNews = false;
    nextLook = Optional.empty();
    if (preemptors.isEmpty() || preemptees.isEmpty()) {
      return Optional.empty();
    }
    List<Preemptee> all = inOrderOfGivingWay(running, priorities);
    Set<Object> kinds = new HashSet<>();
    Optional<Plan> plan =
        inOrder.stream()
            .limit(MOST_ENTRIES_LOOKED_AT)
            .filter(
                each ->
                    preemptors.contains(each)
                        && !handovers.containsKey(each.job())
                        && !occupancy.bars(each, false))
            .filter(
                each -> kinds.add(List.of(each.demand(), each.credentials(), each.fewestSeconds())))
            .limit(MOST_SEARCHES)
            .flatMap(each -> plan(each, all, running, priorities, now).stream())
            .findFirst();
    hasNews = plan.isPresent();
    return plan;
  }

  /** Those that are on their way out cost nothing more. After that, the least work is lost. */
  private List<Preemptee> inOrderOfGivingWay(Function<JobId, Job> running, Priorities priorities) {
    List<Preemptee> all = new ArrayList<>();
    for (JobId id : preemptees) {
      Job job = running.apply(id);
      JobState.Running state = (JobState.Running) job.state();
      boolean hasGivenWay =
          rules.suspend()
              ? state.isSuspendedForAnother()
              : state.phase() == JobState.Phase.CANCELLING;
      boolean canGiveWay =
          rules.suspend()
              ? state.phase() == JobState.Phase.ACTIVE
              : rules.actionOn(job.request()).isPresent();
      if (hasGivenWay || canGiveWay) {
        Occupancy.Stay stay = occupancy.stay(id);
        all.add(
            new Preemptee(
                stay,
                hasGivenWay,
                occupancy
                    .ledger()
                    .site()
                    .pool(job.queue())
                    .flatMap(pool -> pool.queue().get(Queue.TIER))
                    .orElse(1),
                priorities.afterWaiting(
                    JobSize.asked(job.request()),
                    stay.credentials(),
                    Duration.between(job.submission().submitted(), state.run().started()))));
      }
    }
    Collections.reverse(all);
    all.sort(
        Comparator.comparing((Preemptee each) -> !each.hasGivenWay())
            .thenComparingInt(Preemptee::tier)
            .thenComparingDouble(Preemptee::priority));
    return all;
  }

  private Optional<Plan> plan(
      QueueEntry preemptor,
      List<Preemptee> all,
      Function<JobId, Job> running,
      Priorities priorities,
      Instant now) {
    double priority = preemptor.priorityAt(priorities, now);
    Map<JobCredentials, Boolean> allowed = new HashMap<>();
    List<Occupancy.Stay> candidates = new ArrayList<>();
    long cpus = occupancy.ledger().idleCpus();
    for (Preemptee each : all) {
      if (!allowed.computeIfAbsent(
          each.stay().credentials(), its -> rules.allow(preemptor.credentials(), its))) {
        continue;
      }
      if (rules.heedPriority() && each.priority() > priority) {
        nextLook = Optional.of(now.plus(BETWEEN_LOOKS));
      } else {
        candidates.add(each.stay());
        cpus +=
            each.stay().allocation().nodes().stream()
                .mapToInt(share -> share.cpuIds().size())
                .sum();
      }
    }
    if (candidates.isEmpty() || cpus < preemptor.fewestIdleCpus()) {
      return Optional.empty();
    }
    // A job that fits as things are only waits for its turn, and preempts nobody to jump the queue.
    return new PreempteeSearch(occupancy, preemptor, rules.suspend(), now)
        .among(candidates)
        .filter(room -> !room.preemptees().isEmpty())
        .map(
            room ->
                new Plan(
                    preemptor,
                    room.allocation(),
                    room.preemptees().stream().map(stay -> running.apply(stay.job())).toList()));
  }

  /** Keeps the plan's nodes for its job. */
  void awaitHandover(Plan plan) {
    BitSet nodes = occupancy.ledger().site().indexesOf(plan.allocation());
    occupancy.closedNodes().or(nodes);
    handovers.put(
        plan.preemptor().job(),
        new Handover(
            plan.preemptor(),
            nodes,
            plan.preemptees().stream()
                .map(Job::id)
                .collect(Collectors.toCollection(HashSet::new))));
  }
}
