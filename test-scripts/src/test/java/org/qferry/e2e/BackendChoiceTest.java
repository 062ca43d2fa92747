package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Beside a real Slurm, no job runs on this host unasked. The Slurm here is a folder of commands
 * that only fail, so a job that is sent to it shows as that failure.
 */
class BackendChoiceTest {
  private static final String UNASKED =
      "unset QFERRY_DEFAULT_BACKEND; export QFERRY_SLURM_BIN=$PWD/slurm/bin QFERRY_RETRY_SECONDS=0; ";
  private static final String BESIDE_SLURM = UNASKED + "export SLURM_CONF=$PWD/some.conf; ";
  private static final String SLURM_WAS_ASKED = "Unable to contact slurm controller";

  @RegisterExtension final TestSite site = new TestSite();

  @BeforeEach
  void installSlurm() throws IOException {
    site.write("slurm/bin/sbatch", "#!/bin/sh\necho '" + SLURM_WAS_ASKED + "' >&2\nexit 1\n");
    site.sh(
        "cd slurm/bin; chmod +x sbatch; for name in scontrol sinfo squeue sacct sacctmgr scancel; do cp sbatch $name; done");
  }

  private void assertGoesToSlurm(String setup) {
    TestSite.Result result = site.run(setup + "echo 'touch ran' | qsub -d .");
    assertThat(result.err()).contains(SLURM_WAS_ASKED);
    assertThat(result.out()).isEmpty();
  }

  /** For the teardown, which must not find this machine's own Slurm. */
  private void stop() {
    site.sh("qferry stop");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export SLURM_CONF=$PWD/some.conf",
        "export SLURM_CONF_SERVER=head",
        "mkdir slurm/etc; touch slurm/etc/slurm.conf",
        "mkdir -p links other/{bin,etc/slurm}; touch other/{bin/sbatch,etc/slurm/slurm.conf}; ln -s ../other/bin/sbatch links; PATH=$PATH:$PWD/links"
      })
  void aConfiguredSlurmGetsTheJobAndIsRememberedForCron(String configure) {
    assertGoesToSlurm(UNASKED + configure + "; ");
    stop();

    assertGoesToSlurm(UNASKED + "rm -rf slurm/etc; ");
    stop();
    assertThat(site.home().resolve("jobs.db")).doesNotExist();
  }

  @Test
  void anEngineThatIsRunningMakesWayForTheSlurmOfALaterCommand() {
    assumeTrue(
        site.run(UNASKED + "qferry start").out().contains("backend: builtin"),
        "this machine has a Slurm of its own");

    assertGoesToSlurm(BESIDE_SLURM);
    stop();
  }

  @Test
  void theEngineThatIsAskedForByNameStaysChosen() {
    site.sh(BESIDE_SLURM + "qferry start --backend builtin; qferry stop");

    assertThat(site.sh(BESIDE_SLURM + "echo 'echo here' | qferry run -")).isEqualTo("here");
  }

  @Test
  void jobsFromBeforeAreSeenToTheirEndButNoMoreAreTaken() {
    site.sh(
        """
        echo 'touch old' | qsub -h -d .
        qferry stop
        printf '# Written by qferry start\\nbackend=builtin\\nshared=false\\n' >"$QFERRY_HOME/settings"
        """);

    assertThat(site.sh(BESIDE_SLURM + "qstat")).contains(" H ");
    for (String submit :
        new String[] {
          "echo true | qsub",
          "bsub true",
          "sbatch --wrap true",
          "srun true",
          "echo true | qferry run -"
        }) {
      TestSite.Result refused = site.run(UNASKED + submit);
      assertThat(refused.status()).as(submit).isNotZero();
      assertThat(refused.err()).as(submit).contains("Slurm is configured", "--backend builtin");
    }

    site.sh(UNASKED + "qrls 1");
    site.awaitOutput(UNASKED + "qferry status | grep backend", "backend: slurm");
    assertThat(site.directory().resolve("old")).exists();
    assertThat(site.run(UNASKED + "qferry status").err())
        .contains("built-in engine's jobs are kept");
    assertGoesToSlurm(UNASKED);
    assertThat(site.sh(UNASKED + "qferry start --backend builtin")).contains("1 finished");
  }

  @Test
  void startSucceedsWhileSlurmIsDownButNotIfItIsMissing() {
    TestSite.Result down = site.run(BESIDE_SLURM + "qferry start");
    TestSite.Result missing = site.run(BESIDE_SLURM + "rm slurm/bin/*; qferry start");
    stop();

    assertThat(down.status()).as(down.err()).isZero();
    assertThat(down.out()).contains("backend: slurm");
    assertThat(down.err()).contains("the server is up, but Slurm did not answer");
    assertThat(missing.status()).isEqualTo(2);
    assertThat(missing.err()).contains("cannot find Slurm's");
  }
}
