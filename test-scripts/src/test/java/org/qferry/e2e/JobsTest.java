package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs of three dialects in one queue. */
class JobsTest {
  private static final String STATES = "qstat | awk 'NR > 2 { print $5 }' | xargs";

  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void fourJobsRunTwoAtATimeOnTwoSlotsAndOneQstatShowsThemAll() throws IOException {
    site.startWith(2, 1000);

    site.sh(
        """
        echo "$PWD/gate a" | qsub -N by-qsub
        bsub -J by-bsub -o /dev/null ./gate b
        sbatch -J by-sbatch --wrap './gate c'
        echo "$PWD/gate d" | qsub -N last""");

    site.await("test -e up.a -a -e up.b");
    assertThat(site.sh("qstat | awk 'NR > 2 { print $1, $2, $5 }'").lines())
        .containsExactly(
            "1.head by-qsub R", "2.head by-bsub R", "3.head by-sbatch Q", "4.head last Q");
    assertThat(
            site.sh(
                "bjobs -w | awk 'NR > 1 { print $3 }' | xargs; squeue -h -S i -o %t | xargs; ls up.* | xargs"))
        .isEqualTo("RUN RUN PEND PEND\nR R PD PD\nup.a up.b");
    assertThat(site.run("qferry why 3.head").out()).contains("not now").contains("held by job");
    site.sh("touch go.b");
    site.awaitOutput(STATES, "R C R Q");
    site.sh("touch go.a");
    site.awaitOutput(STATES, "C C R R");
    site.sh("touch go");
    site.awaitOutput(STATES, "C C C C");
  }

  @Test
  void memoryIsConsumedInEveryDialect() throws IOException {
    site.startWith(8, 1000);

    site.sh(
        """
        echo "$PWD/gate a" | qsub -l mem=600mb
        bsub -o /dev/null -R 'rusage[mem=600]' ./gate b
        sbatch --mem=600 --wrap './gate c'""");

    assertThat(site.sh(STATES)).isEqualTo("R Q Q");
    site.sh("touch go.a");
    site.awaitOutput(STATES, "C R Q");
  }

  @Test
  void holdsArraysAndDependenciesWorkAcrossDialects() throws IOException {
    site.startWith(2, 1000);
    site.sh(
        """
        echo "echo \\$PBS_ARRAYID >>$PWD/order" | qsub -h -t 1-3%1
        bsub -o /dev/null -w 'done(1)' 'echo lsf >>order; exit 1'
        sbatch -d afternotok:2 --wrap 'echo slurm >>order'
        echo "echo never >>$PWD/order" | qsub -W depend=afterok:2""");
    assertThat(site.sh(STATES)).isEqualTo("H H H H");

    site.sh("qrls '1[]'");

    site.awaitIdle();
    assertThat(site.read("order")).isEqualTo("1\n2\n3\nlsf\nslurm\n");
  }

  @ParameterizedTest
  @CsvSource({
    "qsub, qdel 1",
    "bsub -o /dev/null, bkill 1",
    "sbatch, scancel 1",
    "sbatch, touch go"
  })
  void aJobsWholeProcessTreeEndsWithIt(String submit, String end) throws IOException {
    site.startWith(2, 1000);
    site.write(
        "j",
        """
        #!/bin/bash
        cd '%s'
        trap '' INT TERM
        (setsid sleep 600 & echo $! >daemon)
        ./gate a
        """
            .formatted(site.directory()));
    site.sh(submit + " <j");
    site.await("test -e up.a && kill -0 $(cat daemon)");

    site.sh(end);

    site.awaitIdle();
    assertThat(site.run("kill -0 $(cat daemon)").status()).isNotZero();
  }

  @Test
  void eachDialectsJobFindsItsOwnWorldAndSlurmsVariables() throws IOException {
    site.startWith(4, 1000);
    site.write(
        "j",
        """
        #!/bin/bash
        echo "$PWD|${PBS_O_WORKDIR-}|$(cat ${PBS_NODEFILE-/dev/null} | xargs)|${LSB_HOSTS-}|$SLURM_NTASKS|${MINE-}|$(umask)"
        """);
    String here = site.directory().toString();

    site.sh(
        "export MINE=x; umask 027; qsub -l nodes=1:ppn=2 -o pbs j; bsub -n 3 -o lsf <j; sbatch -n 4 -o slurm j");

    site.awaitIdle();
    assertThat(site.read("pbs"))
        .endsWith(
            site.sh("getent passwd $(id -u) | cut -d: -f6") + "|" + here + "|n1 n1||2||0077\n");
    assertThat(site.read("lsf")).endsWith(here + "|||n1 n1 n1|3|x|0027\n");
    assertThat(site.read("slurm")).isEqualTo(here + "||||4|x|0027\n");
  }

  @Test
  void aJobDoesNotHandItsIdentityDownToAJobThatItSubmits() throws IOException {
    site.write(
        "inner", "#!/bin/sh\necho \"${SLURM_ARRAY_TASK_ID-none} ${PBS_JOBID-none} $KEPT\"\n");

    site.sh("echo 'cd $PBS_O_WORKDIR; KEPT=yes sbatch -o inner.out inner' | qsub -t 5");

    site.awaitOutput("cat inner.out", "none none yes");
  }

  @Test
  void exportedFunctionsAndBytesThatAreNotTextReachTheJob() {
    String seen =
        site.sh(
            """
        module() { echo "loaded $1"; }; export -f module
        mkdir $'caf\\xe9' && cd $'caf\\xe9'
        printf '#!/bin/bash\\n# na\\xefve\\nmodule gcc; printf %%s "$V$1${PWD##*/}\\xfe" | od -An -tx1\\n' >j
        V=$'\\xff\\n' sbatch -Q --wait -o out j $'\\xfd'; cat out""");

    assertThat(seen).isEqualTo("loaded gcc\n ff 0a fd 63 61 66 e9 fe");
  }

  @Test
  void namesAndPathsStayText() throws IOException {
    String nasty = "$(touch${IFS}owned)`id`'\"*;";
    site.write("name", nasty);

    site.sh(
        """
        name=$(cat name)
        sbatch -J "$name" -o '%x.out' --wrap 'echo "$SLURM_JOB_NAME"'
        bsub -J "$name" -o "$name.lsf" 'echo "$LSB_JOBNAME"'
        echo 'echo "$PBS_JOBNAME"' | qsub -d . -N "$name" -j oe""");

    site.awaitIdle();
    for (String suffix : List.of(".out", ".lsf", ".o3")) {
      assertThat(site.read(nasty + suffix)).endsWith(nasty + "\n");
    }
    assertThat(site.directory().resolve("owned")).doesNotExist();
  }

  @Test
  void outputThatCannotBeDeliveredIsKeptAndTheJobSaysWhere() {
    site.sh("echo 'echo precious' | qsub -j oe -o no/such/place");

    site.awaitIdle();
    assertThat(site.sh("cat \"$(qstat -f -1 1 | sed -n 's/.*stdout is kept in //p')\""))
        .endsWith("precious");
  }

  @Test
  void theSitesHooksAndMailProgramAreRun() throws IOException {
    String here = site.directory().toString();
    site.write(
        "hook",
        "#!/bin/sh\necho \"$SLURM_SCRIPT_CONTEXT $SLURM_JOB_ID ${MINE-}\" >>"
            + here
            + "/log\ntest \"$SLURM_JOB_NAME\" != refused\n");
    site.write(
        "mail",
        "#!/bin/sh\nprintf '[%s]' \"$@\" >>" + here + "/mailed; echo >>" + here + "/mailed\n");
    site.sh("chmod +x hook mail");
    site.startWith(
        1,
        1000,
        "Prolog=" + here + "/hook",
        "Epilog=" + here + "/hook",
        "MailProg=" + here + "/mail");

    site.sh(
        "MINE=x sbatch -J $'two\\nlines' --mail-type=BEGIN,FAIL --mail-user=ann@example.org --wrap 'echo job >>log; exit 3'; sbatch -J refused --wrap 'echo job >>log'");

    site.awaitIdle();
    assertThat(site.read("log").lines().map(String::strip))
        .containsExactly(
            "prolog_slurmd 1", "job", "epilog_slurmd 1", "prolog_slurmd 2", "epilog_slurmd 2");
    assertThat(site.read("mailed"))
        .matches(
            "\\[-s]\\[Slurm Job_id=1 Name=two lines Began]\\[ann@example.org]\n\\[-s]\\[Slurm Job_id=1 Name=two lines Failed, .*FAILED, ExitCode 3]\\[ann@example.org]\n");
    assertThat(site.sh("scontrol show job 2"))
        .contains("JobState=FAILED")
        .contains("failed on n1 with status 1");
  }

  @Test
  void reconfigureTakesInANodeWithJobsRunningAndRefusesABrokenFile() throws IOException {
    site.startWith(1, 1000);
    site.sh("sbatch --wrap './gate a'; sbatch --wrap './gate b'");

    site.sh("sed -i 's/NodeName=n1 /NodeName=n[1-2] /' site/slurm.conf; scontrol reconfigure");
    assertThat(site.sh("squeue -h -S i -o %N | xargs")).isEqualTo("n1 n2");

    TestSite.Result broken =
        site.run("echo 'NodeName=n[3- CPUs=1' >>site/slurm.conf; scontrol reconfigure");
    assertThat(broken.err()).contains("slurm.conf:9:");
    assertThat(site.sh("sinfo -h -o %N")).isEqualTo("n[1-2]");
  }
}
