package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What qferry tells people that the old commands did not. */
class AdviceTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void anOptionWithNoEffectWarnsAtATerminalAndInWhy() throws IOException {
    site.write("job", "#!/bin/sh\ntrue\n");
    List<String> commands =
        List.of(
            "qsub -h -c enabled job",
            "qsub -h -l cpuclock=performance job",
            "bsub -H -o out -k dir true",
            "bsub -H -o out -We 5 true",
            "bsub -H -o out -sla gold true",
            "bsub -H -o out -a openmpi true",
            "sbatch -H --cpu-freq=high job");
    for (int i = 0; i < commands.size(); i++) {
      String warning = "(?s).*option .*: warning: .*\\[not-acted-on].*";
      site.write("submit", commands.get(i));
      assertThat(site.sh("script -qec 'sh submit' /dev/null")).as(commands.get(i)).matches(warning);
      assertThat(site.run("qferry why " + (i + 1)).err()).as(commands.get(i)).matches(warning);
    }
    assertThat(site.run(commands.get(0)).err()).as("to a program").isEmpty();
  }

  @Test
  void whyTriesAScriptOnTheSiteThatWasStarted() throws IOException {
    site.write("wide.pbs", "#!/bin/sh\n#PBS -l nodes=1:ppn=4000\ntrue\n");
    assertThat(site.run("qferry why wide.pbs").out()).startsWith("wide.pbs would be refused");
    site.startWith(4000, 4000);
    assertThat(site.sh("qferry why wide.pbs")).startsWith("wide.pbs can run");
    assertThat(site.sh("qferry why --dialect pbs - <wide.pbs")).contains("can run");
    assertThat(site.run("qferry why missing.pbs").err()).contains("missing.pbs", "No such file");
  }
}
