package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job is ended, with all that it started, whatever it does and whoever else has gone. */
class UnrulyJobsTest {
  @RegisterExtension final TestSite site = new TestSite();

  /** Every process of such a job holds one lock, which so is free only when the last has gone. */
  @BeforeEach
  void anUnrulyScript() throws IOException {
    site.write(
        "unruly",
        """
        #!/bin/bash
        trap '' HUP INT TERM USR2
        exec 9>"alive.$1" && flock 9
        echo $PPID >"supervisor.$1"
        (setsid env -i /bin/sh -c 'while [ -e gate ]; do sleep 0.2; done' &)
        hop() { [ -e gate ] && { sleep 0.02; hop & }; }
        hop
        ./gate "$1"
        """);
    site.startWith(4, 1000);
  }

  private void start(String name, String options) {
    site.sh("sbatch " + options + " unruly " + name);
    site.await("test -e up." + name);
  }

  private boolean hasProcesses(String name) {
    return site.run("flock -n alive." + name + " true").status() != 0;
  }

  private void killSupervisor(String name) {
    site.sh(
        "p=$(cat supervisor."
            + name
            + "); grep -q qferry-supervisor /proc/$p/cmdline; kill -KILL $p");
  }

  @Test
  void byItsCancelOrItsScriptsEnd() {
    start("a", "");
    start("b", "");

    site.sh("scancel 1");
    site.awaitOutput("squeue -h -t all -j 1 -o %T", "CANCELLED");
    assertThat(hasProcesses("a")).isFalse();
    assertThat(hasProcesses("b")).isTrue();

    site.sh("touch go.b");
    site.awaitOutput("squeue -h -t all -j 2 -o %T", "COMPLETED");
    assertThat(hasProcesses("b")).isFalse();
  }

  @Test
  void atItsLimitWhileThereIsNoServer() {
    site.sh("qsub -d . -l walltime=1:00:00 -F a unruly");
    site.await("test -e up.a");
    long server = site.serverPid();
    // The supervisor sleeps through the change, so that the limit is sure to fall in the outage.
    site.sh("kill -STOP $(cat supervisor.a); qalter -l walltime=1 1");
    site.await("test $(grep -c ^deadline \"$QFERRY_HOME\"/spool/1.1/orders) = 2");
    site.sh("kill -KILL " + server + "; kill -CONT $(cat supervisor.a)");

    site.await("flock -n alive.a true");
    site.await("qstat -f 1 | grep 'exit_status = -11'");
  }

  @Test
  void whenItsSupervisorIsKilledWithOrWithoutAServer() {
    start("a", "");
    start("b", "");
    start("c", "");

    killSupervisor("a");
    site.awaitOutput("squeue -h -t all -j 1 -o %T", "NODE_FAIL");
    assertThat(hasProcesses("a")).isFalse();

    site.sh("qferry stop");
    killSupervisor("b");
    site.awaitOutput("squeue -h -t all -j 2 -o %T", "NODE_FAIL");
    assertThat(hasProcesses("b")).isFalse();
    assertThat(hasProcesses("c")).isTrue();
  }

  @Test
  void andItsStatusOutlastsASupervisorKilledDuringDelivery() {
    site.sh("bsub -o out -Ep './gate a' 'echo $PPID >supervisor.a; exit 7'");
    site.await("test -e up.a");

    killSupervisor("a");
    site.sh("touch go.a");

    site.awaitOutput("sacct -nXP -o State,ExitCode", "FAILED|7:0");
  }
}
