package org.qferry.migration.verify.live;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.SlurmFields;

/**
 * One of Slurm's reservations.
 *
 * @param fields of {@code scontrol show reservation}
 */
public record SlurmReservation(Map<String, String> fields) {
  public String name() {
    return fields.getOrDefault("ReservationName", "");
  }

  public List<String> nodes() {
    return SlurmFields.hosts(fields.getOrDefault("Nodes", ""));
  }

  private List<String> list(String field) {
    String value = fields.getOrDefault(field, "(null)");
    return value.equals("(null)") || value.isEmpty() ? List.of() : List.of(value.split(","));
  }

  private ZonedDateTime time(String field) {
    return Instant.ofEpochSecond(Long.parseLong(fields.getOrDefault(field, "0")))
        .atZone(ZoneId.systemDefault());
  }

  /** A stretch of time in which it is in force. */
  public record Stretch(Instant from, Instant to) {}

  /**
   * Those of the days about a moment. One that comes round is taken always to have done so: that it
   * was made after today's start is no difference of policy.
   */
  public List<Stretch> stretchesAround(Instant moment) {
    ZonedDateTime start = time("StartTime");
    Duration length = Duration.between(start, time("EndTime"));
    List<String> flags = list("Flags");
    if (Collections.disjoint(flags, Set.of("DAILY", "WEEKLY", "WEEKDAY", "WEEKEND"))) {
      return List.of(new Stretch(start.toInstant(), start.toInstant().plus(length)));
    }
    long today = ChronoUnit.DAYS.between(start, moment.atZone(start.getZone()));
    return LongStream.rangeClosed(today - 8, today + 8)
        .mapToObj(start::plusDays)
        .filter(
            day ->
                flags.contains("WEEKLY")
                    ? day.getDayOfWeek() == start.getDayOfWeek()
                    : flags.contains("DAILY")
                        || flags.contains(
                            day.getDayOfWeek().getValue() > 5 ? "WEEKEND" : "WEEKDAY"))
        .map(day -> new Stretch(day.toInstant(), day.toInstant().plus(length)))
        .toList();
  }

  /**
   * Whether the job gets its nodes with no further option.
   *
   * @param accounts the job's, and those above it
   */
  boolean admits(QueuedJob job, Account owner, List<String> accounts) {
    return job.field("Reservation").isEmpty()
        ? list("Flags").contains("MAGNETIC")
            && passes("Users", List.of(owner.user()))
            && passes("Groups", owner.groups())
            && passes("Accounts", accounts)
            && passes("QOS", List.of(job.field("QOS")))
            && passes("AllowedPartitions", List.of(job.partition()))
        : List.of(job.field("Reservation").split(",")).contains(name());
  }

  /** A list names those who may, or with a minus those who may not. */
  private boolean passes(String field, List<String> names) {
    List<String> listed = list(field);
    return listed.stream().allMatch(name -> name.startsWith("-"))
        ? names.stream().noneMatch(name -> listed.contains("-" + name))
        : !Collections.disjoint(listed, names);
  }
}
