package org.qferry.carry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SavedQueues;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.JobState;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;

/** The readers of saved queues, on the real snapshots with one thing changed. */
class SavedQueuesTest {
  private static final Path QUEUES =
      Path.of(System.getProperty("qferry.root"), "test-scripts/carry/queues");

  @TempDir Path state;
  private Site site;

  private void use(String snapshot) throws IOException {
    Path from = QUEUES.resolve(snapshot);
    try (Stream<Path> all = Files.walk(from)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        Path copy = state.resolve(from.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    }
    site = SiteReader.read(state.resolve("site")).site();
    Files.move(state.resolve("site"), state.resolve("site-aside"));
  }

  private SavedQueue read() throws IOException {
    return SavedQueues.read(state, site, Set.of());
  }

  private SavedJob job(long number) throws IOException {
    return read().jobs().stream().filter(job -> job.number() == number).findFirst().orElseThrow();
  }

  private static Map<Long, List<SavedJob.Element>> elements(SavedQueue queue) {
    return queue.jobs().stream().collect(Collectors.toMap(SavedJob::number, SavedJob::elements));
  }

  private static String options(SavedJob.Element element) {
    return element.request().options().stream().map(Object::toString).collect(joining(" "));
  }

  private void edit(String name, UnaryOperator<String> change) throws IOException {
    Files.writeString(
        state.resolve(name),
        change.apply(Files.readString(state.resolve(name), ISO_8859_1)),
        ISO_8859_1);
  }

  private void log(String... records) throws IOException {
    edit("logdir/lsb.events", text -> text + String.join("\n", records) + "\n");
  }

  @Test
  void aMoveThatTorqueDidNotSaveIsTakenFromTheListing() throws IOException {
    use("torque-a");
    for (String listing : List.of("listings/qstat-x-t.xml", "listings/qstat-x.xml")) {
      edit(listing, text -> text.replaceFirst("(<Job_Id>11.head<.*?<queue>)\\w+", "$1amd64"));
    }
    assertThat(job(11).elements().get(0).request().queue())
        .as("not known to be later")
        .isEqualTo("short");
    for (String listing : List.of("listings/qstat-x-t.xml", "listings/qstat-x.xml")) {
      edit(
          listing, text -> text.replaceFirst("(<Job_Id>11.head<.*?<qtime>)\\d+", "$1\\2000000000"));
    }
    assertThat(job(11).elements().get(0).request().queue()).isEqualTo("amd64");
  }

  @Test
  void aFileThatOneElementWasGivenGetsNoIndex() throws IOException {
    use("torque-a");
    edit(
        "server_priv/jobs/9-8.head.JB",
        text -> text.replaceFirst("(<Output_Path[^>]*>)[^<]*", "$1head:/data/own"));
    assertThat(
            job(9).elements().stream()
                .flatMap(each -> each.request().rest().get(Launch.STDOUT).stream()))
        .extracting(file -> file.path().toString())
        .containsExactly("/data/own");
  }

  @Test
  void aSizeIsLoggedInBytesUnlessItIsMarkedOrAltered() throws IOException {
    use("openlava-a");
    assertThat(options(job(213).elements().get(0))).contains("-M 500000KB");
    edit(
        "logdir/lsb.events",
        text -> text.replace(" 213 1001 38076467 ", " 213 1001 " + (38076467 | 1 << 31) + " "));
    assertThat(options(job(213).elements().get(0))).contains("-M 512000000KB");
    log(
        "\"JOB_MODIFY2\" \"40\" 1798598799 \"213\" 8388608 2048 0 1001 \"user1\" 1798598799 18 2147483646 0 0 0 0"
            + " -1 -1 -1 -1 -1 5000 -1 -1 -1 -1 -1 \"/home/user1\" \"\" \"head\" \"\" 0 2147483646 \"\" 0");
    assertThat(options(job(213).elements().get(0))).contains("-M 5000KB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"torque-a", "torque4-a", "openlava-a"})
  void aDamagedJobFileCostsOnlyItsOwnJob(String snapshot) throws IOException {
    use(snapshot);
    Map<Long, List<SavedJob.Element>> sound = elements(read());
    List<Path> files =
        StateFiles.list(
            state.resolve(snapshot.startsWith("torque") ? "server_priv" : "logdir"),
            ".*[.](JB|TA|AR|[0-9]{3})");
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      Path file = files.get(random.nextInt(files.size()));
      long number =
          Long.parseLong(file.getFileName().toString().replaceAll("^[0-9]{10}[.]|[-.].*", ""));
      byte[] whole = Files.readAllBytes(file);
      byte[] damaged =
          Arrays.copyOf(
              whole, random.nextBoolean() ? whole.length : random.nextInt(whole.length) + 1);
      for (int flips = random.nextInt(20); flips > 0; flips--) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Files.write(file, damaged);
      SavedQueue queue = read();
      Map<Long, List<SavedJob.Element>> others = new HashMap<>(sound);
      others.remove(number);
      assertThat(elements(queue)).as("with " + file + " damaged").containsAllEntriesOf(others);
      assertThat(
              elements(queue).containsKey(number)
                  || queue.unreadable().containsKey(number)
                  || !sound.containsKey(number))
          .isTrue();
      Files.write(file, whole);
    }
  }

  @Test
  void aDamagedRecordOfTheJournalCostsOnlyItsOwnJob() throws IOException {
    use("openlava-a");
    edit(
        "logdir/lsb.events",
        text ->
            text.replaceFirst("(?m)^(\"JOB_NEW\" \"40\" \\d+ 216 .{200}).*$", "$1")
                .replace("\"chem\" 0 \"user2\"", "\"chem\""));
    assertThat(read().unreadable()).containsOnlyKeys(216L);
    assertThat(job(235).obstacle()).get().asString().contains("lsb.events:", "is damaged");
    assertThat(job(217).obstacle()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"torque-a", "openlava-a"})
  void windowsLineEndsAndAByteOrderMarkChangeNothing(String snapshot) throws IOException {
    use(snapshot);
    SavedQueue clean = read();
    for (String name :
        List.of(
            "logdir/lsb.events",
            "logdir/lsb.acct",
            "maui/maui.ck",
            "server_priv/accounting/20261230",
            "server_priv/jobs/16.head.JB")) {
      if (Files.exists(state.resolve(name))) {
        edit(name, text -> "\u00ef\u00bb\u00bf" + text.replace("\n", "\r\n"));
      }
    }
    assertThat(read())
        .usingRecursiveComparison()
        .comparingOnlyFields("states", "warnings", "unreadable", "savedAt")
        .isEqualTo(clean);
    assertThat(elements(read())).isEqualTo(elements(clean));
  }

  @Test
  void anotherLsfIsRefusedByName() throws IOException {
    use("openlava-a");
    edit("logdir/lsb.events", text -> text.replace("\" \"40\" ", "\" \"10.1\" "));
    assertThatThrownBy(this::read).hasMessageContaining("IBM or Platform LSF 10.1");
  }

  @Test
  void noFileOutsideTheCopyIsRead() throws IOException {
    use("openlava-a");
    Files.copy(state.resolve("logdir/info/1798598700.216"), state.resolve("other"));
    edit("logdir/lsb.events", text -> text.replace("\"1798598700.216\"", "\"../../other\""));
    assertThatThrownBy(() -> job(216).payload().read()).isInstanceOf(IOException.class);
    Files.setPosixFilePermissions(
        state.resolve("logdir/info/1798598700.217"), PosixFilePermissions.fromString("rw-rw-rw-"));
    assertThat(job(217).obstacle()).get().asString().contains("every user can write");
  }

  @Test
  void variablesThatOnlyAListingTellsApartAreNotGuessed() throws IOException {
    use("torque-a");
    assertThat(job(15).payload().read().environment().get("SAMPLE")).contains("a,b=c");
    Files.move(state.resolve("listings"), state.resolve("listings-aside"));
    assertThat(job(15).obstacle()).get().asString().contains("qstat-x-t.xml");
    assertThat(job(11).obstacle()).isEmpty();
  }

  @Test
  void aVariableMayHoldWhatXmlMayNot() throws IOException {
    use("torque-a");
    edit(
        "server_priv/jobs/11.head.JB",
        text -> text.replace("PBS_O_SERVER=head", "PBS_O_SERVER=head,BOLD=&#x1B;[1m\u0001\u00ff"));
    assertThat(job(11).payload().read().environment().bytes("BOLD"))
        .contains(Bytes.ofRaw("\u001b[1m\u0001\u00ff"));
  }

  @Test
  void anElementWhoseFileIsGoneEndedAsTheLogSays() throws IOException {
    use("torque-a");
    List<Boolean> before =
        job(9).elements().stream()
            .limit(3)
            .map(each -> ((JobState.Finished) each.state()).ending().succeeded())
            .toList();
    for (int index = 1; index <= 3; index++) {
      Files.delete(state.resolve("server_priv/jobs/9-" + index + ".head.JB"));
    }
    assertThat(
            job(9).elements().stream()
                .limit(3)
                .map(each -> ((JobState.Finished) each.state()).ending().succeeded()))
        .containsExactly(true, true, false)
        .isEqualTo(before);
  }

  @Test
  void theJournalCanChangeOneElement() throws IOException {
    use("openlava-a");
    log(
        "\"JOB_MODIFY2\" \"40\" 1798598702 \"208[9]\" 8388608 4096 0 1001 \"user1\" 1798598702 18 2 0 0 0 0 -1 -1 -1 -1 -1 -1 -1 -1 -1 600 -1 \"/home/user1\" \"\" \"head\" \"\" 1 2 \"\" 0",
        "\"JOB_SWITCH\" \"40\" 1798598702 1001 208 \"short\" 15 \"user1\"");
    List<SavedJob.Element> elements = job(208).elements();
    assertThat(options(elements.get(4))).contains("-W 10", "-n 2", "-q normal");
    assertThat(options(elements.get(6))).doesNotContain("-W", "-n").contains("-q normal");
    assertThat(options(elements.get(7))).contains("-q short");
  }

  @Test
  void aRequeuedJobWaitsAndOneThatIsBeingKilledDoesNotRunAgain() throws IOException {
    use("openlava-a");
    log(
        "\"JOB_STATUS\" \"40\" 1798598702 212 32 0 0 0.0 1798598702 0 0 0",
        "\"JOB_REQUEUE\" \"40\" 1798598702 212 0",
        "\"JOB_SIGNAL\" \"40\" 1798598702 211 1001 1 \"KILL\" 0 \"user1\"");
    assertThat(job(212).elements().get(0).state()).isInstanceOf(JobState.Waiting.class);
    assertThat(job(211).elements().get(0).isRerunnable()).isFalse();
  }

  @Test
  void theQueuesThatWereStoppedOnlyForTheCopyAreNotCarriedAsStopped() throws IOException {
    use("openlava-a");
    log(
        "\"QUEUE_CTRL\" \"40\" 1798598702 4 \"normal\" 0 \"root\"",
        "\"HOST_CTRL\" \"40\" 1798598702 2 \"n02\" 0 \"root\" \"\"");
    Files.writeString(state.resolve("frozen.txt"), "normal\n");
    assertThat(read().states())
        .containsExactly(
            new SiteChange.StopQueue("serial", true),
            new SiteChange.SetNodeState("n02", Node.State.DRAINED));
  }
}
