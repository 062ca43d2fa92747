package org.qferry.migration.verify.live;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.Environment;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.LocalCaller;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.SiteCache;

/** The running Slurm, as it was when it was first asked. */
public final class LiveCluster {
  private static final String PATIENCE = "QFERRY_RETRY_SECONDS";

  private final Slurm slurm;
  private final ClusterSite site;
  private final Site inSlurm;
  private final SlurmDatabase database;
  private final Map<String, Map<String, String>> partitions = new HashMap<>();
  private final List<SlurmReservation> reservations;
  private final boolean idle;

  public LiveCluster(Environment environment) throws IOException {
    slurm =
        new Slurm(
            new LocalCaller(
                environment
                    .keeping(name -> !name.equals("QFERRY_DRY_RUN"))
                    .with(PATIENCE, environment.get(PATIENCE).orElse("5"))),
            "");
    site = new SiteCache(Optional.empty()).get(slurm, Instant.now());
    inSlurm = site.live().asSite();
    database = new SlurmDatabase(slurm, site.config());
    show("partition").forEach(fields -> partitions.put(fields.get("PartitionName"), fields));
    reservations = show("reservation").stream().map(SlurmReservation::new).toList();
    idle = slurm.ask("squeue", "--all", "--noheader", "--format=%A").isBlank();
  }

  private List<Map<String, String>> show(String what) throws IOException {
    return slurm
        .ask("scontrol", "--all", "--oneliner", "show", what)
        .lines()
        .map(line -> SlurmFields.pairs(line, " "))
        .filter(fields -> !fields.isEmpty())
        .toList();
  }

  public Slurm slurm() {
    return slurm;
  }

  /** Its nodes, partitions and licences. */
  public Site site() {
    return inSlurm;
  }

  /** For jobs that the old site's own rules have admitted. */
  public ClusterSite under(Site old) {
    return site.under(old);
  }

  /** A line of {@code scontrol show config}, whose case differs between releases; or nothing. */
  public String setting(String name) {
    return site.config().values().entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("");
  }

  public String partitionSetting(String partition, String name) {
    return partitions.getOrDefault(partition, Map.of()).getOrDefault(name, "");
  }

  /** Whether no job waits or runs. */
  public boolean isIdle() {
    return idle;
  }

  public SlurmDatabase database() {
    return database;
  }

  /** Whether the factors for fair share are no longer those of {@link #database}. */
  public boolean fairSharesHaveMoved() throws IOException {
    return !database.hasFairSharesOf(new SlurmDatabase(slurm, site.config()));
  }

  public List<SlurmLimit> limitsOn(QueuedJob job) {
    return database.limitsOn(job, partitionSetting(job.partition(), "QoS"));
  }

  public List<SlurmReservation> reservations() {
    return reservations;
  }

  public List<SlurmReservation> reservationsShutTo(QueuedJob job, Account owner) {
    List<String> accounts = database.accountsOf(job);
    return reservations.stream().filter(each -> !each.admits(job, owner, accounts)).toList();
  }
}
