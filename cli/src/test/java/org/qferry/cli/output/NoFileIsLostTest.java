package org.qferry.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.cli.output.Workspace.Run;

class NoFileIsLostTest {
  private static final String SLURM_CONF =
      "ClusterName=lab\nNodeName=n1 CPUs=4 RealMemory=8000\nPartitionName=batch Nodes=ALL Default=YES\n";

  @TempDir private Path root;

  private Workspace work() {
    return new Workspace(root);
  }

  @BeforeEach
  void layOut() throws IOException {
    Workspace work = work();
    work.jobs("a.pbs", "b.pbs", "dir/a.pbs", "proj/job.pbs", "proj/run2/job.pbs");
    work.jobs("a/job.pbs", "b/job.pbs", "in/d/a.pbs", "in/e/a.pbs");
    work.link("linked/d", "in/e");
    work.link("alias/a.pbs", "b.pbs");
    work.hardLink("hard/a.pbs", "b.pbs");
    work.link("dangling/a.pbs", "nowhere");
    work.write("mine/a.pbs", "mine");
    work.write("mine/report.html", "mine");
    work.write("s/etc/slurm.conf", SLURM_CONF);
    work.write("t/slurm.conf", SLURM_CONF);
    work.write("shared/slurm.conf", SLURM_CONF);
    work.link("u/slurm.conf", "shared/slurm.conf");
    work.write("v/slurm.conf", "Include ../w/report.json\n");
    work.write("w/report.json", SLURM_CONF);
    work.write("torque/nodes", "n1 np=4\n");
    work.write("torque/mom_priv/prologue", "#!/bin/sh\ntrue\n");
    work.write("logs/1", Workspace.LOG_LINE);
    work.write("old/jobs.csv", Workspace.LOG_LINE);
    work.link("logged/summary.json", "logs/1");
    work.link("sited/report.html", "torque/nodes");
  }

  private void assertRefused(String command, String cause) throws IOException {
    Map<String, String> before = work().contents();
    Run run = work().qferry(command);
    assertThat(run.err()).contains(cause);
    assertThat(run.status()).isEqualTo(2);
    assertThat(work().contents()).containsAllEntriesOf(before);
    assertThat(work().contents().keySet()).noneMatch(name -> name.contains(".qferry"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          translate --report a.pbs a.pbs                    | a.pbs is an input
          translate dir --check --report dir/a.pbs          | dir/a.pbs is an input
          translate dir --check --report new/../dir/a.pbs   | is the input dir/a.pbs
          translate proj -o proj/run2                       | proj/run2/job.pbs is an input
          translate proj -o new/../proj/run2                | and no input is ever replaced
          translate a b -o b                                | b/job.pbs is an input
          translate in -o linked                            | linked/d/a.pbs is the input in/e/a.pbs
          translate a.pbs b.pbs -o alias                    | alias/a.pbs is the input b.pbs
          translate a.pbs b.pbs -o hard                     | hard/a.pbs is the input b.pbs
          translate a.pbs --site torque --report torque/nodes | torque/nodes is an input
          translate a.pbs --in-place --report a.pbs         | a.pbs is an input
          translate a.pbs -o new --report new/a.pbs         | both a report and the result for a.pbs
          translate a.pbs --report r.html --report ./r.html | would be written twice
          translate a.pbs dir -o new                        | a.pbs has the same name
          translate a.pbs --report dir                      | dir is a directory
          translate a.pbs -o b.pbs                          | b.pbs: Not a directory
          convert s -o s/etc                                | s/etc/slurm.conf is an input
          convert t/slurm.conf -o t                         | t/slurm.conf is an input
          convert u -o shared                               | is the input u/slurm.conf
          convert v -o w                                    | w/report.json is an input
          rehearse old -o old                               | old/jobs.csv is an input
          rehearse logs -o logged                           | is the input logs/1
          rehearse logs --site torque -o sited              | is the input torque/nodes
          """)
  void noOptionReplacesAnInput(String command, String cause) throws IOException {
    assertRefused(command, cause);
    assertRefused(command + " --force", cause);
  }

  @ParameterizedTest
  @CsvSource({
    "translate --report a.pbs b.pbs, a.pbs",
    "translate a.pbs -o mine, mine/a.pbs",
    "translate a.pbs -o alias, alias/a.pbs",
    "translate a.pbs -o hard, hard/a.pbs",
    "translate a.pbs -o dangling, dangling/a.pbs",
    "translate a.pbs --report mine/report.html, mine/report.html",
    "translate a.pbs --in-place --report mine/report.html, mine/report.html",
    "convert torque -o mine, mine/report.html",
    "rehearse logs -o mine, mine/report.html"
  })
  void anothersFileIsReplacedOnlyByForce(String command, String file) throws IOException {
    Map<String, String> before = work().contents();
    assertRefused(command, file + " exists");
    assertThat(work().contents()).isEqualTo(before);
    assertThat(work().qferry(command + " --force").status()).isLessThan(2);
    assertThat(work().contents())
        .doesNotContainEntry(file, before.get(file))
        .containsEntry("b.pbs", Workspace.job("b.pbs"))
        .doesNotContainKey("nowhere");
  }

  @ParameterizedTest
  @CsvSource({
    "translate dir -o out, dir/a.pbs, echo more, out/a.pbs",
    "translate dir -o dir/out, dir/a.pbs, echo more, dir/out/a.pbs",
    "translate dir --report dir/r.html, dir/a.pbs, echo $PBS_QUEUE, dir/r.html",
    "translate dir --report audit, dir/a.pbs, echo $PBS_QUEUE, audit",
    "convert torque -o out, torque/nodes, n2 np=4, out/slurm.conf",
    "convert torque -o torque/out, torque/nodes, n2 np=4, torque/out/slurm.conf",
    "convert t -o t/out, t/slurm.conf, MaxJobCount=5, t/out/slurm.conf",
    "rehearse logs -o out, logs/1, # comment, out/summary.json",
    "rehearse logs --site torque -o torque, logs/1, # comment, torque/summary.json"
  })
  void itsOwnResultIsRenewedUntilItIsEdited(String command, String input, String line, String file)
      throws IOException {
    int status = work().qferry(command).status();
    assertThat(status).isLessThan(2);
    String first = Files.readString(root.resolve(file));
    Files.writeString(root.resolve(input), line + "\n", StandardOpenOption.APPEND);
    Run again = work().qferry(command);
    assertThat(again.status()).as(again.err()).isEqualTo(status);
    String second = Files.readString(root.resolve(file));
    assertThat(second).isNotEqualTo(first);

    Files.writeString(root.resolve(file), "# by hand\n", StandardOpenOption.APPEND);
    if (command.startsWith("convert")) {
      assertThat(work().qferry(command).status()).isEqualTo(status);
      assertThat(root.resolve(file)).content().isEqualTo(second + "# by hand\n");
    } else {
      assertRefused(command, file + " exists, and was edited");
    }
    assertThat(work().qferry(command + " --force").status()).isEqualTo(status);
    assertThat(root.resolve(file)).content().isEqualTo(second);
  }

  @ParameterizedTest
  @CsvSource({
    "translate dir -o out, out/a.pbs",
    "translate dir --report dir/r.json, dir/r.json",
    "convert torque -o out, out/slurm.conf",
    "rehearse logs -o out, out/report.html"
  })
  void aCopyWithNoMarkIsKnownByItsBytes(String command, String file) throws IOException {
    int status = work().qferry(command).status();
    String result = Files.readString(root.resolve(file));
    Files.delete(root.resolve(file));
    work().write(file, result);
    assertThat(work().qferry(command).status()).isEqualTo(status).isLessThan(2);
  }

  @Test
  void aResultOfOneKindIsNotReplacedByAnother() throws IOException {
    work().qferry("translate a.pbs b.pbs -o out");
    assertRefused("translate --report out/a.pbs out/b.pbs", "out/a.pbs exists");
    work().qferry("convert torque -o out");
    assertRefused("rehearse logs --against out -o out", "out/report.html exists");
  }

  @Test
  void twoScriptsAreNotSavedAsOneThroughALink() throws IOException {
    Files.createDirectories(root.resolve("out/e"));
    work().link("out/d", "out/e");
    assertRefused("translate in -o out --force", "would be written twice");
  }

  @Test
  void filesThatAreNoScriptsMayShareAName() throws IOException {
    work().write("a/README", "text");
    work().write("dir/README", "text");
    assertThat(work().qferry("translate a dir dir/./a.pbs -o out").status()).isZero();
  }

  @Test
  void twoUnlikeFilesAreNotCopiedAsOne() throws IOException {
    work().write("a/README", "text");
    work().write("dir/README", "other text");
    assertRefused("translate a dir -o out", "would be written twice");
  }

  @Test
  void aScriptUnderTwoNamesIsBackedUpOnce() throws IOException {
    assertThat(work().qferry("translate --in-place b.pbs alias/a.pbs").status()).isZero();
    assertThat(work().contents())
        .containsEntry("b.pbs.pre-slurm", Workspace.job("b.pbs"))
        .doesNotContainKey("b.pbs.pre-slurm.1");
  }

  @Test
  void aReportCanGoToADevice() {
    assertThat(work().qferry("translate a.pbs --report /dev/null").status()).isZero();
  }
}
