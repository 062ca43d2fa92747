package org.qferry.scripted;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.embedded.EmbeddedSite;

/** The scripted Slurm takes nothing that the real one was not seen to take. */
class ScriptedSlurmTest {
  /** The recorded case starts with the sbatch of the last line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sinfo --no-such-option                                                              | never recorded: ask
          srun true                                                                           | never recorded here: order
          sbatch --parsable --hold -p short -t 11 -o /dev/null --wrap true                    | never recorded here: order
          SBATCH_ACCOUNT=x sbatch --parsable --hold -p short -t 10 -o /dev/null --wrap true   | never recorded here: order
          sbatch --hold --parsable -p short -t 10 -o /dev/null --wrap true                    | recorded, but never came: order
          """)
  void aCaseThatLeavesTheRecordingFails(String command, String fault)
      throws IOException, InterruptedException {
    ScriptedSlurm slurm = new ScriptedSlurm("22.05", "slurm", "a_native_job_is_changed_and_purged");
    try (EmbeddedSite site =
        new EmbeddedSite(ScriptedSlurm.RECORDINGS.resolveSibling("site"), slurm.accounts())) {
      slurm.serve(site);
      site.run("user1", Map.of(), List.of("bash", "-c", command + "; true"));
      assertThat(slurm.finish()).singleElement().asString().startsWith(fault);
    }
  }
}
