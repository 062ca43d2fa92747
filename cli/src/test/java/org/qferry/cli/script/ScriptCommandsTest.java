package org.qferry.cli.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

class ScriptCommandsTest {
  private static final String JOB =
      "#!/bin/sh\n#PBS -l nodes=2:ppn=4,walltime=90\ncd $PBS_O_WORKDIR\n";

  @TempDir Path work;

  private record Run(int status, String out, String err) {}

  private static Run run(String input, boolean terminal, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, Environment.EMPTY, terminal);
    int status =
        Qferry.run(console, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private static Run qferry(Object... arguments) {
    return run("", false, arguments);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(work.resolve(name).getParent());
    return Files.writeString(work.resolve(name), text);
  }

  private List<String> filesUnder(String name) throws IOException {
    try (Stream<Path> files = Files.walk(work.resolve(name))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> work.resolve(name).relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  @Test
  void inspectShowsValuesAndOrigins() throws IOException {
    assertThat(run(JOB, false, "inspect", "-").out)
        .startsWith("-: PBS job, 8 CPUs\n")
        .containsPattern("walltime +1 min 30 s +line 2\n");
    JsonNode json = new ObjectMapper().readTree(run(JOB, false, "inspect", "--json", "-").out);
    assertThat(json.at("/settings/walltime"))
        .hasToString("{\"value\":90,\"origin\":{\"file\":\"-\",\"line\":2,\"column\":23}}");
    assertThat(json.at("/settings/chunks/value/0/nodes/value/min").asInt()).isEqualTo(2);
  }

  @Test
  void inspectNamesTheFileTheLineAndTheCause() {
    Run run = run("#PBS -l walltime=1h\n", false, "inspect", work.resolve("none"), "-");
    assertThat(run.status).isEqualTo(2);
    assertThat(run.err)
        .isEqualTo(
            work.resolve("none")
                + """
                : error: cannot be read: No such file or directory [unreadable-script]
                -:1:18: error: cannot read walltime=1h: expected a time as [[[DD:]HH:]MM:]SS [bad-resource-value]
                  #PBS -l walltime=1h
                                   ^
                """);
  }

  @Test
  void aTreeKeepsItsNamesAndModes() throws IOException {
    Files.setPosixFilePermissions(
        write("in/sub/a.pbs", JOB), PosixFilePermissions.fromString("rwxrwx---"));
    write("in/bad.pbs", "#PBS -l mem=lots\n");
    write("in/README.md", "#PBS -N example\n");
    write("in/.git/hook", JOB);
    Files.createDirectory(work.resolve("in/logs"));
    Files.createSymbolicLink(work.resolve("in/out.pbs"), write("elsewhere/b.pbs", JOB));
    Files.createSymbolicLink(work.resolve("in/dir"), work.resolve("elsewhere"));
    Files.createSymbolicLink(work.resolve("in/alias.pbs"), Path.of("sub/a.pbs"));

    for (int pass = 0; pass < 2; pass++) {
      Run run = qferry("translate", work.resolve("in"), "-o", work.resolve("in/slurm"));
      assertThat(run.status).isEqualTo(2);
      assertThat(run.err)
          .endsWith(
              "2 exact, 0 approximate, 0 left, 1 refused, 0 already Slurm, 3 skipped (not job scripts)\n");
      assertThat(filesUnder("in/slurm"))
          .containsExactly("README.md", "alias.pbs", "out.pbs", "sub/a.pbs");
      assertThat(work.resolve("in/slurm/out.pbs")).isSymbolicLink().hasContent(JOB);
      assertThat(work.resolve("in/slurm/dir")).isSymbolicLink();
      assertThat(work.resolve("in/slurm/logs")).isEmptyDirectory();
    }
    assertThat(Files.getPosixFilePermissions(work.resolve("in/slurm/sub/a.pbs")))
        .isEqualTo(PosixFilePermissions.fromString("rwxrwx---"));
  }

  @Test
  void noOriginalAndNoResultIsWrittenOver() throws IOException {
    Path script = write("in/a.pbs", JOB);
    assertThat(qferry("translate", work.resolve("in"), "-o", work.resolve("in")).err)
        .contains("use --in-place");
    assertThat(script).hasContent(JOB);
    assertThat(
            qferry("translate", script, write("other/a.pbs", JOB), "-o", work.resolve("out")).err)
        .contains("has the same name");
  }

  @Test
  void inPlaceKeepsABackupAndIsDoneOnce() throws IOException {
    Path script = write("in/a.pbs", JOB);
    write("in/a.pbs.pre-slurm", "an older backup");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("r-xr-----"));
    assertThat(qferry("translate", "--check", script).status).isEqualTo(1);
    for (int pass = 0; pass < 2; pass++) {
      assertThat(qferry("translate", "--in-place", work.resolve("in")).status).isZero();
      assertThat(filesUnder("in")).containsExactly("a.pbs", "a.pbs.pre-slurm", "a.pbs.pre-slurm.1");
    }
    assertThat(script).hasContent(run(JOB, false, "translate").out);
    assertThat(work.resolve("in/a.pbs.pre-slurm.1")).hasContent(JOB);
    assertThat(Files.getPosixFilePermissions(script))
        .isEqualTo(PosixFilePermissions.fromString("r-xr-----"));
    assertThat(qferry("translate", "--check", script).status).isZero();
  }

  @Test
  void aDiffIsAPatch() {
    assertThat(run("#!/bin/sh\n#BSUB -oo o -r\necho $LSB_QUEUE", false, "translate", "--diff").out)
        .isEqualTo(
            """
            --- -\t
            +++ -\t
            @@ -1,3 +1,4 @@
             #!/bin/sh
            -#BSUB -oo o -r
            -echo $LSB_QUEUE
            \\ No newline at end of file
            +#SBATCH --requeue
            +#SBATCH --output=o
            +echo $SLURM_JOB_PARTITION
            \\ No newline at end of file
            """);
  }

  @Test
  void reportsCountGroupAndKeepTextAsText() throws IOException {
    write("in/<b>.pbs", "#PBS -l cput=1 # <script>\n");
    write("in/a.pbs", JOB);
    Run run =
        run(
            "",
            true,
            "translate",
            work.resolve("in"),
            "--report",
            work.resolve("r.json"),
            "--report",
            work.resolve("r.html"));
    assertThat(run.err).contains("Translating", "2/2");

    JsonNode json = new ObjectMapper().readTree(work.resolve("r.json").toFile());
    assertThat(json.at("/summary"))
        .hasToString(
            "{\"exact\":1,\"approximate\":1,\"left\":0,\"refused\":0,\"already_slurm\":0,\"skipped\":0}");
    assertThat(json.at("/causes/0/code").asText()).isEqualTo("not-translated");
    assertThat(Files.readString(work.resolve("r.html")))
        .contains("&lt;b&gt;.pbs", "&lt;script&gt;", "#SBATCH --nodes=2")
        .doesNotContain("<script>", "http:", "https:");
  }

  @Test
  void doctorFindsTheTrapsInScripts() throws IOException {
    write(
        "site/slurm.conf",
        "ClusterName=lab\nNodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=batch Nodes=ALL Default=YES\n");
    Path fine = write("in/a.pbs", JOB);
    write("in/b.pbs", "#PBS -l nodes=1:ppn=8\n#PBS -N a # -A old\n#pbs -j oe\ntrue\n#PBS -V\n");
    write("in/c.sh", "#!/bin/sh\n#SBATCH \u2013N 1\n");
    write("in/notes.txt", "Write\n#PBS -l nodes=99\n");
    assertThat(qferry("doctor", fine, "--site", work.resolve("site")))
        .isEqualTo(new Run(0, "", ""));
    assertThat(qferry("doctor", fine, "--site", work.resolve("nowhere")).status).isEqualTo(2);

    Run run = qferry("doctor", work.resolve("in"), "--site", work.resolve("site"));
    assertThat(run.status).isEqualTo(2);
    assertThat(
            Pattern.compile("(\\w+\\.\\w+:\\d+):.*\\[(.*)]")
                .matcher(run.err)
                .results()
                .map(m -> m.group(1) + " " + m.group(2)))
        .containsExactly(
            "b.pbs:2 option-in-comment",
            "b.pbs:5 late-directive",
            "b.pbs:1 never-runs",
            "b.pbs:3 ignored-directive",
            "c.sh:2 en-dash",
            "c.sh:2 stray-word");
  }
}
