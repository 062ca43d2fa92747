package org.qferry.e2e.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.qferry.e2e.TestSite;
import org.qferry.shims.text.Text;

/** What the recordings of Openlava leave out. */
class OpenlavaTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void versionsNeedNoServer() {
    TestSite.Result versions =
        site.run(
            "for command in '%s'/commands/lsf/*; do $command -V || exit; done; test ! -e \"$QFERRY_HOME\"/jobs.db"
                .formatted(TestSite.PACKAGE));

    assertThat(versions.status()).isZero();
    assertThat(versions.out()).isEmpty();
    assertThat(versions.err().lines())
        .hasSizeGreaterThan(20)
        .allMatch(line -> line.startsWith("OpenLava 4.0.0"));
  }

  @Test
  void reconfigTakesInAHostAndAQueueWithJobsRunningAndRefusesABrokenFile() {
    OpenlavaSite.start(site, "");
    site.sh("bsub -n 12 ./gate a; bsub ./gate b; badmin hclose -C 'bad fan' n03");

    site.sh(
        """
        sed -i '/^n03/a n04 Xeon linux 1 - (cs)' site/lsf.cluster.lab
        printf 'Begin Queue\\nQUEUE_NAME = fresh\\nEnd Queue\\n' >>site/lsb.queues
        badmin ckconfig; ! bqueues fresh; badmin reconfig; bsub -q fresh ./gate c""");
    assertThat(site.sh("bjobs -noheader -o 'stat queue first_host'"))
        .isEqualTo("RUN normal n01\nRUN normal n04\nRUN fresh n04");

    String line =
        site.sh(
            "sed -i 's/^PRIORITY .*= 50/PRIORITY = high/' site/lsb.queues; grep -n high site/lsb.queues | cut -d: -f1");
    for (String action : List.of("ckconfig", "reconfig")) {
      TestSite.Result broken = site.run("badmin " + action);
      assertThat(broken.status()).isEqualTo(255);
      assertThat(broken.out()).isEmpty();
      assertThat(broken.err()).contains("lsb.queues:" + line + ":");
    }
    assertThat(site.sh("bqueues -noheader short | xargs")).startsWith("short 50 Open:Active");
    assertThat(site.sh("bhosts -l n03")).contains("closed_Adm").contains("\"bad fan\"");
  }

  @Test
  void eachEndIsOneLineOfLsbAcctWhichBacctReadsAfterTheJobIsForgotten() {
    OpenlavaSite.start(site, "sed -i 's/^CLEAN_PERIOD.*/CLEAN_PERIOD = 0/' lsb.params");
    assertThat(site.run("bacct").err()).isEqualTo("No matching job found\n");

    site.sh(
        """
        bsub -J 'scan[1-2]' -P alpha -n 2 -m n02 'exit $((LSB_JOBINDEX * 3 - 3))'
        bsub -H true; bkill 102
        bsub -q hooks 'test -e again || { touch again; exit 99; }'""");
    site.awaitIdle();

    assertThat(site.sh("cut -d' ' -f4 \"$QFERRY_HOME/logdir/lsb.acct\" | sort | xargs"))
        .isEqualTo("101 101 102 103");
    assertThat(site.sh("grep ' 768 ' \"$QFERRY_HOME/logdir/lsb.acct\""))
        .contains(" 1 \"n02\" 2 \"n02\" \"n02\" 32 1.0 \"scan[1-2]\" ")
        .contains(" \"alpha\" 768 2 \"\" 2 ");
    assertThat(site.run("bjobs 101").err()).contains("not found");
    assertThat(site.sh("bacct"))
        .contains("done jobs:       2      Total number of exited jobs:     2");
    assertThat(site.sh("bacct -d -P alpha -C .-1,"))
        .contains("done jobs:       1      Total number of exited jobs:     0");
    assertThat(site.sh("bacct -l '101[2]'"))
        .contains("Job <101[2]>")
        .contains("Dispatched to 2 Hosts/Processors <n02> <n02>;")
        .contains("Completed <exit>.");

    TestSite.Result torn =
        site.run(
            "{ echo '\"JOB_FINISH\" \"40\" 17'; cat \"$QFERRY_HOME/logdir/lsb.acct\"; } >old; bacct -b -f old");
    assertThat(torn.err()).startsWith("bacct: old:1:");
    assertThat(torn.out()).contains("done jobs:       2");
  }

  @Test
  void commandsRunAroundAJobOfAnyDialectAtItsQueuesNiceValue() throws IOException {
    OpenlavaSite.start(
        site,
        "sed -i '/^QUEUE_NAME *= hooks/,/^End/ { s/^NICE.*/NICE = 19/; s,\\$LS_SUBCWD,%s, }' lsb.queues"
            .formatted(site.directory()));

    site.run(
        "bsub -K -q hooks -J a -E 'echo E >>hooks.log' -Ep 'echo Ep $LSB_JOBEXIT_STAT >>hooks.log' 'nice >>hooks.log; exit 1'");
    site.sh("sbatch --wait -p hooks --wrap 'echo slurm >>hooks.log'");

    assertThat(site.read("hooks.log").lines().map(String::strip))
        .containsExactly(
            "pre hooks a", "E", "19", "Ep 256", "post hooks a 256", "pre", "slurm", "post   0");
    site.sh("bsub -o out -E false true");
    site.await("bjobs -p | grep pre-exec");
    assertThat(site.directory().resolve("out")).doesNotExist();
  }

  @Test
  void bmodKeepsWhatGoesWithAChangedOptionAndSwapsTheQueuesDefaults() {
    OpenlavaSite.start(site, "");
    String facts = "bjobs -noheader -o 'name queue runtimelimit exec_host output_file' 101";

    site.sh(
        "bsub -H -q short -J old -n 2 -R 'span[ptile=1]' -o a true; bmod -n 3 -oo b -q normal -J -Wn 101");
    assertThat(site.sh(facts)).isEqualTo("-Wn normal - - b");
    site.sh("bmod -q short -W 5 101; bmod -Wn -Jn 101; bresume 101");
    site.awaitIdle();
    assertThat(site.sh(facts)).isEqualTo("true short 15.0 n01:n02:n03 b");

    site.sh("bsub -J 'a[1-4]%1' ./gate; bmod -J %3 102");
    assertThat(site.sh("bjobs -noheader -r | wc -l")).isEqualTo("3");
    assertThat(site.run("bmod -K 102").err())
        .isEqualTo("bmod: -K can be given only to bsub. Job not modified.\n");
  }

  @Test
  void orderSortsTheHostsThatSelectAllows() {
    OpenlavaSite.start(site, "");
    assertThat(site.sh("bhosts -noheader -R 'lic>2 && maxslots>0' | cut -c1-3 | xargs"))
        .isEqualTo("n01 n02 n03");
    assertThat(site.run("bhosts -R 'lic>3'").err())
        .isEqualTo("Not enough host(s) currently eligible\n");
    site.sh("bsub -K -R 'select[lic>0] rusage[lic=1]' true");
    site.sh("bsub -m n01 ./gate; bsub -m n02 -n 2 ./gate");

    assertThat(
            site.sh(
                "for by in slots -slots r15s:pg; do bsub -I -R \"order[$by]\" 'echo $LSB_HOSTS' | tail -1; done"))
        .isEqualTo("n03\nn02\nn03");
  }

  @Test
  void bpeekFollowsAJobToItsLastLine() throws Exception {
    site.sh("bsub -o out -e err 'echo first; echo bad >&2; ./gate a; echo last'");
    site.await("test -e up.a");
    assertThat(site.sh("bpeek"))
        .isEqualTo("<< output from stdout >>\nfirst\n\n<< output from stderr >>\nbad");

    Process following = site.builder("bpeek -f 1 >seen").start();
    site.await("grep first seen");
    site.sh("touch go");

    assertThat(following.waitFor()).isZero();
    assertThat(site.read("seen")).endsWith("first\nlast\n");
  }

  @Test
  void bhistTellsOfSuspensionARequeueAndAKill() {
    site.sh("bsub ./gate a");
    site.await("rm up.a");
    site.sh("bstop 1; bresume 1; brequeue 1");
    site.await("rm up.a");
    site.sh("bkill 1");
    site.awaitIdle();

    assertThat(site.sh("bhist -UF 1 | sed -n 's/^.\\{19\\}: \\([A-Za-z]*\\).*/\\1/p' | xargs"))
        .isEqualTo(
            "Submitted Dispatched Suspended Suspended Running Signal Pending Dispatched Starting Running Signal Exited");
  }

  @Test
  void eachCommandCanTeachItsSlurmEquivalent() {
    OpenlavaSite.start(site, "");

    TestSite.Result taught =
        site.run(
            """
        export QFERRY_TEACH=1
        bsub -H -q short -J 'a[1-2]' -W 10 true; bmod -W 5 101; bresume '101[2]'; bjobs -u all -p -q short; bkill '101[1]'; bhosts rack1; badmin qinact short""");

    assertThat(taught.out()).doesNotContain("slurm:");
    assertThat(taught.err().lines().findFirst().orElseThrow())
        .startsWith("slurm: sbatch ")
        .contains("--partition=short", "--array=1-2");
    assertThat(taught.err().lines().skip(1))
        .containsExactly(
            "slurm: scontrol update JobId=101 TimeLimit=00:05:00",
            "slurm: scontrol release 101_2",
            "slurm: squeue --states=PD --partition=short",
            "slurm: scancel 101_1",
            "slurm: sinfo --Node --long --nodes=n01,n02",
            "slurm: scontrol update PartitionName=short State=DOWN");
  }

  @Test
  void theInformationCommandsDescribeASiteThatIsOnlyThisMachine() {
    String host = site.sh("lsid | sed -n 's/My master name is //p'");

    for (String command :
        List.of(
            "bhosts",
            "bhosts -l",
            "lshosts -w",
            "lshosts -l",
            "lsload -l",
            "lsadmin showconf lim")) {
      assertThat(site.sh(command)).as(command).contains(Text.head(host, 18));
    }
    assertThat(site.sh("bqueues -l; bparams -l; busers all; lsinfo"))
        .contains("QUEUE: batch", "DEFAULT_QUEUE = batch", "MODEL_NAME");
    assertThat(site.run("bmgroup").err()).isEqualTo("No user/host group defined in the system\n");
  }
}
