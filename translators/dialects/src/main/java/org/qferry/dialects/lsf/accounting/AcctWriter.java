package org.qferry.dialects.lsf.accounting;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Writes lsb.acct as Openlava 4.0 does. What qferry does not measure is -1, as it is there. */
public final class AcctWriter {
  static final String VERSION = "40";
  static final int DONE = 64;
  static final int EXIT = 32;

  /** The fields of getrusage(2) that follow the two times and the resident size. */
  static final int OTHER_USAGE_FIELDS = 16;

  private static final int ALWAYS_SET = bit(1) | bit(25);

  /** The bit that each of bsub's options sets. */
  private static final Map<String, Integer> BITS =
      Map.ofEntries(
          Map.entry("-J", bit(0)),
          Map.entry("-m", bit(2)),
          Map.entry("-i", bit(3)),
          Map.entry("-o", bit(4)),
          Map.entry("-e", bit(5)),
          Map.entry("-x", bit(6)),
          Map.entry("-N", bit(7)),
          Map.entry("-B", bit(8)),
          Map.entry("-G", bit(9)),
          Map.entry("-r", bit(14)),
          Map.entry("-W", bit(16)),
          Map.entry("-c", bit(16)),
          Map.entry("-w", bit(17)),
          Map.entry("-R", bit(18)),
          Map.entry("-E", bit(20)),
          Map.entry("-L", bit(21)),
          Map.entry("-u", bit(22)),
          Map.entry("-I", bit(26)),
          Map.entry("-Ip", bit(26) | bit(27)),
          Map.entry("-Is", bit(26) | bit(27) | bit(28)));

  private final StringJoiner line = new StringJoiner(" ", "", "\n");

  private AcctWriter() {}

  private static int bit(int place) {
    return 1 << place;
  }

  /** With its line end. */
  public static String line(FinishRecord job) {
    FinishRecord.Asked asked = job.asked();
    boolean ran = job.started().isPresent();
    boolean measured = ran && job.usage().isMeasured();
    long peak = job.usage().peakResident().kilobytes();
    return new AcctWriter()
        .texts("JOB_FINISH", VERSION)
        .numbers(
            job.ended().getEpochSecond(),
            job.id().number(),
            job.uid(),
            optionBits(asked),
            asked.slots().min())
        .numbers(
            job.submitted().getEpochSecond(),
            seconds(asked.begin()),
            seconds(asked.deadline()),
            seconds(job.started()))
        .texts(
            job.user(),
            job.queue(),
            asked.option("-R"),
            asked.option("-w"),
            asked.option("-E"),
            asked.fromHost(),
            asked.directory())
        .texts(
            asked.option("-i"),
            asked.option("-o"),
            asked.option("-e"),
            job.submitted().getEpochSecond() + "." + job.id().number())
        .counted(
            Stream.of(asked.option("-m").split("\\s+"))
                .filter(host -> !host.isEmpty())
                .map(host -> host.replaceFirst("\\+[0-9]*$", ""))
                .toList())
        .counted(job.slots())
        .numbers(job.succeeded() ? DONE : EXIT, "1.0")
        .texts(asked.name(), asked.command())
        // User and system time are measured together.
        .numbers(
            decimal(measured ? job.usage().cpuTime().toMillis() / 1000.0 : -1),
            decimal(measured ? 0 : -1),
            measured ? peak : -1)
        .numbers(Collections.nCopies(OTHER_USAGE_FIELDS, -1).toArray())
        .texts(asked.option("-u"), asked.project())
        .numbers(job.waitStatus(), asked.slots().max())
        .texts(asked.option("-L"))
        .numbers(job.id().index().orElse(0), ran && !measured ? -1 : peak, ran ? -1 : 0)
        .texts("", "")
        .line
        .toString();
  }

  private static int optionBits(FinishRecord.Asked asked) {
    return asked.options().keySet().stream()
        .map(option -> BITS.getOrDefault(option, 0))
        .reduce(ALWAYS_SET, (a, b) -> a | b);
  }

  private static long seconds(Optional<Instant> time) {
    return time.map(Instant::getEpochSecond).orElse(0L);
  }

  private static String decimal(double number) {
    return String.format(Locale.ROOT, "%f", number);
  }

  private AcctWriter numbers(Object... numbers) {
    Stream.of(numbers).forEach(number -> line.add(number.toString()));
    return this;
  }

  /** A line end in a user's text would let it pass for a record. */
  private AcctWriter texts(String... texts) {
    Stream.of(texts)
        .forEach(
            text ->
                line.add(
                    '"'
                        + text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}&&[^\t]]", " ")
                            .replace("\"", "\"\"")
                        + '"'));
    return this;
  }

  private AcctWriter counted(List<String> texts) {
    return numbers(texts.size()).texts(texts.toArray(String[]::new));
  }
}
