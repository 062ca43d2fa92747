package org.qferry.scheduler.dependency;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.queue.Rig;

class DependencyTest {
  private final Rig rig = new Rig(Rig.plainSite(8));

  /** Job 1 has succeeded, job 2 has failed with 3, job 3 is running and job 4 is held. */
  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      sbatch -d afterok:1;                                running
      sbatch -d afterok:2;                                never
      sbatch -d afternotok:2;                             running
      sbatch -d afternotok:1;                             never
      sbatch -d afterany:1:2;                             running
      sbatch -d afterany:1:3;                             waiting
      sbatch -d afterok:3:2;                              never
      sbatch -d afterok:2?afterok:1;                      running
      sbatch -d afterok:2?afterok:3;                      waiting
      sbatch -d after:3;                                  running
      sbatch -d after:4;                                  waiting
      sbatch -d afterok:2 --kill-on-invalid-dep=yes;      removed
      sbatch -J busy -d singleton;                        waiting
      sbatch -J good -d singleton;                        running
      qsub -W depend=afterok:2;                           removed
      bsub -w good;                                       running
      bsub -w ended(b*);                                  waiting
      bsub -w 'exit(bad, 3)';                             running
      bsub -w 'exit(bad, > 3)';                           never
      bsub -w !done(4);                                   running
      bsub -w !done(1);                                   never
      bsub -w 'done(1) || done(1) && done(4)';            running
      bsub -w '(done(1) || done(1)) && done(4)';          waiting
      """)
  void judges(String command, String expected) throws RefusedException {
    rig.exit(rig.submit("sbatch -J good"), 0);
    rig.exit(rig.submit("sbatch -J bad"), 3);
    rig.submit("sbatch -J busy");
    rig.submit("sbatch -H");
    assertThat(fate(rig.submit(command))).isEqualTo(expected);
  }

  private String fate(JobId id) {
    Job job = rig.job(id);
    if (!job.isWaiting()) {
      return job.isRunning() ? "running" : "removed";
    }
    return rig.reason(id) instanceof WaitReason.DependencyUnmeetable ? "never" : "waiting";
  }

  @Test
  void removalCascadesDownALongChainWithoutRecursion() throws RefusedException {
    JobId first = rig.submit("qsub");
    JobRequest link = rig.request("qsub -W depend=afterok:1");
    for (int parent = 1; parent < 5000; parent++) {
      Dependency after =
          new Dependency.Reached(
              Dependency.Milestone.SUCCEEDED, new Dependency.Target.ById(JobId.of(parent), false));
      rig.submit(link.with(Timing.DEPENDENCY, after, new Origin.Default("the test")));
    }
    JobId anyEnd = rig.submit("qsub -W depend=afterany:5000");
    rig.exit(first, 1);
    assertThat(rig.job(JobId.of(5000)).ending().orElseThrow().cause())
        .isEqualTo(Ending.Cause.UNMEETABLE_DEPENDENCY);
    assertThat(fate(anyEnd)).isEqualTo("running");
  }

  @Test
  void arraysAreAwaitedWholeByElementByMatchingIndexAndByCount() throws RefusedException {
    rig.submit("bsub -J a[1-3]");
    for (String options :
        List.of(
            "-w done(1)", "-w done(1[2])", "-J pair[1-3] -w done(1[*])", "-w 'numdone(1, >= 2)'")) {
      rig.submit("bsub " + options);
    }
    rig.exit(JobId.of(1, 2), 0);
    assertThat(rig.states()).isEqualTo("RFR" + "W" + "R" + "WRW" + "W");
    rig.exit(JobId.of(1, 3), 0);
    assertThat(rig.states()).isEqualTo("RFF" + "W" + "R" + "WRR" + "R");
    rig.exit(JobId.of(1, 1), 0);
    assertThat(rig.states()).isEqualTo("FFF" + "R" + "R" + "RRR" + "R");
  }

  @Test
  void aNameMeansOnlyTheSubmittersJobsThatAreKnownAtSubmission() throws RefusedException {
    JobId first = rig.submit("bsub -J step");
    JobId next = rig.submit("bsub -w done(step)");
    rig.submit("bsub -J step -H");
    rig.exit(first, 0);
    assertThat(fate(next)).isEqualTo("running");
    assertThat(rig.as("bob").refusal("bsub -w done(step)"))
        .isEqualTo(new Refusal.UnknownDependency("step"));
  }

  @Test
  void aJobCanAskToRunBeforeOneThatExpectsIt() throws RefusedException {
    JobId last = rig.submit("qsub -W depend=on:2");
    JobId one = rig.submit("qsub -W depend=beforeok:1");
    rig.exit(one, 0);
    assertThat(rig.as("bob").refusal("qsub -W depend=beforeok:1"))
        .isEqualTo(new Refusal.NotPermitted(last));
    JobId two = rig.as("ann").submit("qsub -W depend=beforeok:1");
    assertThat(fate(last)).isEqualTo("waiting");
    rig.exit(two, 0);
    assertThat(fate(last)).isEqualTo("running");
  }

  @Test
  void aDelayEndsWithAWakeUp() throws RefusedException {
    rig.submit("sbatch");
    JobId later = rig.submit("sbatch -d after:1+5");
    assertThat(rig.scheduler().nextWakeUp()).contains(Rig.START.plusSeconds(300));
    rig.pass(Duration.ofMinutes(5));
    assertThat(fate(later)).isEqualTo("running");
  }

  @Test
  void singletonsRunOneAfterAnother() throws RefusedException {
    for (int i = 0; i < 3; i++) {
      rig.submit("sbatch -J one -d singleton");
    }
    rig.cancel(JobId.of(2));
    assertThat(rig.states()).isEqualTo("RFW");
    rig.exit(JobId.of(1), 0);
    assertThat(rig.states()).isEqualTo("FFR");
  }

  @Test
  void anOutcomeOutlastsItsJobsListingAndARestart() throws RefusedException {
    JobId parent = rig.submit("sbatch");
    JobId slow = rig.submit("sbatch");
    JobId child = rig.submit("sbatch -d afterok:1:2");
    rig.exit(parent, 0);
    rig.pass(Duration.ofDays(1));
    rig.restart();
    assertThat(rig.scheduler().jobs(parent)).isEmpty();
    rig.exit(slow, 0);
    assertThat(fate(child)).isEqualTo("running");
  }

  @Test
  void ofAForgottenJobOnlyItsEndIsKnown() throws RefusedException {
    rig.exit(rig.submit("sbatch"), 1);
    rig.pass(Duration.ofDays(1));
    assertThat(rig.refusal("sbatch -d afterok:1")).isEqualTo(new Refusal.UnknownDependency("1"));
    assertThat(fate(rig.submit("sbatch -d afterany:1"))).isEqualTo("running");
  }
}
