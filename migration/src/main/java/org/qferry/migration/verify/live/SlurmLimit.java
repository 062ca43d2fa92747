package org.qferry.migration.verify.live;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.qferry.slurm.command.SlurmFields;

/**
 * One limit of a QOS or an association, as it applies to a job.
 *
 * @param holder as sacctmgr selects it: {@code qos high}, {@code user ann where account=chem}
 * @param setting its name in sacctmgr
 * @param counter tells apart the sets of jobs that are counted together; empty if the limit is on
 *     each job by itself
 * @param measure a trackable resource, one with {@link #MINUTES_OF} before it, or another constant
 *     of this class
 * @param binds false if another limit overrides it, so that the job only counts towards it
 */
public record SlurmLimit(
    String holder, String setting, String counter, String measure, long most, boolean binds) {
  public static final String JOBS = "jobs";
  public static final String SUBMITTED = "submitted";
  public static final String ACCRUING = "accruing";
  public static final String WALL = "wall";
  public static final String MINUTES_OF = "minutes of ";

  /** From {@code cpu=4,mem=2G}. Memory comes in megabytes. */
  static Map<String, Long> amounts(String resources) {
    Map<String, Long> amounts = new TreeMap<>();
    SlurmFields.pairs(resources, ",")
        .forEach(
            (name, text) ->
                SlurmFields.size(text)
                    .ifPresent(
                        size ->
                            amounts.put(
                                name,
                                name.equals("mem") || text.matches("[0-9]+")
                                    ? size.megabytes()
                                    : size.bytes())));
    return amounts;
  }

  public boolean isPerJob() {
    return counter.isEmpty();
  }

  /** Whether the job would pass it even alone, and so never start. */
  public boolean stops(QueuedJob job) {
    long minutes = job.timeLimit().map(Duration::toMinutes).orElse(0L);
    long amount =
        switch (measure) {
          case JOBS, SUBMITTED -> 1;
          case WALL -> minutes;
          default ->
              job.resources().getOrDefault(measure.replace(MINUTES_OF, ""), 0L)
                  * (measure.startsWith(MINUTES_OF) ? minutes : 1);
        };
    return binds && amount > most;
  }

  /** The command that sets it as it is. */
  public String command() {
    boolean ofResource = !Set.of(JOBS, SUBMITTED, ACCRUING, WALL).contains(measure);
    return "sacctmgr modify %s set %s=%s%d"
        .formatted(holder, setting, ofResource ? measure.replace(MINUTES_OF, "") + "=" : "", most);
  }
}
