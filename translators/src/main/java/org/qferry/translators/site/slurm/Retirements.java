package org.qferry.translators.site.slurm;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.translators.site.ledger.SiteCode;
import org.qferry.translators.site.reading.Values;

/** What must change in an old slurm.conf for both 22.05 and current Slurm to take it. */
public final class Retirements {
  /** What becomes of a site that keeps the setting as it is. */
  public enum Urgency {
    /** Current Slurm does not start, or logs an error. */
    BREAKS,
    /** It still works. */
    OLD_FASHIONED,
    /** It is 22.05 that does not start. */
    TOO_NEW
  }

  /**
   * @param replacement the text that takes its place; empty to remove it
   * @param loss what the site no longer does afterwards, if anything
   */
  public record Change(String replacement, Urgency urgency, String why, Optional<String> loss) {
    /** What doctor says of it. */
    public Optional<Diagnostic> finding(Written setting) {
      String remedy =
          replacement.isEmpty()
              ? "Remove it."
              : "Write " + replacement.replace("\n", " and ") + ".";
      return switch (urgency) {
        case BREAKS ->
            Optional.of(
                SiteCode.RETIRED_KEY
                    .warning(setting.place(), why)
                    .withRemedy(remedy + loss.map(text -> " " + text).orElse("")));
        case OLD_FASHIONED ->
            Optional.of(SiteCode.RETIRED_KEY.note(setting.place(), why).withRemedy(remedy));
        case TOO_NEW -> Optional.empty();
      };
    }

    Change losing(String advice) {
      return new Change(replacement, urgency, why, Optional.of(advice));
    }
  }

  private static final Map<String, String> SUCCESSORS =
      Map.of(
          "DEFAULTSTORAGEHOST", "AccountingStorageHost",
          "DEFAULTSTORAGEPORT", "AccountingStoragePort",
          "ACCTGATHERINFINIBANDTYPE", "AcctGatherInterconnectType",
          "SBCASTPARAMETERS", "BcastParameters");

  /** Words that are gone from the list that a key takes. */
  private static final Map<String, String> RETIRED_FLAGS =
      Map.of(
          "TASKPLUGINPARAM", "(?i)sched|cpusets",
          "PRIORITYFLAGS", "(?i)ticket_based",
          "SELECTTYPEPARAMETERS", "(?i)cr_allocate_full_socket",
          "MPIDEFAULT", "(?i)openmpi|lam|mvapich|mpich.*");

  private static final Pattern RETIRED_CGROUP_KEY =
      Pattern.compile("CGROUP(AUTOMOUNT|RELEASEAGENTDIR)|TASKAFFINITY|.*KMEM.*");
  private static final Pattern NEEDS_DATABASE =
      Pattern.compile("ACCOUNTINGSTORAGE(TYPE|PASS|PORT|ENFORCE|TRES)");

  private final Map<String, String> cluster = new HashMap<>();

  public Retirements(Site site) {
    site.list(Site.AS_WRITTEN).stream()
        .filter(setting -> setting.section().equals(SlurmSite.CLUSTER))
        .forEach(setting -> cluster.put(Values.upper(setting.name()), setting.value()));
  }

  /** Whether slurm.conf has this cluster-wide key. */
  public boolean isSet(String key) {
    return cluster.containsKey(Values.upper(key));
  }

  public Optional<Change> of(Written setting) {
    String key = Values.upper(setting.name());
    return switch (setting.section()) {
      case SlurmSite.CLUSTER ->
          Optional.ofNullable(ofCluster(key, setting)).or(() -> byStanding(setting));
      case SlurmSite.NODE ->
          key.equals("PROCS")
              ? Optional.of(respelled(setting, "CPUs=" + setting.value()))
              : byStanding(setting);
      case SlurmSite.PARTITION ->
          switch (key) {
            case "SHARED" -> Optional.of(respelled(setting, "OverSubscribe=" + setting.value()));
            case "PRIORITY" ->
                Optional.of(
                    respelled(
                        setting,
                        "PriorityTier="
                            + setting.value()
                            + " PriorityJobFactor="
                            + setting.value()));
            default -> byStanding(setting);
          };
      case SlurmSite.GRES ->
          Optional.of(respelled(setting, "Cores=" + setting.value()))
              .filter(change -> key.equals("CPUS"));
      case SlurmSite.CGROUP ->
          Optional.of(refused(setting, ""))
              .filter(change -> RETIRED_CGROUP_KEY.matcher(key).matches());
      case "FrontendName" ->
          Optional.of(refused(setting, "").losing("Slurm no longer has front ends."));
      default -> Optional.empty();
    };
  }

  private @Nullable Change ofCluster(String key, Written setting) {
    String value = setting.value();
    if (NEEDS_DATABASE.matcher(key).matches()
        && cluster.getOrDefault("ACCOUNTINGSTORAGETYPE", "").matches(".*/(mysql|pgsql|filetxt)")) {
      return breaks("", "slurmctld no longer keeps accounts by itself")
          .losing("Set up slurmdbd, and then AccountingStorageType=accounting_storage/slurmdbd.");
    } else if (SUCCESSORS.containsKey(key)) {
      String successor = SUCCESSORS.get(key);
      return refused(setting, isSet(successor) ? "" : successor + "=" + value);
    } else if (value.matches("(?!auth/|cred/|crypto/)\\w+/none")) {
      return new Change(
          "",
          Urgency.OLD_FASHIONED,
          "current Slurm has no plugin " + value + ", and leaving the key out means the same",
          Optional.empty());
    } else if (RETIRED_FLAGS.containsKey(key)
        && Values.names(value).stream().anyMatch(flag -> flag.matches(RETIRED_FLAGS.get(key)))) {
      String rest =
          Values.names(value).stream()
              .filter(flag -> !flag.matches(RETIRED_FLAGS.get(key)))
              .collect(joining(","));
      return breaks(
          rest.isEmpty() ? "" : setting.name() + "=" + rest,
          "current Slurm does not know all of " + setting.name() + "=" + value);
    }
    return byKey(key, setting);
  }

  private @Nullable Change byKey(String key, Written setting) {
    String value = setting.value();
    return switch (key) {
      case "CONTROLMACHINE" ->
          respelled(
              setting,
              controller("CONTROLMACHINE", "CONTROLADDR")
                  + (isSet("BackupController")
                      ? "\n" + controller("BACKUPCONTROLLER", "BACKUPADDR")
                      : ""));
      case "CONTROLADDR", "BACKUPCONTROLLER", "BACKUPADDR" ->
          new Change(
              "",
              Urgency.OLD_FASHIONED,
              setting.name() + " is now a part of SlurmctldHost",
              Optional.empty());
      case "LICENSES" ->
          value.contains("*") ? respelled(setting, "Licenses=" + value.replace('*', ':')) : null;
      case "CRYPTOTYPE" -> respelled(setting, "CredType=cred/munge");
      case "SELECTTYPE" ->
          value.matches("(?i)select/(cons_res|serial|cray.*)")
              ? breaks("SelectType=select/cons_tres", value + " is gone from Slurm 23.11 on")
              : null;
      case "SCHEDULERTYPE" ->
          value.matches("(?i)sched/(wiki.*|hold)")
              ? breaks("SchedulerType=sched/backfill", value + " is gone")
                  .losing("Convert the outside scheduler's policy too.")
              : null;
      case "SELECTTYPEPARAMETERS" ->
          value.matches("(?i)(?=.*CR_CPU).*CR_ONE_TASK_PER_CORE.*")
              ? breaks(
                  "SelectTypeParameters=" + value.replaceAll("(?i)CR_CPU", "CR_Core"),
                  "Slurm 26.05 refuses CR_ONE_TASK_PER_CORE with CR_CPU")
              : null;
      case "SCHEDULERPARAMETERS" ->
          value.matches("(.*,)?interval=.*")
              ? respelled(
                  setting,
                  "SchedulerParameters=" + value.replaceAll("\\binterval=", "bf_interval="))
              : null;
      case "ACCOUNTINGSTOREJOBCOMMENT" ->
          refused(
              setting,
              value.matches("(?i)yes|1") && !isSet("AccountingStoreFlags")
                  ? "AccountingStoreFlags=job_comment"
                  : "");
      case "DEFAULTSTORAGETYPE" ->
          refused(
              setting,
              value.endsWith("slurmdbd") && !isSet("AccountingStorageType")
                  ? "AccountingStorageType=accounting_storage/slurmdbd"
                  : "");
      case "FASTSCHEDULE" -> fastSchedule(setting);
      case "SALLOCDEFAULTCOMMAND" ->
          refused(setting, "")
              .losing("Use LaunchParameters=use_interactive_step and InteractiveStepOptions.");
      case "MEMLIMITENFORCE" ->
          refused(setting, "")
              .losing("Memory limits are enforced by ConstrainRAMSpace in cgroup.conf.");
      default -> null;
    };
  }

  private Change fastSchedule(Written setting) {
    return switch (setting.value()) {
      case "0" ->
          refused(setting, "")
              .losing(
                  "Slurm no longer learns hardware from the nodes: each NodeName line must give its CPUs and RealMemory.");
      case "2" ->
          isSet("SlurmdParameters")
              ? refused(setting, "").losing("Add config_overrides to SlurmdParameters.")
              : refused(setting, "SlurmdParameters=config_overrides");
      default -> breaks("", "FastSchedule is obsolete, and Slurm logs an error for it");
    };
  }

  private String controller(String nameKey, String addressKey) {
    return "SlurmctldHost="
        + cluster.get(nameKey)
        + (cluster.containsKey(addressKey) ? "(" + cluster.get(addressKey) + ")" : "");
  }

  private static Optional<Change> byStanding(Written setting) {
    return SlurmKeys.standing(setting.name())
        .map(
            standing ->
                switch (standing) {
                  case REFUSED -> refused(setting, "");
                  case IGNORED ->
                      breaks("", "current Slurm ignores " + setting.name() + ", and logs an error");
                  case TOO_NEW ->
                      new Change(
                          "",
                          Urgency.TOO_NEW,
                          "Slurm 22.05 does not know " + setting.name(),
                          Optional.of("If your Slurm does, put it back."));
                });
  }

  private static Change refused(Written setting, String replacement) {
    return breaks(replacement, "current Slurm refuses " + setting.name());
  }

  private static Change breaks(String replacement, String why) {
    return new Change(replacement, Urgency.BREAKS, why, Optional.empty());
  }

  private static Change respelled(Written setting, String replacement) {
    return new Change(
        replacement,
        Urgency.OLD_FASHIONED,
        setting.name() + "=" + setting.value() + " is an old spelling",
        Optional.empty());
  }
}
