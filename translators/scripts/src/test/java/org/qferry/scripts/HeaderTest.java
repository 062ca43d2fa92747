package org.qferry.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.model.Bytes;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;

class HeaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          PBS -l walltime=30                    => --time=00:01:00 => ~~
          PBS -l walltime=0                     => --time=00:01:00 => approximated
          PBS -l nodes=2:ppn=4,mem=5gb          => --nodes=2 --ntasks-per-node=4 --mem=2560M => ~~
          PBS -l nodes=4,mem=4gb                => --ntasks=4 --mem-per-cpu=1G => assumed
          PBS -l nodes=1:ppn=2,mem=1gb,pmem=1gb => --mem-per-cpu=1G => ~~
          PBS -l nodes=1:ppn=2+2:ppn=4          => --nodes=3 --ntasks=10 => approximated
          PBS -l select=2:ncpus=8:mpiprocs=2:ngpus=1 => --nodes=2 --ntasks-per-node=2 --cpus-per-task=4 --gres=gpu:1 => ~~
          PBS -l mppwidth=16,mppnppn=24         => --nodes=1 --ntasks=16 --ntasks-per-node=16 => ~~
          PBS -l mppwidth=128,mppnppn=12        => --nodes=11 --ntasks=128 --output => approximated
          PBS -l cput=1:00:00                   => --output => not-translated
          PBS -q default -l arch=x86            => --partition=default_queue --constraint=x86 => ~~
          PBS -t 1-3 -o 5%.$PBS_JOBID           => --output=5%%.%A[%a]-%a => ~~
          PBS -o $HOME/o                        => --output=/home/%u/o => assumed-home
          PBS -v X=a -o $X.log                  => --output=a.log --export=X=a => ~~
          PBS -d run -o o                       => --chdir=run --output=o => ~~
          PBS -a 0930 -m abe                    => --begin=09:30:00 --mail-type=BEGIN,END,FAIL => ~~
          PBS -W depend=afterok:12.head         => --dependency=afterok:12 --kill-on-invalid-dep=yes => old-job-id
          BSUB -o o -W 00:30                    => --time=00:30:00 => ~~
          BSUB -o o.%J -J "a b[1-9:2]%2"        => --job-name="a b" --array=1-9:2%2 --output=o.%A --open-mode=append => ~~
          BSUB -oo o -n 8 -R span[ptile=4] -R rusage[mem=2GB] => --nodes=2 --ntasks=8 --ntasks-per-node=4 --mem-per-cpu=2G => ~~
          BSUB -oo o -M 4194304                 => --mem=4G => approximated assumed
          BSUB -oo o -R "(a||b) && hname!=n1"   => --exclude=n1 --constraint=a|b => ~~
          BSUB -oo o -w done(prep)              => --hold => not-translated
          BSUB -nnodes 2                        => --nodes=2 --ntasks-per-node=1 --exclusive => approximated
          """)
  void directivesKeepTheirMeaning(String directive, String options, String warnings) {
    Translation translation =
        Scripts.translate("#!/bin/sh\n#" + directive + "\ntrue\n", Scripts.USUAL);
    assertThat(Scripts.options(translation)).containsSubsequence(options.split(" "));
    assertThat(Scripts.warnings(translation)).isEqualTo(warnings);
  }

  @ParameterizedTest
  @CsvSource({"32768, 10922M", "16384, 5462M", "2047, 682M"})
  void aShareOfMemoryIsNotRoundedPastALimit(int megabytes, String share) {
    String settings =
        """
        create queue q queue_type=execution, enabled=true, resources_max.mem=32gb
        create queue big queue_type=execution, resources_min.mem=2gb
        set server default_queue=q
        """;
    Site site = SiteReader.of(List.of(new SourceFile("qmgr.txt", Bytes.of(settings)))).site();
    Translation translation =
        Scripts.translate(
            "#!/bin/sh\n#PBS -l procs=3,mem=" + megabytes + "mb\ntrue\n",
            TranslateOptions.at(site, Scripts.USUAL.now()));
    assertThat(Scripts.options(translation)).contains("--mem-per-cpu=" + share);
  }

  @Test
  void linesStayInPlaceWithTheirComments() {
    assertThat(
            Scripts.result(
                """
            # first
            #PBS -S /bin/ksh
              #PBS -N demo\t# its name
            ##PBS -q old

            #PBS -j oe # together
            #PBS -V -l cput=60
            : a command to sbatch
            #PBS -q late
            true
            """))
        .isEqualTo(
            """
            #!/bin/ksh
            # first
            #SBATCH --job-name=demo\t# its name
            ##PBS -q old

            # together
            ##PBS -V -l cput=60
            #SBATCH --export=ALL
            #SBATCH --partition=late
            #SBATCH --output=%x.o%j

            # Added by qferry: what the old scheduler did for the job.
            cd "${HOME}" || exit
            : a command to sbatch
            ##PBS -q late
            true
            """);
  }

  @Test
  void directivesThatStayAreHiddenFromSbatch() {
    assertThat(Scripts.result("#!/bin/sh\n#PBS -N a\ntrue\n#PBS -N ignored\n"))
        .contains("#SBATCH --ignore-pbs\n")
        .endsWith("true\n#PBS -N ignored\n");
  }

  @Test
  void aPathOfTheUsersOwnVariablesIsOpenedByTheScript() {
    assertThat(Scripts.result("#PBS -j oe -o ${X}.log\ntrue\n"))
        .contains("exec >\"${SLURM_SUBMIT_DIR}/${X}.log\" 2>&1\n");
  }

  @Test
  void aMistakeRefusesTheScript() {
    Translation translation = Scripts.translate("#PBS -l mem=4qb\n", Scripts.USUAL);
    assertThat(translation.outcome()).isEqualTo(Translation.Outcome.REFUSED);
    assertThat(translation.result()).isEmpty();
  }

  private static Translation atSite(String script, SourceFile... files) {
    Optional<Site> site = Optional.of(SiteReader.of(List.of(files)).site());
    return Scripts.translate(
        script,
        new TranslateOptions(
            site,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            Scripts.USUAL.now()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", " \t\n"})
  void aTorqueSiteSuppliesRoutesDefaultsAndPolicy(String lineEnd) {
    String qmgr =
        """
        create queue batch
        set queue batch queue_type = Route
        set queue batch route_destinations = short
        set queue batch route_destinations += long
        create queue short
        set queue short queue_type = Execution
        set queue short resources_max.walltime = 01:00:00
        set queue short enabled = True
        create queue long
        set queue long queue_type = Execution
        set queue long resources_default.mem = 4gb
        set queue long enabled = True
        set server default_queue = batch
        """;
    Translation translation =
        atSite(
            "#PBS -l nodes=2,walltime=2:00:00\n",
            SourceFile.of("qmgr.conf", qmgr.replace("\n", lineEnd)),
            SourceFile.of("nodes", "n1 np=2" + lineEnd + "n2 np=2"),
            SourceFile.of("maui.cfg", "\uFEFFJOBNODEMATCHPOLICY\tEXACTNODE" + lineEnd));
    assertThat(Scripts.options(translation))
        .startsWith("--nodes=2 --ntasks-per-node=1 --time=02:00:00 --partition=long --mem=2G");
    assertThat(translation.outcome()).isEqualTo(Translation.Outcome.EXACT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          -l walltime=5:00:00                => --time=05:00:00 --mem-per-cpu=1G                   => ''
          -q in -l walltime=5:00:00          => --partition=in --time=05:00:00 --mem-per-cpu=1G    => ''
          -l nodes=1:ppn=8,walltime=5:00:00  => --nodes=1 --ntasks-per-node=8 --time=05:00:00      => ''
          -l walltime=10:00                  => --time=00:10:00 --partition=debug                  => ''
          -q debug                           => --partition=debug --time=00:15:00                  => approximated
          -q medium                          => --partition=medium --mem-per-cpu=1G                => ''
          -q fork                            => --partition=fork                                   => ''
          """)
  void aScriptSaysOnlyWhatTheConvertedSiteTakes(String directive, String options, String warnings) {
    String qmgr =
        """
        create queue in queue_type=Route,route_destinations=debug
        set queue in route_destinations += medium
        create queue fork queue_type=Route,route_destinations=vip
        set queue fork route_destinations += debug
        create queue debug queue_type=Execution,enabled=True,resources_max.walltime=00:15:00
        create queue medium queue_type=Execution,enabled=True,from_route_only=True
        set queue medium resources_min.walltime = 02:00:00
        set queue medium resources_max.mem = 4gb
        set queue medium resources_default.pmem = 1gb
        create queue vip queue_type=Execution,enabled=True,acl_user_enable=True,acl_users=ann
        set server default_queue = in
        set server resources_default.walltime = 01:00:00
        """;
    Translation translation = atSite("#PBS " + directive + "\n", SourceFile.of("qmgr.conf", qmgr));
    assertThat(Scripts.options(translation).split(" "))
        .filteredOn(option -> option.matches("--(partition|time|mem|nodes|ntasks).*"))
        .containsExactlyInAnyOrder(options.split(" "));
    assertThat(Scripts.warnings(translation)).isEqualTo(warnings);
  }

  @ParameterizedTest
  @CsvSource({
    "-q again, --requeue, approximated",
    "-q again -r, --requeue, ''",
    "-q again -rn, --no-requeue, approximated",
    "-q once, --no-requeue, ''"
  })
  void aQueueThatRequeuesByExitStatusNeedsAJobThatMayBeRequeued(
      String directive, String option, String warnings) {
    Translation translation =
        atSite(
            "#BSUB -oo o " + directive + "\n",
            SourceFile.of("lsb.params", "Begin Parameters\nDEFAULT_PROJECT=lab\nEnd Parameters\n"),
            SourceFile.of(
                "lsb.queues",
                """
                Begin Queue
                QUEUE_NAME=again
                REQUEUE_EXIT_VALUES=99
                End Queue
                Begin Queue
                QUEUE_NAME=once
                End Queue
                """));
    assertThat(Scripts.options(translation).split(" "))
        .filteredOn(written -> written.matches("--(account|(no-)?requeue).*"))
        .containsExactly(option);
    assertThat(Scripts.warnings(translation)).isEqualTo(warnings);
  }

  @Test
  void aQueuesMemoryLimitIsNoReservation() {
    SourceFile queues =
        SourceFile.of(
            "lsb.queues",
            "Begin Queue\nQUEUE_NAME = q\nMEMLIMIT = 2097152\nRUNLIMIT = 15\nEnd Queue\n");
    assertThat(Scripts.options(atSite("#BSUB -oo o -q q\n", queues)))
        .contains("--time=00:15:00")
        .doesNotContain("--mem");
  }

  @Test
  void anLsfSiteSuppliesItsUnit() {
    Translation translation =
        atSite(
            "#BSUB -oo o -R rusage[mem=4]\n",
            SourceFile.of("lsf.conf", "LSF_UNIT_FOR_LIMITS=GB\n"));
    assertThat(Scripts.options(translation)).contains("--mem-per-cpu=4G");
    assertThat(Scripts.warnings(translation)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub -l nodes=2:ppn=4 job.sh      => sbatch --nodes=2 --ntasks-per-node=4 job.sh
          env A=1 qsub -h job.sh            => env A=1 sbatch --hold job.sh
          qsub -l mem=8gb -F 'a b' four.sh  => sbatch --mem=2G four.sh a b
          qsub -I -X -l walltime=1:00:00    => srun --time=01:00:00 --x11 --pty "$SHELL" -l
          bsub -q long < job.sh             => sbatch --partition=long job.sh
          bsub -oo o echo 'a b'             => sbatch --no-requeue --output=o --wrap='echo "a b"'
          qdel 12.head 13[2]                => scancel 12 13_2
          """)
  void commandLinesAreTranslatedToo(String line, String expected) {
    CommandTranslator translator =
        new CommandTranslator(
            Scripts.USUAL,
            path ->
                Optional.of(SourceFile.of(path, "#PBS -l nodes=4:ppn=2\n"))
                    .filter(file -> path.equals("four.sh")));
    assertThat(translator.translate(line).result()).contains(Bytes.of(expected));
  }
}
