package org.qferry.migration.verify.run;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.check.Citation;
import org.qferry.migration.verify.check.Difference;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.check.LimitCheck;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.live.SlurmLimit;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.text.English;
import org.qferry.scheduler.policy.Quotas;

/** Fills each limit on running jobs to the brim, and then submits one job more. */
final class RunningLimitCheck {
  private static final int MOST_LIMITS = 16;
  private static final int MOST_JOBS = 32;

  /** Far above any limit, and safe to add to. */
  private static final long LIFTED = Integer.MAX_VALUE;

  private static final Map<Quota.Measure, String> IN_SLURM =
      Map.of(
          Quota.Measure.JOBS, SlurmLimit.JOBS,
          Quota.Measure.CPUS, "cpu",
          Quota.Measure.NODES, "node",
          Quota.Measure.MEGABYTES, "mem");

  private final JobPool pool;
  private final TinyJobs jobs;
  private final LiveCluster cluster;
  private final Differences differences;
  private final Quotas quotas;

  RunningLimitCheck(JobPool pool, TinyJobs jobs, LiveCluster cluster, Differences differences) {
    this.pool = pool;
    this.jobs = jobs;
    this.cluster = cluster;
    this.differences = differences;
    quotas = new Quotas(pool.old().index());
  }

  void check(Consumer<String> progress) throws IOException {
    Map<String, List<Quota>> untried = new LinkedHashMap<>();
    int tried = 0;
    for (Quota quota : eachFormFirst()) {
      try {
        if (!IN_SLURM.containsKey(quota.measure())) {
          throw new NotTriedException("tiny jobs do not add up to it");
        } else if (tried == MOST_LIMITS) {
          throw new NotTriedException("only " + MOST_LIMITS + " limits are filled");
        }
        List<PinnedJob> plan = plan(quota);
        progress.accept("Running jobs up to the limit on " + named(quota));
        run(quota, plan);
        tried++;
      } catch (NotTriedException e) {
        untried.computeIfAbsent(e.getMessage(), unused -> new ArrayList<>()).add(quota);
      }
    }
    untried.forEach(
        (cause, some) ->
            differences.untried(
                "Running jobs up to these limits, since " + cause,
                some.stream().map(RunningLimitCheck::named).distinct()));
  }

  private static String named(Quota quota) {
    return English.of(quota.measure())
        + " of "
        + (quota.scope().names().isEmpty() ? "all users" : quota.scope());
  }

  /** Limits that differ only in a name and a number are put in force in the same way. */
  private List<Quota> eachFormFirst() {
    Set<List<Object>> forms = new HashSet<>();
    List<Quota> first = new ArrayList<>();
    List<Quota> rest = new ArrayList<>();
    for (Quota quota : pool.site().list(Policy.QUOTAS)) {
      if (!quota.exempts()
          && !quota.measure().refuses()
          && quota.measure() != Quota.Measure.ELIGIBLE_JOBS) {
        Map<Scope.Dimension, String> names = quota.scope().names();
        (forms.add(List.of(quota.measure(), names.keySet(), names.containsValue(Scope.EACH)))
                ? first
                : rest)
            .add(quota);
      }
    }
    first.addAll(rest);
    return first;
  }

  /** Jobs of which the old site starts all but the last, and would start that but for the quota. */
  private List<PinnedJob> plan(Quota quota) throws NotTriedException {
    Site lifted =
        JobPool.without(pool.site(), Policy.PREEMPTIONS)
            .with(
                Policy.QUOTAS,
                pool.site().list(Policy.QUOTAS).stream()
                    .map(
                        it ->
                            it.equals(quota)
                                ? new Quota(it.scope(), it.measure(), LIFTED, it.origin())
                                : it)
                    .toList(),
                quota.origin());
    for (List<Observation> kinds : byParty(quota)) {
      List<Node> nodes =
          kinds.stream().flatMap(it -> pool.nodesFor(it).stream()).distinct().toList();
      for (List<Node> some : isOnHosts(quota) ? eachHost(quota, nodes) : List.of(nodes)) {
        List<PinnedJob> plan = overfill(quota, new OldQueue(pool.old(), lifted), kinds, some);
        if (onlyLastWaits(plan, quota)) {
          return plan;
        }
      }
    }
    throw new NotTriedException(
        "%d jobs of users who have none queued, on idle nodes and within the other limits, do not pass it"
            .formatted(MOST_JOBS));
  }

  private static boolean isOnHosts(Quota quota) {
    return quota.scope().name(Scope.Dimension.HOST).isPresent();
  }

  private static List<List<Node>> eachHost(Quota quota, List<Node> nodes) {
    String host = quota.scope().name(Scope.Dimension.HOST).orElseThrow();
    return nodes.stream()
        .filter(node -> host.equals(Scope.EACH) || host.equals(node.name()))
        .map(List::of)
        .toList();
  }

  /** The kinds of job that it counts together, for the first few parties that it holds for. */
  private List<List<Observation>> byParty(Quota quota) {
    Map<Scope, List<Observation>> parties = new LinkedHashMap<>();
    for (Observation kind : pool.kinds()) {
      quotas.rulesFor(kind.old().credentials()).everywhere().stream()
          .filter(rule -> rule.getKey().equals(quota))
          .forEach(
              rule -> parties.computeIfAbsent(rule.getValue(), it -> new ArrayList<>()).add(kind));
    }
    return parties.values().stream().limit(MOST_LIMITS).toList();
  }

  /** The kinds take turns, which also shows that their jobs are counted together. */
  private List<PinnedJob> overfill(
      Quota quota, OldQueue queue, List<Observation> kinds, List<Node> nodes) {
    Deque<Observation> turns = new ArrayDeque<>(kinds);
    long room = quota.limit();
    while (room >= 0 && !turns.isEmpty() && queue.jobs().size() < MOST_JOBS) {
      Observation kind = turns.remove();
      // Several jobs share the limit, so that none meets a bound on one job.
      long most = Math.max(1, Math.min(room, quota.limit() / 3 + 1));
      List<Node> among = pool.nodesFor(kind).stream().filter(nodes::contains).toList();
      Optional<PinnedJob> job = start(queue, kind, among, quota.measure(), most);
      if (job.isPresent()) {
        turns.add(kind);
        room -= amount(job.get(), quota.measure());
      }
    }
    return queue.jobs();
  }

  private Optional<PinnedJob> start(
      OldQueue queue, Observation kind, List<Node> among, Quota.Measure measure, long most) {
    int largest = among.stream().mapToInt(Node::cpus).max().orElse(0);
    return switch (measure) {
      case CPUS ->
          pool.startLargest(queue, kind, among, Wish.CPUS_ON_ONE_NODE, Math.min(most, largest));
      case MEGABYTES -> pool.startLargest(queue, kind, among, Wish.MEGABYTES, most);
      default ->
          among.stream()
              .flatMap(node -> pool.pin(kind, node).stream())
              .filter(queue::start)
              .findFirst();
    };
  }

  private static long amount(PinnedJob job, Quota.Measure measure) {
    return switch (measure) {
      case CPUS -> job.size().cpus();
      case MEGABYTES -> job.size().megabytes();
      default -> 1;
    };
  }

  private boolean onlyLastWaits(List<PinnedJob> plan, Quota quota) {
    OldQueue queue = new OldQueue(pool.old(), pool.site());
    return plan.size() > 1
        && plan.subList(0, plan.size() - 1).stream().allMatch(queue::start)
        && queue.submit(plan.get(plan.size() - 1))
        && queue.quotaInTheWay().equals(Optional.of(quota));
  }

  private void run(Quota quota, List<PinnedJob> plan) throws IOException, NotTriedException {
    if (sharesALimitWithOthers(plan)) {
      throw new NotTriedException("other jobs in the queue may count towards the same limits");
    }
    jobs.reserveFor(plan);
    List<Long> numbers = new ArrayList<>();
    for (PinnedJob job : plan.subList(0, plan.size() - 1)) {
      numbers.add(jobs.submit(job));
    }
    List<JobStatus> inside = jobs.awaitStart(numbers);
    if (inside.stream().allMatch(JobStatus::runs)) {
      JobStatus past = jobs.awaitStart(List.of(jobs.submit(plan.get(plan.size() - 1)))).get(0);
      if (!jobs.awaitStart(numbers).stream().allMatch(JobStatus::runs)) {
        throw new NotTriedException("a job within it has stopped running");
      } else if (past.waitsForRoom() && !isOnHosts(quota)) {
        throw new NotTriedException("Slurm finds less room on the nodes than the old site did");
      } else if (!past.isPending()) {
        report(quota, plan, "the last job waits", "the last job starts");
      }
      return;
    }
    JobStatus stuck = inside.stream().filter(JobStatus::willNotRunNow).findFirst().orElseThrow();
    boolean byLimit = stuck.waitsForLimit() || (stuck.waitsForRoom() && isOnHosts(quota));
    if (!byLimit || !jobs.others().isEmpty()) {
      throw new NotTriedException(
          "a job within it is " + stuck.words() + (byLimit ? " while others are queued" : ""));
    }
    report(
        quota,
        plan.subList(0, plan.size() - 1),
        "all these jobs run",
        "job %d of them waits: %s".formatted(inside.indexOf(stuck) + 1, stuck.reason()));
  }

  /** Of another's job, only the user and the queue are sure to have their old names. */
  private boolean sharesALimitWithOthers(List<PinnedJob> plan) throws IOException {
    List<TinyJobs.OtherJob> others = jobs.others();
    return plan.stream()
        .flatMap(job -> quotas.rulesFor(job.old().credentials()).inForce().stream())
        .map(Map.Entry::getValue)
        .distinct()
        .anyMatch(party -> others.stream().anyMatch(other -> mayBeWithin(other, party)));
  }

  private static boolean mayBeWithin(TinyJobs.OtherJob job, Scope party) {
    return party.name(Scope.Dimension.USER).map(job.user()::equals).orElse(true)
        && party
            .name(Scope.Dimension.QUEUE)
            .map(queue -> job.partitions().contains(SlurmNames.partition(queue)))
            .orElse(true);
  }

  private void report(Quota quota, List<PinnedJob> plan, String before, String after) {
    PinnedJob last = plan.get(plan.size() - 1);
    differences.add(
        new Differences.Sighting(
            Difference.Area.LIMITS,
            last.subject(),
            List.of(quota.origin()),
            Optional.of(jobs.example(plan)),
            "%s; the limit on %s is %d".formatted(before, named(quota), quota.limit()),
            after,
            slurmLines(quota, last.kind().slurm())));
  }

  private List<Citation> slurmLines(Quota quota, QueuedJob job) {
    if (isOnHosts(quota)) {
      return differences.ofPartition(job.partition(), queue -> Stream.empty());
    }
    List<Citation> lines =
        new ArrayList<>(job.licences().isEmpty() ? List.of() : differences.ofSetting("Licenses"));
    cluster.limitsOn(job).stream()
        .filter(limit -> limit.measure().equals(IN_SLURM.get(quota.measure())) && !limit.isPerJob())
        .map(LimitCheck::cited)
        .forEach(lines::add);
    if (!cluster.database().isEnforced()) {
      lines.addAll(differences.ofSetting("AccountingStorageEnforce"));
    } else if (lines.isEmpty()) {
      lines.add(
          new Citation("slurmdbd", "has no such limit for " + cluster.database().selector(job)));
    }
    return lines;
  }
}
