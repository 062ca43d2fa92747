package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs do not depend on the server's staying up. */
class RestartTest {
  @RegisterExtension final TestSite site = new TestSite();

  @BeforeEach
  void twoSlots() throws IOException {
    site.startWith(2, 1000);
  }

  private void killServer() {
    long pid = site.serverPid();
    site.sh("kill -KILL " + pid);
    site.await("! grep -q qferry /proc/" + pid + "/cmdline");
  }

  @Test
  void jobsRunOnceAndKeepTheirStatusWhetherTheyEndDuringOrAfterAnOutage() throws IOException {
    site.sh(
        """
        sbatch --wrap 'echo a >>starts; ./gate a; exit 143'
        sbatch --wrap 'echo b >>starts; ./gate b; kill -TERM $$'
        sbatch --wrap 'echo c >>starts'
        sbatch -H --wrap true""");
    site.await("test -e up.a -a -e up.b");

    killServer();
    site.sh("touch go.a");
    site.await("test -e \"$QFERRY_HOME\"/spool/1.1/status");

    site.awaitOutput("squeue -h -t all -S i -o %T | xargs", "FAILED RUNNING COMPLETED PENDING");
    site.sh("touch go.b");
    site.awaitOutput("sacct -nXP -j 1,2 -o ExitCode | xargs", "143:0 0:15");
    assertThat(site.read("starts").lines()).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(site.sh("sbatch --parsable --wrap true")).isEqualTo("5");
  }

  @Test
  void aJobStartedByAnEarlierServerCanBeCancelled() {
    site.sh("sbatch --wrap './gate a'");
    site.await("test -e up.a");

    site.sh("qferry stop; scancel 1");

    site.awaitOutput("squeue -h -t all -o %T", "CANCELLED");
  }

  @Test
  void theTimeLimitHoldsWithNoServer() throws IOException {
    site.sh("echo \"$PWD/gate a\" | qsub -N slow -l walltime=3; qferry stop");

    site.await("grep 'PBS: job killed: walltime' slow.e1");
    site.await("qstat -f 1 | grep 'exit_status = -11'");
    assertThat(site.read("slow.e1")).contains("exceeded limit 3");
  }

  @Test
  void aServerThatAJobBringsBackOutlivesThatJob() {
    site.sh("sbatch --wrap './gate a; sbatch --wrap \"./gate b; touch finished\"'");
    site.await("test -e up.a");

    site.sh("qferry stop; touch go.a");
    site.await("test -e up.b");
    long server = site.serverPid();
    site.awaitOutput("squeue -h -t all -j 1 -o %T", "COMPLETED");

    assertThat(site.serverPid()).isEqualTo(server);
    site.sh("touch go.b");
    site.await("test -e finished");
  }

  @Test
  void aJobWhoseSupervisorIsKilledIsReportedLostWithItsOutput() throws IOException {
    site.sh(
        "echo \"echo so far; echo \\$PPID >$PWD/supervisor; exec $PWD/gate a\" | qsub -N lost -S /bin/sh");
    site.await("test -e up.a");

    site.sh(
        "grep -q qferry-supervisor /proc/$(cat supervisor)/cmdline && kill -KILL $(cat supervisor)");

    site.awaitOutput("squeue -h -t all -o %T", "NODE_FAIL");
    assertThat(site.read("lost.o1")).endsWith("so far\n");
  }
}
