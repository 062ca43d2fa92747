package org.qferry.slurm.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.qferry.dialects.slurm.SlurmVariables;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/**
 * sbatch's variables, which become the job's. Those that sbatch or the loader would obey travel
 * under other names, and {@code batch.sh} gives them back.
 *
 * @param onlyForSbatch the caller's own, which the job is not to get
 */
public record SbatchEnvironment(Environment variables, List<String> onlyForSbatch) {
  private static final Pattern OBEYED =
      Pattern.compile("(SBATCH|SLURM|SALLOC|SRUN|LD)_\\w*|KRB5CCNAME");

  /** Slurm sets these for each job, and one job's must not reach another. */
  private static final Pattern SET_BY_SLURM =
      Pattern.compile(
          "SLURM_(CONF|RESTART_COUNT|WORKING_CLUSTER|NODE_ALIASES|TOPOLOGY_.*|PRIO_PROCESS|UMASK"
              + "|EXPORT_ENV|GET_USER_ENV|RLIMIT_.*|SCRIPT_CONTEXT)|QFERRY_(KEPT_.*|SPOOL|QUEUE)");

  /**
   * @param exported what the job is to get
   * @param needed what sbatch needs to reach the cluster
   */
  public static SbatchEnvironment of(Environment exported, Environment needed) {
    boolean fromJob = exported.get("SLURM_JOB_ID").isPresent();
    List<Bytes> entries = new ArrayList<>();
    for (Bytes entry : exported.entries()) {
      String name = nameOf(entry);
      boolean ofAnotherJob =
          SlurmVariables.describesOneJob(name) && (fromJob || name.startsWith("SLURM"));
      if (!ofAnotherJob && !SET_BY_SLURM.matcher(name).matches()) {
        entries.add(OBEYED.matcher(name).matches() ? Bytes.of("QFERRY_KEPT_").plus(entry) : entry);
      }
    }
    return new SbatchEnvironment(
        // This tells the hooks of a converted site to leave the queue's commands to the wrapper.
        Environment.of(entries).overlaidWith(needed).with("QFERRY_BACKEND", "slurm"),
        needed.entries().stream()
            .map(SbatchEnvironment::nameOf)
            .filter(name -> !name.startsWith("SLURM_CONF"))
            .toList());
  }

  private static String nameOf(Bytes entry) {
    String raw = entry.raw();
    return raw.substring(0, raw.indexOf('='));
  }
}
