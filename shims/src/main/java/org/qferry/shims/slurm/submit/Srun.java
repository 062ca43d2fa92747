package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.text.Text;

/**
 * {@code srun}. Inside a job it starts a step: the caller's own launcher runs the tasks, so they
 * are part of the job's process tree. Outside, it gets a job whose script is that same srun.
 */
public final class Srun implements Family.Body {

  private final Steps steps = new Steps();

  @Override
  public int run(ShimCall call) throws IOException, InterruptedException, Complaint {
    check(call);
    Optional<Job> job = enclosingJob(call);
    return job.isPresent() ? step(job.get(), call) : allocate(call);
  }

  private static void check(ShimCall call) throws Complaint {
    SlurmErrors.refuse(call.options().mistakes(), call);
    SlurmErrors.number(
        call,
        "--kill-on-bad-exit",
        call.value("--kill-on-bad-exit").filter(text -> !text.isEmpty()));
    Optional<String> mpi =
        call.value("--mpi").filter(kind -> !kind.equals("none")).map("--mpi="::concat);
    Optional<String> refused = given(call, KnownOption.Effect.REFUSED).findFirst().or(() -> mpi);
    if (refused.isPresent()) {
      String advice = call.has("--mpi") ? "; start the ranks with mpirun" : "";
      throw SlurmErrors.error(
          call, "qferry's built-in engine does not support " + refused.get() + advice);
    } else if (call.operands().isEmpty()) {
      throw new Complaint(1, "srun: fatal: No command given to execute.");
    }
  }

  /** Of srun's own options. */
  private static Stream<String> given(ShimCall call, KnownOption.Effect effect) {
    return call.declaration().table().options().stream()
        .filter(option -> option.effect() == effect)
        .map(KnownOption::name)
        .filter(call::has)
        .sorted();
  }

  private static Optional<Job> enclosingJob(ShimCall call) throws Complaint {
    Environment variables = call.environment();
    Optional<String> enclosing = variables.get("SLURM_JOB_ID");
    if (call.has("--jobid") && !call.value("--jobid").equals(enclosing)) {
      throw SlurmErrors.error(
          call, "qferry's built-in engine starts a step only from inside its job");
    } else if (enclosing.isEmpty() || variables.get("QFERRY_JOB_NUMBER").isEmpty()) {
      return Optional.empty();
    }
    String id =
        variables.get("QFERRY_JOB_NUMBER").orElseThrow()
            + Text.ifAny(
                "_%s", variables.get("QFERRY_JOB_INDEX").filter(index -> !index.isEmpty()));
    for (Job job : SlurmIds.jobs(List.of(id), call)) {
      if (job.isRunning() && call.owns(job)) {
        return Optional.of(job);
      }
    }
    throw SlurmErrors.error(
        call, "Unable to confirm allocation for job " + id + ": Invalid job id specified");
  }

  private static int allocate(ShimCall call) throws IOException, InterruptedException, Complaint {
    AllocationJob job = new AllocationJob(call);
    Reading reading = job.read("SLURM_");
    if (call.has("--test-only")) {
      return new Sbatch(call).forecast(reading.request());
    }
    List<Bytes> again =
        Stream.concat(Stream.of(Bytes.of("srun")), call.invocation().arguments().stream()).toList();
    // The step enters any -D itself, and must do so from here.
    JobRequest fromHere = reading.request().without(Launch.START_DIRECTORY);
    return job.run(job.submit(fromHere, reading.diagnostics(), again, call.has("--pty")), () -> {});
  }

  private int step(Job job, ShimCall call) throws IOException, InterruptedException, Complaint {
    Reading reading =
        Sbatch.READER.readChanges(
            new AllocationJob(call).sbatchOptions(), call.context(Environment.EMPTY));
    SlurmErrors.refuse(reading.mistakes(), call);
    given(call, KnownOption.Effect.NONE)
        .forEach(
            option ->
                call.warn("srun: warning: qferry's built-in engine does not act on " + option));
    JobRequest asked = reading.request();
    StepShape shape = StepShape.of(job, asked, call);
    // A step inside a step would wait for ever for the CPUs that its own parent holds.
    boolean overlaps =
        call.hasAny("--overlap", "--external-launcher")
            || call.environment().get("SLURM_STEP_ID").isPresent();
    Environment variables =
        asked.get(Launch.EXPORT).map(export -> exported(export, call)).orElse(call.environment());
    try (Steps.Step step = steps.begin(job, shape, overlaps, call)) {
      return call.invocation().run(StepScript.command(job, step, asked, call), variables);
    }
  }

  private static Environment exported(Export export, ShimCall call) {
    return call.environment()
        .keeping(name -> name.matches("(SLURMD?|QFERRY)_.*|CUDA_VISIBLE_DEVICES|PATH"))
        .overlaidWith(export.from(call.environment()));
  }
}
