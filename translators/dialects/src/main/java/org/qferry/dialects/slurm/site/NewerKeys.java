package org.qferry.dialects.slurm.site;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.slurm.site.RetiredSettings.Change;
import org.qferry.dialects.slurm.site.RetiredSettings.Urgency;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.site.Written;

/** Says the settings of later releases in the terms of 22.05, which those still take. */
final class NewerKeys {
  private static final Pattern HOST_LIST_KEY =
      Pattern.compile("NODENAME|NODES|NODEADDR|NODEHOSTNAME|BCASTADDR|ALLOCNODES|DOWNNODES");
  private static final Pattern TEXT_AFTER_RANGE = Pattern.compile("][^,\\[\\]]+(,|$)");
  private static final Pattern CGROUP_KEY =
      Pattern.compile(
          "SIGNALCHILDRENPROCESSES|ENABLE(EXTRA)?CONTROLLERS|SYSTEMDTIMEOUT|CGROUP(JOBIDPATHS|SLICE)");

  /** The words of PreemptParameters that each of these took, with "preempt_" before them. */
  private static final Map<String, String> PREEMPT_WORDS =
      Map.of(
          "SchedulerParameters", "(?i)youngest_first|strict_order|reorder_count=.*",
          "SlurmctldParameters", "(?i)send_user_signal");

  private static final String FIXED_BATCH_REQUEUES = "5";

  private final SlurmSettings settings;

  NewerKeys(SlurmSettings settings) {
    this.settings = settings;
  }

  /** For what 22.05 has no way to say. */
  static Change unknown(String what) {
    return spelled("", "Slurm 22.05 does not know " + what)
        .losing("If your Slurm does, put it back.");
  }

  Optional<Change> of(Written setting) {
    String key = SettingValues.upper(setting.name());
    if (HOST_LIST_KEY.matcher(key).matches() && TEXT_AFTER_RANGE.matcher(setting.value()).find()) {
      return hostsInFull(setting);
    }
    return Optional.ofNullable(
        switch (setting.section()) {
          case SlurmSite.CLUSTER -> ofCluster(key, setting);
          case SlurmSite.PARTITION -> ofPartition(key, setting);
          case SlurmSite.NODE -> key.equals("SUSPENDTIME") ? unknown("a node's SuspendTime") : null;
          case SlurmSite.POWER_ACTION -> unknown("PowerAction");
          case SlurmSite.CGROUP ->
              CGROUP_KEY.matcher(key).matches() ? unknown(setting.name()) : null;
          default -> null;
        });
  }

  private static Optional<Change> hostsInFull(Written setting) {
    try {
      return Optional.of(
          spelled(
              setting.name() + "=" + HostLists.compress(HostLists.expand(setting.value())),
              "Slurm 22.05 takes no text after a range of hosts"));
    } catch (SyntaxException reportedByTheReader) {
      return Optional.empty();
    }
  }

  private @Nullable Change ofCluster(String key, Written setting) {
    String value = setting.value();
    return switch (key) {
      case "NAMESPACETYPE" ->
          value.endsWith("tmpfs") && settings.cluster("JobContainerType").isEmpty()
              ? renamed(setting, "JobContainerType=job_container/tmpfs")
              : null;
      case "MAXBATCHREQUEUE" ->
          value.equals(FIXED_BATCH_REQUEUES)
              ? spelled("", "MaxBatchRequeue=" + value + " is what every release does without it")
              : null;
      case "PROLOGTIMEOUT", "EPILOGTIMEOUT", "PROLOGEPILOGTIMEOUT" -> timeout(key, setting);
      case "SUSPENDPROGRAM", "RESUMEPROGRAM", "RESUMEFAILPROGRAM", "REBOOTPROGRAM" ->
          settings
              .powerAction(value, "Program")
              .map(program -> action(setting, program))
              .orElse(null);
      case "PREEMPTPARAMETERS" -> preemption(setting);
      case "SCHEDULERPARAMETERS" -> withPreemption("SchedulerParameters", setting);
      case "SLURMCTLDPARAMETERS" -> withPreemption("SlurmctldParameters", setting);
      default -> null;
    };
  }

  /** 22.05 runs a bare path, on the nodes for a reboot and otherwise on the controller. */
  private Change action(Written setting, String program) {
    String location = setting.name().equalsIgnoreCase("RebootProgram") ? "slurmd" : "slurmctld";
    return program.matches("\\S+")
            && settings
                .powerAction(setting.value(), "Location")
                .filter(location::equalsIgnoreCase)
                .isPresent()
        ? spelled(setting.name() + "=" + program, "Slurm 22.05 takes a path, not a PowerAction")
        : unknown("PowerAction");
  }

  /** 22.05 has one limit for both. The longer is taken, since a script that is cut off fails. */
  private @Nullable Change timeout(String key, Written setting) {
    List<String> own = Stream.of("PROLOGTIMEOUT", "EPILOGTIMEOUT").filter(settings::isSet).toList();
    List<Optional<String>> limits =
        Stream.of("Prolog", "Epilog")
            .filter(
                hook ->
                    Stream.of("", "Slurmctld", "Timeout")
                        .anyMatch(end -> settings.isSet(hook + end)))
            .map(
                hook ->
                    settings
                        .cluster(hook + "Timeout")
                        .or(() -> settings.cluster("PrologEpilogTimeout")))
            .toList();
    if (own.isEmpty()
        || !limits.stream().allMatch(limit -> limit.orElse("").matches("[0-9]{1,5}"))) {
      return null;
    } else if (!key.equals(own.get(0))) {
      return spelled("", "Slurm 22.05 has one PrologEpilogTimeout for both");
    }
    List<Integer> seconds =
        limits.stream()
            .flatMap(Optional::stream)
            .map(Integer::valueOf)
            .distinct()
            .sorted()
            .toList();
    String pair = "PrologEpilogTimeout=" + seconds.get(seconds.size() - 1);
    return seconds.size() == 1
        ? renamed(setting, pair)
        : spelled(pair, "Slurm 22.05 has one PrologEpilogTimeout for both, so the longer holds")
            .losing("If your Slurm knows PrologTimeout and EpilogTimeout, put them back.");
  }

  private Change preemption(Written setting) {
    String lines =
        PREEMPT_WORDS.keySet().stream()
            .sorted()
            .filter(key -> !settings.isSet(key) && !preemptWords(key).isEmpty())
            .map(key -> key + "=" + preemptWords(key))
            .collect(joining("\n"));
    String lost =
        SettingValues.names(setting.value()).stream()
            .filter(word -> PREEMPT_WORDS.values().stream().noneMatch(word::matches))
            .collect(joining(","));
    return lost.isEmpty()
        ? spelled(lines, "Slurm 22.05 takes PreemptParameters as words of other keys")
        : unknown("PreemptParameters=" + lost).replacedBy(lines);
  }

  private @Nullable Change withPreemption(String key, Written setting) {
    return preemptWords(key).isEmpty()
        ? null
        : spelled(
            setting.name() + "=" + setting.value() + "," + preemptWords(key),
            "with the words of PreemptParameters, where Slurm 22.05 looks for them");
  }

  private String preemptWords(String key) {
    return SettingValues.names(settings.cluster("PreemptParameters").orElse("")).stream()
        .filter(word -> word.matches(PREEMPT_WORDS.getOrDefault(key, "")))
        .map(word -> "preempt_" + word)
        .collect(joining(","));
  }

  private @Nullable Change ofPartition(String key, Written setting) {
    String partition = setting.subject();
    String mode = SettingValues.upper(settings.partition(partition, "Exclusive").orElse(""));
    if (!mode.matches("NODE|TOPO|USER|NO|NONE")) {
      return null;
    }
    boolean wholeNodes = mode.matches("NODE|TOPO");
    boolean sharingGivesWay =
        wholeNodes || (mode.startsWith("NO") && setting.value().equalsIgnoreCase("EXCLUSIVE"));
    if (key.equals("EXCLUSIVEUSER") || (key.matches("OVERSUBSCRIBE|SHARED") && sharingGivesWay)) {
      return spelled("", "Exclusive overrides " + setting.name());
    } else if (!key.equals("EXCLUSIVE")) {
      return null;
    }
    // The one key replaced all of an inherited value; each of the two replaces only its own half.
    boolean inherits = settings.partition("DEFAULT", "Exclusive").isPresent();
    List<String> pairs = new ArrayList<>();
    if (wholeNodes) {
      pairs.add("OverSubscribe=EXCLUSIVE");
    } else if (inherits && settings.partition(partition, "OverSubscribe").isEmpty()) {
      pairs.add("OverSubscribe=NO");
    }
    if (!wholeNodes || inherits) {
      pairs.add("ExclusiveUser=" + (mode.equals("USER") ? "YES" : "NO"));
    }
    return mode.equals("TOPO")
        ? unknown("Exclusive=TOPO, so jobs get whole nodes only")
            .replacedBy(String.join(" ", pairs))
        : renamed(setting, String.join(" ", pairs));
  }

  private static Change renamed(Written setting, String replacement) {
    return spelled(replacement, "Slurm 22.05 has " + setting.name() + " under another name");
  }

  private static Change spelled(String replacement, String why) {
    return new Change(replacement, Urgency.TOO_NEW, why, Optional.empty());
  }
}
