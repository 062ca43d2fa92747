package org.qferry.dialects.slurm.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.grammars.SyntaxException;

class SlurmValuesTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2030-06-15T12:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "now, 2030-06-15T12:00:00Z",
    "now-90, 2030-06-15T11:58:30Z",
    "NOW-7days, 2030-06-08T12:00:00Z",
    "now+1hour, 2030-06-15T13:00:00Z",
    "08:00, 2030-06-15T08:00:00Z",
    "midnight, 2030-06-15T00:00:00Z",
    "06/01, 2030-06-01T00:00:00Z",
    "0105, 2030-01-05T00:00:00Z",
    "06/30-10:00, 2030-06-30T10:00:00Z",
    "12/25, 2029-12-25T00:00:00Z",
    "12/25/31, 2031-12-25T00:00:00Z",
    "2028-03-04T05:06, 2028-03-04T05:06:00Z"
  })
  void accountingLooksBack(String text, Instant expected) throws SyntaxException {
    assertThat(SlurmValues.pastMoment(text, NOW)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"now-", "now-1fortnight", "now--1", "13/45"})
  void whatIsNoTimeIsRefused(String text) {
    assertThatThrownBy(() -> SlurmValues.pastMoment(text, NOW)).isInstanceOf(SyntaxException.class);
  }
}
