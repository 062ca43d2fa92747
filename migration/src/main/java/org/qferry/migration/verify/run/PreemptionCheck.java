package org.qferry.migration.verify.run;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.migration.verify.check.Citation;
import org.qferry.migration.verify.check.Difference;
import org.qferry.migration.verify.check.Differences;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;

/** Sends jobs to a full node, and compares which of the jobs there give way, and how. */
final class PreemptionCheck {
  private static final int MOST_CHALLENGES = 80;

  private final JobPool pool;
  private final TinyJobs jobs;
  private final LiveCluster cluster;
  private final Differences differences;
  private final List<Preemption> rules;
  private final Set<Preemption> tried = new HashSet<>();

  PreemptionCheck(JobPool pool, TinyJobs jobs, LiveCluster cluster, Differences differences) {
    this.pool = pool;
    this.jobs = jobs;
    this.cluster = cluster;
    this.differences = differences;
    rules = pool.site().list(Policy.PREEMPTIONS);
  }

  void check(Consumer<String> progress) throws IOException {
    if (rules.isEmpty() && !cluster.setting("PreemptType").matches("preempt/(?!none).*")) {
      return;
    }
    int count = 0;
    for (PreemptionPlan plan : new PreemptionPlans(pool).all()) {
      PinnedJob first = plan.holders().get(0);
      try {
        if (count >= MOST_CHALLENGES) {
          throw new NotTriedException("only " + MOST_CHALLENGES + " jobs are sent to full nodes");
        }
        progress.accept("Trying to preempt a job in queue " + first.old().queue());
        run(plan);
        count += plan.challenges().size();
      } catch (NotTriedException e) {
        differences.untried(
            "Preempting jobs in queue %s, since %s."
                .formatted(first.old().queue(), e.getMessage()));
      }
    }
    differences.untried(
        "These rules of preemption, whose jobs did not meet on a full node",
        rules.stream()
            .filter(rule -> !tried.contains(rule))
            .map(rule -> rule.preemptor() + " over " + rule.preemptee()));
  }

  private void run(PreemptionPlan plan) throws IOException, NotTriedException {
    List<Long> holders = List.of();
    for (PreemptionPlan.Challenge challenge : plan.challenges()) {
      if (holders.isEmpty()) {
        holders = start(plan);
      }
      long number = jobs.submit(challenge.job());
      List<JobStatus> all =
          jobs.await(
              Stream.concat(holders.stream(), Stream.of(number)).toList(),
              PreemptionCheck::isDecided,
              "decide on a job for a full node");
      JobStatus last = all.get(holders.size());
      List<JobFate> fates = new ArrayList<>();
      all.subList(0, holders.size()).forEach(job -> fates.add(job.fate().orElseThrow()));
      if (fates.stream().allMatch(JobFate.RUNS::equals)) {
        jobs.cancel(number);
      } else {
        holders = List.of();
      }
      fates.add(last.isPending() ? JobFate.WAITS : JobFate.RUNS);
      if (last.waitsForLimit() && !jobs.others().isEmpty()) {
        throw new NotTriedException("a job is " + last.words() + " while others are queued");
      }
      compare(plan.holders(), challenge, fates, last);
    }
  }

  private List<Long> start(PreemptionPlan plan) throws IOException, NotTriedException {
    jobs.reserveFor(
        Stream.concat(
                plan.holders().stream(),
                plan.challenges().stream().map(PreemptionPlan.Challenge::job))
            .toList());
    List<Long> numbers = new ArrayList<>();
    for (PinnedJob job : plan.holders()) {
      numbers.add(jobs.submit(job));
    }
    Optional<JobStatus> stuck =
        jobs.awaitStart(numbers).stream().filter(JobStatus::willNotRunNow).findFirst();
    if (stuck.isPresent()) {
      throw new NotTriedException("a job that is to fill the node is " + stuck.get().words());
    }
    return numbers;
  }

  /** A job that preempts waits for room too, until that is made. */
  private static boolean isDecided(List<JobStatus> all) {
    List<JobStatus> holders = all.subList(0, all.size() - 1);
    JobStatus last = all.get(holders.size());
    return holders.stream().allMatch(job -> job.fate().isPresent())
        && (holders.stream().allMatch(JobStatus::runs)
            ? last.waitsForRoom() || last.waitsForLimit() || last.runs()
            : !last.isPending());
  }

  private void compare(
      List<PinnedJob> holders,
      PreemptionPlan.Challenge challenge,
      List<JobFate> fates,
      JobStatus last) {
    PinnedJob challenger = challenge.job();
    List<PinnedJob> touched =
        IntStream.range(0, holders.size())
            .filter(
                at -> fates.get(at) != JobFate.RUNS || challenge.oldFates().get(at) != JobFate.RUNS)
            .boxed()
            // One that Slurm has taken comes first.
            .sorted(Comparator.comparing(at -> fates.get(at) == JobFate.RUNS))
            .map(holders::get)
            .toList();
    List<PinnedJob> victims = touched.isEmpty() ? holders.subList(0, 1) : touched;
    List<Preemption> applying =
        rules.stream()
            .filter(rule -> isIn(rule.preemptor(), challenger))
            .filter(rule -> holders.stream().anyMatch(job -> isIn(rule.preemptee(), job)))
            .toList();
    tried.addAll(applying);
    String before = words(holders, challenge.oldFates());
    String after = words(holders, fates);
    if (before.equals(after)) {
      return;
    }
    List<Preemption> against =
        rules.stream()
            .filter(rule -> victims.stream().allMatch(job -> isIn(rule.preemptee(), job)))
            .toList();
    Differences.Sighting sighting =
        new Differences.Sighting(
            Difference.Area.PREEMPTION,
            "queue %s against queue %s on node %s"
                .formatted(
                    challenger.old().queue(), victims.get(0).old().queue(), challenger.node()),
            Stream.concat(
                    (applying.isEmpty() ? against : applying).stream().map(Preemption::origin),
                    pool.site().origin(Policy.PREEMPT_ACTION).stream())
                .toList(),
            Optional.of(
                jobs.example(Stream.concat(holders.stream(), Stream.of(challenger)).toList())),
            before,
            after + (last.isPending() ? " (" + last.reason() + ")" : ""),
            slurmLines(challenger, victims.get(0)));
    differences.add(sighting, outcome(challenge, victims));
  }

  /** Convert may warn of a job that gives way where it did not, but of nothing else. */
  private Verdict.Outcome outcome(PreemptionPlan.Challenge challenge, List<PinnedJob> victims) {
    if (challenge.preempts()) {
      return Verdict.Outcome.OTHER;
    } else if (victims.stream().allMatch(job -> job.probe().has(Wish.NOT_RERUNNABLE))) {
      return Verdict.Outcome.NOT_RERUNNABLE;
    }
    return victims.stream().allMatch(job -> tier(challenge.job()) >= tier(job))
        ? Verdict.Outcome.OTHER_PREEMPTORS
        : Verdict.Outcome.OTHER;
  }

  private int tier(PinnedJob job) {
    return pool.site().queue(job.old().queue()).flatMap(it -> it.get(Queue.TIER)).orElse(0);
  }

  private static boolean isIn(Scope scope, PinnedJob job) {
    return scope.names().entrySet().stream()
        .allMatch(
            it -> job.old().credentials().name(it.getKey()).equals(Optional.of(it.getValue())));
  }

  /** Of two jobs of one class, either may be the one that gives way. */
  private static String words(List<PinnedJob> holders, List<JobFate> fates) {
    String gaveWay =
        IntStream.range(0, holders.size())
            .filter(at -> fates.get(at) != JobFate.RUNS)
            .mapToObj(
                at ->
                    "a job of %s %s"
                        .formatted(
                            PreemptionPlans.JobClass.of(holders.get(at).old()),
                            fates.get(at).words()))
            .sorted()
            .collect(joining(", "));
    return (gaveWay.isEmpty() ? "no job gives way" : gaveWay)
        + ", and the last job "
        + fates.get(holders.size()).words();
  }

  private List<Citation> slurmLines(PinnedJob challenger, PinnedJob victim) {
    QueuedJob high = challenger.kind().slurm();
    QueuedJob low = victim.kind().slurm();
    List<Citation> lines = new ArrayList<>();
    switch (cluster.setting("PreemptType")) {
      case "preempt/qos" -> {
        lines.add(
            new Citation("slurmdbd", "sacctmgr modify qos " + high.field("QOS") + " set Preempt="));
        lines.add(
            new Citation(
                "slurmdbd", "sacctmgr modify qos " + low.field("QOS") + " set PreemptMode="));
      }
      case "preempt/partition_prio" ->
          Stream.of(low, high)
              .forEach(
                  job ->
                      lines.addAll(differences.ofPartition(job.partition(), it -> Stream.empty())));
      default -> lines.addAll(differences.ofSetting("PreemptType"));
    }
    lines.addAll(differences.ofSetting("PreemptMode"));
    return lines;
  }
}
