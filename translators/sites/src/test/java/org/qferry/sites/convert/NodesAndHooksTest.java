package org.qferry.sites.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.qferry.sites.convert.Conversions.convert;
import static org.qferry.sites.convert.Conversions.file;
import static org.qferry.sites.convert.Conversions.lines;
import static org.qferry.sites.convert.Conversions.losses;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.Sites;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Release;

/** What a conversion makes of hardware, of the site's own programs, and of its times. */
class NodesAndHooksTest {
  private static final String QUEUE = "c q q queue_type=e, enabled=t, started=t\n";
  private static final String HOSTS =
      "HOST_NAME type model cpuf ncpus maxmem maxswp maxtmp server RESOURCES\nn1 linux Slow 10 8 16G - 100G Yes ()\n";

  private static String queue(String settings) {
    return "Begin Queue\nQUEUE_NAME=q\n" + settings.replace(';', '\n') + "\nEnd Queue\n";
  }

  @Test
  void aNodeGetsNoMoreCpusThanItHas() {
    Conversion torque =
        convert(
            "q",
            QUEUE,
            "p",
            "n1\n  np = 16\n  status = ncpus=8\nn2\n  np = 4\n  status = ncpus=8\n");
    assertThat(lines(torque, "slurm.conf"))
        .contains("NodeName=n1 CPUs=8 Weight=2", "NodeName=n2 CPUs=4 Weight=1");
    assertThat(losses(torque))
        .singleElement()
        .asString()
        .contains("the 8 CPUs that it has, not 16 slots");

    Conversion lsf =
        convert("lshosts", HOSTS, "lsb.hosts", "Begin Host\nHOST_NAME MXJ\nn1 16\nEnd Host");
    assertThat(lines(lsf, "slurm.conf")).anyMatch(line -> line.startsWith("NodeName=n1 CPUs=8 "));
  }

  @Test
  void temporaryDiskIsDeclaredOrElseNotAskedFor() {
    Conversion known = convert("lshosts", HOSTS, "lsb.queues", queue(""));
    assertThat(file(known, "slurm.conf")).contains("TmpDisk=102400");
    assertThat(file(known, "job_submit.lua")).doesNotContain("disk_unknown = true");
    assertThat(file(convert("q", QUEUE + "c n n1 np=1"), "job_submit.lua"))
        .contains("disk_unknown = true");
  }

  @ParameterizedTest
  @CsvSource({"N, 60, true", "Y, 60, false", "N, 60/Fast, true"})
  void aRunLimitThatWentByTheHostsSpeedIsAnnounced(
      String absolute, String limit, boolean announced) {
    Conversion conversion =
        convert(
            "lsf.shared",
            "Begin HostModel\nMODELNAME CPUFACTOR\nSlow 10\nFast 40\nEnd HostModel",
            "lsf.cluster.c",
            "Begin Host\nHOSTNAME model\nn1 Slow\nn2 "
                + (limit.contains("/") ? "Slow" : "Fast")
                + "\nEnd Host",
            "lsb.params",
            "Begin Parameters\nABS_RUNLIMIT=" + absolute + "\nEnd Parameters",
            "lsb.queues",
            queue("RUNLIMIT=" + limit));
    assertThat(losses(conversion).stream().anyMatch(loss -> loss.contains("4.0 times as long")))
        .isEqualTo(announced);
  }

  @Test
  void aMemoryLimitIsInTheSitesUnit() {
    Conversion conversion =
        convert(
            "lsf.conf",
            "LSF_UNIT_FOR_LIMITS=GB",
            "lsb.queues",
            queue(""),
            "lsb.resources",
            "Begin Limit\nPER_USER=all\nMEM=64\nEnd Limit");
    assertThat(lines(conversion, "sacctmgr.sh")).contains("every user GrpTRES=mem=65536");
  }

  @Test
  void aWeeklyReservationHasNoDaysOrHours() {
    Conversion conversion =
        convert(
            "q",
            QUEUE + "c n n1 np=1",
            "maui.cfg",
            "SRCFG[r] PERIOD=WEEK DAYS=MON,TUE STARTTIME=8:00 ENDTIME=17:00 HOSTLIST=n1 USERLIST=ann");
    assertThat(file(conversion, "scontrol.sh"))
        .contains("StartTime=Sun@00:00:00 Duration=7-00:00:00");
    assertThat(conversion.findings())
        .filteredOn(found -> found.message().startsWith("Maui ignores"))
        .hasSize(3);
  }

  @Test
  void serverAndQueueSettingsThatSlurmHasAreCarried() {
    Conversion conversion =
        convert(
            "q",
            QUEUE
                + "c n n1 np=1\ns s automatic_requeue_exit_code=99, kill_delay=5\ns q q kill_delay=60, resources_max.procct=4, resources_max.ncpus=16, resources_default.nodes=n1",
            "maui.cfg",
            "NODEACCESSPOLICY SINGLETASK");
    assertThat(lines(conversion, "slurm.conf")).contains("RequeueExit=99", "KillWait=60");
    assertThat(file(conversion, "job_submit.lua")).contains("max = { cpus = 4 }", "host = \"n1\"");
    assertThat(losses(conversion))
        .singleElement()
        .asString()
        .contains("may run several tasks on each");
  }

  @Test
  void windowsThatTouchBecomeOneAndADayRunsIntoTheNext() {
    assertThat(
            lines(
                convert("lsb.queues", queue("RUN_WINDOW=20:00-8:30 5:8:30-1:0:00")),
                "queue-windows.cron"))
        .filteredOn(line -> line.contains("scontrol"))
        .containsExactly(
            "30 8 * * 1,2,3,4 root scontrol update PartitionName=q State=DOWN",
            "0 20 * * 1,2,3,4 root scontrol update PartitionName=q State=UP");
  }

  @Test
  void memoryIsConfinedOnlyWhereItWasEnforced() {
    String nodes = "n1\n  np = 4\n  status = physmem=8gb\n";
    assertThat(lines(convert("p", nodes), "cgroup.conf")).containsExactly("ConstrainCores=yes");
    assertThat(
            lines(
                convert("p", nodes, "maui.cfg", "RESOURCELIMITPOLICY MEM:ALWAYS:CANCEL"),
                "cgroup.conf"))
        .contains("ConstrainRAMSpace=yes");
  }

  @Test
  void aScratchDirectoryMustBeTheSameOnAllNodes() {
    Conversion conversion =
        convert(
            "nodes",
            "n1 np=1\nn2 np=1",
            "n1.config",
            "$pbsserver h\n$tmpdir /a",
            "n2.config",
            "$pbsserver h\n$tmpdir /b");
    assertThat(conversion.files()).extracting(NewFile::name).doesNotContain("prolog", "epilog");
    assertThat(losses(conversion)).singleElement().asString().contains("not the same on all nodes");
  }

  @Test
  void laterReleasesCarryMore() {
    SiteReading site =
        Sites.of(
            "q",
            QUEUE + "c n n1 np=1",
            "maui.cfg",
            "CLASSCFG[q] MAXPS[USER]=6000\nSRCFG[r] STARTTIME=8:00 HOSTLIST=n1 CLASSLIST=q");
    assertThat(losses(Conversion.of(site))).hasSize(2);
    Conversion later = Conversion.of(site, Release.parse("25.11.2"));
    assertThat(losses(later)).isEmpty();
    assertThat(file(later, "sacctmgr.sh")).contains("MaxTRESRunMinsPerUser=cpu=100");
    assertThat(file(later, "scontrol.sh")).contains("AllowedPartition=q");
    assertThatIllegalArgumentException().isThrownBy(() -> Release.parse("21.08"));
  }

  @Test
  void theReportOpensWithAVerdictAndPutsWhatBearsOnAllJobsFirst() {
    assertThat(file(convert("q", QUEUE + "c n n1 np=x"), "report.html"))
        .contains("Not ready: 1 error");
    String report =
        file(
            convert(
                "q", QUEUE + "s q q resources_max.cput=60\ns s default_queue=q, server_name=h",
                "p", "n1\n  np = 4\n  status = physmem=8gb\n",
                "maui.cfg", "USERCFG[ann] MAXJOB=1,2 PRIORITY=5\nXFACTORWEIGHT 1"),
            "report.html");
    assertThat(report)
        .containsSubsequence(
            "Ready once you accept 3 differences, 1 of them for every job.",
            "Queues, old and new",
            "resources_max.cput = 60",
            "Every job",
            "XFACTORWEIGHT is dropped",
            "The jobs of one queue",
            "resources_max.cput is dropped",
            "or user",
            "MAXJOB is approximated",
            "No job");
  }
}
