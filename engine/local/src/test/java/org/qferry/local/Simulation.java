package org.qferry.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.cluster.SiteSource;
import org.qferry.local.SimulatedMachine.Started;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Rig;
import org.qferry.scheduler.queue.Scheduler;

/** The real engine and store, in a world where one seed decides all that happens. */
final class Simulation extends Clock implements SiteSource, Alarm, AutoCloseable {
  private static final List<Site> SITES =
      Stream.of(1, 2, 3)
          .map(
              nodes ->
                  Rig.plainSite(
                          nodes,
                          "PriorityType=priority/multifactor",
                          "PriorityWeightFairshare=1000")
                      .with(
                          Policy.USAGE, Policy.Usage.CPU_TIME_HELD, new Origin.Default("the test")))
          .toList();
  private static final Payload SCRIPT =
      new Payload(Bytes.of("#!/bin/sh\n"), Environment.EMPTY, false);
  private static final Set<Job.Hold> HOLD = Set.of(Job.Hold.USER);

  final SimulatedMachine machine = new SimulatedMachine();
  final SimulatedDisk disk;

  /** The name of each submission whose number its submitter was told. */
  final Map<Long, String> acknowledged = new TreeMap<>();

  /** How often each submission may have been sent back to wait. */
  final Map<Long, Integer> requeues = new HashMap<>();

  final Set<JobId> purged = new HashSet<>();

  /** Running jobs whose cancel was acknowledged. They end only if they are told to. */
  final Set<SimulatedMachine.Start> cancelled = new HashSet<>();

  int crashes;
  private final Random random;
  private final Rig reader = new Rig(SITES.get(2));
  private final List<Step> repertoire = repertoire();
  private Instant now = Rig.START;
  private Site files = SITES.get(1);
  private int names;
  private Engine engine;
  private SimulatedMachine.Hands hands;
  private Optional<Instant> alarmTime = Optional.empty();
  private Runnable alarmCall = () -> {};

  private interface Step {
    void take() throws RefusedException, IOException;
  }

  Simulation(long seed, Path directory) throws IOException {
    random = new Random(seed);
    disk = new SimulatedDisk(directory, new Random(seed));
    startServer();
  }

  <T> T ask(Function<Scheduler, T> question) {
    return engine.ask((scheduler, at) -> question.apply(scheduler));
  }

  void takeAnyStep() throws IOException {
    take(pick(repertoire));
  }

  /** Each step as many times as it is to be taken in a hundred. */
  private List<Step> repertoire() {
    return Stream.of(
            times(22, this::submit),
            times(12, this::change),
            times(18, this::letOneEnd),
            times(24, this::letRunnerWork),
            times(7, () -> pass(Duration.ofSeconds(random.nextInt(300)))),
            times(1, () -> pass(Duration.ofSeconds(random.nextInt(8000)))),
            times(4, this::reconfigure),
            times(4, () -> disk.full = !disk.full && random.nextBoolean()),
            times(5, this::doomTheNextCommit),
            times(3, this::crash))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Step> times(int count, Step step) {
    return Collections.nCopies(count, step);
  }

  private void doomTheNextCommit() {
    disk.doom = Optional.of(pick(List.of(SimulatedDisk.Doom.values())));
  }

  private void take(Step step) throws IOException {
    try {
      step.take();
    } catch (RefusedException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("internal error");
    } catch (SimulatedDisk.Killed e) {
      crash();
    }
  }

  /** With no more faults, lets every job run to its end. */
  void drain() throws IOException, RefusedException {
    disk.full = false;
    disk.doom = Optional.empty();
    files = SITES.get(2);
    engine.reconfigure(List.of());
    engine.reconfigure(List.of(new SiteChange.StopQueue("batch", false)));
    for (int round = 0;
        round < 2000 && (ask(Scheduler::hasUnfinishedJobs) || !machine.spools.isEmpty());
        round++) {
      for (Job job : ask(Scheduler::jobs)) {
        if (job.isWaiting() && !job.holds().isEmpty()) {
          take(() -> engine.change(job.owner().user(), job.id(), new Change.Release(HOLD)));
        }
      }
      while (hands.step()) {
        letOneEnd();
      }
      letOneEnd();
      pass(Duration.ofSeconds(5));
    }
  }

  void pass(Duration time) {
    now = now.plus(time);
    if (alarmTime.filter(due -> !due.isAfter(now)).isPresent()) {
      alarmTime = Optional.empty();
      alarmCall.run();
    }
  }

  private void submit() throws RefusedException {
    String name = "j" + names++;
    int size = 1 + random.nextInt(4);
    String sbatch = "sbatch -J " + name + " -t " + (1 + random.nextInt(30));
    String command =
        pick(
            List.of(
                sbatch + " -n " + size,
                sbatch + " -N 2",
                sbatch + " -H",
                sbatch + " --array=1-" + size + "%2",
                sbatch + " --begin=2030-01-07T09:00",
                sbatch + " -d afterany:" + Math.max(1, ask(Scheduler::nextNumber) - size),
                "qsub -N " + name + " -l nodes=1:ppn=" + size,
                "qsub -N " + name + " -t 1-" + size,
                "bsub -J " + name + " -n " + size));
    Submitter who = reader.as(pick(List.of("ann", "bob"))).submitter();
    long number =
        engine
            .submit(new Event.Submitted(reader.request(command), who, List.of()), SCRIPT)
            .number();
    assertThat(acknowledged.put(number, name))
        .as("an earlier job with the number %d", number)
        .isNull();
  }

  private void change() throws RefusedException {
    List<Job> jobs = ask(Scheduler::jobs);
    if (jobs.isEmpty()) {
      return;
    }
    Job job = pick(jobs.subList(Math.max(0, jobs.size() - 12), jobs.size()));
    Change change =
        pick(
            List.of(
                new Change.Cancel(),
                new Change.Cancel(),
                new Change.Purge(),
                new Change.Hold(HOLD),
                new Change.Release(HOLD),
                new Change.Suspend(),
                new Change.Resume(),
                new Change.Requeue(false)));
    if (change instanceof Change.Requeue) {
      requeues.merge(job.id().number(), 1, Integer::sum);
    }
    engine.change(job.owner().user(), job.id(), change);
    if (change instanceof Change.Purge) {
      purged.add(job.id());
    }
    if (job.isRunning() && (change instanceof Change.Cancel || change instanceof Change.Purge)) {
      cancelled.add(SimulatedMachine.Start.of(job));
    }
  }

  private void letOneEnd() {
    List<Started> able =
        machine.living().stream()
            .filter(
                started ->
                    started.toldToStop
                        || !cancelled.contains(SimulatedMachine.Start.of(started.job)))
            .toList();
    if (!able.isEmpty()) {
      Started started = pick(able);
      Ending.Exit exit =
          started.toldToStop
              ? new Ending.Exit.BySignal(Signal.TERM)
              : new Ending.Exit.WithCode(random.nextInt(256));
      started.ending =
          Optional.of(
              new Ending(
                  started.toldToStop ? Ending.Cause.CANCELLED : Ending.Cause.BY_ITSELF,
                  Optional.of(exit),
                  Ending.Usage.NONE,
                  now,
                  List.of()));
    }
  }

  private void letRunnerWork() {
    for (int steps = random.nextInt(8); steps > 0; steps--) {
      hands.step();
    }
  }

  private void reconfigure() throws RefusedException {
    files = pick(SITES);
    engine.reconfigure(
        random.nextBoolean()
            ? List.of()
            : List.of(new SiteChange.StopQueue("batch", random.nextInt(3) == 0)));
  }

  /** Jobs go on, and may end, while there is no server. */
  void crash() throws IOException {
    crashes++;
    disk.crash();
    for (int ends = random.nextInt(3); ends > 0; ends--) {
      now = now.plusSeconds(random.nextInt(100));
      letOneEnd();
    }
    if (random.nextInt(4) == 0) {
      doomTheNextCommit();
    }
    take(this::startServer);
  }

  /** With nothing else going on. */
  void restart() throws IOException {
    disk.crash();
    startServer();
  }

  private void startServer() throws IOException {
    Path nowhere = Path.of("/nonexistent");
    LaunchSetup launch =
        new LaunchSetup(nowhere, nowhere, dialect -> "", Map.of(), false, Optional.empty());
    alarmTime = Optional.empty();
    hands = machine.new Hands();
    engine =
        new Engine(new EngineSetup(this, launch, false, List.of(), this), disk, hands, this, disk);
    engine.takeUp();
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  @Override
  public void set(Optional<Instant> when, Runnable call) {
    alarmTime = when;
    alarmCall = call;
  }

  @Override
  public String name() {
    return "simulated";
  }

  @Override
  public Site read(List<String> commands) {
    return files;
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() throws IOException {
    disk.close();
  }
}
