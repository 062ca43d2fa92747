package org.qferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Commands that wait for a job outlast their server. */
class ResumeTest {
  @RegisterExtension final TestSite site = new TestSite();

  /** Its streams go to NAME.out and NAME.err, and then its status to NAME.status. */
  private void inBackground(String name, String command) {
    site.sh(
        "{ set +e; { %2$s; } >%1$s.out 2>%1$s.err; echo $? >%1$s.part; mv %1$s.part %1$s.status; } >/dev/null 2>&1 &"
            .formatted(name, command));
  }

  private String statusOf(String name) {
    site.await("test -e " + name + ".status");
    return site.sh("cat " + name + ".status");
  }

  private void killServer() {
    long pid = site.serverPid();
    site.sh("kill -KILL " + pid);
    site.await("! grep -q qferry /proc/" + pid + "/cmdline");
  }

  @Test
  void eachEndsWithItsJobsStatusThoughTheSiteForgetsJobsAtOnce() throws IOException {
    site.startWith(4, 100, "MinJobAge=1");
    inBackground("bsub", "bsub -K -o /dev/null 'echo >>ran; ./gate a; exit 3'");
    inBackground("qsub", "echo 'echo >>ran; ./gate b; exit 4' | qsub -d . -W block=true");
    inBackground("sbatch", "sbatch --wait --wrap 'echo >>ran; ./gate c; exit 5'");
    site.await("test -e up.a -a -e up.b -a -e up.c -a -s bsub.out -a -s qsub.out -a -s sbatch.out");

    site.sh("qferry stop; qferry start");
    killServer();
    // Nothing else starts the next server.
    site.sh("touch go");

    assertThat(statusOf("bsub") + statusOf("qsub") + statusOf("sbatch")).isEqualTo("345");
    assertThat(site.read("ran")).hasLineCount(3);
    assertThat(site.sh("cat {bsub,qsub,sbatch}.out")).hasLineCount(3);
    assertThat(site.sh("cat {bsub,qsub,sbatch}.err"))
        .isEqualTo("<<Waiting for dispatch ...>>\n<<Job is finished>>\r");
  }

  @Test
  void runShowsEveryLineOfAnArrayOnce() throws IOException {
    site.startWith(3, 100);
    site.write(
        "array",
        """
        #!/bin/bash
        #SBATCH --array=1-3 -o /dev/null -e errors
        n=$SLURM_ARRAY_TASK_ID
        seq $((n * 100000)) $((n * 100000 + 49999)); echo "before $n" >&2
        [ $n != 2 ] || ./gate $n
        seq $((n * 100000 + 50000)) $((n * 100000 + 99999)); echo "after $n" >&2
        exit $((n == 1 ? 7 : 0))
        """);
    inBackground("run", "qferry run array");
    site.await("grep -x 249999 run.out && grep 'before 2' run.err");
    site.awaitOutput("squeue -h -o %i", "1_2");

    killServer();
    site.sh("touch go");

    assertThat(statusOf("run")).isEqualTo("7");
    assertThat(site.sh("seq 100000 399999 | cmp - run.out; cat run.err"))
        .isEqualTo(
            IntStream.rangeClosed(1, 3)
                .mapToObj(n -> "before " + n + "\nafter " + n)
                .collect(joining("\n")));
    site.awaitOutput("ls \"$QFERRY_HOME/spool\"", "");
  }

  @Test
  void followersGoOnWhereTheyWere() throws IOException {
    site.startWith(1, 100);
    site.sh("bsub -o out 'seq 20; ./gate a; echo 21; ./gate b; echo 22; ./gate c'");
    site.await("test -e up.a");
    inBackground("bpeek", "bpeek -f");
    inBackground("qpeek", "qpeek -f -2 1");
    site.await("grep 20 bpeek.out && grep 20 qpeek.out");
    site.sh("touch go.a");
    site.await("grep 21 bpeek.out && grep 21 qpeek.out");

    killServer();
    site.sh("touch go.b; qferry start");
    site.await("grep 22 bpeek.out && grep 22 qpeek.out");
    site.sh("touch go");

    assertThat(statusOf("bpeek") + statusOf("qpeek")).isEqualTo("00");
    assertThat(site.sh("xargs <qpeek.out")).isEqualTo("19 20 21 22");
    assertThat(site.sh("tail -n +2 bpeek.out")).isEqualTo(site.sh("seq 22"));
  }

  @Test
  void interactiveJobsAndStepsThatHaveYetToStartStillDo() throws IOException {
    site.startWith(1, 100);
    site.sh(
        "sbatch -o steps --wrap 'srun ./gate a & until [ -e up.a ]; do sleep 0.05; done; srun echo second; wait'");
    site.await("test -e up.a");
    inBackground("srun", "srun sh -c 'echo hello; exit 6'");
    site.await("grep queued srun.err");

    killServer();
    site.sh("touch go");

    assertThat(statusOf("srun")).isEqualTo("6");
    assertThat(site.read("srun.out")).isEqualTo("hello\n");
    assertThat(site.sh("cat srun.err steps"))
        .isEqualTo(
            """
 srun: job 2 queued and waiting for resources
 srun: job 2 has been allocated resources
 srun: error: n1: task 0: Exited with exit code 6
 second""");
  }

  @Test
  void aCommandFromBeforeAnUpgradeEndsUnderTheNewServerAndLeavesItInPlace() throws IOException {
    site.write("job", "echo one; ./gate a; echo two; ./gate b; echo three; exit 9\n");
    site.sh("cp -a '" + TestSite.PACKAGE + "' new && printf 0123456789abcdef >new/lib/build-id");
    inBackground("run", "qferry run job");
    site.await("grep one run.out");

    String upgraded = site.sh("new/bin/qferry start | grep ^pid:");
    site.sh("touch go.a");
    site.await("grep two run.out");
    assertThat(site.sh("new/bin/qferry status | grep ^pid:")).isEqualTo(upgraded);
    site.sh("new/bin/qferry stop; touch go");

    assertThat(statusOf("run")).isEqualTo("9");
    assertThat(site.sh("xargs <run.out")).isEqualTo("one two three");
  }

  @Test
  void aJobOfAnotherBackEndIsNotTakenForItsOwn() {
    inBackground("bsub", "bsub -K -H true");
    site.await("test -s bsub.out");

    site.run("QFERRY_SLURM_BIN=$PWD qferry start --backend slurm");

    assertThat(statusOf("bsub")).isEqualTo("75");
    assertThat(site.sh("qferry start --backend builtin; cat bsub.err"))
        .contains("1 waiting", "back end is now slurm, so job 1 cannot be waited for");
  }
}
