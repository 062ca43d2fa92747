package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Changes to the live site, on a site with no files and on a Torque one. */
class QmgrTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void changesToThisMachineTakeEffectAndOutlastARestart() throws IOException {
    String commands =
        """
        create queue long queue_type = e, enabled = t, \\
          started = t

        s q long resources_max.walltime = 7200
        s q long resources_default.walltime = 90:00
        s s default_queue = long
        """;
    site.write("commands", "\uFEFF" + commands.replace("\n", "\r\n"));
    assertThat(site.run("qmgr -a < commands").err()).isEmpty();
    site.sh("qmgr -c 'set node @ np = 64'; qmgr -c 'delete queue batch'; qferry stop");

    assertThat(site.run("qsub -l walltime=3:00:00 gate").status()).isEqualTo(190);
    assertThat(site.run("qsub -q batch gate").status()).isEqualTo(172);
    site.sh(
        "echo 'echo $PBS_QUEUE $PBS_WALLTIME $PBS_NP' | qsub -W block=true -o out -l nodes=1:ppn=64");
    assertThat(site.read("out")).isEqualTo("long 5400 64\n");
  }

  @Test
  void printServerFeedsBackIntoQmgrAndServesAsASitesFile() {
    site.sh(
        """
        cp -r "$EXAMPLES/../conformance/torque/site" old && chmod -R u+w old
        qferry start --site old
        qmgr -c "set queue short comment = \\"it's #1; or = 2\\""
        qmgr -c 'set queue short resources_default.nodes = 1:ppn=2'
        qdisable long
        qmgr -c 'print server' > dump
        qmgr -c 'delete queue @'
        qmgr -a < dump
        qmgr -c 'print server' | diff dump -
        cp -r old new && cp dump new/qmgr.conf
        qferry stop && qferry start --site new
        qmgr -c 'print server' | diff dump -
        """);
    assertThat(site.sh("cat dump"))
        .contains("comment = \"it's #1; or = 2\"", "nodes = 1:ppn=2", "long enabled = False");
  }

  @Test
  void theLastChangeOfAQueuesStateCountsWhicheverCommandMadeIt() {
    site.sh(
        "qdisable batch; qmgr -c 'set queue batch enabled = true'; qsub -h gate; qdisable batch");
    assertThat(site.run("qsub -h gate").status()).isEqualTo(175);
    assertThat(site.run("qmgr -c 'delete queue batch'").err()).contains("Cannot delete busy queue");
  }

  @Test
  void aCommandWithOneBadAttributeChangesNothing() {
    String before = site.sh("qmgr -c 'print server'");
    assertThat(
            site.run(
                    "qmgr -c 'set queue batch max_running = 2, enabled = false, max_queuable = many'")
                .status())
        .isEqualTo(2);
    assertThat(site.sh("qmgr -c 'print server'")).isEqualTo(before);
  }
}
