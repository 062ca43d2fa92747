package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.Usage;

/** Gets an allocation for srun or salloc: an interactive job whose script runs their command. */
final class Allocating {
  /** How long a job may wait before its submitter is told that it does. */
  private static final Duration AT_ONCE = Duration.ofMillis(100);

  private static final Bytes SCRIPT = Bytes.of("#!/bin/bash -p\nexec \"$@\"\n");

  private Allocating() {}

  /**
   * Returns the job once it has been accepted and, with {@code --immediate}, started.
   *
   * @param name for the job, unless it is given one
   */
  static Submission submit(
      Invocation call,
      Cluster cluster,
      RunLine line,
      Reading reading,
      String name,
      List<Bytes> command,
      Launch.Interaction how)
      throws IOException, Complaint, InterruptedException {
    Optional<Submission> resumed = Waiting.resumed(call, cluster);
    if (resumed.isPresent()) {
      return resumed.get();
    }
    Origin origin = new Origin.Default(call.command());
    JobRequest request =
        reading
            .request()
            .with(Launch.INTERACTIVE, how, origin)
            .with(Launch.ARGUMENTS, command, origin)
            .without(Launch.STDOUT)
            .withAttribute(
                "command", line.program().stream().map(Bytes::text).findFirst().orElse(name));
    if (!line.shared().has("--job-name")) {
      request = request.with(Labels.NAME, name, origin);
    }
    if (line.has("--x11") || line.has("--spankx11")) {
      request = request.with(Launch.FORWARD_X11, true, origin);
    }
    Optional<Duration> patience = patience(line, call);
    try {
      Submission submission =
          Submitting.submit(
              call,
              cluster,
              request,
              new Payload(SCRIPT, Submitting.payload(call, reading).environment(), false),
              reading.diagnostics());
      if (patience.isPresent() && isStillWaiting(cluster, submission, patience.get())) {
        Waiting.abandon(call, cluster, JobId.of(submission.number()));
        throw Usage.error(call, "Unable to allocate resources: Requested nodes are busy");
      }
      return submission;
    } catch (RefusedException e) {
      throw SlurmErrors.of(e.refusal(), call);
    }
  }

  /** Runs the job's command on the caller's streams, and returns its status. */
  static int attend(
      Invocation call, Cluster cluster, RunLine line, Submission submission, Runnable onStart)
      throws IOException, InterruptedException, Complaint {
    String job = call.command() + ": job " + submission.number();
    boolean isResumed = call.resumedAt().isPresent();
    boolean tell =
        !line.shared().has("--quiet")
            && (isResumed || isStillWaiting(cluster, submission, AT_ONCE));
    if (tell && !isResumed) {
      call.err().println(job + " queued and waiting for resources");
    }
    OptionalInt status =
        Submitting.attend(
            call,
            cluster,
            submission,
            Submitting.exported(call, submission.request()),
            started -> {
              if (tell) {
                call.err().println(job + " has been allocated resources");
              }
              onStart.run();
            });
    for (Ending ending :
        cluster.jobs(JobId.of(submission.number())).stream()
            .flatMap(ended -> ended.ending().stream())
            .toList()) {
      if (ending.cause() != Ending.Cause.BY_ITSELF) {
        call.err()
            .println(
                call.command()
                    + ": Force Terminated job "
                    + submission.number()
                    + ": "
                    + ending.cause().name().toLowerCase(Locale.ROOT).replace('_', ' '));
      }
      ending.notes().forEach(note -> call.err().println(call.command() + ": error: " + note));
    }
    return status.orElseThrow(
        () -> Usage.error(call, "Job allocation " + submission.number() + " has been revoked"));
  }

  private static Optional<Duration> patience(RunLine line, Invocation call) throws Complaint {
    Optional<String> seconds = line.value("--immediate").map(text -> text.isEmpty() ? "1" : text);
    if (seconds.isPresent() && !seconds.get().matches("[0-9]{1,6}")) {
      throw Usage.error(call, "Invalid numeric value \"" + seconds.get() + "\" for --immediate.");
    }
    return seconds.map(Long::parseLong).map(Duration::ofSeconds);
  }

  private static boolean isStillWaiting(Cluster cluster, Submission submission, Duration patience)
      throws InterruptedException {
    return cluster
        .await(
            JobId.of(submission.number()),
            jobs -> jobs.stream().noneMatch(Job::isWaiting),
            patience)
        .stream()
        .anyMatch(Job::isWaiting);
  }
}
