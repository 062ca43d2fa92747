package org.qferry.sites.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.qferry.sites.convert.Conversions.convert;
import static org.qferry.sites.convert.Conversions.lines;
import static org.qferry.sites.convert.Conversions.losses;
import static org.qferry.sites.convert.Conversions.readBack;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.SiteReading;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Reservation;

/** Limits, priorities and QOS, as they are written for Slurm and as they are read back. */
class PolicyConversionTest {
  private static final String QUEUES =
      "c n n1 np=16\nc q a queue_type=e, enabled=t, started=t\nc q b queue_type=e, enabled=t, started=t\n";
  private static final String LSF_QUEUE = "Begin Queue\nQUEUE_NAME=q\nEnd Queue\n";

  private static Conversion maui(String config) {
    return convert("q", QUEUES, "maui.cfg", config.replace(';', '\n'));
  }

  private static List<String> quotas(Site site) {
    return Stream.of(Policy.QUOTAS, Policy.IMPLIED_QUOTAS, Policy.EXEMPTIONS)
        .flatMap(key -> site.list(key).stream())
        .map(it -> it.scope() + " " + it.measure() + " " + (it.exempts() ? "none" : it.limit()))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CLASSCFG[a] MAXPROC=4                                 | modify qos part_a set GrpTRES=cpu=4        |
          CLASSCFG[a] MAXPROC=4;USERCFG[ann] MAXJOB=2           | modify qos part_a set GrpTRES=cpu=4        |
          CLASSCFG[a] MAXPROC=4;USERCFG[ann] MAXPROC=2          | modify user ann set GrpTRES=cpu=2          | limit_queue_a_cpus:4
          QOSCFG[w] MAXPROC=12;GROUPCFG[g] MAXPROC=2            | modify account g set GrpTRES=cpu=2         | limit_qos_w_cpus:12
          QOSCFG[w] MAXJOB=1;CLASSCFG[a] MAXJOB=2               | modify qos part_a set GrpJobs=2            | limit_qos_w_jobs:1
          CLASSCFG[a] MAXJOB[USER]=5;USERCFG[DEFAULT] MAXJOB=2  | every user GrpJobs=2                       |
          USERCFG[DEFAULT] MAXJOB=2;USERCFG[ann] MAXJOB=-1      | modify user ann set MaxJobs=-1             |
          ACCOUNTCFG[p] MAXPROC=3                               | modify account p set GrpTRES=cpu=3         |
          ACCOUNTCFG[p] MAXPROC=3;USERCFG[ann] MAXJOB=1         | modify user ann set MaxJobs=1              | limit_project_p_cpus:3
          CLASSCFG[a] MAXPROC[USER:ann]=1 MAXPROC[USER]=3       | modify qos part_a set MaxTRESPerUser=cpu=3 | limit_user_ann_queue_a_cpus:1
          QOSCFG[DEFAULT] MAXJOB=3;QOSCFG[normal] MAXJOB=1      | modify qos default set GrpJobs=3           |
          SYSTEMMAXJOBWALLTIME 24:00:00;SYSTEMMAXPROCPERJOB 2   | root set MaxWall=1-00:00:00 MaxTRES=cpu=2  |
          """)
  void eachLimitGoesWhereNoOtherOverridesIt(
      String config, String command, @Nullable String licences) {
    Conversion conversion = maui(config);
    assertThat(lines(conversion, "sacctmgr.sh")).anyMatch(line -> line.endsWith(command));
    assertThat(lines(conversion, "slurm.conf"))
        .filteredOn(line -> line.startsWith("Licenses="))
        .isEqualTo(licences == null ? List.of() : List.of("Licenses=" + licences));
    assertThat(losses(conversion)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CLASSCFG[a] MAXPROC[USER]=4;QOSCFG[w] MAXPROC[USER]=2  | a job in partition a is held only to the limit
          CLASSCFG[a] MAXPS=6000;USERCFG[ann] MAXPS=600          | a job in partition a is held only to the limit
          CLASSCFG[a] MAXPROC[USER:ann]=8 MAXPROC[USER]=3        | the lower limit for each user and queue a holds
          ACCOUNTCFG[DEFAULT] MAXJOB=1                           | only for the projects that the site's files name
          USERCFG[ann] MAXPE=4,8                                 | not the memory that stands for them; also, Slurm has no soft limits
          """)
  void whatSlurmCannotHoldTogetherIsAnnounced(String config, String loss) {
    assertThat(losses(maui(config))).singleElement().asString().contains(loss);
  }

  @Test
  void twoLimitsOnOneResourceBecomeTheLower() {
    assertThat(
            lines(
                maui("USERCFG[DEFAULT] MAXPROC=8;USERCFG[ann] MAXPE=16;USERCFG[bob] MAXPE=4"),
                "sacctmgr.sh"))
        .filteredOn(line -> line.contains("GrpTRES=cpu"))
        .containsExactly("every user GrpTRES=cpu=8", "acct modify user bob set GrpTRES=cpu=4");
  }

  @Test
  void whatJobSubmitHoldsIsReadBack() {
    SiteReading reading =
        readBack(
            maui(
                """
                USERWEIGHT 2;GROUPWEIGHT 1;QOSWEIGHT 1
                USERCFG[DEFAULT] MAXPROC=4;USERCFG[ann] MAXPROC=-1 PRIORITY=10 ADEF=Grant
                GROUPCFG[chem] PRIORITY=1000 QLIST=low&;QOSCFG[low] PRIORITY=-5
                CLASSCFG[a] MAXPROC=9 QDEF=low
                SRCFG[r] HOSTLIST=n1 ACCOUNTLIST=teaching MAXTIME=0:30
                """));
    Site site = reading.site();
    assertThat(reading.diagnostics()).isEmpty();
    assertThat(quotas(site))
        .containsExactly("each user CPUS 4", "queue a CPUS 9", "user ann CPUS none");
    assertThat(site.list(Policy.PARTIES))
        .extracting(party -> party.name() + party.settings())
        .containsExactly(
            "ann{priority=20, default_account=grant}",
            "chem{priority=1000, allowed_qos=[low], qos_list=NARROWS}",
            "low{priority=-5}",
            "a{default_qos=low}");
    assertThat(site.has(Policy.ACCOUNT_MEMBERS)).as("any project is taken").isFalse();
    Reservation reservation = site.list(Policy.RESERVATIONS).get(0);
    assertThat(reservation.list(Reservation.ACCOUNTS)).containsExactly("teaching");
    assertThat(reservation.has(Reservation.USERS)).isFalse();
    assertThat(reservation.get(Reservation.MAX_WALLTIME)).contains(Duration.ofMinutes(30));
  }

  @Test
  void aUserOfTwoGroupsHasOneAccountAndBothLimits() {
    Conversion conversion =
        convert(
            "lsb.queues",
            LSF_QUEUE,
            "lsb.users",
            """
            Begin UserGroup
            GROUP_NAME GROUP_MEMBER
            alpha (ann cy)
            beta (bob cy)
            End UserGroup
            Begin User
            USER_NAME MAX_JOBS
            alpha 6
            beta 2
            phys 1
            End User
            """);
    assertThat(lines(conversion, "sacctmgr.sh"))
        .contains(
            "acct add user ann,cy Account=alpha",
            "acct add user bob Account=beta",
            "acct modify account alpha set GrpTRES=cpu=6");
    assertThat(lines(conversion, "slurm.conf"))
        .contains("Licenses=limit_group_beta_cpus:2,limit_group_phys_cpus:1");
    assertThat(readBack(conversion).site().get(Site.USER_GROUPS))
        .contains(Map.of("beta", List.of("bob", "cy")));
  }

  @Test
  void aLimitOnWaitingJobsLeavesRoomForThoseThatRun() {
    Conversion conversion =
        convert(
            "lsb.queues", LSF_QUEUE,
            "lsb.hosts", "Begin Host\nHOST_NAME MXJ\nn1 64\nEnd Host",
            "lsb.users", "Begin User\nUSER_NAME MAX_JOBS MAX_PEND_JOBS\ndefault 10 2\nEnd User");
    assertThat(lines(conversion, "sacctmgr.sh"))
        .contains("every user GrpTRES=cpu=10 MaxSubmitJobs=12");
    assertThat(losses(conversion)).anyMatch(loss -> loss.contains("counts running jobs too"));
  }

  @Test
  void aQuotaOnMemoryIsSaidToCountSlurmsDefault() {
    assertThat(losses(maui("USERCFG[DEFAULT] MAXMEM=9000")))
        .anyMatch(loss -> loss.contains("asks for no memory"));
  }

  @Test
  void preemptionGoesByQosOrByTier() {
    Conversion maui =
        maui("PREEMPTPOLICY CANCEL;QOSCFG[hi] QFLAGS=PREEMPTOR;QOSCFG[lo] QFLAGS=PREEMPTEE");
    assertThat(lines(maui, "accounting.conf"))
        .contains("PreemptType=preempt/qos", "PreemptMode=CANCEL");
    assertThat(lines(maui, "sacctmgr.sh")).contains("acct modify qos hi set Preempt=lo");
    assertThat(Conversions.readBack(maui).site().get(Policy.PREEMPT_ACTION))
        .contains(Preemption.Action.CANCEL);
    assertThat(Conversions.readBack(maui).site().list(Policy.PREEMPTIONS)).hasSize(1);
    assertThat(losses(maui("QOSCFG[hi] QFLAGS=PREEMPTOR;QOSCFG[lo] QFLAGS=PREEMPTEE")))
        .anyMatch(loss -> loss.contains("not rerunnable"));

    String queue = "Begin Queue\nQUEUE_NAME=%s\nPRIORITY=%d\n%s\nEnd Queue\n";
    Conversion lsf =
        convert(
            "lsb.queues",
            queue.formatted("hi", 9, "PREEMPTION=PREEMPTIVE[lo]")
                + queue.formatted("mid", 5, "")
                + queue.formatted("lo", 1, ""));
    assertThat(lines(lsf, "slurm.conf"))
        .contains(
            "PreemptType=preempt/partition_prio",
            "PartitionName=mid Nodes=ALL PriorityTier=5 PreemptMode=OFF",
            "PartitionName=lo Nodes=ALL PriorityTier=1 PreemptMode=REQUEUE");
    assertThat(losses(lsf)).anyMatch(loss -> loss.contains("lo give way to those of mid too"));
  }
}
