package org.qferry.scheduler.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;

class PreemptionTest {
  private static Rig slurm(int nodes, String mode) {
    return new Rig(
        Rig.plainSite(
            nodes,
            "PreemptType=preempt/partition_prio",
            "PreemptMode=" + mode,
            "PartitionName=mid Nodes=ALL PriorityTier=2",
            "PartitionName=safe Nodes=ALL PriorityTier=1 PreemptMode=OFF",
            "PartitionName=top Nodes=ALL PriorityTier=3"));
  }

  private static Rig maui(String... more) throws IOException {
    return new Rig(
        Rig.mauiSite(
            "QOSWEIGHT 1",
            "QOSCFG[owner] PRIORITY=5000 QFLAGS=PREEMPTOR",
            "QOSCFG[low] QFLAGS=PREEMPTEE",
            "USERCFG[ann] QDEF=low",
            "USERCFG[bob] QDEF=owner",
            String.join("\n", more)));
  }

  private static List<JobId> stopped(Rig rig) {
    return rig.last.stream()
        .flatMap(
            decision ->
                decision instanceof Decision.Stop stop
                    ? Stream.of(stop.job().id())
                    : Stream.empty())
        .toList();
  }

  private static JobState.Phase phase(Rig rig, JobId id) {
    return ((JobState.Running) rig.job(id).state()).phase();
  }

  @Test
  void onlyTheJobsThatAreInTheWayAreRequeuedAndTheYoungestFirst() throws RefusedException {
    Rig rig = slurm(2, "REQUEUE");
    rig.submit("sbatch -n 4");
    rig.submit("sbatch -n 2");
    JobId youngest = rig.submit("sbatch -n 2");

    rig.submit("sbatch -p top -n 2");
    assertThat(stopped(rig)).containsExactly(youngest);
    assertThat(rig.states()).isEqualTo("RRRW");
    rig.exit(youngest, 143);

    assertThat(rig.states()).isEqualTo("RRWR");
  }

  @Test
  void nobodyIsPreemptedInVain() throws RefusedException {
    Rig rig = slurm(1, "REQUEUE");
    rig.submit("sbatch -n 2");
    rig.submit("sbatch -p safe -n 2");

    rig.submit("sbatch -p top -n 3");

    assertThat(stopped(rig)).isEmpty();
  }

  @Test
  void whatComesFreeIsKeptForThePreemptorThroughARestart() throws RefusedException {
    Rig rig = slurm(1, "REQUEUE");
    JobId first = rig.submit("sbatch -n 2 -t 1");
    JobId second = rig.submit("sbatch -n 2 -t 100");
    rig.submit("sbatch -p top -n 4");
    assertThat(stopped(rig)).containsExactlyInAnyOrder(first, second);

    rig.restart();
    assertThat(stopped(rig)).isEmpty();
    rig.exit(first, 143);
    assertThat(rig.states()).isEqualTo("WRW");
    rig.exit(second, 143);

    assertThat(rig.states()).isEqualTo("WWR");
  }

  @Test
  void aPreemptorThatIsCancelledOpensTheNodesAgain() throws RefusedException {
    Rig rig = slurm(1, "REQUEUE");
    JobId first = rig.submit("sbatch -n 2");
    rig.submit("sbatch -n 2");
    JobId preemptor = rig.submit("sbatch -p top -n 4");
    rig.exit(first, 143);

    rig.change(preemptor, new Change.Cancel());

    assertThat(rig.states()).isEqualTo("RRF");
  }

  @Test
  void slurmCancelsAJobThatMayNotBeRequeued() throws RefusedException {
    Rig rig = slurm(1, "REQUEUE");
    JobId low = rig.submit("sbatch -n 4 --no-requeue");
    rig.submit("sbatch -p top");

    rig.exit(low, 143);

    assertThat(rig.job(low).ending().orElseThrow().notes()).containsExactly("it was preempted");
  }

  @Test
  void mauiSparesAJobThatIsNotRerunnable() throws Exception {
    Rig rig = maui();
    rig.submit("qsub -r n -l nodes=3:ppn=4");
    JobId rerunnable = rig.submit("qsub -l nodes=1:ppn=4");

    rig.as("bob").submit("qsub -l nodes=2:ppn=4");
    assertThat(stopped(rig)).isEmpty();
    rig.submit("qsub -l nodes=1:ppn=4");

    assertThat(stopped(rig)).containsExactly(rerunnable);
  }

  @Test
  void inMauiAJobGivesWayOnlyOnceThePreemptorHasItsPriority() throws Exception {
    Rig rig = maui("USERWEIGHT 1", "USERCFG[ann] PRIORITY=5008");
    JobId low = rig.submit("qsub -l nodes=4:ppn=4");
    rig.as("bob").submit("qsub");
    rig.pass(Duration.between(rig.now(), rig.scheduler().nextWakeUp().orElseThrow()));
    assertThat(stopped(rig)).isEmpty();

    rig.pass(Duration.between(rig.now(), rig.scheduler().nextWakeUp().orElseThrow()));

    assertThat(stopped(rig)).containsExactly(low);
  }

  @Test
  void aSuspendedJobGoesOnWithTheTimeThatItHadLeft() throws RefusedException {
    Rig rig = slurm(1, "SUSPEND,GANG");
    JobId low = rig.submit("sbatch -n 4 -t 10");
    JobId mid = rig.submit("sbatch -p mid -n 4");
    JobId top = rig.submit("sbatch -p top -n 1");
    rig.change(low, new Change.Resume());
    rig.pass(Duration.ofMinutes(30));
    rig.restart();
    assertThat(List.of(phase(rig, low), phase(rig, mid))).containsOnly(JobState.Phase.SUSPENDED);

    rig.exit(top, 0);
    assertThat(List.of(phase(rig, low), phase(rig, mid)))
        .containsExactly(JobState.Phase.SUSPENDED, JobState.Phase.ACTIVE);
    rig.exit(mid, 0);

    assertThat(phase(rig, low)).isEqualTo(JobState.Phase.ACTIVE);
    assertThat(rig.job(low).run().orElseThrow().timeLimit()).contains(Duration.ofMinutes(40));
  }

  @Test
  void aSuspendedJobKeepsItsMemory() throws RefusedException {
    Rig rig = slurm(1, "SUSPEND,GANG");
    JobId low = rig.submit("sbatch -n 4 --mem=6000");

    rig.submit("sbatch -p top --mem=3000");

    assertThat(rig.states()).isEqualTo("RW");
    assertThat(phase(rig, low)).isEqualTo(JobState.Phase.ACTIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"REQUEUE", "CANCEL", "SUSPEND,GANG"})
  void noCpuRunsTwoJobsAndEveryJobEnds(String mode) throws RefusedException {
    int preempted = 0;
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      Rig rig = slurm(3, mode);
      for (int step = 0; step < 60 || rig.scheduler().hasUnfinishedJobs(); step++) {
        List<Job> active =
            rig.scheduler().jobs().stream()
                .filter(job -> job.isRunning() && phase(rig, job.id()) != JobState.Phase.SUSPENDED)
                .toList();
        assertThat(
                active.stream()
                    .flatMap(job -> job.run().orElseThrow().allocation().nodes().stream())
                    .flatMap(share -> share.cpuIds().stream().map(cpu -> share.node() + "/" + cpu)))
            .as("seed %d", seed)
            .doesNotHaveDuplicates();
        assertThat(step).as("seed %d", seed).isLessThan(1000);
        rig.now = rig.now.plusSeconds(1);
        if (step < 60 && (active.isEmpty() || random.nextInt(3) > 0)) {
          String partition = List.of("batch", "batch", "safe", "mid", "top").get(random.nextInt(5));
          rig.submit(
              "sbatch -p %s -n %d -t %d"
                  .formatted(partition, 1 + random.nextInt(9), 10 + random.nextInt(50)));
        } else if (random.nextInt(10) == 0) {
          rig.restart();
        } else {
          assertThat(active).as("seed %d", seed).isNotEmpty();
          rig.exit(active.get(random.nextInt(active.size())).id(), 0);
        }
        for (Decision decision : rig.last) {
          if (decision instanceof Decision.Changed changed
              && changed.job().state() instanceof JobState.Running running
              && running.preempted().isPresent()) {
            assertThat(changed.job().queue()).isIn("batch", "mid");
            preempted++;
          }
        }
      }
    }
    assertThat(preempted).isGreaterThan(50);
  }
}
