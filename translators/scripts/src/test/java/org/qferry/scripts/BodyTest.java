package org.qferry.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.Translation;

class BodyTest {
  private static final String PBS = "#!/bin/bash\n#PBS -V -d .\n# body\n";
  private static final String LSF = "#!/bin/bash\n#BSUB -oo o\n# body\n";

  private static String body(Translation translation) {
    String text = translation.result().orElseThrow().raw();
    return text.substring(text.indexOf("# body\n") + "# body\n".length()).stripTrailing();
  }

  private static List<String> defined(Translation translation) {
    String text = translation.result().orElseThrow().raw();
    return Pattern.compile("(?m)^(?:export|setenv) (\\w+)")
        .matcher(text.substring(0, text.indexOf("# body")))
        .results()
        .map(m -> m.group(1))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          cd "$PBS_O_WORKDIR"/x # $PBS_NP         => cd "$SLURM_SUBMIT_DIR"/x # $PBS_NP => ~~
          echo ${#PBS_QUEUE} ${x:-$PBS_NP} $PBS_NPX => echo ${#SLURM_JOB_PARTITION} ${x:-$SLURM_NTASKS} $PBS_NPX => ~~
          echo $((PBS_ARRAYID + 1)) "it's $PBS_NP" => echo $((SLURM_ARRAY_TASK_ID + 1)) "it's $SLURM_NTASKS" => ~~
          echo "$(echo '$PBS_NP')" \\$PBS_QUEUE    => echo "$(echo '$PBS_NP')" \\$PBS_QUEUE => PBS_QUEUE PBS_NP
          echo a#$PBS_NP $# `echo $PBS_NP`        => echo a#$SLURM_NTASKS $# `echo $SLURM_NTASKS` => ~~
          echo "queue PBS_QUEUE=$PBS_QUEUE"       => echo "queue PBS_QUEUE=$SLURM_JOB_PARTITION" => PBS_QUEUE
          echo ${PBS_JOBID%%.*}                   => echo ${SLURM_JOB_ID} => ~~
          echo $PBS_JOBID < $PBS_NODEFILE         => echo $PBS_JOBID < $PBS_NODEFILE => PBS_JOBID PBS_NODEFILE
          PBS_NP=2; echo $PBS_NP                  => PBS_NP=2; echo $PBS_NP => PBS_NP
          cat <<E|# '$PBS_NP'|E                   => cat <<E|# '$SLURM_NTASKS'|E => ~~
          cat <<'E'|$PBS_NP '|E|echo $PBS_QUEUE   => cat <<'E'|$PBS_NP '|E|echo $SLURM_JOB_PARTITION => PBS_NP
          """)
  void variablesAreRenamedOrDefined(String before, String after, String definitions) {
    Translation translation =
        Scripts.translate(PBS + before.replace('|', '\n') + "\n", Scripts.USUAL);
    assertThat(body(translation)).isEqualTo(after.replace('|', '\n'));
    assertThat(String.join(" ", defined(translation))).isEqualTo(definitions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          qsub -W depend=afterany:$PBS_JOBID "$0"  => sbatch --parsable --dependency="afterany:$SLURM_JOB_ID" --kill-on-invalid-dep=yes "$0"
          qdel $id "$PBS_JOBID" 2>&1               => scancel $id "$SLURM_JOB_ID" 2>&1
          bkill -J "a b"                           => scancel --me --name='a b'
          qstat -u $USER                           => squeue -u "$USER"
          mpirun.lsf ./a.out  1                    => mpirun ./a.out  1
          blaunch ./a.out                          => srun ./a.out
          echo "now run qsub"                      => echo "now run qsub"
          """)
  void certainCallsAreRewritten(String before, String after) {
    Translation translation = Scripts.translate(PBS + before + "\n", Scripts.USUAL);
    assertThat(body(translation)).isEqualTo(after);
    assertThat(Scripts.warnings(translation)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "qsub next.sh",
        "qsub $OPTIONS next.sh",
        "id=$(bsub < next.lsf)",
        "qstat -f $id | grep exec_host",
        "qstat -Q",
        "qdel 12.head",
        "if qdel $id; then true; fi",
        "ssh head qsub next.sh",
        "qsub <<E\n#PBS $MORE\nE",
        "qsub <<E\n$MORE\n#PBS -N a\nE",
        "qsub -hold_jid a <<E\ntrue\nE",
        "generate | qsub"
      })
  void otherCallsAreLeftAndReported(String call) {
    Translation translation = Scripts.translate(PBS + call + "\n", Scripts.USUAL);
    assertThat(body(translation)).isEqualTo(call);
    assertThat(Scripts.warnings(translation)).contains("call-not-rewritten");
  }

  @Test
  void aJobInAHereDocumentIsTranslated() {
    Translation translation =
        Scripts.translate(
            PBS + "qsub <<E\n#PBS -V -j oe -o $d/a.log\ncd \\$PBS_O_WORKDIR; echo $PBS_NP\nE\n",
            Scripts.USUAL);
    assertThat(body(translation))
        .isEqualTo(
            "sbatch --parsable --job-name=STDIN <<E\n#!/bin/bash\n#SBATCH --output=$d/a.log\n#SBATCH --export=ALL\ncd \\$SLURM_SUBMIT_DIR; echo $SLURM_NTASKS\nE");
    assertThat(defined(translation)).isEmpty();
  }

  @Test
  void cshGetsItsOwnSyntax() {
    Translation translation =
        Scripts.translate(
            LSF.replace("bash", "tcsh") + "if ($?LSB_QUEUE) echo $LS_SUBCWD:h $LSB_JOBINDEX\n",
            Scripts.USUAL);
    assertThat(body(translation))
        .isEqualTo("if ($?SLURM_JOB_PARTITION) echo $SLURM_SUBMIT_DIR:h $LSB_JOBINDEX");
    assertThat(translation.result().orElseThrow().text())
        .contains("setenv LSB_JOBINDEX 0\n", "if ($?SLURM_ARRAY_TASK_ID) then\n");
  }

  @Test
  void aKeptBodyGetsEveryVariable() {
    Translation translation =
        Scripts.translate(LSF + "echo $LSB_JOBID; bsub < next\n", Scripts.KEEP_BODY);
    assertThat(body(translation)).isEqualTo("echo $LSB_JOBID; bsub < next");
    assertThat(defined(translation)).contains("LSB_JOBID", "LSB_HOSTS", "LS_SUBCWD");
  }

  @Test
  void otherLanguagesAreOnlyReportedOn() {
    Translation translation =
        Scripts.translate(
            LSF.replace("/bin/bash", "/usr/bin/env python3") + "print(os.environ['LSB_JOBID'])\n",
            Scripts.USUAL);
    assertThat(body(translation)).isEqualTo("print(os.environ['LSB_JOBID'])");
    assertThat(translation.diagnostics())
        .filteredOn(d -> d.is(TranslateCode.VARIABLE_NOT_TRANSLATED))
        .extracting(Diagnostic::remedy)
        .containsExactly(Optional.of("Read SLURM_JOB_ID instead."));
  }

  @ParameterizedTest
  @ValueSource(strings = {"$(", "`", "\"${a:-", "$((", "<<E ", "qsub -N $(", "'\""})
  void absurdNestingDoesNoHarm(String opening) {
    String text = opening.repeat(5000);
    assertThat(body(Scripts.translate(LSF + text, Scripts.KEEP_BODY)))
        .isEqualTo(text.stripTrailing());
  }

  @Test
  void everyOldCommandIsReportedWithItsCounterpart() {
    Translation translation =
        Scripts.translate(PBS + "qmove long 1\ndiagnose -n\n./tool diagnose\n", Scripts.USUAL);
    assertThat(translation.diagnostics())
        .filteredOn(finding -> finding.code().equals(TranslateCode.CALL_NOT_REWRITTEN.id()))
        .extracting(finding -> finding.remedy().orElseThrow())
        .containsExactlyInAnyOrder(
            "Slurm's counterpart is scontrol update.", "Slurm's counterpart is squeue --long.");
  }
}
