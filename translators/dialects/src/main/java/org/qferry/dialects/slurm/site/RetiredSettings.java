package org.qferry.dialects.slurm.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/** What must change in a slurm.conf for both 22.05 and current Slurm to take it. */
public final class RetiredSettings {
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

    Change replacedBy(String text) {
      return new Change(text, urgency, why, loss);
    }

    /** This change, and then another to the pair that it leaves. */
    private Change followedBy(Change next) {
      return new Change(
          next.replacement,
          urgency.compareTo(next.urgency) <= 0 ? urgency : next.urgency,
          why + "; " + next.why,
          loss.or(next::loss));
    }
  }

  private static final Map<String, String> SUCCESSORS =
      Map.of(
          "DEFAULTSTORAGEHOST", "AccountingStorageHost",
          "DEFAULTSTORAGEPORT", "AccountingStoragePort",
          "ACCTGATHERINFINIBANDTYPE", "AcctGatherInterconnectType",
          "SBCASTPARAMETERS", "BcastParameters");

  private static final Pattern RETIRED_CGROUP_KEY =
      Pattern.compile("CGROUP(AUTOMOUNT|RELEASEAGENTDIR)|TASKAFFINITY|.*KMEM.*");
  private static final Pattern NEEDS_DATABASE =
      Pattern.compile("ACCOUNTINGSTORAGE(TYPE|PASS|PORT|ENFORCE|TRES)");

  private final SlurmSettings settings;
  private final List<Function<Written, Optional<Change>>> steps;

  public RetiredSettings(Site site) {
    this.settings = new SlurmSettings(site);
    this.steps =
        List.of(
            new NewerKeys(settings)::of,
            ListedWords::newer,
            ListedWords::retiredFlags,
            ListedWords::retiredPlugins,
            setting -> GresCores.of(setting, site),
            this::bySection);
  }

  public Optional<Change> of(Written setting) {
    String start = setting.name() + "=";
    Optional<Change> all = Optional.empty();
    Written current = setting;
    for (Function<Written, Optional<Change>> step : steps) {
      Change next = step.apply(current).orElse(null);
      if (next != null) {
        all = Optional.of(all.map(earlier -> earlier.followedBy(next)).orElse(next));
        if (!next.replacement().startsWith(start)) {
          break;
        }
        current = setting.withValue(next.replacement().substring(start.length()));
      }
    }
    return all;
  }

  private Optional<Change> bySection(Written setting) {
    String key = SettingValues.upper(setting.name());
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
            case "QOS", "ALLOWQOS", "DENYQOS" ->
                Optional.of(
                        breaks(
                                "",
                                "from 25.11, Slurm does not start if a partition names a QOS and there is no slurmdbd")
                            .losing("Put it back once slurmdbd is up and has the QOS."))
                    .filter(
                        change ->
                            !settings.usesSlurmdbd() && !setting.value().equalsIgnoreCase("ALL"));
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
        && settings
            .cluster("AccountingStorageType")
            .orElse("")
            .matches(".*/(mysql|pgsql|filetxt)")) {
      return breaks("", "slurmctld no longer keeps accounts by itself")
          .losing("Set up slurmdbd, and then AccountingStorageType=accounting_storage/slurmdbd.");
    } else if (SUCCESSORS.containsKey(key)) {
      String successor = SUCCESSORS.get(key);
      return refused(setting, settings.isSet(successor) ? "" : successor + "=" + value);
    } else if (value.matches("(?!auth/|cred/|crypto/)\\w+/none|topology/(default|flat)")) {
      return new Change(
          "",
          Urgency.OLD_FASHIONED,
          "not every Slurm has a plugin " + value + ", and leaving the key out means the same",
          Optional.empty());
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
                  + (settings.isSet("BackupController")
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
      case "PLUGINDIR" ->
          breaks(
                  "",
                  "Slurm finds its own plugins, and does not start if PluginDir is missing or holds another release's")
              .losing(
                  "If you have plugins of your own, build them again, and name their folder and Slurm's.");
      case "TOPOLOGYPLUGIN" ->
          value.equalsIgnoreCase("topology/tree")
                  && settings
                      .cluster("SelectType")
                      .orElse("select/linear")
                      .equalsIgnoreCase("select/linear")
              ? breaks("", "from 24.05, Slurm refuses topology/tree with select/linear")
                  .losing(
                      "To keep it, use select/cons_tres, with OverSubscribe=EXCLUSIVE on each partition.")
              : null;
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
              value.matches("(?i)yes|1") && !settings.isSet("AccountingStoreFlags")
                  ? "AccountingStoreFlags=job_comment"
                  : "");
      case "DEFAULTSTORAGETYPE" ->
          refused(
              setting,
              value.endsWith("slurmdbd") && !settings.isSet("AccountingStorageType")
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
          settings.isSet("SlurmdParameters")
              ? refused(setting, "").losing("Add config_overrides to SlurmdParameters.")
              : refused(setting, "SlurmdParameters=config_overrides");
      default -> breaks("", "FastSchedule is obsolete, and Slurm logs an error for it");
    };
  }

  private String controller(String nameKey, String addressKey) {
    return "SlurmctldHost="
        + settings.cluster(nameKey).orElseThrow()
        + settings.cluster(addressKey).map(address -> "(" + address + ")").orElse("");
  }

  private static Optional<Change> byStanding(Written setting) {
    return SlurmKeys.standing(setting.name())
        .map(
            standing ->
                switch (standing) {
                  case REFUSED -> refused(setting, "");
                  case IGNORED ->
                      breaks("", "current Slurm ignores " + setting.name() + ", and logs an error");
                  case TOO_NEW -> NewerKeys.unknown(setting.name());
                });
  }

  private static Change refused(Written setting, String replacement) {
    return breaks(replacement, "current Slurm refuses " + setting.name());
  }

  static Change breaks(String replacement, String why) {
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
