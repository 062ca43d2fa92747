package org.qferry.scheduler.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.scheduler.queue.Rig;

class PolicyTest {
  private static final String WHOLE_SITE = "qsub -l nodes=4:ppn=4";

  private static List<Long> order(Rig rig) {
    return rig.scheduler().schedule(rig.now()).waiting().stream()
        .map(entry -> entry.job().number())
        .toList();
  }

  @Test
  void slotQuotasHoldForTheQueueAndForEachUser() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    List<JobId> ids = new ArrayList<>();
    for (String user : List.of("user1", "user1", "user1", "user2", "user2")) {
      ids.add(rig.as(user).submit("bsub -q limited"));
    }
    rig.restart();
    assertThat(rig.states()).isEqualTo("RRWRW");
    WaitReason.OverQuota queue = (WaitReason.OverQuota) rig.reason(ids.get(4));
    assertThat(queue.party()).isEqualTo(Scope.of(Scope.Dimension.QUEUE, "limited"));
    assertThat(queue.used()).isEqualTo(3);
    rig.exit(ids.get(3), 0);
    assertThat(rig.states()).isEqualTo("RRWFR");
  }

  @Test
  void aQuotaCutsARangeOfSlotsShort() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava")).as("user3");
    assertThat(rig.allocation(rig.submit("bsub -n 2,8")).tasks()).isEqualTo(3);
  }

  @Test
  void aQuotaOnEachHostSpreadsAJob() throws Exception {
    Rig rig =
        new Rig(
            Rig.recordedSite(
                "openlava",
                SourceFile.of(
                    "lsb.hosts",
                    "Begin Host\nHOST_NAME MXJ JL/U\ndefault 4 2\nEnd Host\nBegin HostGroup\nGROUP_NAME GROUP_MEMBER\nrack1 (n01 n02)\nEnd HostGroup\n")));
    assertThat(rig.tasks(rig.submit("bsub -n 4 -m rack1"))).isEqualTo("n01*2 n02*2");
    assertThat(rig.reason(rig.submit("bsub -m n01"))).isInstanceOf(WaitReason.OverQuota.class);
  }

  @Test
  void aNamedQuotaReplacesTheDefaultAndABlockedJobHoldsUpNobody() throws Exception {
    Rig rig = new Rig(Rig.mauiSite("USERCFG[DEFAULT] MAXJOB=1", "USERCFG[bob] MAXJOB=2"));
    for (String user : List.of("ann", "ann", "bob", "bob", "bob", "cy")) {
      rig.as(user).submit("qsub");
    }
    assertThat(rig.states()).isEqualTo("RWRRWR");
    assertThat(order(rig)).isEmpty();
  }

  @Test
  void aJobOverASoftLimitGivesWayButLeavesNothingIdle() throws Exception {
    Rig rig = new Rig(Rig.mauiSite("USERCFG[ann] MAXJOB=1,3"));
    String half = "qsub -l nodes=2:ppn=4";
    rig.submit(half);
    JobId second = rig.submit(half);
    rig.submit(half);
    rig.as("bob").submit(half);
    assertThat(rig.states()).isEqualTo("RRWW");
    rig.exit(second, 0);
    assertThat(rig.states()).isEqualTo("RFWR");
  }

  @Test
  void sharesDivideTheFreeSlotsWhateverTheOrderOfArrival() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    JobId blocker = rig.submit("bsub -n 12");
    JobId one = rig.as("user2").submit("bsub -q fair -J b[1-12]");
    JobId three = rig.as("user1").submit("bsub -q fair -J a[1-12]");
    rig.exit(blocker, 0);
    assertThat(rig.scheduler().jobs(one)).filteredOn(Job::isRunning).hasSize(3);
    assertThat(rig.scheduler().jobs(three)).filteredOn(Job::isRunning).hasSize(9);
  }

  @Test
  void priorityIsAWeightedSumThatWaitingRaises() throws Exception {
    Rig rig = new Rig(Rig.mauiSite("USERWEIGHT 2", "USERCFG[bob] PRIORITY=10"));
    JobId blocker = rig.submit(WHOLE_SITE);
    rig.submit(WHOLE_SITE);
    rig.pass(Duration.ofMinutes(15));
    rig.submit(WHOLE_SITE);
    rig.pass(Duration.ofMinutes(10));
    rig.as("bob").submit(WHOLE_SITE);
    assertThat(order(rig)).containsExactly(2L, 4L, 3L);
    assertThat(rig.scheduler().schedule(rig.now()).waiting())
        .extracting(entry -> entry.priority().value())
        .containsExactly(25.0, 20.0, 10.0);
    rig.exit(blocker, 0);
    rig.exit(JobId.of(2), 0);
    assertThat(rig.states()).isEqualTo("FFWR");
  }

  @Test
  void pastUseDecaysAndSteersPriorityTowardsTheTarget() throws Exception {
    Rig rig =
        new Rig(
            Rig.mauiSite(
                "FSPOLICY DEDICATEDPS",
                "FSINTERVAL 01:00:00",
                "FSDECAY 0.25",
                "FSDEPTH 3",
                "FSUSERWEIGHT 1",
                "USERCFG[DEFAULT] FSTARGET=50"));
    JobId anns = rig.submit(WHOLE_SITE);
    rig.pass(Duration.ofHours(1));
    rig.exit(anns, 0);
    rig.as("bob").submit(WHOLE_SITE);
    rig.pass(Duration.ofHours(1));
    rig.submit(WHOLE_SITE);
    rig.as("ann").submit(WHOLE_SITE);
    assertThat(rig.scheduler().schedule(rig.now()).usage())
        .containsEntry(Scope.of(Scope.Dimension.USER, "ann"), 20.0)
        .containsEntry(Scope.of(Scope.Dimension.USER, "bob"), 80.0);
    assertThat(order(rig)).containsExactly(4L, 3L);
  }

  @Test
  void aCredentialsReservationKeepsOthersOutAndDefersWhatNeedsIt() throws Exception {
    Rig rig = new Rig(Rig.mauiSite("SRCFG[p] PERIOD=INFINITY HOSTLIST=n04 USERLIST=bob"));
    JobId deferred = rig.submit(WHOLE_SITE);
    assertThat(rig.tasks(rig.submit("qsub -l nodes=1:ppn=4:bigmem"))).isEqualTo("n03*4");
    rig.submit("qsub -l nodes=1:bigmem");
    assertThat(rig.tasks(rig.as("bob").submit("qsub -l nodes=1:bigmem"))).isEqualTo("n04*1");
    assertThat(rig.states()).isEqualTo("WRWR");
    assertThat(rig.reason(deferred)).isEqualTo(new WaitReason.NodesUnavailable(List.of("n04")));
  }

  @Test
  void aJobRunsBeforeAReservationOnlyIfItEndsInTime() throws Exception {
    Origin here = new Origin.Default("the test");
    Instant until = Rig.START.plus(Duration.ofHours(2));
    Reservation repair =
        new Reservation(
            "repair",
            here,
            Settings.of(Reservation.FROM, Rig.START.plus(Duration.ofMinutes(30)), here)
                .with(Reservation.UNTIL, until, here));
    Rig rig = new Rig(Rig.plainSite(1).with(Policy.RESERVATIONS, List.of(repair), here));
    JobId slow = rig.submit("sbatch -t 31");
    JobId quick = rig.submit("sbatch -t 30");
    assertThat(rig.states()).isEqualTo("WR");
    assertThat(rig.scheduler().explain(slow, rig.now()).forecast().orElseThrow().start())
        .contains(until);
    assertThat(rig.scheduler().nextWakeUp()).contains(until);
    rig.exit(quick, 0);
    rig.pass(Duration.ofHours(2));
    assertThat(rig.job(slow).isRunning()).isTrue();
  }

  @Test
  void aDailyReservationComesRoundOnItsDays() throws Exception {
    Rig rig =
        new Rig(
            Rig.mauiSite(
                "SRCFG[p] PERIOD=DAY DAYS=WED STARTTIME=9:00:00 ENDTIME=17:00:00 HOSTLIST=n01 USERLIST=bob"));
    Schedule.Window window = rig.scheduler().schedule(rig.now()).reservations().get(0);
    ZonedDateTime wednesday = LocalDate.of(2030, 1, 9).atStartOfDay(ZoneId.systemDefault());
    assertThat(window.start()).contains(wednesday.withHour(9).toInstant());
    assertThat(window.end()).contains(wednesday.withHour(17).toInstant());
  }

  @Test
  void anExitCodeCanSendAJobBackToWait() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    JobId id = rig.submit("bsub -q hooks");
    rig.exit(id, 99);
    assertThat(rig.job(id).starts()).isEqualTo(2);
    rig.exit(id, 98);
    assertThat(rig.states()).isEqualTo("F");
  }

  @Test
  void aMovedJobSwapsItsQueuesDefaultsAndQuotas() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    JobId held = rig.submit("bsub -H -q short");
    rig.change(held, new Change.Move("normal", false));
    assertThat(rig.job(held).request().get(Limits.WALLTIME)).isEmpty();
    JobId running = rig.submit("bsub -q limited -n 2");
    rig.submit("bsub -q limited");
    assertThat(rig.states()).isEqualTo("WRW");
    rig.change(running, new Change.Move("normal", false));
    assertThat(rig.job(running).queue()).isEqualTo("normal");
    assertThat(rig.states()).isEqualTo("WRR");
  }

  @Test
  void aForcedStartIgnoresArchButNotALackOfRoom() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("torque"));
    JobId first = rig.submit("qsub -l arch=sparc,nodes=1:ppn=4");
    JobId second = rig.submit("qsub -l arch=sparc");
    rig.change(first, new Change.RunNow(Optional.of("n02")));
    assertThat(rig.tasks(first)).isEqualTo("n02*4");
    assertThat(rig.refusal(second, new Change.RunNow(Optional.of("n02"))))
        .isInstanceOf(Refusal.CannotFit.class);
  }
}
