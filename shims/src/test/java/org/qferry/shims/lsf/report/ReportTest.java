package org.qferry.shims.lsf.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2030-03-15T12:30:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      3/10                  | 2030-03-10T00:00:00Z | 2030-03-10T23:59:59Z
      2029/12/31/23:00,1    | 2029-12-31T23:00:00Z | 2030-03-01T23:59:59Z
      8:00,9:15             | 2030-03-15T08:00:00Z | 2030-03-15T09:15:59Z
      .-2,                  | 2030-03-13T12:30:00Z | 2030-03-15T12:30:00Z
      ,.                    | 1970-01-01T00:00:00Z | 2030-03-15T12:30:00Z
      """)
  void anIntervalCoversAllOfWhatItsEndsName(String text, Instant from, Instant to) {
    Interval interval = Interval.parse(text, NOW);

    assertThat(interval.from()).isEqualTo(from);
    assertThat(interval.to().getEpochSecond()).isEqualTo(to.getEpochSecond());
  }

  @ParameterizedTest
  @ValueSource(strings = {"yesterday", "2/30", "25:00", "14,13", "2030/3"})
  void anIntervalThatIsNoneIsRefused(String text) {
    assertThatThrownBy(() -> Interval.parse(text, NOW)).isInstanceOf(DateTimeException.class);
  }

  /** Both are from a recording of {@code bjobs -l}. */
  @Test
  void paragraphsBreakAsOpenlavasDo() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    LongFormat text = new LongFormat(new PrintStream(out, true, UTF_8), ZoneOffset.UTC, false);

    text.print(
        "Fri Dec 25 16:29:52: Submitted from host <head>, CWD </home/user1/run>, 8 Processors Requested;");
    text.print("Fri Dec 25 16:29:52: Exited with exit code 3. The CPU time used is 0.0 seconds.");

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "Fri Dec 25 16:29:52: Submitted from host <head>, CWD </home/user1/run>, 8 Proce",
            " ".repeat(21) + "ssors Requested;",
            "Fri Dec 25 16:29:52: Exited with exit code 3. The CPU time used is 0.0 seconds.",
            " ".repeat(21));
  }
}
