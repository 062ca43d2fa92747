package org.qferry.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.pipeline.Pipeline;

/** What calls become. test-scripts/translation/pipelines runs such results on Slurm. */
class PipelineTest {
  private static final String JOB =
      "job.pbs\n#!/bin/bash\n#PBS -V -j oe\ncd $PBS_O_WORKDIR; ./model\n";
  private static final String LSF_JOB = "job.lsf\n#!/bin/bash\n#BSUB -oo o.log -r\n./model\n";

  private static Pipeline pipeline(String driver, String... others) {
    String drive = "drive\n#!/bin/bash\n# drive\n\n" + driver.replace(" ;; ", "\n") + "\n";
    return Scripts.pipeline(
        Scripts.USUAL, Stream.concat(Stream.of(drive), Stream.of(others)).toArray(String[]::new));
  }

  private static String text(Pipeline pipeline, String path) {
    return pipeline
        .translations()
        .get(pipeline.paths().indexOf(path))
        .result()
        .orElseThrow()
        .text();
  }

  /** Without the functions that it was given, and with each call on one line. */
  private static String driver(Pipeline pipeline) {
    String text = text(pipeline, "drive").replaceAll(" \\\\\n\\s*", " ").strip();
    return text.substring(text.lastIndexOf("\n\n") + 2).replace("\n", " ;; ");
  }

  private static List<Diagnostic> findings(Pipeline pipeline) {
    return pipeline.translations().stream().flatMap(each -> each.diagnostics().stream()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          -N "a$n"                            => --job-name="a$n"
          -v A='$(x) y'                       => --export='ALL,A=$(x) y'
          -l walltime=$H:00:00                => --time="$H:00:00"
          -l walltime=$T                      => --time="$(walltime_minutes "$T")"
          -l mem=${M}gb                       => --mem="${M}G"
          -l mem=$M                           => --mem="$M"
          -l nodes=2:ppn=$N,mem=${M}gb        => --nodes=2 --ntasks-per-node="$N" --mem="$(((${M} * 1024 + 2 - 1) / 2))M"
          -l nodes=$N:ppn=2,mem=4gb           => --nodes="$N" --ntasks-per-node=2 --mem="$(((4096 + $N - 1) / $N))M"
          -t 1-$N%5                           => --array="1-$N%5"
          -o $LOG                             => --output="$(output_file "$LOG" %x.o%j)"
          -o $name.log                        => --output="$name.log"
          -W depend=afterok$list              => --dependency="afterok$list" --kill-on-invalid-dep=yes
          -W depend=afterokarray:$a,after:$b  => --dependency="afterok:$a,after:$b" --kill-on-invalid-dep=yes
          """)
  void aVariableInAnOptionOfQsubIsKept(String options, String expected) {
    Pipeline pipeline = pipeline("qsub " + options + " job.pbs", JOB);

    assertThat(driver(pipeline)).isEqualTo("sbatch --parsable " + expected + " job.pbs");
    assertThat(pipeline.verdict()).isEqualTo(Outcome.EXACT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          bsub -W $T < job.lsf                    => sbatch --time="$(run_limit_minutes "$T")" < job.lsf
          bsub < job.lsf -J "a[1-$N]" -n $N       => sbatch --job-name=a --ntasks="$N" --array="1-$N" < job.lsf
          bsub -w "done(a_*) && b" < job.lsf      => sbatch --dependency="$(dependency_by_name 'done(a_*) && b')" < job.lsf
          bsub -w "ended($LSB_JOBID)" < job.lsf   => sbatch --dependency="afterany:$LSB_JOBID" < job.lsf
          id=$(bsub < job.lsf | cut -c6-)         => id=$(print_bsub_reply sbatch --parsable < job.lsf | cut -c6-)
          bsub -r -oo o.log ./a "$f" 'x y'        => sbatch --requeue --output=o.log --wrap="./a \\"$f\\" \\"x y\\""
          qsub -F "a $b" job.pbs                  => sbatch --parsable job.pbs a $b
          cat job.pbs | qsub                      => cat job.pbs | sbatch --parsable --job-name=STDIN
          S="qsub -q long" ;; $S job.pbs          => S='sbatch --parsable --partition=long' ;; $S job.pbs
          O="-q a" ;; x && O="$O -h" ;; qsub $O job.pbs => O=--partition=a ;; x && O="$O --hold" ;; sbatch --parsable $O job.pbs
          R=mem=1gb ;; log $R ;; qsub -l $R job.pbs => R=mem=1gb slurm_R=--mem=1G ;; log $R ;; sbatch --parsable $slurm_R job.pbs
          L=$PWD/l ;; mkdir $L ;; qsub -o $L job.pbs => L=$PWD/l ;; mkdir $L ;; sbatch --parsable --output="$L/%x.o%j" job.pbs
          x && Q='#PBS -q a' ;; qsub -V -N n -j oe <<E ;; #!/bin/sh ;; $Q ;; cd / ;; E => x && Q=--partition=a ;; sbatch --parsable --job-name=n --output=%x.o%j --export=ALL $Q <<E ;; #!/bin/sh ;; cd / ;; E
          bkill -q long 0                         => scancel --me --partition=long
          go() { qsub "$1"; } ;; go job.pbs       => go() { sbatch --parsable "$1"; } ;; go job.pbs
          for f in *.pbs; do qsub $f; done        => for f in *.pbs; do sbatch --parsable $f; done
          c="qsub -N a job.pbs" ;; echo $c ;; $c  => c="sbatch --parsable --job-name=a job.pbs" ;; echo $c ;; $c
          i=$(eval "bsub -J $n < job.lsf")        => i=$(eval "print_bsub_reply sbatch --parsable --job-name=\\"$n\\" < job.lsf")
          c="qsub -h" ;; c+=" job.pbs" ;; $c      => c='sbatch --parsable --hold' ;; c="$c job.pbs" ;; $c
          echo "qsub -h job.pbs" >> s ;; sh s     => echo "sbatch --parsable --hold job.pbs" >> s ;; sh s
          echo qsub job.pbs                       => echo "sbatch --parsable job.pbs"
          o=(-N "$a") ;; x && o+=(-h) ;; qsub "${o[@]}" job.pbs => o=(--job-name="$a") ;; x && o+=(--hold) ;; sbatch --parsable "${o[@]}" job.pbs
          qsub ${n:+-N $n} job.pbs                => sbatch --parsable ${n:+--job-name="$n"} job.pbs
          s() { qsub -q a "$@"; } ;; s -h job.pbs => s() { sbatch --parsable --partition=a "$@"; } ;; s --hold job.pbs
          s() { n=$1; shift; qsub -N $n "$@"; } ;; s a -h job.pbs => s() { n=$1; shift; sbatch --parsable --job-name="$n" "$@"; } ;; s a --hold job.pbs
          r() { "$@"; } ;; r qsub -h job.pbs      => r() { "$@"; } ;; r sbatch --parsable --hold job.pbs
          i=$(timeout 9 bsub < job.lsf)           => i=$(print_bsub_reply timeout 9 sbatch --parsable < job.lsf)
          ls | xargs -I% qsub -N a% job.pbs       => ls | xargs -I% sbatch --parsable --job-name="a%" job.pbs
          command -v qsub && qsub job.pbs         => command -v sbatch && sbatch --parsable job.pbs
          qstat "${ids[@]}"                       => squeue --jobs="$(echo "${ids[@]}" | tr ' ' ,)"
          qstat $j | grep -q R                    => list_like_qstat --jobs=$j | grep -q R
          qstat -f $j | grep exit_status          => show_like_qstat $j | grep exit_status
          bjobs -a -J 'a*' -q $q | wc -l          => list_like_bjobs 'a*' --partition="$q" --me --states=all | wc -l
          """)
  void aCallIsRewritten(String call, String expected) {
    assertThat(driver(pipeline(call, JOB, LSF_JOB))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub $1 job.pbs                                   => $1 may hold options
          qsub -l nodes=1:ppn=2+2:ppn=4 job.pbs             => the nodes of a Slurm job are alike
          qsub -W stagein=a@h:b job.pbs                     => stage in
          qsub -W depend=afterok:12.head job.pbs            => Slurm cannot wait for
          qsub -W depend=afternotokarray:$a job.pbs         => Slurm cannot wait for
          N=2:ppn=4 ;; qsub -l nodes=$N job.pbs             => $N may hold more than a number
          qsub job.pbs ;; ssh head "qsub job.pbs"           => it goes with drive:5
          qsub job.pbs ;; sed -i 's/-V/-h/' job.pbs         => is edited or added to
          qsub job.pbs ;; qsub -W umask=022 job.pbs         => sbatch has no option for the umask
          qsub /tree/job.pbs                                => only --in-place
          bsub -w 'done(a) && (b || c)' < job.lsf           => cannot mix
          bsub -w 'exit(a, 3)' < job.lsf                    => Slurm cannot wait for
          bsub -a 'docker(x)' < job.lsf                     => would change the job's result
          Q='#PBS -q a' ;; qsub <<E ;; $Q ;; #PBS -q b ;; ls ;; E ;; qsub $1 job.pbs => also given elsewhere
          Q='#BSUB -q a' ;; bsub <<E ;; cat <<F ;; $Q ;; F ;; E ;; bsub $1 < job.lsf => $Q holds a directive
          c="qsub job.pbs" ;; echo $c > log ;; eval $c      => is used for more than this
          for v in a b; do o+=(-v $v); done ;; qsub "${o[@]}" job.pbs => one option several times
          o="-l mem=2gb" ;; for n in 1 2; do qsub $o -l nodes=$n job.pbs; done => $n may have another value
          ls | xargs -I{} qsub -l walltime={} job.pbs       => from what xargs puts in
          qsub job.pbs ;; [ $? -eq 172 ]                    => an exit status that sbatch never has
          bsub -J 'b[2-3]' -w 'done(a[*])' < job.lsf        => by their order
          qsub -l nodes=$(./next),mem=2gb job.pbs           => may differ each time
          o=(-W depend=afterok:$(qsub job.pbs)) ;; qsub "${o[@]}" job.pbs => within the options
          bsub -g /a < job.lsf ;; bkill -g /a 0             => no job groups
          bsub < job.lsf ;; grep 'Successfully completed' o => the report that LSF adds
          """)
  void whatIsUncertainIsLeftWithItsScript(String calls, String cause) {
    String job = calls.contains("bsub") ? LSF_JOB : JOB;
    Pipeline pipeline = pipeline(calls, job);

    assertThat(driver(pipeline)).isEqualTo(calls);
    assertThat(text(pipeline, pipeline.paths().get(1))).isEqualTo(job.split("\n", 2)[1]);
    assertThat(pipeline.verdict()).isEqualTo(Outcome.LEFT);
    assertThat(findings(pipeline))
        .anyMatch(
            finding ->
                finding.is(TranslateCode.CALL_NOT_REWRITTEN) && finding.message().contains(cause));
  }

  @Test
  void aDirectiveThatACallCannotUndoMovesToTheCalls() {
    Pipeline pipeline =
        pipeline(
            "qsub a.pbs ;; qsub -l nodes=1:ppn=2 a.pbs",
            "a.pbs\n#!/bin/sh\n#PBS -V -j oe\n#PBS -l nodes=2:ppn=2:ib\ncd /\n");

    assertThat(driver(pipeline))
        .isEqualTo(
            "sbatch --parsable --constraint=ib a.pbs ;; sbatch --parsable --nodes=1 --ntasks-per-node=2 a.pbs");
    assertThat(text(pipeline, "a.pbs")).doesNotContain("#SBATCH --constraint");
    assertThat(findings(pipeline)).anyMatch(finding -> finding.is(TranslateCode.MOVED_TO_CALLS));
  }

  @Test
  void aVariableThatDiffersBetweenJobsComesFromTheCall() {
    Pipeline pipeline =
        pipeline(
            "qsub a.pbs ;; qsub -d /w a.pbs", "a.pbs\n#!/bin/sh\n#PBS -j oe -o /dev/null\npwd\n");

    assertThat(driver(pipeline))
        .endsWith("sbatch --parsable --chdir=/w --export=JOB_START_DIRECTORY=/w a.pbs");
    assertThat(text(pipeline, "a.pbs"))
        .contains("=${JOB_START_DIRECTORY:-\"${HOME}\"}\ncd \"$JOB_START_DIRECTORY\"");
  }

  @Test
  void aJobGetsTheVariablesOfItsChildrenAndNoneOfItsParentsMemory() {
    Pipeline pipeline =
        pipeline(
            "qsub -t 1-2 a.pbs",
            "a.pbs\n#!/bin/sh\n#PBS -l mem=1gb\ncd /; python3 main.py; qsub -l pmem=1gb job.pbs\n",
            "main.py\nimport chunks\n",
            "chunks.py\nindex = os.environ['PBS_ARRAYID']\n",
            JOB);

    assertThat(text(pipeline, "a.pbs"))
        .contains(
            "export PBS_ARRAYID=\"${SLURM_ARRAY_TASK_ID}\"", "env -u SLURM_MEM_PER_NODE sbatch");
    assertThat(pipeline.verdict()).isEqualTo(Outcome.EXACT);
  }

  @Test
  void aScriptThatSubmitsItselfIsNoJobOnTheLoginNode() {
    Pipeline pipeline =
        pipeline("./a.sh", "a.sh\n#!/bin/sh\n#PBS -V\n[ -n \"$PBS_JOBID\" ] || exec qsub $0\n");

    assertThat(text(pipeline, "a.sh"))
        .contains(
            "if [ -n \"${SLURM_JOB_ID-}\" ]; then\n    cd \"${HOME}\"",
            "exec sbatch --parsable $0");
  }

  @Test
  void aScriptInPiecesKeepsItsQuotingAndItsOtherLines() {
    Pipeline pipeline =
        pipeline(
            "echo \"#PBS -V -j oe -N $n\" > a.job ;; echo 'cd $PBS_O_WORKDIR' >> a.job ;; echo ./run $x\\$y >> a.job ;; qsub a.job");

    assertThat(driver(pipeline))
        .isEqualTo(
            "echo \"#!/bin/bash ;; #SBATCH --job-name=$n ;; #SBATCH --export=ALL ;; #SBATCH --output=%x.o%j\" > a.job"
                + " ;; echo 'cd $SLURM_SUBMIT_DIR' >> a.job ;; echo ./run $x\\$y >> a.job ;; sbatch --parsable a.job");
  }

  @Test
  void aHereDocumentKeepsItsTabsAndMayEndAtABacktick() {
    Pipeline pipeline =
        pipeline("j=`qsub -N a <<-E ;; \t#PBS -V -j oe ;; \tcd \\$HOME/$d ;; \tE` ;; qdel $j");

    assertThat(driver(pipeline))
        .isEqualTo(
            "j=`sbatch --parsable --job-name=a <<-E ;; \t#!/bin/bash ;; \t#SBATCH --export=ALL ;; \t#SBATCH --output=%x.o%j"
                + " ;; \tcd \\$HOME/$d ;; \tE` ;; scancel $j");
  }

  @Test
  void placeholdersSurviveAndSedEditsTheNewDirective() {
    Pipeline pipeline =
        pipeline(
            "sed 's/CORES/4/; s/-q short/-q long/' a.in | qsub",
            "a.in\n#!/bin/sh\n#PBS -V -j oe -A @PROJECT@ -N {{name}}\n#PBS -l nodes=1:ppn=CORES\n#PBS -q short\ncd /\n");

    assertThat(text(pipeline, "a.in"))
        .contains("--account=@PROJECT@", "--job-name={{name}}", "--ntasks-per-node=CORES");
    assertThat(driver(pipeline))
        .isEqualTo("sed 's/CORES/4/; s/--partition=.*/--partition=long/' a.in | sbatch --parsable");
  }

  @Test
  void aCallInAnotherLanguageIsReportedWithItsSbatchAndKeepsItsScript() {
    Pipeline pipeline =
        Scripts.pipeline(
            Scripts.USUAL,
            "fit.py\nimport os\nos.system(\"qsub -v c=%d -N fit job.pbs\" % c)\n",
            JOB);

    assertThat(pipeline.translations()).extracting(Translation::outcome).containsOnly(Outcome.LEFT);
    assertThat(findings(pipeline).get(0).place().describe()).isEqualTo("fit.py:2:12");
    assertThat(findings(pipeline).get(0).remedy().orElseThrow())
        .endsWith("sbatch --job-name=fit --export=\"c=%d\" job.pbs");
  }

  @Test
  void aDialectTouchesOnlyScriptsThatAreJobs() {
    TranslateOptions pbs =
        new TranslateOptions(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(Dialect.PBS),
            false,
            Scripts.USUAL.now());
    Pipeline pipeline =
        Scripts.pipeline(
            pbs,
            "job.sh\necho $PBS_NP; . ./lib.sh\n",
            "lib.sh\necho $PBS_QUEUE\n",
            "clean.sh\nrm -f *.o\n");

    assertThat(pipeline.translations())
        .extracting(Translation::outcome)
        .containsExactly(Outcome.EXACT, Outcome.SKIPPED, Outcome.SKIPPED);
    assertThat(text(pipeline, "job.sh")).contains("export PBS_QUEUE=");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          ~#PBS -W umask=27~                           => umask 0033
          ~#PBS -W umask=27 -l select=1:ncpus=2~       => umask 0027
          ~#PBS -l select=1:ncpus=8~                   => export OMP_NUM_THREADS=8
          ~#PBS -l select=16:ncpus=2,place=free~       => --ntasks=16
          ~#PBS -t 1-3 -m e~                           => --mail-type=END,ARRAY_TASKS
          ~#PBS -o a.^array_index^.log~                => --output=a.%a.log
          ~#BSUB -cwd /s/%U/%J -o o~                   => mkdir -p "/s/${USER}/${SLURM_JOB_ID}" && cd
          ~#BSUB -W 60 ;; trap save USR2~              => --signal=B:USR2@600
          ~#BSUB -W 60 ;; trap save USR2~              => --time=01:10:00
          ~#BSUB -q %QUEUE% -o %NAME%.out~             => --output=%NAME%.out
          """)
  void aHeaderAsksForTheSameJob(String lines, String expected) {
    assertThat(Scripts.result("#!/bin/bash\n" + lines.replace(" ;; ", "\n") + "\n"))
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          export PBS_DEFAULT=other ;; qsub job.pbs                                       => sets PBS_DEFAULT
          alias qsub='qsub -q long' ;; qsub job.pbs                                      => a qsub of its own
          cat job.pbs - <<E | qsub ;; date ;; E                                          => several files
          qsub job.pbs ;; while :; do [ -f job.pbs.o$n ] && break; sleep 9; done         => waits for its output
          bsub -K < job.lsf ;; grep 'Max Memory' o.log                                   => reads the report
          j=$(qsub job.pbs) ;; echo $j | cut -d. -f2                                     => takes the job's id apart
          j=$(qsub job.pbs) ;; IFS=. read n server <<< "$j"                              => takes the job's id apart
          j=$(qsub job.pbs) ;; [[ $j == *.head ]]                                        => takes the job's id apart
          qsub <<E ;; #$SYSTEM -N a ;; date ;; E                                         => holds a directive
          echo '#PBS -N a' > a ;; exec 3>>a ;; echo '#PBS -q b' >&3 ;; qsub a            => made by exec
          bsub -o logs/%J 'mkdir -p logs; ./model'                                       => directory of its own output
          bsub -o $s.log "./model; tail $s.log"                                          => its own output file
          bsub -o logs/a 'rm -r logs'                                                    => its own output file
          bsub -o logs/a.%J 'cd logs; gzip a.$LSB_JOBID'                                 => its own output file
          echo 'cd $PBS_O_WORKDIR; rm a.[oe]*' | qsub -N a                               => its own output file
          bsub -o a 'eval echo \\$LSB_$name'                                             => which LSB_ variables
          echo x=1 > $name.pbs ;; qsub job.pbs                                           => or mere data
          j=$(echo 'touch $PBS_JOBID' | qsub) ;; k=$j ;; ./wait $k                       => passes it on
          """)
  void aCallThatMeansMoreThanItShowsIsLeft(String driver, String cause) {
    Pipeline pipeline = pipeline(driver, JOB, LSF_JOB);

    assertThat(pipeline.rewrittenCalls()).isZero();
    assertThat(findings(pipeline)).anyMatch(finding -> finding.message().contains(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub job.pbs ;; until [ -f $sample.out ]; do sleep 9; done
          rm -f job.pbs.o* ;; qsub job.pbs ;; sleep 9
          j=$(qsub job.pbs) ;; echo $j | cut -d. -f1
          while read line; do echo "$line" | qsub -V -j oe; done < commands
          mkdir logs ;; bsub -o logs/%J 'mkdir -p logs; ./model'
          bsub -o %J.out './model > $name.out'
          bsub -o a.out 'cd $scratch; ./model; cp *.out $LS_SUBCWD'
          bsub -o logs/$s.out "./model > $s.out; mv $s.out logs"
          echo 1 > job.$id ;; qsub job.pbs
          j=$(echo 'touch $PBS_JOBID' | qsub) ;; echo "$j is in" ;; list=afterok:$j ;; qdel $j
          """)
  void whatOnlyResemblesSuchACallIsRewritten(String driver) {
    assertThat(pipeline(driver, JOB).rewrittenCalls()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "ulimit -v 4000000, true",
    "ulimit -S -n $files, true",
    "ulimit -s unlimited, false",
    "ulimit -a, false"
  })
  void aLimitOfTheSubmitterDoesNotReachTheJob(String line, boolean isKeptBack) {
    String call = driver(pipeline(line + " ;; qsub job.pbs", JOB));

    assertThat(call.contains("--propagate=NONE")).isEqualTo(isKeptBack);
  }

  @Test
  void aScriptByItselfThatMakesTheDirectoryOfItsOutputIsNotExact() {
    String script = "#!/bin/bash\n#BSUB -oo logs/a\nmkdir -p logs\n";

    assertThat(Scripts.warnings(Scripts.translate(script, Scripts.USUAL)))
        .isEqualTo("approximated");
  }

  @ParameterizedTest
  @CsvSource({
    "'#PBS -l nodes=bigmem:ppn=4', assumed",
    "'#BSUB -oo o -R rusage[tmp=10GB]', assumed",
    "'#BSUB -oo o -R mem', ''"
  })
  void whatOnlyTheSiteKnowsIsSaid(String line, String warnings) {
    Translation translation = Scripts.translate("#!/bin/bash\n" + line + "\n", Scripts.USUAL);

    assertThat(Scripts.warnings(translation)).isEqualTo(warnings);
    assertThat(Scripts.options(translation)).doesNotContain("--constraint");
  }
}
