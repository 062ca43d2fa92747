package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.w3c.dom.Document;

/** What the transcripts of Torque and Maui cannot show. */
class TorqueTest {
  @RegisterExtension final TestSite site = new TestSite();

  private void copyRecordedSite() {
    site.sh("cp -r \"$EXAMPLES/../conformance/torque/site\" site && chmod -R u+w site");
  }

  @Test
  void versionNeedsNoServer() {
    assertThat(site.sh("qsub --version; pbsnodes --version; showq --version"))
        .isEqualTo("Version: 6.1.3\nVersion: 6.1.3\nmaui client version 3.3.2");
    assertThat(site.home()).doesNotExist();
  }

  @Test
  void markupStaysTextInXml() throws Exception {
    site.sh(
        """
        qsub -h -N '</Job_Name><x>&amp;]]>' -A '<!--a' -v $'V=<b>\\001' gate
        pbsnodes -N '<note>&' "$(pbsnodes | head -n 1)"
        qstat -x > jobs.xml; pbsnodes -x > nodes.xml
        """);
    Document jobs = xml("jobs.xml");
    assertThat(jobs.getElementsByTagName("Job_Name").item(0).getTextContent())
        .isEqualTo("</Job_Name><x>&amp;]]>");
    assertThat(jobs.getElementsByTagName("Account_Name").item(0).getTextContent())
        .isEqualTo("<!--a");
    assertThat(jobs.getElementsByTagName("x").getLength()).isZero();
    assertThat(xml("nodes.xml").getElementsByTagName("note").item(0).getTextContent())
        .isEqualTo("<note>&");
  }

  @Test
  void showbfOffersNoProcessorsOfAStandingReservation() {
    site.sh("qferry start --site \"$EXAMPLES/../conformance/maui/site\"");
    assertThat(site.sh("showbf").lines().filter(line -> line.contains("procs available")))
        .containsExactly(" 12 procs available with no timelimit");
  }

  private Document xml(String name) throws Exception {
    return DocumentBuilderFactory.newDefaultInstance()
        .newDocumentBuilder()
        .parse(site.directory().resolve(name).toFile());
  }

  @Test
  void theSubmitFilterRewritesOrRefusesAScript() throws IOException {
    copyRecordedSite();
    site.write("site/torque.cfg", "SUBMITFILTER /usr/local/no-such-place/filter\n");
    site.write(
        "site/filter",
        """
        #!/bin/sh
        case "$*" in *forbidden*) echo 'not that name' >&2; exit 255 ;; *broken*) exit 3 ;; esac
        echo '#PBS -A filtered'
        sed s/before/after/
        """);
    site.sh("chmod +x site/filter; qferry start --site site; echo 'echo before' > job");

    site.sh("qsub -W block=true -o one job; qsub -W block=true -o two < job");
    assertThat(site.read("one") + site.read("two")).isEqualTo("after\nafter\n");
    assertThat(site.sh("qselect -A filtered")).isEqualTo("0.head\n1.head");

    TestSite.Result refused = site.run("qsub -N forbidden job");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err())
        .startsWith("not that name\nqsub: Your job has been administratively rejected");
    assertThat(site.run("qsub -N broken job").err())
        .contains("submit filter returned an error code");
    assertThat(site.run("qsub missing").err()).contains("script file 'missing' cannot be loaded");
    assertThat(site.sh("qselect | wc -l")).isEqualTo("2");
  }

  @Test
  void theAccountingLogHasEachStepOnceAndOutlastsTheJob() {
    copyRecordedSite();
    site.sh(
        """
        qferry start --site site
        qsub -A 'a b;c' -l nodes=n01:ppn=2 -N first <<< "$PWD/gate; exit 3"
        qhold 0; qsub -W depend=afterok:0 gate; qsub -h gate; qdel 2; touch go
        """);
    site.awaitIdle();
    assertThat(
            site.sh(
                "cut -d';' -f2,3 \"$QFERRY_HOME\"/server_priv/accounting/* | grep -v ^Q | sort | xargs"))
        .isEqualTo("A;1.head D;2.head E;0.head S;0.head");
    assertThat(site.sh("grep -h ';0.head;' \"$QFERRY_HOME\"/server_priv/accounting/*"))
        .matches(
            "(?s)\\d\\d/\\d\\d/\\d{4} [\\d:]{8};Q;0.head;queue=batch\n.*;Q;0.head;queue=short\n.*")
        .contains(
            " account=a_b_c jobname=first queue=short ",
            " exec_host=n01/0-1 ",
            " total_execution_slots=2 ",
            " Exit_status=3 ");
    assertThat(site.sh("tracejob 0"))
        .contains("Job: 0.head", "Holds set at request of", "Job Run on n01/0-1");
    assertThat(site.sh("qdel -p 0; ! qstat 0; tracejob -n 2 0")).contains("Exit_status=3");
  }

  @Test
  void anInteractiveJobGetsATerminalAndTheCallersDisplay() throws IOException {
    site.write(
        "keys",
        "test -t 0 && echo \"on $(tty | cut -c1-9) in $PBS_ENVIRONMENT for $DISPLAY\"\nexit\n");
    // The keys are typed once the job is there to read them.
    String screen =
        site.sh(
            """
        mkfifo typed
        DISPLAY=:7 script -qefc 'qsub -I -X' screen < typed > /dev/null &
        exec 3> typed
        until grep -qs ready screen; do kill -0 $!; sleep 0.05; done
        cat keys >&3; wait $!; cat screen
        """);
    assertThat(screen)
        .contains(
            "qsub: waiting for job 1.", "on /dev/pts/ in PBS_INTERACTIVE for :7", " completed");
  }

  @Test
  void qpeekShowsARunningJobsOutput() {
    site.sh("qsub <<< \"seq 12; echo oops >&2; $PWD/gate\"");
    site.await("test -e up.");
    assertThat(site.sh("{ qpeek 1 | wc -l; qpeek -h -2 1; qpeek -3 1; qpeek -e 1; } | xargs"))
        .isEqualTo("12 1 2 10 11 12 oops");
  }

  @Test
  void qalterMovesOutputButANewNameDoesNot() throws IOException {
    site.write("job", "echo out; echo err >&2\n");
    site.sh(
        """
        qsub -h -N old job; qalter -N new 1
        qsub -h -N joined -j oe job; mkdir sub; (cd sub; qalter -j n -e errors 2)
        qsub -h -N array -t 1-2 job; qalter -j oe -o log -t %1 3
        qalter -h n 1 2 3
        """);
    site.awaitIdle();
    assertThat(site.sh("grep . old.* joined.* sub/* log* | xargs"))
        .isEqualTo(
            "old.e1:err old.o1:out joined.o2:out sub/errors:err log-1:out log-1:err log-2:out log-2:err");
  }

  @Test
  void qselectComparesValuesAndNotSpellings() {
    site.sh(
        "qsub -h -l walltime=90,mem=2mb -p 5 gate; qsub -h -l walltime=1:00:00,mem=1gb -r n gate");
    assertThat(
            site.sh(
                "for t in '-l walltime.gt.10:00' '-l mem.le.2048kb' '-p .ge.1' '-r n'; do qselect $t; done | cut -d. -f1 | xargs"))
        .isEqualTo("2 1 1 2");
  }

  @Test
  void pbsdshPassesOnAFailure() throws IOException {
    copyRecordedSite();
    site.write("job", "pbsdsh -s sh -c 'echo $PBS_VNODENUM; exit $PBS_NODENUM'\n");
    assertThat(
            site.run(
                    "qferry start --site site; qsub -W block=true -j oe -o out -l nodes=n01:ppn=2+n02 job")
                .status())
        .isEqualTo(1);
    assertThat(site.read("out")).isEqualTo("0\n1\n2\npbsdsh: task 2 exit status 1\n");
  }

  @Test
  void teachingAddsSlurmsCommandToStderrOnly() {
    TestSite.Result taught =
        site.run(
            "export QFERRY_TEACH=1; qsub -h -l walltime=10:00 gate | cut -d. -f1; qstat -u nobody; qrls -h us 1; qdel 1");
    assertThat(taught.out()).isEqualTo("1\n");
    assertThat(taught.err())
        .matches(
            "slurm: sbatch .*--time=(00:)?10:00.* gate\nslurm: squeue --user=nobody\nslurm: scontrol release 1\nslurm: scancel 1\n");
    assertThat(site.run("qstat").err()).isEmpty();
  }

  @Test
  void mauiSchedulesGpusAndProcsAndObeysItsAdmin() {
    copyRecordedSite();
    site.sh(
        """
        qferry start --site site
        qsub -W block=true -o gpus -l nodes=1:gpus=2 <<< 'cat $PBS_GPUFILE'
        qsub -W block=true -o procs -l procs=6 <<< 'wc -l < $PBS_NODEFILE'
        qsub -l nodes=3:ppn=4 <<< "$PWD/gate"; qsub gate; qsub gate; qsub gate
        setspri 5 4; sethold -s 5; sethold -b 5; releasehold -b 5
        setres -n later -s +1:00:00 -d 2:00 'n0[12]'
        qferry stop
        """);
    assertThat(site.sh("cat gpus procs | xargs")).isEqualTo("n03-gpu0 n03-gpu1 6");
    assertThat(site.sh("showq | awk '/^[0-9]+  / { print $1, $3 }' | xargs"))
        .isEqualTo("2 Running 4 Idle 3 Idle 5 SystemHold");
    assertThat(site.sh("showres later | awk '/^later/ { print $1, $6, $7 }'"))
        .isEqualTo("later.0 2:00:00 2/8");
    assertThat(site.run("qrun -H n01 3").err())
        .startsWith("qrun: Resource temporarily unavailable");
    site.sh("qdel 3 4 5");
  }

  /**
   * The field report: after an upgrade, Maui lost the moms' arch, and ignored SRCFG lines without a
   * word.
   */
  @Test
  void archFlowsFromTheMomsToPlacementAndToSlurm() {
    copyRecordedSite();
    site.sh("qferry start --site site");
    assertThat(site.sh("pbsnodes -a | grep -o 'arch=[a-z0-9]*' | xargs"))
        .isEqualTo("arch=xeon24 arch=xeon24 arch=amd64 arch=amd64");
    assertThat(site.sh("diagnose -n | awk '/^n0/ { print $9 }' | xargs"))
        .isEqualTo("xeon24 xeon24 amd64 amd64");
    site.sh(
        "for how in '-q amd64' '-q amd64 -l arch=xeon24'; do qsub -W block=true $how -o out <<< 'cat $PBS_NODEFILE'; cat out >> hosts; done");
    assertThat(site.sh("cat hosts")).matches("n03\nn0[12]");
    assertThat(site.sh("showconfig | grep SRCFG"))
        .contains("SRCFG[physics]", "GROUPLIST=phys", "HOSTLIST=n04");

    assertThat(site.run("qferry convert site -o slurm").status()).isLessThan(2);
    assertThat(site.sh("grep '^NodeName=.*n0.*3' slurm/slurm.conf"))
        .containsPattern("Features?=\\S*amd64");
    assertThat(site.sh("cat slurm/job_submit.lua")).contains("defaults = { arch = \"amd64\" }");

    site.sh(
        """
        printf '%s\\n' 'set queue long resources_default.arch = sparc' 'set queue short resources_default.arch' >> site/qmgr.conf
        echo 'SRCFG[physics] HOSTLSIT=n03' >> site/maui.cfg
        """);
    assertThat(site.run("qferry doctor site").err())
        .contains("[arch-without-nodes]", "[no-value]", "HOSTLSIT is not a known setting");
  }
}
