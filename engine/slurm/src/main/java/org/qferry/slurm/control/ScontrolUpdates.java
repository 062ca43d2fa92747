package org.qferry.slurm.control;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Labels;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;

/** The fields of {@code scontrol update} that lead from one set of sbatch's options to another. */
final class ScontrolUpdates {
  /**
   * @param unset the value that takes it away; absent if there is none, and the old one stays
   */
  private record Field(String name, Optional<String> unset, UnaryOperator<String> spelling) {
    Field(String name, String unset) {
      this(name, Optional.of(unset), value -> value);
    }
  }

  private static final Map<String, Field> FIELDS =
      Map.ofEntries(
          Map.entry("--job-name", new Field("JobName", "job")),
          Map.entry("--comment", new Field("Comment", "")),
          Map.entry("--partition", new Field("Partition", "")),
          Map.entry("--account", new Field("Account", "")),
          Map.entry("--qos", new Field("QOS", "")),
          Map.entry("--reservation", new Field("ReservationName", "")),
          Map.entry("--time-min", new Field("TimeMin", "0")),
          Map.entry("--begin", new Field("StartTime", "now")),
          Map.entry("--dependency", new Field("Dependency", "")),
          Map.entry("--nice", new Field("Nice", "0")),
          Map.entry("--constraint", new Field("Features", "")),
          Map.entry("--nodelist", new Field("ReqNodeList", "")),
          Map.entry("--exclude", new Field("ExcNodeList", "")),
          Map.entry("--gres", new Field("Gres", Optional.empty(), gres -> gres)),
          Map.entry("--licenses", new Field("Licenses", "")),
          Map.entry("--mail-type", new Field("MailType", "NONE")),
          Map.entry("--mail-user", new Field("MailUser", "")),
          Map.entry("--requeue", new Field("Requeue", Optional.empty(), flag -> "1")),
          Map.entry("--no-requeue", new Field("Requeue", Optional.empty(), flag -> "0")),
          Map.entry(
              "--tmp", new Field("MinTmpDiskNode", Optional.of("0"), ScontrolUpdates::megabytes)),
          Map.entry(
              "--mem", new Field("MinMemoryNode", Optional.empty(), ScontrolUpdates::megabytes)),
          Map.entry(
              "--mem-per-cpu",
              new Field("MinMemoryCPU", Optional.empty(), ScontrolUpdates::megabytes)),
          Map.entry(
              "--array",
              new Field(
                  "ArrayTaskThrottle",
                  Optional.empty(),
                  array -> array.contains("%") ? array.replaceFirst(".*%", "") : "0")));

  private static final Set<String> SIZE =
      Set.of("--nodes", "--ntasks", "--ntasks-per-node", "--cpus-per-task");

  private ScontrolUpdates() {}

  /**
   * @param tagged whether the job's comment is qferry's to write
   */
  static List<String> between(
      Map<String, String> before,
      Map<String, String> after,
      Submission job,
      ClusterSite site,
      boolean tagged)
      throws RefusedException {
    Set<String> changed = new LinkedHashSet<>(after.keySet());
    changed.addAll(before.keySet());
    changed.removeIf(option -> Objects.equals(before.get(option), after.get(option)));
    Set<String> fields = new LinkedHashSet<>();
    for (String option : changed) {
      Optional<String> value = Optional.ofNullable(after.get(option));
      Field field = FIELDS.get(option);
      if (SIZE.contains(option)) {
        fields.addAll(size(before, after));
      } else if (option.equals("--time")) {
        fields.add("TimeLimit=" + value.orElseGet(() -> site.longestTime(job.queues().get(0))));
      } else if (option.equals("--gres") && value.isEmpty()) {
        fields.add(withoutGres(site.config()));
      } else if (option.equals("--comment") && !tagged) {
        fields.add("Comment=" + job.request().get(Labels.COMMENT).orElse(""));
      } else if (field != null) {
        value
            .map(field.spelling())
            .or(field::unset)
            .ifPresent(text -> fields.add(field.name() + "=" + text));
      } else if (!option.equals("--kill-on-invalid-dep")
          && !(option.equals("--batch") && value.isEmpty())) {
        throw new RefusedException(
            new Refusal.Unavailable(
                "Slurm cannot change "
                    + option
                    + " of a job that it has taken; submit the job again"));
      }
    }
    return List.copyOf(fields);
  }

  /** Every release answers that a count of 0 is set, but only 26.05 then gives the job none. */
  private static String withoutGres(Config config) throws RefusedException {
    if (config.isAtLeast("26.05")) {
      return "Gres=gpu:0";
    } else if (!config.isAtLeast("23.02")) {
      return "TresPerNode=";
    }
    throw new RefusedException(
        new Refusal.Unavailable(
            "this release of Slurm cannot take all of a job's GPUs away; submit the job again"));
  }

  /** Slurm works none of these out from the others once it has the job. */
  private static List<String> size(Map<String, String> before, Map<String, String> options)
      throws RefusedException {
    ToIntFunction<String> count = option -> Integer.parseInt(options.getOrDefault(option, "0"));
    int nodes = count.applyAsInt("--nodes");
    int perNode = count.applyAsInt("--ntasks-per-node");
    int perTask = Math.max(1, count.applyAsInt("--cpus-per-task"));
    int tasks = Math.max(count.applyAsInt("--ntasks"), Math.max(1, nodes) * Math.max(1, perNode));
    if (before.containsKey("--ntasks-per-node")
        && !before.get("--ntasks-per-node").equals(Integer.toString(perNode))) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm does not let a job of several nodes change its tasks per node; submit the job again"));
    }
    return List.of(
        "NumNodes=" + (nodes > 0 ? nodes + "-" + nodes : "1-" + tasks),
        "NumTasks=" + tasks,
        "NumCPUs=" + (long) tasks * perTask,
        "CPUsPerTask=" + perTask,
        "MinCPUsNode=" + Math.max(1, perNode) * perTask);
  }

  private static String megabytes(String size) {
    return Long.toString(SlurmFields.size(size).orElseThrow().megabytes());
  }
}
