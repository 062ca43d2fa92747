package org.qferry.dialects.slurm.site;

import static java.util.Map.entry;
import static java.util.stream.Collectors.partitioningBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.slurm.site.RetiredSettings.Change;
import org.qferry.model.site.Written;

/** The flags and plugins that keep either 22.05 or current Slurm from starting, by their key. */
final class ListedWords {
  private static final Map<String, String> RETIRED_FLAGS =
      Map.of(
          "TASKPLUGINPARAM", "sched|cpusets",
          "PRIORITYFLAGS", "ticket_based",
          "SELECTTYPEPARAMETERS", "cr_allocate_full_socket|other_cons_t?res",
          "DEBUGFLAGS", "extsensors|frontend|timecray",
          "MPIDEFAULT", "openmpi|lam|mvapich|mpich.*");

  private static final Map<String, String> RETIRED_PLUGINS =
      Map.of(
          "TOPOLOGYPLUGIN", "topology/(3d_torus|hypercube|node_rank)",
          "NODEFEATURESPLUGINS", "(node_features/)?knl_.*",
          "TASKPLUGIN", "(task/)?cray.*",
          "PROCTRACKTYPE", "proctrack/(cray.*|sgi_job|aix)",
          "SWITCHTYPE", "switch/(cray.*|generic|nrt)",
          "JOBSUBMITPLUGINS", "(job_submit/)?(cray.*|cnode)",
          "JOBCONTAINERTYPE", "job_container/cncu",
          "ACCTGATHERENERGYTYPE", "acct_gather_energy/(cray.*|rsmi)");

  private static final Map<String, String> NEWER =
      Map.ofEntries(
          entry(
              "DEBUGFLAGS",
              "auditrpcs|audittls|conmgr|dbd_agent|glob_silence|jobcomp|metrics|namespace|sack|tls|threads?"),
          entry("PROLOGFLAGS", "forcerequeueonfail|runinjob"),
          entry("RECONFIGFLAGS", "keepnodestatefuture|keeppowersavesettings"),
          entry("PREEMPTMODE", "priority"),
          entry(
              "SELECTTYPEPARAMETERS",
              "cr_no_dist_topo_block|ll_shared_gres|multiple_sharing_gres_pj|enforce_binding_gres|one_task_per_sharing_gres"),
          entry("TASKPLUGINPARAM", "oomkillstep|slurmdspecoverride"),
          entry("AUTHTYPE", "auth/slurm"),
          entry("CREDTYPE", "cred/slurm"),
          entry("JOBCOMPTYPE", "jobcomp/kafka"),
          entry("MCSPLUGIN", "mcs/label"),
          entry("SWITCHTYPE", "switch/nvidia_imex"),
          entry("TOPOLOGYPLUGIN", "topology/(block|ring|torus3d)"),
          entry("CGROUPPLUGIN", "disabled"));

  private ListedWords() {}

  static Optional<Change> retiredFlags(Written setting) {
    return without(
        RETIRED_FLAGS,
        setting,
        (rest, gone) ->
            RetiredSettings.breaks(
                rest,
                "current Slurm does not know all of " + setting.name() + "=" + setting.value()));
  }

  static Optional<Change> retiredPlugins(Written setting) {
    return without(
        RETIRED_PLUGINS,
        setting,
        (rest, gone) ->
            RetiredSettings.breaks(rest, "current Slurm has no plugin " + gone)
                .losing("See slurm.conf(5) for those that it has."));
  }

  static Optional<Change> newer(Written setting) {
    return without(
        NEWER,
        setting,
        (rest, gone) -> NewerKeys.unknown(setting.name() + "=" + gone).replacedBy(rest));
  }

  /**
   * @param change is given the pair that is left, if any, and the words that were taken out
   */
  private static Optional<Change> without(
      Map<String, String> words, Written setting, BiFunction<String, String, Change> change) {
    String unwanted = words.get(SettingValues.upper(setting.name()));
    if (unwanted == null) {
      return Optional.empty();
    }
    Map<Boolean, List<String>> parts =
        SettingValues.names(setting.value()).stream()
            .collect(partitioningBy(word -> word.matches("(?i)" + unwanted)));
    String gone = String.join(",", parts.getOrDefault(true, List.of()));
    String kept = String.join(",", parts.getOrDefault(false, List.of()));
    return gone.isEmpty()
        ? Optional.empty()
        : Optional.of(change.apply(kept.isEmpty() ? "" : setting.name() + "=" + kept, gone));
  }
}
