package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The main job: {@code qferry run}, on this machine's own site. */
class RunTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void runsTheExamplesOfAllThreeDialectsFromAColdStart() throws IOException {
    assertThat(site.sh("qferry run \"$EXAMPLES/hello.pbs\""))
        .matches("Hello from Torque job 1\\.\\S+, with 1 slot on \\S+");
    assertThat(site.sh("qferry run \"$EXAMPLES/hello.lsf\""))
        .matches("Hello from LSF job 2, with 1 slot on \\S+");
    assertThat(site.sh("qferry run \"$EXAMPLES/hello.sbatch\""))
        .matches("Hello from Slurm job 3, with 1 task on \\S+");

    assertThat(site.read("hello.o1")).startsWith("Hello from Torque");
    assertThat(site.read("hello.2.out"))
        .contains("Successfully completed.")
        .contains("Hello from LSF");
    assertThat(site.read("slurm-3.out")).startsWith("Hello from Slurm");
    site.awaitOutput("ls \"$QFERRY_HOME/spool\"", "");
  }

  @Test
  void aJobSubmitsAnotherThoughNoCommandIsOnItsSubmittersPath() throws IOException {
    assertThat(site.sh("q=$(command -v qferry); PATH=/usr/bin:/bin $q run \"$EXAMPLES/chain.pbs\""))
        .matches("Job 1\\.\\S+ has submitted 2\\.\\S+");

    site.awaitIdle();
    assertThat(site.read("second.o2")).startsWith("Hello from the second job, 2.");
  }

  @Test
  void keepsStreamsArgumentsAndExitStatus() throws IOException {
    site.write("j", "#!/bin/sh\n#PBS -N j\nprintf '[%s]' \"$@\"; echo problem >&2; exit 7\n");

    assertThat(site.run("qferry run j 'a b' --help '$(x)'"))
        .isEqualTo(new TestSite.Result(7, "[a b][--help][$(x)]", "problem\n"));
  }

  @Test
  void showsAnArraysElementsInOrderAndFailsIfOneDoes() throws IOException {
    site.write("j", "#BSUB -J a[1-3]\necho $LSB_JOBINDEX; test $LSB_JOBINDEX != 2\n");

    assertThat(site.run("qferry run j")).isEqualTo(new TestSite.Result(1, "1\n2\n3\n", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"#PBS -N", "#BSUB -J", "#SBATCH -J"})
  void windowsLineEndsAndAByteOrderMarkGiveTheCleanFilesJob(String naming) throws IOException {
    site.write("j", "\uFEFF#!/bin/bash\r\n" + naming + " dos\r\necho \"[$SLURM_JOB_NAME]\"\r\n");

    assertThat(site.sh("qferry run j")).isEqualTo("[dos]");
  }

  @Test
  void namesTheFileLineAndCauseOfAMistake() throws IOException {
    site.write("dash.pbs", "#!/bin/sh\n#PBS \u2013N name\ntrue\n");
    site.write("time.pbs", "#!/bin/sh\n\n#PBS -l walltime=soon\ntrue\n");
    site.write("huge.pbs", "#PBS -l nodes=1:ppn=100000\ntrue\n");

    assertThat(site.run("qferry run dash.pbs").err())
        .startsWith("dash.pbs:2:6: error:")
        .contains("en dash");
    assertThat(site.run("qsub dash.pbs").err())
        .startsWith("dash.pbs:2:6: error:")
        .contains("en dash");
    assertThat(site.run("qferry run time.pbs"))
        .satisfies(
            result -> {
              assertThat(result.status()).isEqualTo(2);
              assertThat(result.err()).startsWith("time.pbs:3:").contains("walltime");
            });
    assertThat(site.run("qferry run huge.pbs").err())
        .contains("qferry: the job was refused: ")
        .contains("100000");
    assertThat(site.run("qferry run missing"))
        .isEqualTo(new TestSite.Result(2, "", "qferry: missing: No such file or directory\n"));
    assertThat(site.run("qferry run /dev/zero").err())
        .isEqualTo("qferry: /dev/zero: a script may be at most 16 MB\n");
    assertThat(site.sh("qstat")).isEmpty();
  }

  @Test
  void reportsWhatItKnowsAndDoesNotActOn() throws IOException {
    site.write("j", "#!/bin/sh\n#SBATCH --switches=1\necho ran\n");

    TestSite.Result result = site.run("qferry run j");

    assertThat(result.out()).isEqualTo("ran\n");
    assertThat(result.err()).startsWith("j:2:9: warning:").contains("--switches");
  }

  @Test
  void interruptCancelsTheJobAndLeavesTheServer() throws Exception {
    site.write("j", "#!/bin/sh\n#SBATCH -J j\nexec ./gate j\n");
    // In a process group of its own, as at a terminal, and with the server started from within it.
    // A build that was started in the background would otherwise hand down an ignored SIGINT.
    Process command =
        site.builder("set -m; env --default-signal=INT qferry run j & echo $! >group; wait $!")
            .start();

    site.await("test -e up.j");
    long server = site.serverPid();

    site.sh("kill -INT -- -$(cat group)");

    assertThat(command.waitFor()).isEqualTo(130);
    site.awaitOutput("squeue -h -t all -o %T", "CANCELLED");
    assertThat(site.serverPid()).isEqualTo(server);
  }

  @Test
  void pinsAJobToItsCpusAndEndsOneThatOutgrowsItsMemory() throws IOException {
    site.write("one", "#!/bin/sh\n#SBATCH -n 1\nnproc\n");
    site.write(
        "greedy",
        "#!/bin/bash\n#SBATCH --mem=20M\nprintf -v x '%*s' 100000000 ''; ./gate; echo survived\n");

    assertThat(site.sh("qferry run one")).isEqualTo("1");
    TestSite.Result greedy = site.run("qferry run greedy");
    assertThat(greedy.status()).isEqualTo(137);
    assertThat(greedy.out()).contains("exceeded memory limit").doesNotContain("survived");
    assertThat(site.sh("squeue -h -j 2 -t all -o %T")).isEqualTo("OUT_OF_MEMORY");
  }
}
