package org.qferry.migration.verify.live;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.site.Config;

/**
 * The limits and shares that slurmdbd holds, and the rules by which Slurm applies them to a job.
 */
public final class SlurmDatabase {
  private static final String TRES = "";
  private static final String TRES_MINUTES = SlurmLimit.MINUTES_OF;

  /** Whose jobs a limit counts together. */
  private enum Over {
    ALL,
    EACH_USER,
    EACH_ACCOUNT,
    EACH_JOB
  }

  /**
   * @param overriddenBy for an association's: the settings of a QOS that take its place
   */
  private record Setting(String name, Over over, String measure, List<String> overriddenBy) {
    Setting(String name, Over over, String measure, String... overriddenBy) {
      this(name, over, measure, List.of(overriddenBy));
    }
  }

  private static final List<Setting> OF_QOS =
      List.of(
          new Setting("GrpJobs", Over.ALL, SlurmLimit.JOBS),
          new Setting("GrpSubmitJobs", Over.ALL, SlurmLimit.SUBMITTED),
          new Setting("GrpJobsAccrue", Over.ALL, SlurmLimit.ACCRUING),
          new Setting("GrpTRES", Over.ALL, TRES),
          new Setting("GrpTRESRunMins", Over.ALL, TRES_MINUTES),
          new Setting("MaxJobsPerUser", Over.EACH_USER, SlurmLimit.JOBS),
          new Setting("MaxSubmitJobsPerUser", Over.EACH_USER, SlurmLimit.SUBMITTED),
          new Setting("MaxJobsAccruePerUser", Over.EACH_USER, SlurmLimit.ACCRUING),
          new Setting("MaxTRESPerUser", Over.EACH_USER, TRES),
          new Setting("MaxTRESRunMinsPerUser", Over.EACH_USER, TRES_MINUTES),
          new Setting("MaxJobsPerAccount", Over.EACH_ACCOUNT, SlurmLimit.JOBS),
          new Setting("MaxSubmitJobsPerAccount", Over.EACH_ACCOUNT, SlurmLimit.SUBMITTED),
          new Setting("MaxJobsAccruePerAccount", Over.EACH_ACCOUNT, SlurmLimit.ACCRUING),
          new Setting("MaxTRESPerAccount", Over.EACH_ACCOUNT, TRES),
          new Setting("MaxTRESPerJob", Over.EACH_JOB, TRES),
          new Setting("MaxTRESMinsPerJob", Over.EACH_JOB, TRES_MINUTES),
          new Setting("MaxWall", Over.EACH_JOB, SlurmLimit.WALL));

  /**
   * Those over all jobs hold at every level above a job's association; the others are inherited.
   */
  private static final List<Setting> OF_ASSOCIATION =
      List.of(
          new Setting("GrpJobs", Over.ALL, SlurmLimit.JOBS, "GrpJobs"),
          new Setting("GrpSubmitJobs", Over.ALL, SlurmLimit.SUBMITTED, "GrpSubmitJobs"),
          new Setting("GrpJobsAccrue", Over.ALL, SlurmLimit.ACCRUING, "GrpJobsAccrue"),
          new Setting("GrpTRES", Over.ALL, TRES, "GrpTRES"),
          new Setting("GrpTRESRunMins", Over.ALL, TRES_MINUTES, "GrpTRESRunMins"),
          new Setting(
              "MaxJobs", Over.EACH_USER, SlurmLimit.JOBS, "MaxJobsPerUser", "MaxJobsPerAccount"),
          new Setting(
              "MaxSubmitJobs",
              Over.EACH_USER,
              SlurmLimit.SUBMITTED,
              "MaxSubmitJobsPerUser",
              "MaxSubmitJobsPerAccount"),
          new Setting(
              "MaxJobsAccrue",
              Over.EACH_USER,
              SlurmLimit.ACCRUING,
              "MaxJobsAccruePerUser",
              "MaxJobsAccruePerAccount"),
          new Setting("MaxTRESPerJob", Over.EACH_JOB, TRES, "MaxTRESPerJob"),
          new Setting("MaxTRESMinsPerJob", Over.EACH_JOB, TRES_MINUTES, "MaxTRESMinsPerJob"),
          new Setting("MaxWall", Over.EACH_JOB, SlurmLimit.WALL, "MaxWall"));

  /** An account's own has no user; one for every partition has none. */
  private record Association(String account, String user, String partition) {
    String selector() {
      return user.isEmpty()
          ? "account " + account
          : "user %s where account=%s%s"
              .formatted(user, account, partition.isEmpty() ? "" : " partition=" + partition);
    }
  }

  private final Map<String, Map<String, String>> qos = new HashMap<>();
  private final Map<Association, Map<String, String>> associations = new HashMap<>();
  private final Map<Association, Double> fairShares = new HashMap<>();
  private final boolean enforced;

  SlurmDatabase(Slurm slurm, Config config) throws IOException {
    enforced = config.enforcesLimits();
    if (!config.hasAccounting()) {
      return;
    }
    for (Map<String, String> row : list(slurm, "Name,Flags", OF_QOS, "qos")) {
      qos.put(row.get("Name"), row);
    }
    String cluster = "cluster=" + config.clusterName();
    for (Map<String, String> row :
        list(slurm, "Account,User,Partition,ParentName", OF_ASSOCIATION, "assoc", cluster)) {
      associations.put(associationOf(row), row);
    }
    if (config.values().getOrDefault("PriorityType", "").endsWith("multifactor")) {
      for (Map<String, String> row :
          rows(
              slurm,
              "--format=",
              "Account,User,Partition,FairShare",
              "sshare",
              "--all",
              "--partition")) {
        String factor = row.getOrDefault("FairShare", "");
        fairShares.put(associationOf(row), factor.isEmpty() ? 0 : Double.parseDouble(factor));
      }
    }
  }

  private static Association associationOf(Map<String, String> row) {
    return new Association(
        row.getOrDefault("Account", ""),
        row.getOrDefault("User", ""),
        row.getOrDefault("Partition", ""));
  }

  private static List<Map<String, String>> list(
      Slurm slurm, String keys, List<Setting> settings, String... what) throws IOException {
    return rows(
        slurm,
        "format=",
        settings.stream().map(Setting::name).collect(joining(",", keys + ",", "")),
        Stream.concat(Stream.of("sacctmgr", "list"), Stream.of(what)).toArray(String[]::new));
  }

  private static List<Map<String, String>> rows(
      Slurm slurm, String option, String format, String... command) throws IOException {
    List<String> words = new ArrayList<>(List.of(command));
    words.addAll(1, List.of("--noheader", "--parsable2"));
    words.add(option + format);
    String[] names = format.split(",", -1);
    List<Map<String, String>> rows = new ArrayList<>();
    for (String line : slurm.ask(words.toArray(String[]::new)).lines().toList()) {
      String[] cells = line.split("\\|", -1);
      if (cells.length != names.length) {
        throw Table.unreadable(line);
      }
      Map<String, String> row = new HashMap<>();
      for (int column = 0; column < names.length; column++) {
        row.put(names[column], cells[column].strip());
      }
      rows.add(row);
    }
    return rows;
  }

  public boolean isEnforced() {
    return enforced;
  }

  /** Between 0 and 1. */
  public double fairShare(QueuedJob job) {
    return fairShares.getOrDefault(associationOf(job), 0.0);
  }

  boolean hasFairSharesOf(SlurmDatabase other) {
    return fairShares.equals(other.fairShares);
  }

  /** The job's association, as sacctmgr selects it. */
  public String selector(QueuedJob job) {
    return associationOf(job).selector();
  }

  private Association associationOf(QueuedJob job) {
    Association own = new Association(job.field("Account"), job.user(), job.partition());
    return associations.containsKey(own) ? own : new Association(own.account(), own.user(), "");
  }

  /**
   * Of each setting, the first that has it counts: the partition's QOS, the job's QOS, the
   * association. A job's QOS with the flag OverPartQOS goes first.
   */
  List<SlurmLimit> limitsOn(QueuedJob job, String partitionQos) {
    if (!enforced) {
      return List.of();
    }
    String own = job.field("QOS");
    boolean ownFirst =
        qos.getOrDefault(own, Map.of()).getOrDefault("Flags", "").contains("OverPartQOS");
    List<SlurmLimit> limits = new ArrayList<>();
    Set<List<String>> setByQos = new HashSet<>();
    for (String name :
        new LinkedHashSet<>(ownFirst ? List.of(own, partitionQos) : List.of(partitionQos, own))) {
      for (Setting setting : OF_QOS) {
        String counter =
            switch (setting.over()) {
              case ALL -> "all";
              case EACH_USER -> job.user();
              case EACH_ACCOUNT -> job.field("Account");
              case EACH_JOB -> "";
            };
        amounts(setting, qos.getOrDefault(name, Map.of()))
            .forEach(
                (measure, most) -> {
                  boolean first = setByQos.add(List.of(setting.name(), measure));
                  limits.add(
                      new SlurmLimit("qos " + name, setting.name(), counter, measure, most, first));
                });
      }
    }
    for (Association level : withAncestors(associationOf(job))) {
      for (Setting setting : OF_ASSOCIATION) {
        if (setting.over() == Over.ALL || !level.user().isEmpty()) {
          amounts(setting, associations.getOrDefault(level, Map.of()))
              .forEach(
                  (measure, most) ->
                      limits.add(
                          new SlurmLimit(
                              level.selector(),
                              setting.name(),
                              setting.over() == Over.EACH_JOB ? "" : "all",
                              measure,
                              most,
                              setting.overriddenBy().stream()
                                  .noneMatch(by -> setByQos.contains(List.of(by, measure))))));
        }
      }
    }
    return limits;
  }

  /** The job's account and those above it. */
  List<String> accountsOf(QueuedJob job) {
    return withAncestors(associationOf(job)).stream().map(Association::account).distinct().toList();
  }

  private List<Association> withAncestors(Association own) {
    List<Association> levels = new ArrayList<>(List.of(own));
    for (String account = own.account(); !account.isEmpty(); ) {
      Association level = new Association(account, "", "");
      levels.add(level);
      account = associations.getOrDefault(level, Map.of()).getOrDefault("ParentName", "");
    }
    return levels;
  }

  private static Map<String, Long> amounts(Setting setting, Map<String, String> row) {
    String text = row.getOrDefault(setting.name(), "");
    Map<String, Long> amounts = new TreeMap<>();
    if (text.contains("=")) {
      SlurmLimit.amounts(text).forEach((name, most) -> amounts.put(setting.measure() + name, most));
    } else if (text.matches("[0-9]+")) {
      amounts.put(setting.measure(), Long.parseLong(text));
    } else {
      SlurmFields.time(text).ifPresent(time -> amounts.put(setting.measure(), time.toMinutes()));
    }
    return amounts;
  }
}
