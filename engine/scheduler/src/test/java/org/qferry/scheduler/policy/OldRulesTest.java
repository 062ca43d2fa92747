package org.qferry.scheduler.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.SiteReader;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.scheduler.queue.Rig;

/** Rules that meet in one job, as the old systems' sources settle them. */
class OldRulesTest {
  private static final String QUEUES =
      "c n n1 np=16\nc q a queue_type=e, enabled=t, started=t\nc q b queue_type=e, enabled=t, started=t\ns s default_queue=a\n";

  private static Site torque(String qmgr, String maui) {
    return SiteReader.of(
            List.of(
                SourceFile.of("qmgr.txt", QUEUES + qmgr),
                SourceFile.of("maui.cfg", maui.replace(';', '\n'))))
        .site();
  }

  private static Rig lsf(String users, String limits) {
    return new Rig(
        SiteReader.of(
                List.of(
                    SourceFile.of("lsb.hosts", "Begin Host\nHOST_NAME MXJ\nn1 16\nEnd Host"),
                    SourceFile.of(
                        "lsb.queues",
                        "Begin Queue\nQUEUE_NAME=q\nEnd Queue\nBegin Queue\nQUEUE_NAME=theirs\nUSERS=phys\nEnd Queue"),
                    SourceFile.of(
                        "lsb.params", "Begin Parameters\nDEFAULT_QUEUE=q\nEnd Parameters"),
                    SourceFile.of(
                        "lsb.users",
                        "Begin User\nUSER_NAME MAX_JOBS MAX_PEND_JOBS\n"
                            + users.replace(';', '\n')
                            + "\nEnd User"),
                    SourceFile.of(
                        "lsb.resources",
                        "Begin Limit\n" + limits.replace(';', '\n') + "\nEnd Limit")))
            .site());
  }

  private static long running(Rig rig, String command) throws RefusedException {
    for (int job = 0; job < 6; job++) {
      rig.submit(command);
    }
    return rig.scheduler().jobs().stream().filter(Job::isRunning).count();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                     | USERCFG[DEFAULT] MAXJOB=2;USERCFG[ann] MAXJOB=-1 | 6
          ''                     | USERCFG[DEFAULT] MAXJOB=2;USERCFG[ann] MAXJOB=0  | 2
          s s max_user_run=4     | USERCFG[DEFAULT] MAXJOB=2;USERCFG[ann] MAXJOB=-1 | 4
          s s max_user_run=3     | USERCFG[ann] MAXJOB=5                            | 3
          s q a max_running=4    | CLASSCFG[a] MAXJOB=10                            | 4
          ''                     | GROUPCFG[chem] MAXJOB=1                          | 1
          ''                     | GROUPCFG[other] MAXJOB=1                         | 6
          ''                     | QOSCFG[DEFAULT] MAXJOB=3                         | 3
          ''                     | GROUPCFG[chem] ADEF=p;ACCOUNTCFG[p] MAXJOB=2     | 2
          """)
  void torquesAndMauisLimitsHoldTogether(String qmgr, String maui, int expected) throws Exception {
    assertThat(running(new Rig(torque(qmgr, maui)).as("ann", "chem", "other"), "qsub"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          default 2 -;ann 5 - | NAME=none                  | 5
          default 2 -;ann - - | NAME=none                  | 6
          ann 5 -             | PER_USER=all;SLOTS=3       | 3
          default 2 -         | USERS=ann;SLOTS=4          | 2
          default 5 -         | PER_USER=all ~ann;SLOTS=3  | 5
          default 5 -         | APPS=solver;SLOTS=1        | 5
          phys 1 -            | NAME=none                  | 1
          """)
  void soDoLsfs(String users, String limit, int expected) throws Exception {
    assertThat(running(lsf(users, limit).as("ann", "chem", "phys"), "bsub")).isEqualTo(expected);
  }

  @Test
  void lsfTakesANameForAUnixGroup() throws Exception {
    Rig rig = lsf("default 9 -", "NAME=none");
    assertThat(rig.refusal("bsub -q theirs")).isInstanceOf(Refusal.QueueForbidden.class);
    assertThat(rig.job(rig.as("bob", "chem", "phys").submit("bsub -q theirs")).isRunning())
        .isTrue();
  }

  @Test
  void aLimitOnWaitingJobsCountsNoOthers() throws Exception {
    Rig rig = lsf("default 2 2", "NAME=none");
    JobId first = rig.submit("bsub");
    for (int job = 0; job < 3; job++) {
      rig.submit("bsub");
    }
    assertThat(rig.refusal("bsub")).isInstanceOf(Refusal.LargerThanQuota.class);
    rig.exit(first, 0);
    rig.submit("bsub");
    assertThat(rig.states()).isEqualTo("FRRWW");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          USERCFG[ann] QDEF=vip;CLASSCFG[DEFAULT] QDEF=plain          | qsub                | vip
          CLASSCFG[DEFAULT] QDEF=plain;CLASSCFG[b] QDEF=bulk          | qsub -q b           | bulk
          CLASSCFG[b] QDEF=owner                                      | qsub -l qos=owner   |
          CLASSCFG[b] QLIST=owner                                     | qsub -q b -l qos=owner | owner
          GROUPCFG[chem] QDEF=low;USERCFG[bob] QLIST=high             | qsub -l qos=high    | low
          USERCFG[ann] QDEF=vip;CLASSCFG[a] QLIST=low&                | qsub                | low
          USERCFG[ann] QLIST=vip^;CLASSCFG[a] QLIST=low&              | qsub -l qos=low     | vip
          ACCOUNTCFG[DEFAULT] QDEF=paid                               | qsub                |
          ACCOUNTCFG[DEFAULT] QDEF=paid                               | qsub -A p           | paid
          """)
  void aJobGetsTheFirstQosThatItMayUse(String maui, String command, @Nullable String expected)
      throws Exception {
    Site site = torque("", maui);
    Rig rig = new Rig(site).as("ann", "chem");
    assertThat(new CredentialsCache(site).of(rig.job(rig.submit(command))).qos())
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void mauisCapsHoldAboveEveryQueue() throws Exception {
    Rig rig =
        new Rig(
            torque(
                "s q a resources_max.walltime=100:00:00, resources_max.procct=16",
                "SYSTEMMAXJOBWALLTIME 24:00:00;SYSTEMMAXPROCPERJOB 2"));
    for (String resources : List.of("walltime=25:00:00", "procs=3", "walltime=24:00:00,procs=2")) {
      rig.submit("qsub -l " + resources);
    }
    assertThat(rig.states()).isEqualTo("WWR");
    assertThat(rig.job(rig.submit("qsub")).request().get(Limits.WALLTIME))
        .contains(Duration.ofDays(1));
  }

  @Test
  void aRoutedJobPassesOverAFullQueueOrWaitsForRoom() throws Exception {
    Rig rig =
        new Rig(
            torque(
                "c q r queue_type=r, route_destinations=\"a,b\", enabled=t, started=t\ns q a max_queuable=1\ns q b max_user_queuable=1",
                "RMPOLLINTERVAL 1"));
    JobId first = rig.submit("qsub -q r");
    assertThat(rig.job(rig.submit("qsub -q r")).queue()).isEqualTo("b");
    rig.submit("qsub -q r");
    assertThat(rig.refusal("qsub -q a")).isInstanceOf(Refusal.TooManyJobs.class);
    assertThat(rig.states()).isEqualTo("RRW");
    rig.exit(first, 0);
    assertThat(rig.states()).isEqualTo("FRR");
  }

  @Test
  void aGroupListGoesByTheJobsGroupUnlessItIsSloppy() throws Exception {
    String list = "s q a acl_group_enable=t, acl_groups=phys\n";
    Rig strict = new Rig(torque(list, "RMPOLLINTERVAL 1")).as("ann", "chem", "phys");
    assertThat(strict.refusal("qsub")).isInstanceOf(Refusal.QueueForbidden.class);
    strict.submit("qsub -W group_list=phys");
    Rig sloppy =
        new Rig(torque(list + "s s acl_group_sloppy=t", "RMPOLLINTERVAL 1"))
            .as("ann", "chem", "phys");
    sloppy.submit("qsub");
    assertThat(strict.states() + sloppy.states()).isEqualTo("RR");
  }
}
