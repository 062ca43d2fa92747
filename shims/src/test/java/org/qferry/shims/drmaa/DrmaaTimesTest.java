package org.qferry.shims.drmaa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.shims.library.LibraryError;

class DrmaaTimesTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-01-31T12:30:40+01:00");

  @ParameterizedTest
  @CsvSource({
    "12:30, 2026-01-31T11:30:00Z",
    "12:30:10, 2026-02-01T11:30:10Z",
    "30 08:00, 2026-03-30T07:00:00Z",
    "02/29 08:00, 2028-02-29T07:00:00Z",
    "27/01/02 03:04, 2027-01-02T02:04:00Z",
    "2002/09/03 16:47:27 -07:00, 2002-09-03T23:47:27Z",
    "06:00 -07:00, 2026-01-31T13:00:00Z"
  })
  void whatIsLeftOutIsTheNextThatFits(String text, Instant expected) throws LibraryError {
    assertThat(DrmaaTimes.moment("start", text, NOW)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "25:00", "02/30 08:00", "08:00 +99:00", "8"})
  void aTimeThatNeverComesIsRefused(String text) {
    assertThatThrownBy(() -> DrmaaTimes.moment("start", text, NOW))
        .hasMessageContaining("start is '" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({"90, 90", "5:00, 300", "100:00:01, 360001"})
  void aLimitEndsWithSeconds(String text, long seconds) throws LibraryError {
    assertThat(DrmaaTimes.duration(text)).hasSeconds(seconds);
  }
}
