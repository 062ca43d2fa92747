package org.qferry.slurm.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.request.Limits;

/** Records lie in users' homes across upgrades. These are of real jobs, in the first format. */
class SavedRecordTest {
  private static List<String> lines(String name) throws IOException {
    try (InputStream file = SavedRecordTest.class.getResourceAsStream("format-1/" + name)) {
      return new String(file.readAllBytes(), UTF_8).lines().toList();
    }
  }

  private static JobRecord read(String name) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (String line : lines(name)) {
      entries.add(RecordFolder.FORMAT.read(Entry.class, line));
    }
    return JobRecord.of("tag", entries, Map.of()).orElseThrow();
  }

  @Test
  void ofAJobThatWasAlteredAndReleased() throws IOException {
    JobRecord record = read("ran.job");

    assertThat(record.number()).hasValue(1);
    assertThat(record.opened().terms().submission().request().name()).isEqualTo("first");
    assertThat(record.submission().request().name()).isEqualTo("second");
    assertThat(record.submission().request().get(Limits.WALLTIME)).contains(Duration.ofMinutes(10));
    assertThat(record.actions().stream().map(done -> done.action().kind()))
        .containsExactly(Moment.Kind.ALTER, Moment.Kind.RELEASE);
  }

  @Test
  void ofAJobThatWasCancelledBeforeItRan() throws IOException {
    assertThat(read("cancelled.job").seen().stream().map(Row::state)).containsExactly("CANCELLED");
  }

  @Test
  void ofARunWhateverElseTheJobWroteThere() throws IOException {
    RunLog.Attempt run =
        RunLog.EMPTY
            .plus(lines("ran.run"))
            .plus(List.of("", "start", "end 0 bored code 1 0 0 0", "use 0 x y"))
            .last()
            .orElseThrow();

    assertThat(run.tasks()).isEqualTo(Map.of("n04", 2));
    assertThat(run.ending().flatMap(Ending::exit)).contains(new Ending.Exit.WithCode(3));
  }
}
