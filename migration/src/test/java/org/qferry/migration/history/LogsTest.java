package org.qferry.migration.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

class LogsTest {
  private static final String TORQUE =
      "03/04/2024 10:00:00;E;12.head;user=ann group=chem account=p1 jobname=a b queue=short ctime=1000 qtime=1000 etime=1030"
          + " start=1100 owner=ann@login.example.org exec_host=n1/0-3,8+n2/0+n2/1 Resource_List.neednodes=2"
          + " Resource_List.nodes=2:ppn=4 Resource_List.walltime=01:00:00 end=1500 Exit_status=0";
  private static final String QUEUED = "03/04/2024 09:00:00;Q;12.head;queue=short";
  private static final String SWF = "7 50 10 600 4 590.5 -1 4 900 2048 1 3 2 -1 1 -1 -1 -1";

  @TempDir Path directory;

  private History read(byte[] content) throws IOException {
    History history = Logs.read(List.of(Files.write(directory.resolve("log"), content)));
    History.Lines lines = history.lines();
    assertThat(
            lines.jobs()
                + lines.repeats()
                + lines.otherRecords()
                + lines.commentsAndBlanks()
                + lines.unreadable())
        .isEqualTo(lines.total());
    return history;
  }

  private History read(String... lines) throws IOException {
    return read((String.join("\n", lines) + "\n").getBytes(UTF_8));
  }

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @Test
  void torquesEndRecordTellsTheWholeJob() throws IOException {
    History history = read(QUEUED, TORQUE, TORQUE.replace("12.head", "13[].head"));
    assertThat(history.jobs())
        .containsExactly(
            new LoggedJob(
                "12.head",
                new LoggedJob.Owner("ann", "chem", "p1", "login.example.org"),
                new LoggedJob.Ask(Dialect.PBS, "short", List.of("-lnodes=2:ppn=4")),
                3600,
                1000,
                1030,
                1100,
                1500,
                7,
                List.of(new LoggedJob.Slots("n1", 5, 9), new LoggedJob.Slots("n2", 2, 2))));
    assertThat(history.lines().otherRecords()).isEqualTo(2);
  }

  @Test
  void aJobThatWasDeletedWhileItWaitedNeverRan() throws IOException {
    assertThat(read(TORQUE.replace("start=1100", "start=0")).jobs().get(0).ran()).isFalse();
    assertThat(read(SWF.replace("600 4 590.5", "-1 -1 -1")).jobs().get(0).ran()).isFalse();
  }

  @Test
  void aTraceTakesItsClockQueuesAndSizeFromItsHeader() throws IOException {
    History history = read("; UnixStartTime: 1000", ";MaxProcs: 64", "; Queue: 1 [day:1]", SWF);
    assertThat(history.jobs())
        .containsExactly(
            new LoggedJob(
                "7",
                new LoggedJob.Owner("user3", "group2", "", ""),
                new LoggedJob.Ask(Dialect.PBS, "day", List.of("-lprocs=4", "-lpmem=2048kb")),
                900,
                1050,
                1050,
                1060,
                1660,
                4,
                List.of()));
    assertThat(history.machine()).contains(new History.Machine(0, 64));
  }

  @Test
  void aTracesMissingRunTimeIsGuessedAndSaidToBe() throws IOException {
    History history = read(SWF.replace(" 600 ", " -1 "));
    assertThat(history.jobs().get(0).length()).isEqualTo(591);
    assertThat(history.guesses().values()).containsExactly(1L);
  }

  @Test
  void openlavasRecordKeepsTheRequest() throws IOException {
    History history =
        read(
            "\"JOB_FINISH\" \"40\" 900 105 3002 33816643 2 100 150 0 200 \"bob\" \"whole\" \"rusage[gpu=1]\" \"\" \"\" \"head\" \"run\" \"\" \"\" \"\" \"100.105\""
                + " 0 2 \"n3\" \"n3\" 64 1.0 \"name\" \"true\" 0.1 0.1 4704 0 -1 0 0 574 0 0 0 32 -1 0 0 0 9 11 -1 \"\" \"default\" 0 4 \"\" 3 -1 -1 \"\" \"\"");
    assertThat(history.jobs())
        .containsExactly(
            new LoggedJob(
                "105[3]",
                new LoggedJob.Owner("bob", "", "", "head"),
                new LoggedJob.Ask(
                    Dialect.LSF, "whole", List.of("-n", "2,4", "-R", "rusage[gpu=1]", "-x")),
                0,
                100,
                150,
                200,
                900,
                2,
                List.of(new LoggedJob.Slots("n3", 2, 2))));
  }

  @ParameterizedTest
  @ValueSource(strings = {TORQUE, SWF})
  void aFileAsItIsReallySavedReadsAsTheCleanOne(String line) throws IOException {
    List<LoggedJob> clean = read(line).jobs();
    assertThat(read(("\uFEFF" + line + "\r\n\r\n").getBytes(UTF_8)).jobs()).isEqualTo(clean);
    assertThat(read(line.getBytes(UTF_8)).jobs()).isEqualTo(clean);
    assertThat(read(gzipped(line + "\n")).jobs()).isEqualTo(clean);
    assertThat(read(line, line).lines().repeats()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {TORQUE, SWF})
  void aLineCutAnywhereIsReportedOrGivesTheSameJob(String line) throws IOException {
    for (int length = 1; length < line.length(); length++) {
      History history = read(line, line.substring(0, length), line);
      assertThat(history.jobs()).as("cut at %d", length).hasSize(1);
      assertThat(history.problems())
          .hasSize((int) history.lines().unreadable())
          .allMatch(problem -> ((Span) problem.place()).line() == 2);
      assertThat(history.lines().repeats() + history.lines().unreadable()).isEqualTo(2);
    }
  }

  @Test
  void aBadLineIsNamedWithItsCause() throws IOException {
    History history =
        read(
            "nonsense",
            TORQUE.replace("end=1500", "end=soon"),
            TORQUE.substring(0, 130) + " " + TORQUE,
            "x".repeat(LineReader.LONGEST + 1),
            TORQUE);
    assertThat(history.problems())
        .extracting(problem -> ((Span) problem.place()).line() + " " + problem.message())
        .containsExactly(
            "1 left out: this is not the start of a record",
                "2 left out: end is not a whole number",
            "3 left out: the record is cut short, and another follows on its line",
                "4 left out: the line is longer than 16 MB");
    assertThat(history.jobs()).hasSize(1);
  }

  @Test
  void whatComesBeforeTheBreakInAGzippedFileIsKept() throws IOException {
    byte[] whole =
        gzipped(IntStream.range(0, 5000).mapToObj(job -> job + SWF + "\n").collect(joining()));
    History history = read(Arrays.copyOf(whole, whole.length / 2));
    assertThat(history.jobs().size()).isBetween(2000, 3000);
    assertThat(history.problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.message()).contains("cut short");
              assertThat(((Span) problem.place()).line()).isEqualTo(history.jobs().size() + 1);
            });
  }

  @Test
  void aFileOfAnotherKindOrNoneIsSaidToBe() throws IOException {
    assertThat(read("one", "two").problems())
        .singleElement()
        .matches(problem -> problem.is(LogCode.UNREADABLE_LOG));
    assertThat(Logs.read(List.of(directory.resolve("absent"))).problems())
        .singleElement()
        .matches(Diagnostic::isError);
  }

  @Test
  void jobsOfOneSecondComeInTheOrderOfTheirNumbers() throws IOException {
    List<String> ids = List.of("9.head", "10[2].head", "10[10].head", "11.head");
    History history =
        read(
            Stream.of(3, 2, 0, 1)
                .map(i -> TORQUE.replace("12.head", ids.get(i)))
                .toArray(String[]::new));
    assertThat(history.jobs()).extracting(LoggedJob::id).isEqualTo(ids);
  }

  @Test
  void theInferredSiteHasWhatTheJobsUsed() throws IOException {
    Site site =
        inferred(
            read(
                TORQUE.replace("nodes=2:ppn=4", "nodes=2:ppn=2:gpus=1:ib"),
                TORQUE.replace("queue=short", "queue=a;b")));
    assertThat(site.nodes())
        .extracting(
            node ->
                node.name()
                    + " "
                    + node.cpus()
                    + " "
                    + node.list(Node.GPUS).size()
                    + node.list(Node.FEATURES))
        .containsExactly("n1 9 1[ib]", "n2 2 1[ib]");
    assertThat(site.queues()).extracting(queue -> queue.name()).containsExactly("short");
  }

  @Test
  void aTraceWithNoHeaderGetsTheMostCpusThatWereBusy() throws IOException {
    Site site = inferred(read(SWF, "8" + SWF, "9" + SWF.replace(" 50 ", " 650 ")));
    assertThat(site.nodes().stream().mapToInt(Node::cpus).sum()).isEqualTo(8);
  }

  private static Site inferred(History history) {
    SiteReading reading =
        SiteReader.of(
            InferredSite.of(history).stream()
                .map(file -> new SourceFile(file.name(), file.content()))
                .toList());
    assertThat(reading.diagnostics()).isEmpty();
    return reading.site();
  }
}
