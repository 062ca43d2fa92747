package org.qferry.dialects.slurm.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Environment;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.source.SourceFile;

class SbatchReleasesTest {
  private static Reading read(String options, Context context) {
    return new SbatchReader()
        .read(SourceFile.of("job", "#!/bin/sh\n#SBATCH " + options + "\ntrue\n"), context);
  }

  private static Reading submit(String options, Map<String, String> variables) {
    return read(
        options,
        Context.toSubmit(
            Environment.of(variables), Context.NOWHERE.now(), Optional.empty(), path -> false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          --nodes=1,2,4                            => note slurm-release    => true
          --nodes=0,2                              => error bad-value       => false
          --tres-per-task=cpu=2,license/a=1        => note slurm-release    => true
          --output=%b.%r                           => note slurm-release    => true
          --output=%%b.%%S                         => ''                    => true
          --output=%S                              => note needs-slurm      => false
          --qos=a,b                                => note needs-slurm      => false
          --licenses=a|b                           => note needs-slurm      => false
          --requeue=expedite                       => note needs-slurm      => false
          --resources=flat:2                       => note needs-slurm, note slurm-release => false
          --nodes=1 --nodelist=a,b                 => note needs-slurm      => false
          --nodes=2 --nodelist=a,b                 => ''                    => true
          --exclusive --oversubscribe              => warning slurm-release => true
          --constraint=a*1&b*1                     => warning slurm-release => true
          --constraint=[a*1&b*1]                   => ''                    => true
          --ntasks-per-core=2 --threads-per-core=1 => warning slurm-release => true
          --ntasks-per-core=2 --threads-per-core=2 => ''                    => true
          --spread                                 => warning slurm-release => true
          --spread-j                               => ''                    => true
          """)
  void doctorTellsOfEachAndTheEngineHonoursOrRefusesIt(
      String options, String findings, boolean isTaken) {
    assertThat(
            read(options, Context.NOWHERE).diagnostics().stream()
                .map(finding -> finding.severity() + " " + finding.code())
                .distinct()
                .collect(joining(", ")))
        .isEqualTo(findings);
    assertThat(submit(options, Map.of()).mistakes().isEmpty()).isEqualTo(isTaken);
  }

  @Test
  void aNewOptionTakesNoAbbreviationFromAnOldOne() {
    assertThat(submit("--res=night", Map.of()).request().get(Labels.RESERVATION)).contains("night");
  }

  @Test
  void variablesCountUnlessAnOptionSaysTheSame() {
    Map<String, String> variables = Map.of("SBATCH_TRES_PER_TASK", "cpu=4", "SBATCH_REQUEUE", "1");
    Reading plain = submit("-n 1", variables);
    assertThat(plain.request().chunks().get(0).get(Chunk.CPUS_PER_TASK)).contains(4);
    assertThat(plain.request().get(Timing.RERUNNABLE)).contains(true);
    Reading explicit = submit("-c 2", variables);
    assertThat(explicit.request().chunks().get(0).get(Chunk.CPUS_PER_TASK)).contains(2);
    assertThat(explicit.mistakes()).isEmpty();
  }
}
