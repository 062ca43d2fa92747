package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.source.Origin;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmErrors;

/** The allocation of srun or salloc: an interactive job whose script runs their command. */
record AllocationJob(ShimCall call) {
  /** How long a job may wait before its submitter is told that it does. */
  private static final Duration AT_ONCE = Duration.ofMillis(100);

  private static final Bytes SCRIPT = Bytes.of("#!/bin/bash -p\nexec \"$@\"\n");

  /** The variables that stand for options, after SLURM_ for srun or SALLOC_ for salloc. */
  private static final List<String> VARIABLES =
      List.of("ACCOUNT", "CONSTRAINT", "GRES", "PARTITION", "QOS", "TIMELIMIT");

  /** Of the options given, those that the command has from sbatch. */
  CommandLine sbatchOptions() {
    List<String> own =
        call.declaration().table().options().stream().map(KnownOption::name).toList();
    return CommandLine.of(
        call.options().options().stream().filter(given -> !own.contains(given.name())).toList());
  }

  /** A whole request, with the variables that start with {@code prefix} standing for options. */
  Reading read(String prefix) throws Complaint {
    CommandLine given = sbatchOptions();
    List<GivenOption> options = new ArrayList<>();
    for (String name : VARIABLES) {
      String option = name.equals("TIMELIMIT") ? "--time" : "--" + name.toLowerCase(Locale.ROOT);
      if (!given.has(option)) {
        GivenOption.of(option, call.environment(), prefix + name).ifPresent(options::add);
      }
    }
    options.addAll(given.options());
    // SBATCH_ variables are for sbatch alone.
    Context context = call.context(call.environment().keeping("SLURM_HINT"::equals));
    Reading reading = Sbatch.READER.read(CommandLine.of(options), Optional.empty(), context);
    SlurmErrors.refuse(reading.mistakes(), call);
    for (String batchOnly : List.of("--array", "--wrap", "--parsable", "--wait")) {
      if (given.has(batchOnly)) {
        throw call.family().badOption(call, batchOnly, false);
      }
    }
    return reading;
  }

  /** Returns the job once it has been accepted and, with {@code --immediate}, started. */
  Submission submit(
      JobRequest asked, List<Diagnostic> findings, List<Bytes> command, boolean onTerminal)
      throws IOException, Complaint, InterruptedException {
    Optional<Submission> resumed = call.waiting().resumed();
    if (resumed.isPresent()) {
      return resumed.get();
    }
    Origin origin = new Origin.Default(call.command());
    Bytes program = call.options().operands().stream().findFirst().orElse(Bytes.of("interactive"));
    JobRequest request =
        asked
            .with(
                Launch.INTERACTIVE,
                onTerminal ? Launch.Interaction.TERMINAL : Launch.Interaction.PIPES,
                origin)
            .with(Launch.ARGUMENTS, command, origin)
            .without(Launch.STDOUT)
            .withAttribute("command", program.text());
    if (!call.has("--job-name")) {
      request = request.with(Labels.NAME, ScriptChecks.baseName(program), origin);
    }
    if (call.hasAny("--x11", "--spankx11")) {
      request = request.with(Launch.FORWARD_X11, true, origin);
    }
    Optional<Integer> seconds =
        SlurmErrors.number(
            call,
            "--immediate",
            call.value("--immediate").map(text -> text.isEmpty() ? "1" : text));
    try {
      Submission submission = call.submit(request, SCRIPT, call.exported(asked), findings);
      if (seconds.isPresent() && isStillWaiting(submission, Duration.ofSeconds(seconds.get()))) {
        call.waiting().abandon(JobId.of(submission.number()));
        throw SlurmErrors.error(call, "Unable to allocate resources: Requested nodes are busy");
      }
      return submission;
    } catch (RefusedException e) {
      throw SlurmErrors.of(e.refusal(), call);
    }
  }

  /** Runs the job's command on the caller's streams, and returns its status. */
  int run(Submission submission, Runnable onStart)
      throws IOException, InterruptedException, Complaint {
    long number = submission.number();
    boolean isResumed = call.invocation().resumedAt().isPresent();
    boolean queued = isResumed || (!call.has("--quiet") && isStillWaiting(submission, AT_ONCE));
    if (queued && !isResumed) {
      report("job " + number + " queued and waiting for resources");
    }
    Consumer<Job> started =
        job -> {
          if (queued) {
            report("job " + number + " has been allocated resources");
          }
          onStart.run();
        };
    Environment exported = call.exported(submission.request());
    OptionalInt status = call.waiting().forInteractive(submission, exported, started);
    call.cluster()
        .jobs(JobId.of(number))
        .forEach(job -> job.ending().ifPresent(ending -> reportEnd(number, ending)));
    return status.orElseThrow(
        () -> SlurmErrors.error(call, "Job allocation " + number + " has been revoked"));
  }

  /** Unless {@code --quiet} is given. */
  void report(String progress) {
    if (!call.has("--quiet")) {
      call.err().println(call.command() + ": " + progress);
    }
  }

  private void reportEnd(long number, Ending ending) {
    if (ending.cause() != Ending.Cause.BY_ITSELF) {
      String cause = English.of(ending.cause());
      call.err().println(call.command() + ": Force Terminated job " + number + ": " + cause);
    }
    ending.notes().forEach(note -> call.err().println(call.command() + ": error: " + note));
  }

  private boolean isStillWaiting(Submission submission, Duration timeout)
      throws InterruptedException {
    Predicate<List<Job>> hasStarted = jobs -> jobs.stream().noneMatch(Job::isWaiting);
    return !hasStarted.test(
        call.cluster().await(JobId.of(submission.number()), hasStarted, timeout));
  }
}
