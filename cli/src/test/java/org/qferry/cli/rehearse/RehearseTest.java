package org.qferry.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

class RehearseTest {
  private static final Path EXAMPLES =
      Path.of(System.getProperty("qferry.root"), "test-scripts/examples");
  private static final Path LOG = EXAMPLES.resolve("accounting.log");
  private static final Path SITE = EXAMPLES.resolve("site");

  @TempDir Path directory;
  private String out = "";
  private String err = "";
  private boolean terminal;

  private int qferry(Object... arguments) {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    int status =
        Qferry.run(
            new Console(InputStream.nullInputStream(), stdout, stderr, Environment.EMPTY, terminal),
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    out = stdout.toString(UTF_8);
    err = stderr.toString(UTF_8);
    return status;
  }

  private int rehearse(Object... arguments) {
    return qferry(
        Stream.concat(Stream.of("rehearse", "-o", directory.resolve("out")), Stream.of(arguments))
            .toArray());
  }

  private String file(String name) throws IOException {
    return Files.readString(directory.resolve("out").resolve(name));
  }

  private JsonNode summary() throws IOException {
    return new ObjectMapper().readTree(file("summary.json"));
  }

  private Path edited(String from, String to) throws IOException {
    Path slurm = directory.resolve("slurm");
    qferry("convert", SITE, "-o", slurm);
    String conf = Files.readString(slurm.resolve("slurm.conf"));
    assertThat(conf).contains(from);
    Files.writeString(slurm.resolve("slurm.conf"), conf.replace(from, to));
    return slurm;
  }

  @Test
  void aLimitThatIsTooTightIsCaughtWithItsJobsAndItsLine() throws IOException {
    Path slurm = edited("MaxTime=7-00:00:00", "MaxTime=2-00:00:00");
    List<String> tooLong =
        Files.readAllLines(LOG).stream()
            .filter(line -> line.matches(".*walltime=(72|96):.*"))
            .map(line -> line.split(";", -1)[2])
            .toList();

    assertThat(rehearse(LOG, "--site", SITE, "--against", slurm)).isEqualTo(1);

    JsonNode summary = summary();
    assertThat(summary.get("jobs_refused").asInt()).isEqualTo(tooLong.size()).isPositive();
    assertThat(summary.get("jobs_replayed").asInt() + tooLong.size())
        .isEqualTo(summary.get("jobs_read").asInt())
        .isEqualTo(Files.readAllLines(LOG).size());
    assertThat(summary.get("causes")).hasSize(1);
    int line = summary.at("/causes/0/setting/line").asInt();
    assertThat(Files.readAllLines(slurm.resolve("slurm.conf")).get(line - 1))
        .startsWith("PartitionName=long")
        .contains("MaxTime=2-");
    assertThat(
            file("jobs.csv")
                .lines()
                .filter(row -> row.contains(",refused,"))
                .map(row -> row.split(",", -1)[0]))
        .containsExactlyInAnyOrderElementsOf(tooLong);
    assertThat(List.of(out, file("report.html")))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains(
                        "slurm.conf:" + line, "queue long allows walltime of at most 48:00:00"));
  }

  @Test
  void theSameInputGivesTheSameBytes() throws IOException {
    assertThat(rehearse(LOG, "--site", SITE)).isZero();
    List<String> first = List.of(out, file("report.html"), file("summary.json"), file("jobs.csv"));
    assertThat(err).isEmpty();
    terminal = true;
    assertThat(rehearse(LOG, "--site", SITE)).isZero();
    assertThat(List.of(out, file("report.html"), file("summary.json"), file("jobs.csv")))
        .isEqualTo(first);
    assertThat(err).contains("Replaying 100%");
    assertThat(file("report.html")).doesNotContainPattern("(src|href)=\"[^#]");
  }

  /** Two CPUs. Job 2 waits 100 s for job 1 in both replays, and waited 200 s in life. */
  @Test
  void theFiguresAreThoseWorkedOutOnPaper() throws IOException {
    Path trace =
        Files.writeString(
            directory.resolve("trace"),
            """
        ; MaxProcs: 2
        1 0 0 100 1 -1 -1 1 600 -1 1 1 1 -1 -1 -1 -1 -1
        2 0 200 100 2 -1 -1 2 600 -1 1 2 1 -1 -1 -1 -1 -1
        3 5 20 -1 -1 -1 -1 1 600 -1 5 2 1 -1 -1 -1 -1 -1
        4 9 0
        """);
    assertThat(rehearse(trace)).isEqualTo(1);
    assertThat(err)
        .startsWith(
            trace + ":5:6: warning: left out: the line has 3 of its 18 fields [bad-log-line]");
    assertThat(out).contains("inferred from the logs: 2 nodes, 2 CPUs and 1 queue");
    JsonNode summary = summary();
    assertThat(
            Stream.of(
                    "/jobs_read",
                    "/jobs_replayed",
                    "/jobs_withdrawn",
                    "/lines/unreadable",
                    "/unreadable/0/place/line",
                    "/waits/overall/seconds/logged/mean",
                    "/waits/overall/seconds/old/mean",
                    "/waits/by_user/1/seconds/new/p90",
                    "/utilisation_percent/old",
                    "/timeline/utilisation/old/150",
                    "/timeline/utilisation/logged/150",
                    "/timeline/queue_length/logged/150",
                    "/fidelity/wait_error_seconds/p90")
                .map(path -> summary.at(path).asInt(-1)))
        .containsExactly(3, 3, 1, 1, 5, 100, 50, 100, 50, 100, 0, 1, 100);
    assertThat(file("jobs.csv").lines().skip(2))
        .containsExactly(
            "2,user2,group1,,,2,600,100,1970-01-01 00:00:00,1970-01-01 00:00:00,1970-01-01 00:03:20,200,ran,1970-01-01 00:01:40,100,ran,1970-01-01 00:01:40,100,batch,,",
            "3,user2,group1,,,,600,,1970-01-01 00:00:05,1970-01-01 00:00:05,,,withdrawn,,,withdrawn,,,,,");
    assertThat(rehearse(trace, "--site", directory.resolve("out/inferred-site"))).isEqualTo(1);
    assertThat(summary().get("waits")).isEqualTo(summary.get("waits"));
  }

  @Test
  void aLogsTextStaysText() throws IOException {
    String line =
        Files.readAllLines(LOG)
            .get(0)
            .replaceFirst("user=\\w+", "user=</script><b>\u001b account==1+2,\"x\";@cmd");
    Path log =
        Files.writeString(
            directory.resolve("log"),
            line + "\n" + line.replaceFirst("queue=\\w+", "queue=<i>\u001b") + "\n");
    assertThat(rehearse(log, "--site", SITE)).isEqualTo(1);
    assertThat(file("jobs.csv")).contains(",\"'=1+2,\"\"x\"\";'@cmd\",").doesNotContain("\u001b");
    assertThat(file("report.html"))
        .contains("&lt;/script&gt;&lt;b&gt;")
        .doesNotContain("</script><b>", "<i>");
    assertThat(out).doesNotContain("\u001b");
  }

  @Test
  void whatIsNotModelledIsListedWithItsLine() throws IOException {
    rehearse(
        LOG,
        "--site",
        SITE,
        "--against",
        edited("EnforcePartLimits=ALL", "TopologyPlugin=topology/tree"));
    assertThat(summary().get("not_modelled"))
        .anyMatch(
            gap ->
                gap.get("what").asText().endsWith("without regard to the network")
                    && gap.at("/setting/text").asText().startsWith("TopologyPlugin"));
    assertThat(file("report.html")).contains("without regard to the network");
  }

  @Test
  void badInputIsRefusedAndNothingIsWritten() throws IOException {
    assertThat(rehearse(directory.resolve("absent"))).isEqualTo(2);
    assertThat(err).contains("absent: error: cannot read it: No such file or directory");
    assertThat(rehearse(Files.writeString(directory.resolve("empty"), ""))).isEqualTo(2);
    assertThat(err).contains("nothing to replay");
    assertThat(rehearse(LOG, "--against", SITE)).isEqualTo(2);
    assertThat(err).contains("is not a configuration of Slurm");
    assertThat(rehearse(LOG, "--against", edited("MaxTime=7-00:00:00", "MaxTime=soon")))
        .isEqualTo(2);
    assertThat(err).contains("slurm.conf:", "MaxTime=soon");
    assertThat(directory.resolve("out")).doesNotExist();
  }
}
