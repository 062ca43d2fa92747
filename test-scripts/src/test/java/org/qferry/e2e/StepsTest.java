package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** srun and salloc. */
class StepsTest {
  @RegisterExtension final TestSite site = new TestSite();

  @BeforeEach
  void twoNodes() throws IOException {
    site.startWith(2, 1000, "NodeName=n2 CPUs=2 RealMemory=1000");
  }

  @Test
  void takesTheFormsThatMpiLaunchersCall() throws IOException {
    site.write(
        "j",
        """
        #PBS -l nodes=2:ppn=2
        srun --nodelist n2 -N 1 -n 1 --input none printenv SLURMD_NODENAME
        srun -N 2 -n 2 --ntasks-per-node 1 --input none printenv SLURM_NODEID | sort
        srun --ntasks-per-node=1 --kill-on-bad-exit --mpi=none --nodes=1 --nodelist=n2 --ntasks=1 printenv SLURM_STEP_NODELIST
        srun printenv SLURM_PROCID | sort | xargs
        """);

    assertThat(site.run("qferry run j").out()).endsWith("n2\n0\n1\nn2\n0 1 2 3\n");
  }

  @Test
  void everyTaskGetsStdinAndLabelsKeepTheStreamsApart() {
    assertThat(
            site.run(
                    "echo piped | srun -n 2 -l sh -c 'cat; echo bad >&2; exit $SLURM_PROCID' 2>err | sort; sort err; echo ${PIPESTATUS[*]}")
                .out())
        .startsWith(
            "0: piped\n1: piped\n0: bad\n1: bad\nsrun: error: n1: task 1: Exited with exit code 1\n");
    assertThat(site.sh("srun -n 2 -o 'out.%t' printenv SLURM_PROCID; cat out.0 out.1"))
        .isEqualTo("0\n1");
  }

  @Test
  void stepsTakeTurnsOnTheirJobsCpus() {
    site.sh(
        "sbatch -N 1 -n 2 --wrap 'for n in a b c; do srun -n 1 sh -c \"touch up.\\$SLURM_STEP_ID; ls up.* done.* >seen.\\$SLURM_STEP_ID; ./gate \\$SLURM_STEP_ID; touch done.\\$SLURM_STEP_ID\" & done; wait'");
    site.await("test -e up.0 -a -e up.1");

    site.sh("touch go.0");

    site.await("test -s seen.2");
    assertThat(site.sh("cat seen.2")).contains("done.0");
  }

  @Test
  void oneFailedTaskEndsTheOthersIfAskedTo() {
    TestSite.Result result =
        site.run(
            "srun -n 2 -K sh -c 'test $SLURM_PROCID = 0 && exec ./gate a; until test -e up.a; do sleep 0.05; done; exit 3'");

    assertThat(result.status()).isEqualTo(143);
    assertThat(result.err())
        .contains("task 1: Exited with exit code 3")
        .contains("task 0: Killed by SIGTERM");
  }

  @Test
  void aSignalToSrunReachesItsTasksAndItsDeathEndsTheJob() throws Exception {
    Process interrupted =
        site.builder("exec srun sh -c 'trap \"exit 9\" TERM; ./gate a & wait'").start();
    Process killed = site.builder("exec srun ./gate b").start();
    site.await("test -e up.a -a -e up.b");

    interrupted.toHandle().destroy();
    killed.toHandle().destroyForcibly();

    assertThat(interrupted.waitFor()).isEqualTo(9);
    site.awaitIdle();
  }

  @Test
  void aSignalledTasksStatusIsKeptThoughItEndsBeforeTheStepWakes() throws IOException {
    // The task pins the step's shells and launcher to one CPU, and has the outer shell run last.
    site.write(
        "task",
        """
        parent() { sed -n 's/^PPid:\\s*//p' "/proc/$1/status"; }
        step=$(parent $PPID)
        cpu=$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/$$/status)
        for process in $$ $PPID "$step" "$(parent "$step")"; do taskset -cp "$cpu" "$process"; done
        chrt --idle -p 0 "$step"
        trap 'exit 9' TERM
        ./gate "$1" & wait
        """);

    assertThat(
            site.sh(
                """
                for n in {1..8}; do
                  srun sh task $n >/dev/null 2>&1 &
                  until test -e up.$n; do sleep 0.05; done
                  kill $!
                  wait $! || printf %s $?
                done
                """))
        .isEqualTo("9".repeat(8));
  }

  @Test
  void aTaskIsNotDeafToInterruptsAndGetsEachSignalOnce() throws IOException {
    site.write(
        "task",
        "trap 'echo INT >>got' INT; trap 'echo TERM >>got; exit' TERM; touch up; while :; do sleep 0.05; done\n");
    site.sh("sbatch --wrap 'trap : INT TERM; srun sh task'");
    site.await("test -e up");

    site.sh("scancel -s INT 1");
    site.await("test -s got");
    site.sh("scancel 1");

    site.awaitIdle();
    assertThat(site.read("got")).isEqualTo("INT\nTERM\n");
  }

  @Test
  void ptyGivesTheTaskATerminalOfTheCallersSize() {
    String typed =
        "(until test -e up; do sleep 0.05; done; echo hello; until test -e over; do sleep 0.05; done)";
    String session =
        "stty rows 33 cols 91; srun --pty sh -c 'stty size; touch up; read -r x; echo got $x; exit 4'; echo status $?; touch over";

    assertThat(
            site.sh(
                typed
                    + " | script -qec \""
                    + session.replace("$", "\\$")
                    + "\" /dev/null | tr -d '\\r'"))
        .contains("33 91\n")
        .contains("got hello\n")
        .endsWith("status 4");
  }

  @Test
  void sallocHoldsAnAllocationForItsCommand() {
    assertThat(site.run("salloc -N 2 sh -c 'srun printenv SLURMD_NODENAME | sort; exit 5'"))
        .isEqualTo(
            new TestSite.Result(
                5,
                "n1\nn2\n",
                "salloc: Granted job allocation 1\nsalloc: Relinquishing job allocation 1\n"));
    assertThat(site.sh("sacct -j 1 -o JobID,JobName%4,State,ExitCode"))
        .isEqualTo(
            "JobID        Job+      State ExitCode \n"
                + "------------ ---- ---------- -------- \n1              sh     FAILED      5:0 ");
  }
}
