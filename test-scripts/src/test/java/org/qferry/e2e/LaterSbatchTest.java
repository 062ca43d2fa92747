package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What sbatch has learnt since 22.05, on the built-in engine. */
class LaterSbatchTest {
  @RegisterExtension final TestSite site = new TestSite();

  @BeforeEach
  void threeNodes() throws IOException {
    site.startWith(4, 1000, "NodeName=n[2-3] CPUs=4 RealMemory=1000");
  }

  private String printed(String options, String variable) {
    return site.sh(
        "sbatch -Q -W -o out " + options + " --wrap 'printenv " + variable + "'; cat out");
  }

  @Test
  void aJobGetsTheLargestListedCountThatFitsAndItsTasksTheirCpus() {
    assertThat(printed("--nodes=1,2,4", "SLURM_JOB_NUM_NODES")).isEqualTo("2");
    assertThat(printed("--nodes=1-9:2", "SLURM_JOB_NUM_NODES")).isEqualTo("3");
    assertThat(printed("--tres-per-task=cpu=3", "SLURM_CPUS_ON_NODE")).isEqualTo("3");
  }

  @Test
  void aListOfCountsOutlivesARestart() {
    String id = site.sh("sbatch --parsable -H -N 1,2,4 -o out --wrap 'printenv SLURM_NNODES'");
    site.sh("qferry stop; qferry start; scontrol release " + id);
    site.awaitOutput("cat out", "2");
  }

  @Test
  void fileNamesHoldTheLastDigitOfTheIndexAndTheCountOfRestarts() {
    site.sh("sbatch -W -a 12,23 -o 'a.%2b.%r' --wrap 'echo $SLURM_ARRAY_TASK_ID'");
    assertThat(site.sh("cat a.02.0 a.03.0")).isEqualTo("12\n23");

    String id = site.sh("sbatch --parsable -o 'run.%r' --wrap 'echo started; ./gate 1'");
    site.await("test -s run.0");
    site.sh("qrerun " + id);
    site.await("test -s run.1");
    site.sh("touch go.1");
  }

  @Test
  void whatItCannotDoIsRefusedWithTheCause() {
    TestSite.Result refused = site.run("sbatch --qos=a,b --wrap true");
    assertThat(refused.status()).isNotZero();
    assertThat(refused.err()).contains("a choice of QOS");
    assertThat(site.sh("squeue -h -t all")).isEmpty();
  }
}
