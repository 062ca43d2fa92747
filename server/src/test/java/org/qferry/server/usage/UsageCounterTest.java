package org.qferry.server.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.cluster.usage.Usage;
import org.qferry.cluster.usage.UsageRecords;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;

class UsageCounterTest {
  private static final Bytes SCRIPT = Bytes.of("#!/bin/sh\n#PBS -l walltime=600\ntrue\n");
  private static final Instant MONDAY = Instant.parse("2026-01-05T12:00:00Z");

  @TempDir private Path home;

  private UsageCounter counter(int week) {
    return new UsageCounter(
        home, "login", Clock.fixed(MONDAY.plus(Duration.ofDays(7L * week)), ZoneOffset.UTC));
  }

  private static List<Usage> usages(UsageCounter counter) throws IOException {
    StringBuilder text = new StringBuilder();
    counter.print(user -> true, text::append);
    UsageRecords records = new UsageRecords();
    records.read("counts", text.toString(), usage -> true);
    return records.total();
  }

  @Test
  void everyCallOfManyThreadsIsCountedOnceThroughRestarts() throws IOException {
    for (int run = 0; run < 2; run++) {
      try (UsageCounter counter = counter(0)) {
        IntStream.range(0, 4000)
            .parallel()
            .forEach(
                call -> {
                  counter.countCall("user" + call % 2, "qstat");
                  if (call % 500 == 0) {
                    counter.close();
                  }
                });
      }
    }
    assertThat(usages(counter(0))).extracting(Usage::calls).containsExactly(4000L, 4000L);
  }

  @Test
  void aScriptForEachJobTakesLittleRoomAndLosesNoCount() throws IOException {
    for (int run = 0; run < 3; run++) {
      try (UsageCounter counter = counter(0)) {
        for (int job = 0; job < 1000; job++) {
          String name = "/w/" + run + "/" + job + "x".repeat(4000);
          counter.countScript("flow", "qsub", name, SCRIPT, Dialect.PBS);
        }
        counter.countScript("ann", "qsub", "/a", SCRIPT, Dialect.PBS);
      }
    }
    List<Usage> usages = usages(counter(0));
    assertThat(usages).hasSize(WeeklyCounts.MOST_SCRIPTS_OF_A_USER + 2);
    assertThat(usages.stream().mapToLong(Usage::calls).sum()).isEqualTo(3003);
    assertThat(Files.size(UsageRecords.filesIn(home).get(0))).isLessThan(20_000);
  }

  @Test
  void theOldestWeeksGo() throws IOException {
    for (int week = 0; week < UsageFolder.WEEKS_KEPT + 2; week++) {
      try (UsageCounter counter = counter(week)) {
        counter.countCall("ann", "qstat");
      }
    }
    assertThat(usages(counter(0)))
        .hasSize(UsageFolder.WEEKS_KEPT)
        .first()
        .extracting(usage -> usage.key().week())
        .isEqualTo(LocalDate.of(2026, 1, 19));
  }

  @Test
  void countsThatCannotBeWrittenAreKeptAndADamagedFileStopsNothing() throws IOException {
    try (UsageCounter counter = counter(0)) {
      Path inTheWay = Files.createFile(home.resolve(UsageRecords.FOLDER));
      counter.countCall("ann", "qstat");
      assertThatIOException().isThrownBy(() -> usages(counter));
      Files.delete(inTheWay);
      assertThat(usages(counter)).extracting(Usage::calls).containsExactly(1L);
      Files.writeString(UsageRecords.filesIn(home).get(0), "2026-0", StandardOpenOption.APPEND);
      counter.countCall("ann", "qstat");
      assertThat(usages(counter)).extracting(Usage::calls).containsExactly(2L);
    }
  }
}
