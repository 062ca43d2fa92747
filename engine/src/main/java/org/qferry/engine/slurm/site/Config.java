package org.qferry.engine.slurm.site;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.command.Spellings;

/** The controller's settings, from {@code scontrol show config}. */
public record Config(Map<String, String> values) {
  public static final String NO_X11 =
      "this Slurm does not forward X11; its slurm.conf needs PrologFlags=X11";

  static Config read(Slurm slurm) throws IOException {
    return new Config(Spellings.pairs(slurm.ask("scontrol", "show", "config"), "\n"));
  }

  public String clusterName() {
    return values.getOrDefault("ClusterName", "cluster");
  }

  /** Without its domain, which job ids do not carry. */
  String controller() {
    return values.getOrDefault("SlurmctldHost[0]", "slurm").replaceFirst("[.(].*", "");
  }

  public boolean hasAccounting() {
    return values.getOrDefault("AccountingStorageType", "").endsWith("slurmdbd");
  }

  public boolean forwardsX11() {
    return values.getOrDefault("PrologFlags", "").contains("X11");
  }

  public Duration killWait() {
    return Duration.ofSeconds(number("KillWait"));
  }

  /** How long squeue still shows a job that has ended. */
  public Duration memoryOfJobs() {
    return Duration.ofSeconds(number("MinJobAge"));
  }

  public long nextNumber() {
    return number("NEXT_JOB_ID");
  }

  long number(String key) {
    String digits = values.getOrDefault(key, "").replaceFirst("\\D.*", "");
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }
}
