package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.Usage;

/**
 * {@code srun}. Inside a job it starts a step: the caller's own launcher runs the tasks, so they
 * are part of the job's process tree. Outside, it gets a job whose script is that same srun.
 */
public final class Srun {
  private static final String OWN_OPTIONS =
      "--output|-o= --error|-e= --exact --immediate|-I --input|-i= --jobid= --kill-on-bad-exit|-K --label|-l --mpi= --overlap --preserve-env|-E --pty"
          + " --relative|-r= --spankx11 --unbuffered|-u --x11 --cpu-bind|--cpu_bind= --disable-status|-X --external-launcher --quit-on-interrupt --wait|-W= --whole"
          + " --treewidth= --async --ignore-signals= --wait-for-children"
          + " --bcast --epilog= --multi-prog --prolog= --task-epilog= --task-prolog=";

  /** Taken and reported, since MPI launchers pass them and the tasks run all the same. */
  private static final List<String> WITHOUT_EFFECT =
      List.of("--cpu-bind", "--disable-status", "--quit-on-interrupt", "--treewidth", "--wait");

  /** The tasks would do something else without these. */
  private static final List<String> REFUSED =
      List.of(
          "--async",
          "--bcast",
          "--epilog",
          "--ignore-signals",
          "--multi-prog",
          "--prolog",
          "--task-epilog",
          "--task-prolog",
          "--wait-for-children");

  private final Steps steps = new Steps();

  public static List<KnownOption> options() {
    return RunLine.options(OWN_OPTIONS).stream()
        .map(
            option ->
                REFUSED.contains(option.name()) ? option.with(KnownOption.Effect.REFUSED) : option)
        .map(
            option ->
                WITHOUT_EFFECT.contains(option.name())
                    ? option.with(KnownOption.Effect.NONE)
                    : option)
        .toList();
  }

  public int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    RunLine line = RunLine.parse(call, OWN_OPTIONS);
    if (line.shared().has("--version")) {
      return Usage.version(call);
    } else if (line.shared().has("--help") || line.shared().has("--usage")) {
      call.out()
          .println(
              "Usage: srun [-l] [-K] [-I[seconds]] [-o file] [-e file] [-i mode] [-m distribution] [--overlap] [--pty] [--x11]\n"
                  + Sbatch.JOB_OPTIONS
                  + " program [argument...]");
      return 0;
    }
    check(line, call);
    Optional<Job> job = enclosingJob(line, call, cluster);
    return job.isPresent() ? step(job.get(), line, call, cluster) : allocate(line, call, cluster);
  }

  private static void check(RunLine line, Invocation call) throws Complaint {
    Optional<String> refused =
        REFUSED.stream()
            .filter(line::has)
            .findFirst()
            .or(
                () ->
                    line.value("--mpi")
                        .filter(kind -> !kind.equals("none"))
                        .map(kind -> "--mpi=" + kind));
    if (refused.isPresent()) {
      throw Usage.error(
          call,
          "qferry's built-in engine does not support "
              + refused.get()
              + (line.has("--mpi") ? "; start the ranks with mpirun" : ""));
    } else if (line.program().isEmpty()) {
      throw new Complaint(1, "srun: fatal: No command given to execute.");
    }
  }

  private static Optional<Job> enclosingJob(RunLine line, Invocation call, Cluster cluster)
      throws Complaint {
    Optional<String> own =
        call.environment()
            .get("QFERRY_JOB_NUMBER")
            .map(
                number ->
                    number
                        + call.environment()
                            .get("QFERRY_JOB_INDEX")
                            .filter(index -> !index.isEmpty())
                            .map(index -> "_" + index)
                            .orElse(""));
    Optional<String> named =
        line.value("--jobid")
            .filter(id -> !call.environment().get("SLURM_JOB_ID").equals(Optional.of(id)));
    if (named.isPresent()) {
      throw Usage.error(call, "qferry's built-in engine starts a step only from inside its job");
    } else if (own.isEmpty() || call.environment().get("SLURM_JOB_ID").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        SlurmIds.jobs(List.of(own.get()), call, cluster).stream()
            .filter(job -> job.isRunning() && job.owner().uid() == call.caller().uid())
            .findFirst()
            .orElseThrow(
                () ->
                    Usage.error(
                        call,
                        "Unable to confirm allocation for job "
                            + own.get()
                            + ": Invalid job id specified")));
  }

  private static int allocate(RunLine line, Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Reading reading = line.readRequest(call, cluster, "SLURM_");
    if (line.shared().has("--test-only")) {
      return Sbatch.forecast(reading.request(), call, cluster);
    }
    List<Bytes> again =
        Stream.concat(Stream.of(Bytes.of("srun")), call.arguments().stream()).toList();
    Launch.Interaction how =
        line.has("--pty") ? Launch.Interaction.TERMINAL : Launch.Interaction.PIPES;
    // The step enters any -D itself, and must do so from here.
    Reading fromHere =
        new Reading(
            reading.request().without(Launch.START_DIRECTORY),
            reading.diagnostics(),
            reading.mistakes(),
            reading.script(),
            reading.options(),
            reading.directives());
    Submission submission =
        Allocating.submit(
            call,
            cluster,
            line,
            fromHere,
            ScriptChecks.baseName(line.program().get(0)),
            again,
            how);
    return Allocating.attend(call, cluster, line, submission, () -> {});
  }

  private int step(Job job, RunLine line, Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Reading options = line.readOptions(call, cluster);
    if (call.isTerminal(Invocation.Channel.STDERR)) {
      WITHOUT_EFFECT.stream()
          .filter(line::has)
          .forEach(
              option ->
                  call.err()
                      .println(
                          "srun: warning: qferry's built-in engine does not act on " + option));
    }
    StepShape shape = StepShape.of(job, options.request(), line, call);
    // A step inside a step would wait for ever for the CPUs that its own parent holds.
    boolean overlaps =
        line.has("--overlap")
            || line.has("--external-launcher")
            || call.environment().get("SLURM_STEP_ID").isPresent();
    try (Steps.Step step = steps.begin(job, shape, overlaps, call, cluster)) {
      return call.run(
          StepScript.command(job, step, line, options.request(), call),
          options
              .request()
              .get(Launch.EXPORT)
              .map(export -> exported(export, call))
              .orElse(call.environment()));
    }
  }

  private static Environment exported(Export export, Invocation call) {
    return call.environment()
        .keeping(name -> name.matches("(SLURMD?|QFERRY)_.*|CUDA_VISIBLE_DEVICES|PATH"))
        .overlaidWith(export.from(call.environment()));
  }
}
