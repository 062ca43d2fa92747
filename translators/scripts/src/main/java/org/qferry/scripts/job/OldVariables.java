package org.qferry.scripts.job;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.torque.script.PbsPro;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.site.Site;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.ShellPaths;
import org.qferry.scripts.job.VariableMeaning.Given;
import org.qferry.scripts.job.VariableMeaning.Listing;
import org.qferry.scripts.job.VariableMeaning.Same;
import org.qferry.scripts.job.VariableMeaning.Unset;
import org.qferry.scripts.job.VariableMeaning.Value;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;
import org.qferry.scripts.text.Script;

/** What each variable of the old systems is under Slurm, for one job. */
final class OldVariables {
  /** No old system has this one. It is for a script whose jobs start in different directories. */
  static final String START_DIRECTORY = "JOB_START_DIRECTORY";

  private static final String HOST_OF_EACH_TASK =
      "srun --overlap --label --input=none printenv SLURMD_NODENAME | sort -n | awk '{ print $2 }'";
  private static final String EACH_GPU =
      "printenv SLURM_JOB_GPUS | tr , '\\n' | sed \"s/^/${SLURMD_NODENAME}-gpu/\"";

  private final Map<String, VariableMeaning> meanings = new LinkedHashMap<>();
  private final Map<String, PathTemplate> paths = new HashMap<>();
  private final TranslatedJob job;
  private final JobRequest request;
  private final boolean isArray;

  OldVariables(TranslatedJob job, boolean isArray, TranslateOptions choices) {
    this.job = job;
    this.request = job.request();
    this.isArray = isArray;
    path(START_DIRECTORY, request.get(Launch.START_DIRECTORY).orElse(Paths.SUBMIT_DIRECTORY));
    Runnable definition =
        switch (request.dialect()) {
          case PBS -> () -> pbs(serverName(choices));
          case LSF -> this::lsf;
          case SLURM -> throw new IllegalArgumentException("Slurm's variables need no translation");
        };
    definition.run();
  }

  /** Torque reports the numbers that were asked for, however the job was placed. */
  static Map<String, String> constants(JobRequest request) {
    Chunk first = request.chunks().get(0);
    Map<String, String> numbers = new HashMap<>();
    numbers.put(
        "PBS_NUM_NODES",
        Integer.toString(request.chunks().stream().mapToInt(Chunk::fewestNodes).sum()));
    numbers.put("PBS_NUM_PPN", first.get(Chunk.TASKS_PER_NODE).orElse(1).toString());
    numbers.put("PBS_NCPUS", Long.toString(request.fewestCpus()));
    numbers.put("NCPUS", first.get(Chunk.CPUS_PER_TASK).orElse(1).toString());
    numbers.put("OMP_NUM_THREADS", first.get(Chunk.CPUS_PER_TASK).orElse(1).toString());
    numbers.put("LSB_PROJECT_NAME", request.get(Labels.ACCOUNT).orElse("default"));
    request
        .get(Limits.WALLTIME)
        .ifPresent(limit -> numbers.put("PBS_WALLTIME", Long.toString(limit.toSeconds())));
    return numbers;
  }

  private static String serverName(TranslateOptions choices) {
    return choices
        .site()
        .flatMap(site -> site.get(Site.SERVER_NAME))
        .map(Quoting::literal)
        .orElse(Quoting.variable("SLURM_CLUSTER_NAME"));
  }

  TranslatedJob job() {
    return job;
  }

  boolean isArray() {
    return isArray;
  }

  /** In an order in which they can be defined. One that cannot be worked out is missing. */
  Map<String, VariableMeaning> all() {
    return meanings;
  }

  /** Its value, as the script that submits the job could give it. */
  Optional<String> valueAtCall(String name, Script caller) {
    PathTemplate path = paths.get(name);
    if (path == null) {
      return Optional.ofNullable(job.constants().get(name));
    }
    StringBuilder text = new StringBuilder();
    for (PathTemplate.Part part : path.parts()) {
      Optional<String> variable =
          Optional.ofNullable(
              part instanceof PathTemplate.Gap gap
                  ? Map.of(
                          PathTemplate.Field.SUBMIT_DIRECTORY,
                              caller.language() == Language.CSH ? "$cwd" : "$PWD",
                          PathTemplate.Field.HOME, "$HOME",
                          PathTemplate.Field.USER, "$USER")
                      .get(gap.field())
                  : null);
      if (variable.isEmpty() && !(part instanceof PathTemplate.Literal)) {
        return Optional.empty();
      }
      text.append(variable.map(it -> caller.unknowns().added(caller, it)).orElse(part.toString()));
    }
    return Optional.of(text.toString());
  }

  private void pbs(String server) {
    String index = Quoting.variable("SLURM_ARRAY_TASK_ID");
    String number = Quoting.variable(isArray ? "SLURM_ARRAY_JOB_ID" : "SLURM_JOB_ID");
    path("PBS_O_WORKDIR", request.get(Launch.WORK_DIRECTORY).orElse(Paths.SUBMIT_DIRECTORY));
    if (isArray) {
      value("PBS_JOBID", number + "'['" + index + "']'." + server);
      value("PBS_ARRAY_ID", number + "'[]'." + server);
      value("PBS_JOBNAME", Quoting.word(List.of(Quoting.variable("SLURM_JOB_NAME"), "-", index)));
      same("PBS_ARRAYID PBS_ARRAY_INDEX", "SLURM_ARRAY_TASK_ID");
    } else {
      value("PBS_JOBID", Quoting.word(List.of(number, ".", server)));
      unset("PBS_ARRAY_ID");
      same("PBS_JOBNAME", "SLURM_JOB_NAME");
      unset("PBS_ARRAYID PBS_ARRAY_INDEX");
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
    sameOrConstant("PBS_NUM_NODES", "--nodes", "SLURM_JOB_NUM_NODES");
    sameOrConstant("PBS_NUM_PPN", "--ntasks-per-node", "SLURM_NTASKS_PER_NODE");
    unset("PBS_WALLTIME PBS_O_INITDIR");
    if (request.has(Limits.WALLTIME)) {
      constant("PBS_WALLTIME");
    }
    request
        .attribute("init_work_dir")
        .flatMap(any -> request.get(Launch.START_DIRECTORY))
        .ifPresent(start -> path("PBS_O_INITDIR", start));
    value("PBS_ENVIRONMENT", "PBS_BATCH");
    meanings.put("PBS_NODEFILE", new Listing(HOST_OF_EACH_TASK));
    meanings.put("PBS_GPUFILE", new Listing(EACH_GPU));
    unset("NCPUS PBS_NCPUS OMP_NUM_THREADS TMPDIR PBS_JOBFS");
    if (PbsPro.runs(request)) {
      pbsPro();
    }
  }

  private void pbsPro() {
    constant("NCPUS");
    constant("PBS_NCPUS");
    if (request.get(Launch.EXPORT).orElse(Export.NONE).named().stream()
        .noneMatch(given -> given.name().equals("OMP_NUM_THREADS"))) {
      constant("OMP_NUM_THREADS");
      meanings.computeIfPresent(
          "OMP_NUM_THREADS", (name, threads) -> job.exportsAll() ? new Given(threads) : threads);
    }
    meanings.put("TMPDIR", new VariableMeaning.Scratch());
    value("PBS_JOBFS", Quoting.variable("TMPDIR"));
  }

  private void lsf() {
    String index = Quoting.variable("SLURM_ARRAY_TASK_ID");
    path("LS_SUBCWD", request.get(Launch.WORK_DIRECTORY).orElse(Paths.SUBMIT_DIRECTORY));
    if (isArray) {
      same("LSB_JOBID", "SLURM_ARRAY_JOB_ID");
      value("LSB_BATCH_JID", Quoting.variable("SLURM_ARRAY_JOB_ID") + "'['" + index + "']'");
      value("LSB_JOBNAME", Quoting.variable("SLURM_JOB_NAME") + "'['" + index + "']'");
      same("LSB_JOBINDEX", "SLURM_ARRAY_TASK_ID");
      same("LSB_JOBINDEX_END", "SLURM_ARRAY_TASK_MAX");
      same("LSB_JOBINDEX_STEP", "SLURM_ARRAY_TASK_STEP");
    } else {
      same("LSB_JOBID LSB_BATCH_JID", "SLURM_JOB_ID");
      same("LSB_JOBNAME", "SLURM_JOB_NAME");
      value("LSB_JOBINDEX", "0");
      unset("LSB_JOBINDEX_END LSB_JOBINDEX_STEP");
    }
    same("LSB_QUEUE", "SLURM_JOB_PARTITION");
    same("LSB_SUB_HOST", "SLURM_SUBMIT_HOST");
    same("LSB_JOB_EXECUSER", "SLURM_JOB_USER");
    same("LSB_DJOB_NUMPROC LSB_MAX_NUM_PROCESSORS", "SLURM_NTASKS");
    constant("LSB_PROJECT_NAME");
    unset("LSB_OUTPUTFILE LSB_ERRORFILE");
    request.get(Launch.STDOUT).ifPresent(file -> path("LSB_OUTPUTFILE", file.path()));
    request.get(Launch.STDERR).ifPresent(file -> path("LSB_ERRORFILE", file.path()));
    meanings.put("LSB_DJOB_HOSTFILE", new Listing(HOST_OF_EACH_TASK));
    value("LSB_HOSTS", "\"$(paste -sd ' ' $LSB_DJOB_HOSTFILE)\"");
    value(
        "LSB_MCPU_HOSTS",
        "\"$(uniq -c $LSB_DJOB_HOSTFILE | sed -E 's/ *([0-9]+) (.*)/\\2 \\1/' | paste -sd ' ' -) \"");
  }

  private void path(String name, PathTemplate path) {
    paths.put(name, path);
    meanings.put(
        name,
        path.equals(Paths.SUBMIT_DIRECTORY)
            ? new Same("SLURM_SUBMIT_DIR")
            : new Value(ShellPaths.word(path, request)));
  }

  private void sameOrConstant(String name, String option, String other) {
    if (job.header().has(option)) {
      same(name, other);
    } else {
      constant(name);
    }
  }

  private void constant(String name) {
    meanings.compute(
        name,
        (any, earlier) ->
            Optional.ofNullable(job.constants().get(name))
                .map(Quoting::literal)
                .map(Value::new)
                .orElse(null));
  }

  private void same(String names, String other) {
    Stream.of(names.split(" ")).forEach(name -> meanings.put(name, new Same(other)));
  }

  private void unset(String names) {
    Stream.of(names.split(" "))
        .forEach(
            name ->
                meanings.put(name, new Unset(job.exportsAll() && name.matches("(PBS|LSB)_.*"))));
  }

  private void value(String name, String word) {
    meanings.put(name, new Value(word));
  }
}
