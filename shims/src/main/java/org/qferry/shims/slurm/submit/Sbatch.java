package org.qferry.shims.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.slurm.script.DefinedOptions;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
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
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.Text;

/** {@code sbatch}. */
public final class Sbatch {
  static final JobReader READER = JobReaders.of(Dialect.SLURM);

  /** The options that describe a job, as all three commands list them. */
  static final String JOB_OPTIONS =
      """
        [-J name] [-p partitions] [-A account] [-N nodes] [-n tasks] [-c cpus] [--ntasks-per-node N] [-B S:C:T]
        [--hint hint] [--mem size | --mem-per-cpu size | --mem-per-gpu size] [--gres list] [-G gpus]
        [-C features] [-w hosts] [-x hosts] [-L licences] [--exclusive] [-t time] [-b time] [-d dependency] [-H]
        [-D dir] [--export list]\
      """;

  private static final String RULE = "-".repeat(20) + " " + "-".repeat(20);

  private Sbatch() {}

  public static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = Waiting.resumed(call, cluster);
    if (resumed.isPresent()) {
      return awaitEnd(call, cluster, resumed.get());
    }
    CommandLine line = READER.parse(call.arguments());
    if (line.has("--version")) {
      return Usage.version(call);
    } else if (line.has("--help") || line.has("--usage")) {
      call.out()
          .println(
              "Usage: sbatch [-a indexes] [-o file] [-e file] [--mail-type events] [--parsable] [--test-only] [-v] [-W]\n"
                  + JOB_OPTIONS
                  + " {--wrap command | script [argument...]}");
      return 0;
    }
    SlurmErrors.refuse(line.mistakes(), call);
    Reading reading = READER.read(line, script(call, line), Submitting.context(call, cluster));
    SlurmErrors.refuse(reading.mistakes(), call);
    if (reading.option("--verbose").isPresent()) {
      listOptions(reading, call);
    }
    JobRequest request = withCommand(reading.request(), line, call);
    if (reading.option("--test-only").isPresent()) {
      return forecast(request, call, cluster);
    }
    try {
      Submission submission =
          Submitting.submit(
              call, cluster, request, Submitting.payload(call, reading), reading.diagnostics());
      if (reading.option("--quiet").isEmpty()) {
        call.out()
            .println(
                (reading.option("--parsable").isPresent() ? "" : "Submitted batch job ")
                    + submission.number());
      }
      return request.is(Launch.WAIT) ? awaitEnd(call, cluster, submission) : 0;
    } catch (RefusedException e) {
      throw SlurmErrors.of(e.refusal(), call);
    }
  }

  private static Optional<SourceFile> script(Invocation call, CommandLine line) throws Complaint {
    Optional<Bytes> path = line.operands().stream().findFirst();
    try {
      return line.has("--wrap") ? Optional.empty() : Optional.of(Submitting.script(call, path));
    } catch (IOException e) {
      throw Usage.error(
          call,
          "Unable to open file "
              + path.map(Bytes::text).orElse("-")
              + (call.isTerminal(Invocation.Channel.STDERR) ? ": " + e.getMessage() : ""));
    }
  }

  private static JobRequest withCommand(JobRequest request, CommandLine line, Invocation call) {
    String command = line.operands().stream().map(Bytes::text).collect(joining(" "));
    return command.isEmpty()
        ? request
        : request.withAttribute(
            "command",
            (command.startsWith("/") ? "" : call.submitter().directory() + "/") + command);
  }

  private static void listOptions(Reading reading, Invocation call) {
    List<String> lines = new ArrayList<>(List.of("defined options", RULE));
    DefinedOptions.of(reading, call.submitter().directory().text())
        .forEach((name, value) -> lines.add(Text.left(name, 20) + ": " + value));
    lines.addAll(List.of(RULE, "end of defined options"));
    lines.forEach(text -> call.err().println("sbatch: " + text));
  }

  static int forecast(JobRequest request, Invocation call, Cluster cluster) throws Complaint {
    try {
      Forecast forecast = cluster.forecast(request, call.submitter());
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
              cluster.nextNumber(),
              start,
              forecast.allocation().cpus(),
              HostLists.compress(forecast.allocation().nodeNames()),
              forecast.queue());
      return 0;
    } catch (RefusedException e) {
      throw Submitting.complaint(
          call, 1, "allocation failure: " + SlurmErrors.words(e.refusal()), e.refusal());
    }
  }

  /** The script's status, or 1 if a signal ended it. */
  private static int awaitEnd(Invocation call, Cluster cluster, Submission submission)
      throws InterruptedException {
    return Waiting.until(call, cluster, JobId.of(submission.number()), Job::isFinished)
        .orElse(List.of())
        .stream()
        .mapToInt(
            job ->
                job.ending().flatMap(Ending::exit).orElse(null) instanceof Ending.Exit.WithCode
                    ? Waiting.exitStatus(List.of(job))
                    : 1)
        .max()
        .orElse(1);
  }
}
