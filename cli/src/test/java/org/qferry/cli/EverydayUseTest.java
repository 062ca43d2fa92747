package org.qferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

/** Files as people save them, and commands as people mistype them. */
class EverydayUseTest {
  @TempDir private Path work;

  private final ByteArrayOutputStream said = new ByteArrayOutputStream();

  private int qferry(Object... arguments) {
    said.reset();
    Console console =
        new Console(InputStream.nullInputStream(), said, said, Environment.EMPTY, true);
    return Qferry.run(console, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
  }

  private String said() {
    return said.toString(UTF_8);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(work.resolve(name).getParent());
    return Files.writeString(work.resolve(name), text);
  }

  private Path converted() {
    qferry("convert", work.resolve("site"), "-o", work.resolve("out"));
    return work.resolve("out/slurm.conf");
  }

  @Test
  void aSiteFileWithOldMacLineEndsIsReadAsTheCleanOne() throws IOException {
    write("site/nodes", "# our nodes\rn1 np=4\rn2 np=8\r");
    assertThat(converted())
        .content()
        .containsPattern("NodeName=n1 CPUs=4")
        .containsPattern("NodeName=n2 CPUs=8");
  }

  @Test
  void noBreakSpacesInASiteFileAreBlanksWithAWarning() throws IOException {
    write("site/nodes", "# harmless\u00A0here\nn1\u00A0np=4\n");
    assertThat(converted()).content().contains("NodeName=n1 CPUs=4");
    assertThat(said()).containsPattern("nodes:2:3: warning: .*\\[no-break-space]");
  }

  @Test
  void anEmptySiteFileIsReported() throws IOException {
    write("site/nodes", "n1 np=4\n");
    write("site/maui.cfg", "");
    converted();
    assertThat(said()).contains("maui.cfg: warning: the file is empty");
  }

  @ParameterizedTest
  @CsvSource({"inspect, #PBS -N a", "doctor, #SBATCH -n 1", "translate, #BSUB -n 1"})
  void aScriptWithOldMacLineEndsIsRefusedWithTheCause(String command, String directive)
      throws IOException {
    assertThat(qferry(command, write("job", "#!/bin/sh\r" + directive + "\r./model\r")))
        .isEqualTo(2);
    assertThat(said()).contains("[cr-line-ends]");
  }

  @Test
  void doctorSaysWhatItExaminedAndCallsNoScriptUnread() throws IOException {
    write("all/nodes", "n1 np=4\n");
    write("all/qmgr.txt", "create queue batch\n");
    write("all/a.pbs", "#!/bin/sh\n#PBS -N a\ntrue\n");
    assertThat(qferry("doctor", work.resolve("all"))).isZero();
    assertThat(said()).isEqualTo("Examined the site's files and 1 script: no mistakes found.\n");
    assertThat(qferry("doctor", write("b.pbs", "#!/bin/sh\n#PBS -Y\ntrue\n"))).isEqualTo(2);
    assertThat(said())
        .endsWith("Examined 1 script: 1 error. qferry explain CODE says more of each.\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tranlsate | Did you mean: qferry translate",
        "convert site | qferry convert: Missing required option",
        "translate --in-plaec | Possible solutions: --in-place",
        "bjobs | bjobs is a command of its own. To put it on PATH: eval \"$(qferry env lsf)\"",
        "env sge | it does not take 'sge'"
      })
  void aWrongUseGetsItsCauseAndNotAPageOfHelp(String line, String cause) {
    assertThat(qferry((Object[]) line.split(" "))).isEqualTo(2);
    assertThat(said()).contains(cause, "--help").doesNotContain("Show this help");
  }

  @Test
  void doctorSaysWhatASiteLacks() throws IOException {
    write("site/qmgr.txt", "create queue batch\n");
    assertThat(qferry("doctor", work.resolve("site"))).isZero();
    assertThat(said())
        .contains("note: the files name no nodes", "pbsnodes -a")
        .doesNotContain("no queues");
  }

  @Test
  void aClassWithNoQueueIsReportedOnceAndAllItsKeysAreDropped() throws IOException {
    write("site/qmgr.txt", "create queue batch\n");
    write("site/maui.cfg", "CLASSCFG[old] PRIORITY=1 MAXNODE=32\nCLASSCFG[old] MAXJOB=2\n");
    converted();
    assertThat(said()).containsOnlyOnce("the site has no queue old").contains(" 3 dropped");
  }

  @Test
  void helpIsACommandToo() {
    assertThat(qferry("help", "convert")).isZero();
    assertThat(said()).startsWith("Usage: qferry convert");
  }
}
