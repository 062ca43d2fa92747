package org.qferry.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.local.SimulatedMachine.Started;
import org.qferry.local.store.Journal;
import org.qferry.model.JobId;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.site.policy.Scope;
import org.qferry.scheduler.queue.Scheduler;

/** The guarantees of docs/guarantees.md, from fixed seeds. {@code -Dqferry.seeds=N} tries more. */
class SimulationTest {
  private static final int STEPS = 300;

  /** The engine logs each commit that fails. Held here, since loggers are kept only weakly. */
  private static final Logger ENGINE_LOG = Logger.getLogger(Engine.class.getName());

  @TempDir Path directory;

  @BeforeAll
  static void quiet() {
    ENGINE_LOG.setLevel(Level.OFF);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("qferry.seeds", 10));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void noJobIsLostOrRepeatedWhateverFailsAndWhen(int seed) throws IOException, RefusedException {
    try (Simulation world = new Simulation(seed, directory)) {
      for (int step = 0; step < STEPS; step++) {
        world.takeAnyStep();
        assertNoJobIsLost(world);
        assertOnlyRunningJobsHoldCpus(world);
      }
      world.drain();

      assertThat(world.crashes).isPositive();
      assertThat(world.disk.durable.values()).isNotEmpty().allMatch(Job::isFinished);
      assertThat(world.machine.spools).isEmpty();
      assertOnlyRunningJobsHoldCpus(world);
      assertEachRanOnceAndKeptItsStatus(world);
      assertNoNumberIsShared(world);
      assertOldJobsAreForgottenButNotTheirUse(world);
    }
  }

  @Test
  void aSeedDecidesEverything() throws IOException {
    List<Map<JobId, Job>> outcomes = new ArrayList<>();
    for (String run : List.of("first", "second")) {
      try (Simulation world = new Simulation(-1, directory.resolve(run))) {
        for (int step = 0; step < STEPS; step++) {
          world.takeAnyStep();
        }
        outcomes.add(world.disk.durable);
      }
    }
    assertThat(outcomes.get(0)).isNotEmpty().isEqualTo(outcomes.get(1));
  }

  private static void assertNoJobIsLost(Simulation world) {
    List<Job> listed = world.ask(Scheduler::jobs);
    Map<Long, String> names = new HashMap<>();
    world.disk.durable.values().forEach(job -> names.put(job.id().number(), job.request().name()));
    assertThat(names.entrySet().containsAll(world.acknowledged.entrySet()))
        .as("%s holds %s", names, world.acknowledged)
        .isTrue();
    assertThat(unfinished(listed)).isEqualTo(unfinished(world.disk.durable.values()));
    assertThat(listed).noneMatch(job -> job.isFinished() && world.purged.contains(job.id()));
  }

  private static List<String> unfinished(Collection<Job> jobs) {
    return jobs.stream()
        .filter(job -> !job.isFinished())
        .map(
            job ->
                job.id()
                    + " "
                    + job.holds()
                    + " "
                    + job.starts()
                    + " "
                    + job.run().map(Run::started))
        .toList();
  }

  private static void assertOnlyRunningJobsHoldCpus(Simulation world) {
    List<JobId> running =
        world.disk.durable.values().stream().filter(Job::isRunning).map(Job::id).toList();
    List<NodeStatus> nodes = world.ask(Scheduler::nodes);
    assertThat(nodes)
        .flatMap(NodeStatus::tenants)
        .allMatch(tenant -> running.contains(tenant.job()));
    List<Job> living = world.machine.living().stream().map(started -> started.job).toList();
    assertThat(living).allMatch(job -> running.contains(job.id()));
    assertThat(
            living.stream()
                .flatMap(job -> job.run().orElseThrow().allocation().nodes().stream())
                .flatMap(share -> share.cpuIds().stream().map(cpu -> share.node() + "/" + cpu)))
        .doesNotHaveDuplicates();
  }

  private static void assertEachRanOnceAndKeptItsStatus(Simulation world) {
    Map<JobId, List<Started>> runs =
        world.machine.runs.stream().collect(Collectors.groupingBy(started -> started.job.id()));
    world.disk.durable.forEach(
        (id, job) -> {
          List<Started> own = runs.getOrDefault(id, List.of());
          assertThat(own)
              .as("the runs of %s", id)
              .hasSize(job.starts())
              .hasSizeLessThanOrEqualTo(1 + world.requeues.getOrDefault(id.number(), 0));
          if (job.run().isPresent()) {
            assertThat(job.ending().orElseThrow().exit())
                .as("the status of %s", id)
                .isEqualTo(own.get(own.size() - 1).ending.orElseThrow().exit());
          } else {
            assertThat(job.ending().orElseThrow().cause())
                .isIn(Ending.Cause.CANCELLED, Ending.Cause.UNMEETABLE_DEPENDENCY);
          }
        });
  }

  /** A Slurm array's elements take numbers of their own as they start. */
  private static void assertNoNumberIsShared(Simulation world) {
    assertThat(
            Stream.concat(
                world.disk.durable.keySet().stream().map(JobId::number).distinct(),
                world.machine.runs.stream()
                    .filter(
                        started ->
                            started.job.run().orElseThrow().ownNumber()
                                != started.job.id().number())
                    .map(started -> started.job.run().orElseThrow().ownNumber())))
        .doesNotHaveDuplicates();
  }

  private static void assertOldJobsAreForgottenButNotTheirUse(Simulation world) throws IOException {
    long nextNumber = world.ask(Scheduler::nextNumber);
    world.pass(Duration.ofHours(2));
    Journal.Contents left = world.disk.load();
    assertThat(left.jobs()).isEmpty();
    assertThat(left.past().purged()).isEmpty();

    Map<Scope, Double> use = world.ask(scheduler -> scheduler.schedule(world.instant()).usage());
    world.restart();
    long afterRestart = world.ask(Scheduler::nextNumber);
    assertThat(afterRestart).isEqualTo(nextNumber);
    Map<Scope, Double> useThen =
        world.ask(scheduler -> scheduler.schedule(world.instant()).usage());
    assertThat(useThen).isNotEmpty().containsOnlyKeys(use.keySet());
    // The same amounts, added up in another order.
    use.forEach((who, share) -> assertThat(useThen.get(who)).isCloseTo(share, within(1e-9)));
  }
}
