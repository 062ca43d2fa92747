package org.qferry.cli.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

class ConvertAgainTest {
  private static final Path EARLIER =
      Path.of(System.getProperty("qferry.root"), "test-scripts/upgrades/converted-0.1");

  @TempDir private Path work;
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @BeforeEach
  void copySite() throws IOException {
    copy("site");
  }

  private void copy(String folder) throws IOException {
    Files.createDirectory(work.resolve(folder));
    FileTime then = FileTime.from(Instant.parse("2026-01-01T00:00:00Z"));
    for (Path file : files(EARLIER.resolve(folder))) {
      Files.setLastModifiedTime(
          Files.copy(file, work.resolve(folder).resolve(file.getFileName())), then);
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private int convert(String folder, String... options) {
    err.reset();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            err,
            Environment.EMPTY,
            false);
    return Qferry.run(
        console,
        Stream.concat(
                Stream.of("convert", work + "/site", "-o", work + "/" + folder), Stream.of(options))
            .toArray(String[]::new));
  }

  private String read(String file) throws IOException {
    return Files.readString(work.resolve(file));
  }

  private void edit(String file, String pattern, String replacement) throws IOException {
    String edited = read(file).replaceFirst(pattern, replacement.replace("\\n", "\n"));
    assertThat(edited).as(pattern).isNotEqualTo(read(file));
    Files.writeString(work.resolve(file), edited);
  }

  private Map<String, String> policy(String folder) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    for (Path file : files(work.resolve(folder))) {
      texts.put(file.getFileName().toString(), Files.readString(file));
    }
    texts.keySet().removeIf(name -> name.startsWith("report.") || name.startsWith("."));
    return texts;
  }

  @Test
  void linesThatMoveInTheSiteChangeNothing() throws IOException {
    convert("before");
    for (String file : List.of("qmgr.txt", "maui.cfg", "nodes")) {
      Files.writeString(work.resolve("site/" + file), read("site/" + file).replace("\n", "\n#\n"));
    }
    convert("after");
    assertThat(policy("after")).isEqualTo(policy("before"));
  }

  /** Whichever of these edits the admin makes, the result is as if they came after the site's. */
  @Test
  void editsAndChangesOfOtherWordsAllHold() throws IOException {
    List<List<String>> edits =
        List.of(
            List.of("slurm.conf", "MaxTime=01:00:00", "MaxTime=03:00:00"),
            List.of("slurm.conf", "(PartitionName=long.*)", "$1 Hidden=YES"),
            List.of("slurm.conf", "ReturnToService=2\n", ""),
            List.of("slurm.conf", "\\z", "PartitionName=mine Nodes=n1\n"),
            List.of("slurm.conf", "(NodeName=.*CPUs=4)", "$1 Weight=7"),
            List.of("sacctmgr.sh", "MaxJobsAccrue=4", "MaxJobsAccrue=9"),
            List.of("job_submit.lua", "\"ann\",", "\"zed\", \"ann\","));
    List<List<String>> changes =
        List.of(
            List.of("qmgr.txt", "nodect = 2", "nodect = 3"),
            List.of("qmgr.txt", "48:00:00", "72:00:00"),
            List.of("qmgr.txt", "ann,bob", "ann,bob,cy"),
            List.of("qmgr.txt", "\\z", "create queue more\nset queue more queue_type = e\n"),
            List.of("nodes", "\\z", "n4 np=4\n"),
            List.of("maui.cfg", "MAXPROC=6", "MAXPROC=8"));
    Random random = new Random(17);
    for (int round = 0; round < 12; round++) {
      for (Path file : files(EARLIER.resolve("site"))) {
        Files.write(work.resolve("site/" + file.getFileName()), Files.readAllBytes(file));
      }
      convert("kept" + round);
      for (List<String> change : changes) {
        if (random.nextBoolean()) {
          edit("site/" + change.get(0), change.get(1), change.get(2));
        }
      }
      convert("fresh" + round);
      for (List<String> edit : edits) {
        if (random.nextBoolean()) {
          edit("kept" + round + "/" + edit.get(0), edit.get(1), edit.get(2));
          edit("fresh" + round + "/" + edit.get(0), edit.get(1), edit.get(2));
        }
      }
      assertThat(convert("kept" + round)).as(err.toString(UTF_8)).isEqualTo(1);
      assertThat(policy("kept" + round)).isEqualTo(policy("fresh" + round));
    }
  }

  @Test
  void aConflictKeepsTheAdminsLineAndIsNamedUntilItIsSettled() throws IOException {
    convert("out");
    edit("out/slurm.conf", "MaxNodes=2", "MaxNodes=1");
    edit("site/qmgr.txt", "nodect = 2", "nodect = 3");
    edit("site/qmgr.txt", "48:00:00", "72:00:00");
    for (int run = 0; run < 2; run++) {
      assertThat(convert("out")).isEqualTo(2);
      assertThat(err.toString(UTF_8)).contains("both changed PartitionName=short [edit-conflict]");
      assertThat(read("out/slurm.conf"))
          .containsPattern(
              "\nPartitionName=short.*MaxNodes=1\n# qferry conflict.*\n# .*MaxNodes=3\n")
          .contains("MaxTime=3-00:00:00");
    }
    edit("out/slurm.conf", "# qferry conflict.*\n.*\n", "");
    assertThat(convert("out")).isEqualTo(1);
    assertThat(read("out/slurm.conf")).contains("MaxNodes=1");
    assertThat(convert("out", "--force")).isEqualTo(1);
    assertThat(read("out/slurm.conf")).contains("MaxNodes=3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          \\z | NodeName=n4 CPUs=8\\n | nodes | n4 np=4 | both added nodename=n4
          (PartitionName=long) | $1 MaxNodes=1 | qmgr.txt | set queue long resources_max.nodect = 2 | both changed PartitionName=long
          PartitionName=long.*\\n | '' | qmgr.txt | set queue long resources_max.nodect = 2 | both changed these lines
          """)
  void rivalAdditionsAreNamed(String pattern, String edit, String file, String line, String said)
      throws IOException {
    convert("out");
    edit("out/slurm.conf", pattern, edit);
    edit("site/" + file, "\\z", line + "\n");
    assertThat(convert("out")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains(said);
  }

  @Test
  void anEditorsLineEndsAreNoEdit() throws IOException {
    convert("out");
    Files.writeString(
        work.resolve("out/slurm.conf"),
        "\uFEFF" + read("out/slurm.conf").replace("\n", "\r\n") + "MaxStepCount=7");
    edit("site/qmgr.txt", "nodect = 2", "nodect = 3");
    assertThat(convert("out")).isEqualTo(1);
    convert("fresh");
    assertThat(read("out/slurm.conf")).isEqualTo(read("fresh/slurm.conf") + "MaxStepCount=7\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileThatIsNoLongerNeededStaysOnlyIfItWasEdited(boolean isEdited) throws IOException {
    convert("out");
    if (isEdited) {
      edit("out/scontrol.sh", "Nodes=n1", "Nodes=n3");
    }
    edit("site/maui.cfg", "(?s)SRCFG.*", "");
    assertThat(convert("out") == 2).isEqualTo(isEdited);
    assertThat(Files.exists(work.resolve("out/scontrol.sh"))).isEqualTo(isEdited);
  }

  @Test
  void aDamagedRecordCostsNoEdit() throws IOException {
    convert("out");
    edit("out/slurm.conf", "MaxNodes=2", "MaxNodes=1");
    edit("out/.converted", "slurm.conf\t.{8}", "slurm.conf\t");
    assertThat(convert("out")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains(".converted is damaged");
    Files.delete(work.resolve("out/.converted"));
    assertThat(convert("out")).isEqualTo(2);
    assertThat(read("out/slurm.conf")).contains("MaxNodes=1");
  }

  @Test
  void anUneditedFolderOfTheFirstReleaseIsRenewed() throws IOException {
    copy("slurm");
    Map<String, String> before = policy("slurm");
    edit("site/qmgr.txt", "nodect = 2", "nodect = 3");
    assertThat(convert("slurm")).isEqualTo(1);
    convert("fresh");
    assertThat(policy("slurm")).isEqualTo(policy("fresh"));
    assertThat(policy("slurm/.earlier")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slurm.conf     | MaxTime=01:00:00   | MaxTime=03:00:00            | true  | 1
          slurm.conf     | MaxNodes=2         | MaxNodes=2 Hidden=YES       | true  | 1
          slurm.conf     | \\z                | # mine\\nMaxStepCount=7\\n  | true  | 1
          slurm.conf     | #Include           | Include                     | true  | 1
          slurm.conf     | MaxJobCount=200000 | MaxJobCount=5               | true  | 2
          slurm.conf     | MaxNodes=2         | ''                          | false | 2
          sacctmgr.sh    | MaxJobsPerUser=3   | MaxJobsPerUser=11           | true  | 2
          sacctmgr.sh    | \\z                | acct add account mine\\n    | true  | 1
          sacctmgr.sh    | UID_MIN:-500       | UID_MIN:-2000               | false | 2
          scontrol.sh    | Nodes=n1           | Nodes=n3                    | true  | 2
          job_submit.lua | ', "bob"'          | ''                          | false | 2
          job_submit.lua | local queues       | local mine, queues          | false | 2
          """)
  void anEditToAFolderOfTheFirstReleaseIsCarriedOrNamed(
      String file, String pattern, String edit, boolean isCarried, int status) throws IOException {
    copy("slurm");
    edit("slurm/" + file, pattern, edit);
    String edited = read("slurm/" + file);
    assertThat(convert("slurm")).as(err.toString(UTF_8)).isEqualTo(status);
    assertThat(err.toString(UTF_8).contains(".earlier/" + file)).isEqualTo(status == 2);
    assertThat(read("slurm/.earlier/" + file)).isEqualTo(edited);
    convert("fresh");
    String fresh = read("fresh/" + file);
    assertThat(read("slurm/" + file))
        .isEqualTo(
            !isCarried
                ? fresh
                : pattern.startsWith("#")
                    ? fresh.replace("\n#Include", "\nInclude")
                    : fresh.replaceFirst(pattern, edit.replace("\\n", "\n")));
  }
}
