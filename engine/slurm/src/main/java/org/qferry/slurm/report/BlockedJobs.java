package org.qferry.slurm.report;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.JobId;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.Row;

/** The jobs that would not start however much room there were. */
final class BlockedJobs {
  /**
   * Slurm's reasons for a limit, and for a partition, account or QOS that does not take the job.
   */
  private static final Pattern RULES =
      Pattern.compile(
          "(Assoc|QOS|Max(?!PoweredUp)|Account|Invalid).*|Partition(NodeLimit|TimeLimit|Config)|BadConstraints|.*not.(permitted|in.group).*");

  /** A pool with which a converted site counts a limit, and how many of it a job asks for. */
  private static final Pattern LIMIT = Pattern.compile("(limit_[^:*]+)(?:[:*](\\d{1,18}))?");

  private BlockedJobs() {}

  static Map<JobId, String> of(Slurm slurm, List<Row> waiting) throws IOException {
    Predicate<Row> lacksLicences = row -> row.reason().equals("Licenses");
    Map<Long, String> pools =
        waiting.stream().anyMatch(lacksLicences) ? usedUpPools(slurm) : Map.of();
    Map<JobId, String> blocked = new HashMap<>();
    for (Row row : waiting) {
      if (RULES.matcher(row.reason()).matches()) {
        row.ids().forEach(id -> blocked.put(id, row.reason()));
      } else if (lacksLicences.test(row) && pools.containsKey(row.ownNumber())) {
        row.ids().forEach(id -> blocked.put(id, pools.get(row.ownNumber())));
      }
    }
    return blocked;
  }

  /** By the jobs' own numbers. A job that waits for a real licence only lacks room. */
  private static Map<Long, String> usedUpPools(Slurm slurm) throws IOException {
    Map<String, Long> free = new HashMap<>();
    for (String line : slurm.ask("scontrol", "--oneliner", "show", "licenses").lines().toList()) {
      Map<String, String> pairs = SlurmFields.pairs(line, " ");
      if (pairs.getOrDefault("Free", "").matches("\\d{1,18}")) {
        free.put(pairs.getOrDefault("LicenseName", ""), Long.parseLong(pairs.get("Free")));
      }
    }
    Table table = new Table("JobID Licenses");
    Map<Long, String> pools = new HashMap<>();
    for (Table.Line line :
        table.read(
            slurm.ask("squeue", "--all", "--noheader", "--states=PENDING", table.formatOption()))) {
      for (String item : line.text("Licenses").split("[,;]", -1)) {
        Matcher asked = LIMIT.matcher(item);
        if (asked.matches()
            && Long.parseLong(Objects.toString(asked.group(2), "1"))
                > free.getOrDefault(asked.group(1), Long.MAX_VALUE)) {
          pools.putIfAbsent(line.number("JobID"), asked.group(1));
        }
      }
    }
    return pools;
  }
}
