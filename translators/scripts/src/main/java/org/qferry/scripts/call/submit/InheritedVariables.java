package org.qferry.scripts.call.submit;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.qferry.scripts.job.TranslatedJob;

/**
 * sbatch passes on every variable of Slurm's, even with {@code --export=NONE}. So a job that is
 * submitted from another would get that one's memory, size or index wherever it has none of its
 * own.
 */
final class InheritedVariables {
  private static final Map<String, List<String>> SET_BY =
      Map.of(
          "--mem", List.of("SLURM_MEM_PER_NODE"),
          "--mem-per-cpu", List.of("SLURM_MEM_PER_CPU"),
          "--ntasks", List.of("SLURM_NTASKS", "SLURM_NPROCS"),
          "--ntasks-per-node", List.of("SLURM_NTASKS", "SLURM_NPROCS", "SLURM_NTASKS_PER_NODE"),
          "--cpus-per-task", List.of("SLURM_CPUS_PER_TASK", "SLURM_TRES_PER_TASK"),
          "--array", List.of("SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_ID"));

  private InheritedVariables() {}

  /**
   * @param readsIndex whether the child's script looks at the variables of arrays
   */
  static List<String> toRemove(
      List<TranslatedJob> parents, List<TranslatedJob> children, boolean readsIndex) {
    Set<String> names = new TreeSet<>();
    for (TranslatedJob parent : parents) {
      for (TranslatedJob child : children) {
        Set<String> own = setFor(child);
        setFor(parent).stream()
            .filter(name -> !own.contains(name) && (readsIndex || !name.contains("ARRAY")))
            .forEach(names::add);
        // A job that asks for no memory has the partition's default, of either kind.
        if (asksForMemory(child) && !asksForMemory(parent)) {
          names.add(
              own.contains("SLURM_MEM_PER_NODE") ? "SLURM_MEM_PER_CPU" : "SLURM_MEM_PER_NODE");
        }
      }
    }
    return List.copyOf(names);
  }

  private static boolean asksForMemory(TranslatedJob job) {
    return job.header().has("--mem") || job.header().has("--mem-per-cpu");
  }

  private static Set<String> setFor(TranslatedJob job) {
    return job.options().stream()
        .flatMap(option -> SET_BY.getOrDefault(option.name(), List.of()).stream())
        .collect(Collectors.toSet());
  }
}
