package org.qferry.server.zone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/** Each value must give the times that GNU date gives. */
class TzTest {
  private static final Path ZONE_FILES = Path.of("/usr/share/zoneinfo");
  private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final long FROM = Instant.parse("2008-01-01T00:00:00Z").getEpochSecond();
  private static final long UNTIL = Instant.parse("2100-01-01T00:00:00Z").getEpochSecond();

  private final Random random = new Random(Long.getLong("qferry.seed", 14));

  @TempDir Path directory;

  private static ZoneId zone(String value) {
    return Tz.of(Environment.of(Map.of("TZ", value)), Tz::readOwn, ZoneOffset.MAX);
  }

  private List<String> date(String value, String format, Stream<String> times)
      throws IOException, InterruptedException {
    Path input = Files.write(directory.resolve("times"), times.toList());
    ProcessBuilder date = new ProcessBuilder("date", "-f", input.toString(), format);
    date.environment().remove("TZDIR");
    date.environment().put("TZ", value);
    Process process = date.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("TZ=%s: %s", value, output).isZero();
    return output.lines().toList();
  }

  private void assertAgrees(String value) throws IOException, InterruptedException {
    ZoneId zone = zone(value);
    List<Instant> times = new ArrayList<>();
    for (int n = 0; n < 30; n++) {
      Instant time = Instant.ofEpochSecond(random.nextLong(FROM, UNTIL));
      times.add(time);
      ZoneOffsetTransition next = zone.getRules().nextTransition(time);
      if (next != null) {
        times.addAll(List.of(next.getInstant().minusSeconds(1), next.getInstant()));
      }
    }
    assertThat(times.stream().map(time -> LOCAL.format(time.atZone(zone))))
        .as("times shown under TZ=%s", value)
        .isEqualTo(date(value, "+%F %T", times.stream().map(time -> "@" + time.getEpochSecond())));

    // The hour that comes twice has no one right reading.
    List<Instant> plain =
        times.stream()
            .filter(
                time ->
                    zone.getRules().getValidOffsets(time.atZone(zone).toLocalDateTime()).size()
                        == 1)
            .toList();
    assertThat(
            plain.stream()
                .map(time -> time.atZone(zone).toLocalDateTime().atZone(zone))
                .map(time -> Long.toString(time.toEpochSecond())))
        .as("times read under TZ=%s", value)
        .isEqualTo(date(value, "+%s", plain.stream().map(time -> LOCAL.format(time.atZone(zone)))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ":",
        "UTC",
        "UTC0",
        "JST-9",
        ":JST-9",
        "UTC+3",
        "GMT+3",
        "GMT-3",
        "EST",
        "EST5EDT",
        "EST5EDT,M3.2.0,M11.1.0",
        "CET-1CEST,M3.5.0,M10.5.0/3",
        "NZST-12NZDT,M9.5.0,M4.1.0/3",
        "IST-1GMT0,M10.5.0,M3.5.0/1",
        "<+0330>-3:30",
        "<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
        "AAA3BBB,J60,J300",
        "AAA3BBB,59,299/26",
        "JST-9 ",
        "Nowhere/Special",
        "+09:00",
        "/etc/passwd",
        ":/etc/localtime",
        "/no/such/file"
      })
  void knownValues(String value) throws Exception {
    assertAgrees(value);
  }

  @Test
  void drawnRules() throws Exception {
    for (int n = 0; n < 150; n++) {
      int hours = random.nextInt(-13, 14);
      String value = name() + hours + minutes();
      if (random.nextInt(5) > 0) {
        boolean north = random.nextBoolean();
        value += name() + (random.nextBoolean() ? "" : (hours - random.nextInt(2, 4)) + minutes());
        value += "," + change(north) + "," + change(!north);
      }
      assertAgrees(value);
    }
  }

  private String name() {
    return List.of("ABC", "Winter", "<+0330>", "<-03>", "GMT").get(random.nextInt(5));
  }

  private String minutes() {
    return List.of("", "", ":30", ":45", ":07:09").get(random.nextInt(5));
  }

  /** Clear of the new year, which the C library takes by UTC and so gets wrong. */
  private String change(boolean early) {
    int day = random.nextInt(15, 160) + (early ? 0 : 185);
    String date =
        switch (random.nextInt(3)) {
          case 0 -> "J" + day;
          case 1 -> "" + day;
          default ->
              "M%d.%d.%d"
                  .formatted(
                      random.nextInt(2, 6) + (early ? 0 : 6),
                      random.nextInt(1, 6),
                      random.nextInt(7));
        };
    return date + (random.nextBoolean() ? "" : "/" + random.nextInt(-48, 49) + minutes());
  }

  @Test
  void drawnZoneFilesInEachSpelling() throws Exception {
    assumeTrue(Files.exists(ZONE_FILES.resolve("Asia/Tokyo")), "this machine has no zone files");
    List<String> names =
        ZoneId.getAvailableZoneIds().stream()
            .filter(name -> Files.exists(ZONE_FILES.resolve(name)))
            .sorted()
            .toList();
    List<String> prefixes = List.of("", ":", ZONE_FILES + "/", ":" + ZONE_FILES + "/");
    for (int n = 0; n < 100; n++) {
      assertAgrees(prefixes.get(n % 4) + names.get(random.nextInt(names.size())));
    }
  }

  @Test
  void aFileThatIsCutShortAnywhereIsNoInternalError() throws IOException {
    assumeTrue(Files.exists(ZONE_FILES.resolve("Asia/Tokyo")), "this machine has no zone files");
    Bytes file = Bytes.of(Files.readAllBytes(ZONE_FILES.resolve("Asia/Tokyo")));
    for (int size = 0; size < file.length(); size++) {
      Bytes part = file.slice(0, size);
      ZoneId zone =
          Tz.of(Environment.of(Map.of("TZ", "/cut")), (path, limit) -> part, ZoneOffset.MAX);
      assertThat(zone.getRules().getOffset(Instant.ofEpochSecond(FROM)))
          .isIn(ZoneOffset.UTC, ZoneOffset.ofHours(9));
    }
  }

  @Test
  void eachCallerKeepsItsOwnZone() {
    ZoneId tokyo = zone("JST-9");
    ZoneId west = zone("UTC+3");

    assertThat(Instant.EPOCH.atZone(tokyo).getHour()).isEqualTo(9);
    assertThat(Instant.EPOCH.atZone(west).getHour()).isEqualTo(21);
  }

  @Test
  void anOffsetThatJavaCannotHoldIsRefused() {
    assertThatThrownBy(() -> zone("FAR-23")).hasMessageContaining("TZ is 'FAR-23'");
  }
}
