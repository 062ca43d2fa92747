package org.qferry.slurm.site;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.conf.ConfValues;

/** The controller's settings, from {@code scontrol show config}. */
public record Config(Map<String, String> values) {
  public static final String NO_X11 =
      "this Slurm does not forward X11; its slurm.conf needs PrologFlags=X11";

  public static Config read(Slurm slurm) throws IOException {
    Map<String, String> values = SlurmFields.pairs(slurm.ask("scontrol", "show", "config"), "\n");
    for (String key :
        List.of(
            "ClusterName",
            "SLURM_VERSION",
            "KillWait",
            "MinJobAge",
            "MaxArraySize",
            "NEXT_JOB_ID")) {
      if (!values.getOrDefault(key, "").matches(key.equals("ClusterName") ? ".+" : "\\d.*")) {
        throw Table.unreadable("scontrol show config gives no " + key);
      }
    }
    return new Config(values);
  }

  public String clusterName() {
    return values.getOrDefault("ClusterName", "cluster");
  }

  /** Without its domain, which job ids do not carry. */
  public String controller() {
    return values.getOrDefault("SlurmctldHost[0]", "slurm").replaceFirst("[.(].*", "");
  }

  /** The controller's own slurm.conf, by its name on that host. */
  public Path file() {
    return Path.of(values.getOrDefault("SLURM_CONF", "/etc/slurm/slurm.conf"));
  }

  /** Without what changes as jobs come. */
  public Map<String, String> settings() {
    Map<String, String> settings = ConfValues.keys();
    settings.putAll(values);
    settings.remove("NEXT_JOB_ID");
    return settings;
  }

  public boolean enforcesLimits() {
    return hasAccounting()
        && values.getOrDefault("AccountingStorageEnforce", "").matches(".*(limits|safe).*");
  }

  public boolean hasMultifactorPriority() {
    return values.getOrDefault("PriorityType", "").endsWith("multifactor");
  }

  public boolean hasAccounting() {
    return values.getOrDefault("AccountingStorageType", "").endsWith("slurmdbd");
  }

  /**
   * @param release such as {@code 23.02}
   */
  public boolean isAtLeast(String release) {
    return values.getOrDefault("SLURM_VERSION", "").compareTo(release) >= 0;
  }

  /** Whether users may be refused the sight of nodes or of partitions. */
  boolean hidesSite() {
    return values.getOrDefault("PrivateData", "").matches("(?i).*(nodes|partitions).*");
  }

  /** Whether a user may see only their own jobs. */
  public boolean hidesJobs() {
    return values.getOrDefault("PrivateData", "").matches("(?i).*jobs.*");
  }

  /** Whether a site's script may route and judge jobs. */
  public boolean hasJobSubmitScript() {
    return values.getOrDefault("JobSubmitPlugins", "").contains("lua");
  }

  public boolean forwardsX11() {
    return values.getOrDefault("PrologFlags", "").contains("X11");
  }

  public boolean tracksByGroup() {
    return values.getOrDefault("ProctrackType", "").endsWith("pgid");
  }

  public Duration killWait() {
    return Duration.ofSeconds(number("KillWait"));
  }

  /** How long squeue still shows a job that has ended. */
  public Duration memoryOfJobs() {
    return Duration.ofSeconds(number("MinJobAge"));
  }

  /** Slurm gives no job a lower one, so those are free for the jobs of an old system. */
  public long firstNumber() {
    return number("FirstJobId");
  }

  public long nextNumber() {
    return number("NEXT_JOB_ID");
  }

  public long number(String key) {
    String digits = values.getOrDefault(key, "").replaceFirst("\\D.*", "");
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }
}
