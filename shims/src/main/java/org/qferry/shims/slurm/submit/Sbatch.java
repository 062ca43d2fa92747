package org.qferry.shims.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.slurm.script.DefinedOptions;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code sbatch}. */
public record Sbatch(ShimCall call) {
  static final JobReader READER = JobReaders.of(Dialect.SLURM);

  private static final String RULE = "-".repeat(20) + " " + "-".repeat(20);

  public int run() throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = call.waiting().resumed();
    if (resumed.isPresent()) {
      return awaitEnd(resumed.get());
    }
    CommandLine line = call.options();
    SlurmErrors.refuse(line.mistakes(), call);
    Reading reading = READER.read(line, script(line), call.context());
    SlurmErrors.refuse(reading.mistakes(), call);
    if (reading.option("--verbose").isPresent()) {
      listOptions(reading);
    }
    JobRequest request = withCommand(reading.request(), line);
    if (reading.option("--test-only").isPresent()) {
      return forecast(request);
    }
    try {
      Submission submission =
          call.submit(request, reading.script(), call.exported(request), reading.diagnostics());
      if (reading.option("--quiet").isEmpty()) {
        call.println(
            (reading.option("--parsable").isPresent() ? "" : "Submitted batch job ")
                + submission.number());
      }
      return request.is(Launch.WAIT) ? awaitEnd(submission) : 0;
    } catch (RefusedException e) {
      throw SlurmErrors.of(e.refusal(), call);
    }
  }

  private Optional<SourceFile> script(CommandLine line) throws Complaint {
    Optional<Bytes> path = line.operands().stream().findFirst();
    try {
      return line.has("--wrap")
          ? Optional.empty()
          : Optional.of(Submitting.script(call.invocation(), path));
    } catch (IOException e) {
      String cause =
          call.invocation().isTerminal(Invocation.Channel.STDERR) ? ": " + e.getMessage() : "";
      throw SlurmErrors.error(
          call, "Unable to open file " + path.map(Bytes::text).orElse("-") + cause);
    }
  }

  private JobRequest withCommand(JobRequest request, CommandLine line) {
    String command = line.operands().stream().map(Bytes::text).collect(joining(" "));
    return command.isEmpty()
        ? request
        : request.withAttribute(
            "command",
            (command.startsWith("/") ? "" : call.submitter().directory() + "/") + command);
  }

  private void listOptions(Reading reading) {
    List<String> lines = new ArrayList<>(List.of("defined options", RULE));
    DefinedOptions.of(reading, call.submitter().directory().text())
        .forEach((name, value) -> lines.add(Text.left(name, 20) + ": " + value));
    lines.addAll(List.of(RULE, "end of defined options"));
    lines.forEach(text -> call.err().println("sbatch: " + text));
  }

  int forecast(JobRequest request) throws Complaint {
    try {
      Forecast forecast = call.cluster().forecast(request, call.submitter());
      // Slurm takes a job with no limit to run for a year.
      ZonedDateTime start =
          forecast
              .start()
              .map(time -> time.atZone(call.now().getZone()))
              .orElse(call.now().plusDays(365));
      call.err()
          .printf(
              "%s: Job %d to start at %tFT%<tT using %d processors on nodes %s in partition %s%n",
              call.command(),
              call.cluster().nextNumber(),
              start,
              forecast.allocation().cpus(),
              HostLists.compress(forecast.allocation().nodeNames()),
              forecast.queue());
      return 0;
    } catch (RefusedException e) {
      throw call.complaint(1, "allocation failure: " + SlurmErrors.words(e.refusal()), e.refusal());
    }
  }

  /** The script's status, or 1 if a signal ended it. */
  private int awaitEnd(Submission submission) throws InterruptedException {
    List<Job> jobs =
        call.waiting().until(JobId.of(submission.number()), Job::isFinished).orElse(List.of());
    Predicate<Job> exited = job -> JobFacts.exit(job).orElse(null) instanceof Ending.Exit.WithCode;
    return jobs.stream()
        .mapToInt(job -> exited.test(job) ? Waiting.exitStatus(List.of(job)) : 1)
        .max()
        .orElse(1);
  }
}
