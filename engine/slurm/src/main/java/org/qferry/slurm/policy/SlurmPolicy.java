package org.qferry.slurm.policy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.SiteReader;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.conf.SiteTable;

/**
 * Settings in Slurm's own terms: those that slurmctld holds, or those that convert writes.
 *
 * @param cluster by key, whatever its case, as are the keys of each partition
 * @param table absent unless Slurm has the job_submit.lua that convert writes
 */
public record SlurmPolicy(
    Map<String, String> cluster,
    Map<String, Map<String, String>> partitions,
    Optional<SiteTable> table) {
  public static final Origin SLURM = new Origin.Default("Slurm");

  /** Empty if it is not set. */
  public String setting(String key) {
    String value = cluster.getOrDefault(key, "");
    return ConfValues.isUnset(key, value) ? "" : value;
  }

  /** Empty if it is not set. */
  public String setting(String partition, String key) {
    String value = partitions.getOrDefault(partition, Map.of()).getOrDefault(key, "");
    return ConfValues.isUnset(key, value) ? "" : value;
  }

  /** The size of each pool, in Slurm's order. */
  public Map<String, Long> licences() {
    Map<String, Long> licences = new LinkedHashMap<>();
    for (String item : setting("Licenses").split(",", -1)) {
      if (item.matches("[^:(]+(:\\d{1,10})?")) {
        String[] parts = item.split(":", -1);
        licences.put(parts[0], parts.length > 1 ? Long.parseLong(parts[1]) : 1);
      }
    }
    return licences;
  }

  /**
   * As a site with no nodes, under Slurm's names. Two that mean the same are read from one text, so
   * their values can be compared.
   */
  public Site read() {
    StringBuilder conf = new StringBuilder("ClusterName=cluster\n");
    licences().entrySet().stream()
        .map(pool -> pool.getKey() + ":" + pool.getValue())
        .reduce((some, more) -> some + "," + more)
        .ifPresent(pools -> conf.append("Licenses=").append(pools).append('\n'));
    for (String partition : partitions.keySet()) {
      conf.append("PartitionName=").append(partition);
      ConfValues.OF_PARTITION.keySet().stream()
          .filter(key -> !key.equals("Nodes") && !setting(partition, key).isEmpty())
          .forEach(key -> conf.append(" " + key + "=" + ConfFiles.quoted(setting(partition, key))));
      conf.append('\n');
    }
    return SiteReader.of(
            List.of(
                SourceFile.of("slurm.conf", conf.toString()),
                SourceFile.of(SiteTable.FILE, table.orElse(SiteTable.EMPTY).script())))
        .site();
  }
}
