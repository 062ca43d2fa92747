package org.qferry.translators.site.slurm;

import java.time.Duration;
import java.util.Optional;
import org.qferry.translators.site.reading.BadValue;
import org.qferry.translators.site.reading.Values;

/** Time limits as slurm.conf has them. */
final class SlurmTimes {
  private SlurmTimes() {}

  /** Absent for no limit. */
  static Optional<Duration> limit(String text) throws BadValue {
    if (JobDefaults.isUnlimited(text) || text.equals("-1")) {
      return Optional.empty();
    }
    String[] days = text.split("-", 2);
    String[] fields = days[days.length - 1].split(":", 3);
    long seconds = days.length > 1 ? Values.count(days[0]) * 86_400L : 0;
    long unit = days.length > 1 || fields.length == 3 ? 3600 : 60;
    for (String field : fields) {
      seconds += Values.count(field) * unit;
      unit /= 60;
    }
    return Optional.of(Duration.ofMinutes((seconds + 59) / 60));
  }
}
