package org.qferry.migration.verify.live;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.qferry.slurm.command.SlurmFields;

/**
 * A job as Slurm has queued it.
 *
 * @param fields of {@code scontrol show job}
 */
public record QueuedJob(String user, Map<String, String> fields) {
  private static final Pattern GPUS =
      Pattern.compile("gpu(?::[^:=,]*[^:=,\\d][^:=,]*)?(?:[:=](\\d+))?");

  /** Empty if it has none. */
  public String field(String name) {
    String value = fields.getOrDefault(name, "");
    return value.equals("(null)") ? "" : value;
  }

  public String partition() {
    return field("Partition").split(",", -1)[0];
  }

  /** Absent if it has none. */
  public Optional<Duration> timeLimit() {
    return SlurmFields.time(field("TimeLimit"));
  }

  /** Of a range, its start. */
  public long number(String name) {
    String digits = field(name).replaceFirst("\\D.*", "");
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }

  /** Its trackable resources: {@code cpu}, {@code node}, {@code mem} in megabytes, and the rest. */
  public Map<String, Long> resources() {
    return SlurmLimit.amounts(field(fields.containsKey("ReqTRES") ? "ReqTRES" : "TRES"));
  }

  /** A map that the caller may change. */
  public Map<String, Long> licences() {
    Map<String, Long> licences = new TreeMap<>();
    for (String item : field("Licenses").split("[,;]", -1)) {
      String[] parts = item.split("[:=]", -1);
      if (!item.isEmpty()) {
        licences.merge(parts[0], parts.length > 1 ? Long.parseLong(parts[1]) : 1, Long::sum);
      }
    }
    return licences;
  }

  /** Slurm counts them among its resources only where they are accounted for. */
  public long gpus() {
    return gpus("TresPerJob")
        + gpus("TresPerNode") * number("NumNodes")
        + gpus("TresPerTask") * number("NumTasks");
  }

  private long gpus(String name) {
    return GPUS.matcher(field(name))
        .results()
        .mapToLong(found -> found.group(1) == null ? 1 : Long.parseLong(found.group(1)))
        .sum();
  }
}
