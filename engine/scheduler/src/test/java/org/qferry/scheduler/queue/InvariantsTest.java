package org.qferry.scheduler.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.request.Chunk;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.why.Explanation;

/** Random sites, jobs and events, from fixed seeds. {@code -Dqferry.seeds=N} tries more. */
class InvariantsTest {
  private static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private static Site site(Random random) {
    List<String> lines = new ArrayList<>();
    lines.add("SchedulerType=sched/" + pick(random, List.of("backfill", "builtin")));
    lines.add("SelectType=select/" + pick(random, List.of("cons_res", "cons_tres")));
    lines.add(
        "SelectTypeParameters="
            + pick(random, List.of("CR_CPU", "CR_Core", "CR_Socket"))
            + "_Memory"
            + pick(random, List.of("", ",CR_LLN", ",CR_Pack_Nodes")));
    lines.addAll(List.of("DefMemPerCPU=100", "GresTypes=gpu", "Licenses=lic:2"));
    lines.add(
        "NodeName=a[1-3] Sockets=2 CoresPerSocket=3 ThreadsPerCore="
            + (1 + random.nextInt(2))
            + " RealMemory=8000 Gres=gpu:2 Feature=fa");
    lines.add(
        "NodeName=b[1-2] Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=4000 Weight="
            + (1 + random.nextInt(2)));
    lines.add("PartitionName=batch Nodes=ALL Default=YES");
    lines.add(
        "PartitionName=side Nodes=a3,b[1-2] "
            + pick(
                random, List.of("PriorityTier=2", "OverSubscribe=EXCLUSIVE", "MaxCPUsPerNode=4")));
    Site site =
        Rig.slurmSite(
            lines,
            List.of(
                "NodeName=a[1-3] Name=gpu File=/dev/nvidia0 Cores=0-2",
                "NodeName=a[1-3] Name=gpu File=/dev/nvidia1 Cores=3-5"));
    Origin here = new Origin.Default("the test");
    return random.nextInt(3) > 0
        ? site
        : site.with(Placing.UNIT, Placing.Unit.THREAD, here)
            .with(Placing.NODE_CHOICE, pick(random, List.of(Placing.NodeChoice.values())), here)
            .with(Placing.PASSING, pick(random, List.of(Placing.Passing.values())), here)
            .with(
                Policy.QUOTAS,
                List.of(
                    new Quota(
                        Scope.of(Scope.Dimension.USER, Scope.EACH), Quota.Measure.JOBS, 4, here)),
                here);
  }

  private static String command(Random random) {
    int n = 1 + random.nextInt(9);
    int few = 1 + random.nextInt(3);
    String sbatch =
        "sbatch "
            + pick(
                random,
                List.of(
                    "-n " + n,
                    "-c " + few + " -n " + few,
                    "-N " + few + " --ntasks-per-node=2",
                    "-N 1-3 -n " + n,
                    "--array=1-4%2"))
            + pick(
                random,
                List.of(
                    "",
                    "",
                    " --mem=" + n * 700,
                    " --mem-per-cpu=900 -m block:block",
                    " --gres=gpu:1",
                    " --gpus=" + few,
                    " -L lic"))
            + pick(
                random,
                List.of(
                    "",
                    "",
                    "",
                    " --exclusive",
                    " --exclusive=user",
                    " -p side",
                    " -p side,batch",
                    " -w a2",
                    " --hint=nomultithread",
                    " -J one -d singleton"))
            + pick(random, List.of("", " -t " + n * 7));
    return pick(
        random,
        List.of(
            sbatch,
            sbatch,
            sbatch,
            "qsub -l nodes=" + few + ":ppn=2+1:ppn=1:fa,mem=" + n + "gb",
            "qsub -l nodes=" + few + ",pmem=500mb",
            "bsub -n " + few + "," + (few + n) + " -W " + n));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void nothingIsOverbookedAndAllIsFreeWhenAllHasEnded(int seed) throws RefusedException {
    Random random = new Random(seed);
    Rig rig = new Rig(site(random));
    for (int step = 0; step < 120; step++) {
      try {
        act(rig, random);
      } catch (RefusedException e) {
        assertThat(e.getMessage()).isNotBlank();
      }
      assertNothingOverbooked(rig);
    }
    while (rig.states().contains("R")) {
      rig.exit(
          rig.scheduler.jobs().stream().filter(Job::isRunning).findFirst().orElseThrow().id(), 0);
      assertNothingOverbooked(rig);
    }
    assertThat(rig.scheduler.nodes()).allMatch(node -> node.tenants().isEmpty());
    assertThat(rig.scheduler.schedule(rig.now).waiting())
        .as("jobs that are ready on an idle site")
        .isEmpty();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("qferry.seeds", 16));
  }

  private static void act(Rig rig, Random random) throws RefusedException {
    List<Job> jobs = rig.scheduler.jobs().stream().filter(job -> !job.isFinished()).toList();
    int what = jobs.isEmpty() ? 0 : random.nextInt(12);
    if (what < 5) {
      rig.as(pick(random, List.of("ann", "bob"))).submit(command(random));
    } else if (what < 8) {
      rig.exit(pick(random, jobs).id(), random.nextInt(2));
    } else if (what < 10) {
      Set<Job.Hold> hold = Set.of(Job.Hold.USER);
      rig.change(
          pick(random, jobs).id(),
          pick(
              random,
              List.of(
                  new Change.Cancel(),
                  new Change.Hold(hold),
                  new Change.Release(hold),
                  new Change.Requeue(false),
                  new Change.Reorder(1, true, false),
                  new Change.Move("batch", true))));
    } else if (what == 10) {
      rig.pass(Duration.ofMinutes(random.nextInt(3)));
      Job job = pick(random, jobs);
      Explanation.Outlook outlook = rig.scheduler.explain(job.id(), rig.now).outlook();
      assertThat(outlook)
          .as("%s", job)
          .isIn(
              rig.job(job.id()).isRunning()
                  ? Set.of(Explanation.Outlook.RUNNING)
                  : Set.of(Explanation.Outlook.NOT_NOW, Explanation.Outlook.NEVER));
    } else {
      List<Job> running = jobs.stream().filter(Job::isRunning).toList();
      rig.restart();
      assertThat(rig.scheduler.jobs())
          .containsAll(running)
          .filteredOn(job -> !job.isFinished())
          .hasSameSizeAs(jobs);
    }
  }

  /** From the jobs' own allocations, and not from the scheduler's books. */
  private static void assertNothingOverbooked(Rig rig) {
    List<Job> running = rig.stored.values().stream().filter(Job::isRunning).toList();
    List<Allocation> allocations =
        running.stream().map(job -> job.run().orElseThrow().allocation()).toList();
    for (Node node : rig.scheduler.site().nodes()) {
      List<Allocation.Share> shares =
          allocations.stream()
              .flatMap(a -> a.nodes().stream())
              .filter(share -> share.node().equals(node.name()))
              .toList();
      assertThat(shares.stream().flatMap(share -> share.cpuIds().stream()))
          .doesNotHaveDuplicates()
          .allMatch(id -> id < node.cpus());
      assertThat(shares.stream().flatMap(share -> share.gpus().stream()))
          .doesNotHaveDuplicates()
          .allMatch(gpu -> gpu < node.list(Node.GPUS).size());
      assertThat(shares.stream().mapToLong(share -> share.memory().bytes()).sum())
          .isLessThanOrEqualTo(node.get(Node.MEMORY).orElseThrow().bytes());
    }
    assertThat(allocations.stream().mapToLong(a -> a.clusterWide().getOrDefault("lic", 0L)).sum())
        .isLessThanOrEqualTo(2);
    for (Job job : running) {
      int asked = job.request().chunks().stream().mapToInt(Chunk::fewestCpus).sum();
      assertThat(job.run().orElseThrow().allocation().cpus())
          .as("%s", job)
          .isGreaterThanOrEqualTo(asked);
    }
  }

  /** Every job uses all its time, so the first in line must start no later than it was promised. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void backfillNeverDelaysTheJobThatItReservesFor(int seed) throws RefusedException {
    Random random = new Random(seed);
    Rig rig = new Rig(Rig.plainSite(5));
    Map<JobId, Instant> promised = new HashMap<>();
    for (int left = 40; left > 0 || rig.scheduler.hasUnfinishedJobs(); ) {
      Optional<Job> next =
          rig.scheduler.jobs().stream()
              .filter(Job::isRunning)
              .min(Comparator.comparing(InvariantsTest::end));
      if (next.isEmpty() || (left > 0 && random.nextInt(3) > 0)) {
        rig.submit(
            "sbatch -t "
                + (1 + random.nextInt(60))
                + " -n "
                + pick(random, List.of(1, 2, 3, 7, 12, 19))
                + pick(random, List.of("", " --exclusive", " --mem=5000")));
        left--;
      } else {
        rig.now = end(next.get());
        rig.exit(next.get().id(), 0);
      }
      rig.scheduler.schedule(rig.now).waiting().stream()
          .limit(1)
          .forEach(
              first ->
                  promised.putIfAbsent(
                      first.job(), first.promised().orElseThrow().start().orElseThrow()));
      promised.forEach(
          (id, start) ->
              rig.scheduler
                  .jobs(id)
                  .forEach(
                      job ->
                          assertThat(job.run().map(Run::started).orElse(rig.now))
                              .as("job %s", id)
                              .isBeforeOrEqualTo(start.plusSeconds(1))));
    }
    assertThat(promised).isNotEmpty();
  }

  private static Instant end(Job job) {
    Run run = job.run().orElseThrow();
    return run.started().plus(run.timeLimit().orElseThrow());
  }
}
