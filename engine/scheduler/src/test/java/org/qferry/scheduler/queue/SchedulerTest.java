package org.qferry.scheduler.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.why.Explanation;

class SchedulerTest {
  private final Rig rig =
      new Rig(
          Rig.plainSite(1, "PartitionName=other Nodes=ALL MaxTime=60", "EnforcePartLimits=ALL"));

  private List<String> decisions() {
    return rig.last.stream().map(decision -> decision.getClass().getSimpleName()).toList();
  }

  private Change.Alter alter(String options, Key<JobRequest, ?> key) {
    JobRequest all = rig.request("sbatch " + options);
    return new Change.Alter(only(all, key), Set.of());
  }

  private static <T> JobRequest only(JobRequest all, Key<JobRequest, T> key) {
    return JobRequest.empty(all.dialect())
        .with(key, all.get(key).orElseThrow(), all.origin(key).orElseThrow());
  }

  @Test
  void aJobIsStoredBeforeItIsStartedAndForgottenLongAfterItEnds() throws RefusedException {
    JobId id = rig.submit("sbatch");
    assertThat(decisions()).containsExactly("Accepted", "Changed", "Start");
    assertThat(rig.scheduler.nextWakeUp()).isEmpty();
    rig.exit(id, 0);
    assertThat(rig.scheduler.hasUnfinishedJobs()).isFalse();
    rig.now = rig.scheduler.nextWakeUp().orElseThrow();
    rig.apply(new Event.Tick());
    assertThat(rig.last).containsExactly(new Decision.Forget(id.number()));
    assertThat(rig.scheduler.jobs()).isEmpty();
    assertThat(rig.scheduler.nextWakeUp()).isEmpty();
  }

  @Test
  void aCancelledJobKeepsItsCoresUntilItsProcessesAreGone() throws RefusedException {
    JobId first = rig.submit("sbatch -n 4");
    rig.submit("sbatch");
    rig.change(first, new Change.Cancel());
    assertThat(decisions()).containsExactly("Changed", "Stop");
    rig.restart();
    assertThat(rig.states()).isEqualTo("RW");
    rig.exit(first, 0);
    assertThat(rig.job(first).ending().orElseThrow().cause()).isEqualTo(Ending.Cause.CANCELLED);
    assertThat(rig.states()).isEqualTo("FR");
  }

  @Test
  void aJobWaitsUntilEveryHoldIsLifted() throws RefusedException {
    JobId id = rig.submit("sbatch -H");
    rig.change(id, new Change.Hold(Set.of(Job.Hold.OPERATOR)));
    rig.change(id, new Change.Release(Set.of(Job.Hold.USER)));
    rig.restart();
    assertThat(rig.reason(id)).isEqualTo(new WaitReason.Held());
    rig.change(id, new Change.Release(Set.of(Job.Hold.OPERATOR)));
    assertThat(rig.states()).isEqualTo("R");
  }

  @Test
  void beginTimesAndDeadlinesWakeTheScheduler() throws RefusedException {
    JobId late = rig.submit("sbatch --begin=now+60 --deadline=now+600 -t 60");
    JobId held = rig.submit("sbatch -H --deadline=now+120");
    assertThat(rig.scheduler.nextWakeUp()).contains(Rig.START.plusSeconds(60));
    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.job(late).run().orElseThrow().timeLimit()).contains(Duration.ofMinutes(9));
    assertThat(rig.scheduler.nextWakeUp()).contains(Rig.START.plusSeconds(120));
    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.job(held).ending().orElseThrow().cause()).isEqualTo(Ending.Cause.TIME_LIMIT);
  }

  @Test
  void anArrayRunsOnlySoManyAtOnceLowestFirst() throws RefusedException {
    rig.submit("qsub -t 1-6%2");
    assertThat(rig.reason(JobId.of(1, 3))).isEqualTo(new WaitReason.ArrayLimit(2));
    rig.cancel(JobId.of(1, 3));
    rig.restart();
    assertThat(rig.states()).isEqualTo("RRFWWW");
    rig.exit(JobId.of(1, 1), 0);
    assertThat(rig.states()).isEqualTo("FRFRWW");
    rig.change(JobId.of(1), new Change.Cancel());
    assertThat(rig.states()).isEqualTo("FRFRFF");
  }

  @Test
  void slurmElementsGetNumbersOfTheirOwnAndTheLastKeepsTheArrays() throws RefusedException {
    JobId array = rig.submit("sbatch --array=1-3");
    assertThat(rig.scheduler.jobs(array))
        .extracting(job -> job.run().orElseThrow().ownNumber())
        .containsExactly(2L, 3L, 1L);
    assertThat(rig.job(JobId.of(3)).id()).isEqualTo(JobId.of(1, 2));
    assertThat(rig.submit("sbatch")).isEqualTo(JobId.of(4));
  }

  @Test
  void suspendingAndResumingSendSignalsAndKeepTheCores() throws RefusedException {
    JobId id = rig.submit("sbatch -n 4");
    JobId waiting = rig.submit("sbatch");
    rig.change(id, new Change.Suspend());
    assertThat(rig.last).contains(new Decision.Send(rig.job(id), Signal.STOP, false));
    assertThat(rig.states()).isEqualTo("RW");
    rig.change(id, new Change.Resume());
    assertThat(rig.last).contains(new Decision.Send(rig.job(id), Signal.CONT, false));
    assertThat(rig.refusal(waiting, new Change.Send(Signal.TERM, false)))
        .isEqualTo(new Refusal.NotStarted(waiting));
  }

  @Test
  void aPurgedJobIsForgottenAsItEnds() throws RefusedException {
    JobId id = rig.submit("sbatch");
    rig.change(id, new Change.Purge());
    rig.exit(id, 1);
    assertThat(decisions()).containsExactly("Changed", "Forget");
    assertThat(rig.refusal(id, new Change.Cancel())).isEqualTo(new Refusal.UnknownJob(id));
  }

  @Test
  void aPurgedJobStaysOutOfSightAfterARestart() throws RefusedException {
    JobId id = rig.submit("sbatch");
    rig.change(id, new Change.Purge());
    rig.restart();
    rig.exit(id, 1);
    assertThat(rig.states()).isEmpty();
  }

  @Test
  void anAlteredJobIsAdmittedAgain() throws RefusedException {
    JobId running = rig.submit("sbatch -n 2 -t 10 -p other");
    JobId waiting = rig.submit("sbatch -n 4 -p other");
    assertThat(rig.refusal(waiting, alter("-t 61", Limits.WALLTIME)))
        .isInstanceOf(Refusal.OutsideBounds.class);
    assertThat(rig.refusal(running, alter("-n 1", Resources.CHUNKS)))
        .isEqualTo(new Refusal.AlreadyStarted(running));
    rig.change(running, alter("-t 20", Limits.WALLTIME));
    assertThat(decisions()).contains("Retime");
    assertThat(rig.job(running).run().orElseThrow().timeLimit()).contains(Duration.ofMinutes(20));
    rig.change(waiting, alter("-n 2", Resources.CHUNKS));
    assertThat(rig.states()).isEqualTo("RR");
  }

  @Test
  void aJobOutlivesItsNodeAndItsQueue() throws RefusedException {
    JobId running = rig.submit("sbatch -n 4 -p other");
    JobId waiting = rig.submit("sbatch -p other");
    Site before = rig.scheduler.site();
    rig.restart(Rig.slurmSite("NodeName=m1", "PartitionName=new Nodes=m1 Default=YES"));
    assertThat(rig.reason(waiting))
        .isEqualTo(new WaitReason.NeverFits(new Refusal.UnknownQueue("other")));
    assertThat(rig.scheduler.explain(waiting, rig.now).outlook())
        .isEqualTo(Explanation.Outlook.NEVER);
    rig.apply(new Event.Reconfigured(before));
    assertThat(rig.states()).isEqualTo("RW");
    rig.exit(running, 0);
    assertThat(rig.states()).isEqualTo("FR");
  }

  @Test
  void aForecastFollowsTheTimeLimitsAndChangesNothing() throws RefusedException {
    rig.submit("sbatch -n 4 -t 10");
    rig.submit("sbatch -n 4 -t 20");
    Forecast forecast =
        rig.scheduler.forecast(rig.request("sbatch -t 60"), rig.submitter(), rig.now);
    assertThat(forecast.start()).contains(Rig.START.plus(Duration.ofMinutes(30)));
    assertThat(rig.states()).isEqualTo("RW");
    rig.submit("sbatch -n 4");
    assertThat(
            rig.scheduler.forecast(rig.request("sbatch -t 60"), rig.submitter(), rig.now).start())
        .isEmpty();
  }

  @Test
  void aRequeuedJobWaitsAgainEvenAcrossARestart() throws RefusedException {
    JobId id = rig.submit("sbatch");
    rig.change(id, new Change.Requeue(true));
    rig.restart();
    rig.exit(id, 143);
    assertThat(rig.reason(id)).isEqualTo(new WaitReason.Held());
    rig.change(id, new Change.Release(Set.of(Job.Hold.USER)));
    rig.exit(id, 0);
    rig.change(id, new Change.Requeue(false));
    rig.pass(Duration.ofDays(1));
    assertThat(rig.job(id).starts()).isEqualTo(3);
    assertThat(rig.job(id).isRunning()).isTrue();
    JobId once = rig.submit("qsub -r n");
    assertThat(rig.refusal(once, new Change.Requeue(false)))
        .isEqualTo(new Refusal.NotRerunnable(once));
  }

  @Test
  void aJobThatIsNotReadyIsTriedAgainLater() throws RefusedException {
    JobId id = rig.submit("bsub");
    rig.end(id, Ending.Cause.NOT_READY, 1);
    rig.restart();
    Instant retry = rig.scheduler.nextWakeUp().orElseThrow();
    assertThat(rig.reason(id)).isEqualTo(new WaitReason.BeforeRetry(retry));
    rig.pass(Duration.between(rig.now, retry));
    assertThat(rig.job(id).starts()).isEqualTo(2);
  }

  @Test
  void reorderingSwappingAndAManagersPriorityChangeWhoStartsNext() throws RefusedException {
    for (int i = 0; i < 5; i++) {
      rig.submit("sbatch -n 4");
    }
    rig.change(JobId.of(4), new Change.Reorder(1, true, true));
    rig.change(JobId.of(2), new Change.Reorder(1, false, true));
    assertThat(order()).containsExactly(4L, 3L, 5L, 2L);
    rig.change(JobId.of(4), new Change.Swap(JobId.of(5)));
    rig.change(JobId.of(2), new Change.SetPriority(OptionalLong.of(1)));
    rig.restart();
    assertThat(order()).containsExactly(2L, 5L, 3L, 4L);
    rig.exit(JobId.of(1), 0);
    assertThat(rig.states()).isEqualTo("FRWWW");
  }

  private List<Long> order() {
    return rig.scheduler.schedule(rig.now).waiting().stream()
        .map(entry -> entry.job().number())
        .toList();
  }
}
