package org.qferry.e2e.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.qferry.e2e.TestSite;

/** What IBM LSF has and Openlava lacks, and so no recording covers. */
class IbmFormsTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void ooAndEoOverwriteAndEnvChoosesTheVariables() throws IOException {
    site.sh(
        """
        echo old | tee o e
        export KEPT=1 DROPPED=2
        show='echo "[$KEPT|$DROPPED|$NEW]"; echo problem >&2'
        bsub -K -oo o -eo e -env "all, ~DROPPED, NEW='a, b'" "$show"
        bsub -K -o none -env none "$show"
        bsub -K -o named -env DROPPED "$show"
        """);

    assertThat(site.read("o")).startsWith("Sender:").contains("[1||a, b]");
    assertThat(site.read("e")).isEqualTo("problem\n");
    assertThat(site.read("none")).contains("\n[||]\n");
    assertThat(site.read("named")).contains("\n[|2|]\n");
  }

  @Test
  void sizesTakeSuffixesOrTheSitesUnit() {
    OpenlavaSite.start(site, "echo LSF_UNIT_FOR_LIMITS=GB >>lsf.conf");

    site.sh("bsub -K -M 2 'ulimit -m >bare'; bsub -K -M 300MB 'ulimit -m >suffixed'");
    site.sh(
        "bsub -m n01 -R 'rusage[mem=1]' ./gate; bsub -m n02 -n 2 -R 'rusage[mem=512MB/job]' ./gate");

    assertThat(site.sh("cat bare suffixed")).isEqualTo("2097152\n307200");
    assertThat(site.sh("bhosts -l n01 n02 | awk '$1 == \"Reserved\" && NF == 12 { print $12 }'"))
        .isEqualTo("1024M\n512M");
    assertThat(site.sh("bjobs -noheader -o 'memlimit memlimit:8:M delimiter=\",\"' 101"))
        .isEqualTo("2 G,2048.00M");
    assertThat(site.sh("lsadmin showconf lim")).contains("\tLSF_UNIT_FOR_LIMITS = GB");
    assertThat(site.sh("bparams -a")).contains("\tMAX_JOB_ARRAY_SIZE = 1000");
  }

  @Test
  void toolsFindTheUnitInEffectUnderLsfEnvdir() {
    String unit =
        "LSF_ENVDIR=/old; eval \"$(qferry env lsf)\"; sed -n /UNIT/p \"$LSF_ENVDIR/lsf.conf\"";
    OpenlavaSite.start(site, "echo 'LSF_UNIT_FOR_LIMITS=\"GB\" # big' >>lsf.conf");
    assertThat(site.sh(unit)).isEqualTo("LSF_UNIT_FOR_LIMITS=GB");

    site.sh("sed -i s/GB/MB/ site/lsf.conf; badmin reconfig");
    assertThat(site.sh(unit)).isEqualTo("LSF_UNIT_FOR_LIMITS=MB");

    site.sh("qferry start --this-machine");
    assertThat(site.sh(unit)).isEmpty();
    assertThat(site.sh("qferry env torque")).doesNotContain("LSF_ENVDIR");
  }

  @Test
  void gpuNnodesAndAffinityShapeTheJobAtAnOpenlavaSite() {
    OpenlavaSite.start(site, "");

    site.sh(
        """
        bsub -K -nnodes 2 'cat $LSB_DJOB_HOSTFILE >nodes'
        bsub -K -n 3 -R 'span[ptile=2]' 'cat $LSB_DJOB_HOSTFILE >slots'
        bsub -m n01 -n 2 -R 'affinity[core(2)]' ./gate
        bsub -gpu num=2:mode=shared ./gate
        bsub -gpu - true
        """);

    assertThat(site.sh("xargs <nodes; xargs <slots")).isEqualTo("n01 n02\nn01 n01 n02");
    assertThat(site.sh("bjobs -noheader -o 'exec_host nalloc_slot pend_reason'").lines())
        .containsExactly(
            "2*n01 4 -",
            "n03 1 -",
            "- - Job's requirements for reserving resource (gpu) not satisfied");
    assertThat(site.sh("bhosts -w n01")).contains("closed_Full");
  }

  @Test
  void gpuHandsOutCardsWhereTheSiteHasThem() throws IOException {
    site.startWith(2, 1000, "GresTypes=gpu", "NodeName=n2 CPUs=2 RealMemory=1000 Gres=gpu:3");

    site.sh("bsub -K -n 2 -gpu num=1/task 'echo $LSB_HOSTS $CUDA_VISIBLE_DEVICES >seen'");

    assertThat(site.read("seen")).isEqualTo("n2 n2 0,1\n");
  }

  @Test
  void xfPassesTheDisplayOnOrSaysThatThereIsNone() {
    assertThat(site.run("DISPLAY=:7 bsub -I -XF -env none 'echo $DISPLAY'").out())
        .endsWith("\n:7\n");
    assertThat(site.run("bsub -I -XF true").err())
        .contains("needs DISPLAY")
        .endsWith("Job not submitted.\n");
  }

  @Test
  void gChoosesWhichGroupsShareAJobDrawsOn() {
    OpenlavaSite.start(
        site,
        """
        sed -i "s/^chemists .*/chemists ($(id -un))/; s/^physicists .*/physicists ($(id -un))/; s/^staff .*/staff (nobody)/" lsb.users
        sed -i 's/^FAIRSHARE.*/FAIRSHARE = USER_SHARES[[chemists,1] [physicists,3]]/' lsb.queues""");

    site.sh(
        "badmin qinact fair; for g in chemists physicists; do bsub -q fair -G $g -J 'a[1-12]' sleep 600; done; badmin qact fair");

    assertThat(site.sh("for g in chemists physicists; do bjobs -noheader -r -G $g | wc -l; done"))
        .isEqualTo("3\n9");
    assertThat(site.run("bsub -G staff true").err())
        .isEqualTo("User not in the specified user group. Job not submitted.\n");
    assertThat(site.run("bsub -G nosuch true").err())
        .isEqualTo("Bad user group name. Job not submitted.\n");
  }

  @Test
  void aNamedScriptsDirectivesCountOnlyIfTheSiteSaysSo() throws IOException {
    OpenlavaSite.start(site, "");
    site.write("j", "\uFEFF#!/bin/sh\r\n#BSUB -q short\r\necho \"$LSB_QUEUE $1\" >seen\r\n");

    assertThat(site.sh("bsub -H ./j")).endsWith("default queue <normal>.");
    assertThat(site.sh("script -qec 'bsub -H ./j' /dev/null"))
        .contains("./j:2:1: warning:")
        .contains("bsub < FILE");
    site.sh(
        "echo LSB_BSUB_PARSE_SCRIPT=Y >>site/lsf.conf; lsadmin reconfig; bsub -K j 'an argument'");

    assertThat(site.read("seen")).isEqualTo("short an argument\n");
    assertThat(site.sh("bsub -K true")).endsWith("default queue <normal>.");
    assertThat(site.sh("LSB_BSUB_PARSE_SCRIPT=N bsub -H ./j")).endsWith("default queue <normal>.");
  }

  @Test
  void bjobsGivesWidthsJsonAndTheWideTable() throws IOException {
    OpenlavaSite.start(site, "");
    assertThat(site.run("bjobs -a -w -W")).isEqualTo(new TestSite.Result(0, "", "No job found\n"));
    assertThat(
            site.sh(
                "for set in Y N ''; do for o in '' '-o jobid' 999; do LSB_BJOBS_CONSISTENT_EXIT_CODE=$set bjobs $o 2>/dev/null && echo 0 || echo $?; done; done | xargs"))
        .isEqualTo("255 255 255 0 0 255 255 0 255");
    site.sh("bsub -K -J 'say \"hi\" \\' 'exit 3' || true; bsub -J a-long-name -n 2 -W 60 ./gate a");
    site.await("test -e up.a");

    assertThat(site.sh("bjobs -o \"jobid:-6 name:6 queue:3 stat: max_req_proc delimiter='|'\""))
        .isEqualTo(" JOBID|JOB_NA|QUE|STAT |MAX_REQ_PROC\n   102|*-name|nor|RUN  |2");
    assertThat(site.sh("LSB_BJOBS_FORMAT='id %complete time_left' bjobs -noheader"))
        .matches("102 \\d+\\.\\d\\d% L 0:5\\d L");

    JsonNode json =
        new ObjectMapper()
            .readTree(site.sh("bjobs -json -o 'JOBID name exit_code EXIT_REASON' -a 101 99"));
    assertThat(json.toString())
        .isEqualTo(
            """
        {"COMMAND":"bjobs","JOBS":2,"RECORDS":[{"JOBID":"101","JOB_NAME":"say \\"hi\\" \\\\","EXIT_CODE":"3","EXIT_REASON":""},\
        {"JOBID":"99","ERROR":"Job <99> is not found"}]}""");
    assertThat(new ObjectMapper().readTree(site.sh("bjobs -json -o stat -p")).get("RECORDS"))
        .isEmpty();
    assertThat(new ObjectMapper().readTree(site.sh("bjobs -json -a -o all")).get("RECORDS"))
        .hasSize(2);

    assertThat(site.sh("bjobs -w -W 102 | tr -s ' '"))
        .matches(
            """
        JOBID USER STAT QUEUE FROM_HOST EXEC_HOST JOB_NAME SUBMIT_TIME PROJ_NAME CPU_USED MEM SWAP PIDS START_TIME FINISH_TIME
        102 \\S+ RUN normal \\S+ n01:n01 a-long-name (\\d\\d/\\d\\d-[\\d:]{8}) default 000:[\\d:.]{8} \\d+ 0 \\d+ [-/:\\d]{14} -""");
  }

  @Test
  void blaunchStartsTasksOnTheJobsHosts() throws IOException {
    OpenlavaSite.start(site, "");
    site.write(
        "j",
        """
        #BSUB -n 3 -R span[ptile=2]
        who='echo $LSF_PM_TASKID:$SLURMD_NODENAME'
        blaunch "$who" | sort | xargs
        blaunch -n n02 "$who"
        blaunch -z 'n02 n01 n02' "$who" | sort | xargs
        blaunch -u $LSB_DJOB_HOSTFILE -no-shell echo '$kept' | xargs
        echo piped | blaunch n01 cat
        blaunch -z 'n01 n02' 'exit $LSF_PM_TASKID' 2>/dev/null; echo status $?
        blaunch -z n03 true 2>&1; echo status $?
        """);

    assertThat(site.sh("qferry run j").lines())
        .containsExactly(
            "1:n01 2:n01 3:n02",
            "1:n02",
            "1:n02 2:n02 3:n01",
            "$kept $kept $kept",
            "piped",
            "status 2",
            "blaunch: host <n03> is not allocated to job <101>",
            "status 255");
    assertThat(site.run("blaunch true").err()).contains("only inside a job");
  }
}
