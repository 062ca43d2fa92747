package org.qferry.scripts.body;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.Paths;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.ShellPaths;
import org.qferry.scripts.shell.Quoting;

/** What each variable of the old systems is under Slurm, for one job. */
final class OldVariables {
  /** Prints each task's host, in order, from counts such as {@code 4(x2),3}. */
  private static final String HOST_OF_EACH_TASK =
      "echo \"$SLURM_TASKS_PER_NODE\" | tr , '\\n' | awk -F '[(x)]' '{ for (n = 0; n < 1 || n < $3 + 0; n++)"
          + " { \"scontrol show hostnames\" | getline host; for (t = 0; t < $1 + 0; t++) print host } }'";

  private static final String EACH_GPU =
      "printenv SLURM_JOB_GPUS | tr , '\\n' | sed \"s/^/${SLURMD_NODENAME}-gpu/\"";

  /** How a variable gets its value. */
  sealed interface Meaning {}

  /** Another variable holds just the same. */
  record Same(String name) implements Meaning {}

  /**
   * @param word in sh's syntax, of which only {@code ${NAME:-text}} and {@code $(command)} are not
   *     csh's too
   * @param needs an old variable that the word uses
   */
  record Value(String word, Optional<String> needs) implements Meaning {}

  /** It names a file that holds a command's output. */
  record Listing(String command) implements Meaning {}

  private final Map<String, Meaning> meanings = new LinkedHashMap<>();
  private final SbatchHeader job;
  private final JobRequest request;
  private final boolean isArray;

  /**
   * @param mayBeArray the script reads an index, so its command line may make it an array
   */
  OldVariables(SbatchHeader job, TranslateOptions choices, boolean mayBeArray) {
    this.job = job;
    this.request = job.request();
    this.isArray = request.has(Timing.ARRAY);
    Runnable definition =
        switch (request.dialect()) {
          case PBS -> () -> pbs(serverName(choices), mayBeArray);
          case LSF -> () -> lsf(mayBeArray);
          case SLURM -> throw new IllegalArgumentException("Slurm's variables need no translation");
        };
    definition.run();
  }

  private static String serverName(TranslateOptions choices) {
    return choices
        .site()
        .flatMap(site -> site.get(Site.SERVER_NAME))
        .map(Quoting::literal)
        .orElse(Quoting.variable("SLURM_CLUSTER_NAME"));
  }

  /** In an order in which they can be defined. */
  Map<String, Meaning> all() {
    return meanings;
  }

  private void pbs(String server, boolean mayBeArray) {
    String index = Quoting.variable("SLURM_ARRAY_TASK_ID");
    String number = Quoting.variable(isArray ? "SLURM_ARRAY_JOB_ID" : "SLURM_JOB_ID");
    workDirectory("PBS_O_WORKDIR");
    if (isArray) {
      value("PBS_JOBID", number + "'['" + index + "']'." + server);
      value("PBS_ARRAY_ID", number + "'[]'." + server);
      value("PBS_JOBNAME", Quoting.word(List.of(Quoting.variable("SLURM_JOB_NAME"), "-", index)));
    } else {
      value("PBS_JOBID", Quoting.word(List.of(number, ".", server)));
      same("PBS_JOBNAME", "SLURM_JOB_NAME");
    }
    if (isArray || mayBeArray) {
      same("PBS_ARRAYID PBS_ARRAY_INDEX", "SLURM_ARRAY_TASK_ID");
    }
    same("PBS_QUEUE PBS_O_QUEUE", "SLURM_JOB_PARTITION");
    same("PBS_O_HOST", "SLURM_SUBMIT_HOST");
    same("PBS_O_HOME", "HOME");
    same("PBS_O_LOGNAME", "SLURM_JOB_USER");
    same("PBS_O_SHELL", "SHELL");
    value("PBS_O_PATH", Quoting.variable("PATH"));
    value("PBS_O_SERVER", server);
    value("PBS_SERVER", server);
    same("PBS_NP", "SLURM_NTASKS");
    same("PBS_NODENUM", "SLURM_NODEID");
    same("PBS_VNODENUM", "SLURM_PROCID");
    size();
    request
        .get(Limits.WALLTIME)
        .ifPresent(limit -> value("PBS_WALLTIME", Long.toString(limit.toSeconds())));
    request
        .get(Launch.WORK_DIRECTORY)
        .ifPresent(path -> value("PBS_O_INITDIR", ShellPaths.word(path, request)));
    value("PBS_ENVIRONMENT", "PBS_BATCH");
    meanings.put("PBS_NODEFILE", new Listing(HOST_OF_EACH_TASK));
    meanings.put("PBS_GPUFILE", new Listing(EACH_GPU));
  }

  /** Torque reports the numbers that were asked for, however the job was placed. */
  private void size() {
    Chunk first = request.chunks().get(0);
    if (job.has("--nodes") || !first.has(Chunk.NODES)) {
      same("PBS_NUM_NODES", "SLURM_JOB_NUM_NODES");
    } else {
      value("PBS_NUM_NODES", Integer.toString(first.fewestNodes()));
    }
    if (job.has("--ntasks-per-node")) {
      same("PBS_NUM_PPN", "SLURM_NTASKS_PER_NODE");
    } else {
      value("PBS_NUM_PPN", first.get(Chunk.TASKS_PER_NODE).orElse(1).toString());
    }
    value("PBS_NCPUS", Long.toString(request.chunks().stream().mapToLong(Chunk::fewestCpus).sum()));
    if (request.attribute("Resource_List.select").isPresent()) {
      value("NCPUS", first.get(Chunk.CPUS_PER_TASK).orElse(1).toString());
    }
  }

  private void lsf(boolean mayBeArray) {
    workDirectory("LS_SUBCWD");
    if (isArray) {
      same("LSB_JOBID LSB_BATCH_JID", "SLURM_ARRAY_JOB_ID");
      same("LSB_JOBINDEX", "SLURM_ARRAY_TASK_ID");
      same("LSB_JOBINDEX_END", "SLURM_ARRAY_TASK_MAX");
      same("LSB_JOBINDEX_STEP", "SLURM_ARRAY_TASK_STEP");
    } else {
      if (mayBeArray) {
        value("LSB_JOBID", "\"${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}\"");
      } else {
        same("LSB_JOBID LSB_BATCH_JID", "SLURM_JOB_ID");
      }
      value("LSB_JOBINDEX", "\"${SLURM_ARRAY_TASK_ID:-0}\"");
      value("LSB_JOBINDEX_END", "\"${SLURM_ARRAY_TASK_MAX:-0}\"");
      value("LSB_JOBINDEX_STEP", "\"${SLURM_ARRAY_TASK_STEP:-0}\"");
    }
    same("LSB_JOBNAME", "SLURM_JOB_NAME");
    same("LSB_QUEUE", "SLURM_JOB_PARTITION");
    same("LSB_SUB_HOST", "SLURM_SUBMIT_HOST");
    same("LSB_JOB_EXECUSER", "SLURM_JOB_USER");
    same("LSB_DJOB_NUMPROC LSB_MAX_NUM_PROCESSORS", "SLURM_NTASKS");
    value("LSB_PROJECT_NAME", Quoting.literal(request.get(Labels.ACCOUNT).orElse("default")));
    request
        .get(Launch.STDOUT)
        .ifPresent(file -> value("LSB_OUTPUTFILE", ShellPaths.word(file.path(), request)));
    request
        .get(Launch.STDERR)
        .ifPresent(file -> value("LSB_ERRORFILE", ShellPaths.word(file.path(), request)));
    meanings.put("LSB_DJOB_HOSTFILE", new Listing(HOST_OF_EACH_TASK));
    Optional<String> hostFile = Optional.of("LSB_DJOB_HOSTFILE");
    meanings.put("LSB_HOSTS", new Value("\"$(paste -sd ' ' $LSB_DJOB_HOSTFILE)\"", hostFile));
    meanings.put(
        "LSB_MCPU_HOSTS",
        new Value(
            "\"$(uniq -c $LSB_DJOB_HOSTFILE | sed -E 's/ *([0-9]+) (.*)/\\2 \\1/' | paste -sd ' ' -) \"",
            hostFile));
  }

  private void workDirectory(String name) {
    request
        .get(Launch.WORK_DIRECTORY)
        .filter(path -> !path.equals(Paths.SUBMIT_DIRECTORY))
        .ifPresentOrElse(
            path -> value(name, ShellPaths.word(path, request)),
            () -> same(name, "SLURM_SUBMIT_DIR"));
  }

  private void same(String names, String other) {
    Stream.of(names.split(" ")).forEach(name -> meanings.put(name, new Same(other)));
  }

  private void value(String name, String word) {
    meanings.put(name, new Value(word, Optional.empty()));
  }
}
