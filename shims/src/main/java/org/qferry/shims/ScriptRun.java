package org.qferry.shims;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.text.English;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.submit.TorqueOrigin;

/**
 * {@code qferry run}: submits a script in its own dialect, and shows its output as it is written.
 */
public final class ScriptRun {
  private static final int FAILED = 2;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final Duration BEFORE_SAYING_IT_WAITS = Duration.ofSeconds(2);

  /** In a checkpoint, in place of the number of the run whose output is being shown. */
  private static final long NOT_STARTED = -1;

  private final Invocation call;

  private final Cluster cluster;

  private final Waiting waiting;

  public ScriptRun(Invocation call, Cluster cluster) {
    this.call = call;
    this.cluster = cluster;
    this.waiting = new Waiting(call, cluster);
  }

  /**
   * Returns the job's exit status. If the caller goes away, the job is cancelled.
   *
   * @param dialect if absent, that of the script's directives
   */
  public int run(Bytes path, List<Bytes> arguments, Optional<Dialect> dialect)
      throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = waiting.resumed();
    if (resumed.isPresent()) {
      return awaitEnd(resumed.get());
    }
    SourceFile script = load(path);
    Dialect chosen =
        dialect
            .or(() -> JobReaders.guess(script))
            .orElse(script.namesInterpreter() ? Dialect.SLURM : Dialect.LSF);
    Reading reading = JobReaders.of(chosen).read(script, Submitting.context(call, cluster));
    if (!reading.mistakes().isEmpty()) {
      String findings = reading.diagnostics().stream().map(DiagnosticText::of).collect(joining());
      throw new Complaint(FAILED, findings.stripTrailing());
    }
    Submission submission = submit(reading, arguments);
    submission.warnings().forEach(finding -> call.err().print(DiagnosticText.of(finding)));
    return awaitEnd(submission);
  }

  private int awaitEnd(Submission submission) throws IOException, InterruptedException, Complaint {
    JobRequest request = submission.request();
    if (request.has(Launch.INTERACTIVE)) {
      return waiting.forInteractive(submission, exported(request), job -> {}).orElse(1);
    }
    JobId id = JobId.of(submission.number());
    try {
      List<Job> finished = new ArrayList<>();
      for (Job element : cluster.jobs(id)) {
        boolean wasShown =
            call.resumedAt().filter(point -> element.id().compareTo(point.job()) < 0).isPresent();
        finished.add(wasShown ? element : show(element));
      }
      return Waiting.exitStatus(finished);
    } finally {
      waiting.abandon(id);
      cluster.jobs(id).stream()
          .filter(job -> job.run().isPresent())
          .forEach(job -> follow(job).close());
    }
  }

  private Environment exported(JobRequest request) {
    Environment exported = Submitting.exported(call, request);
    return Profiles.of(request).has(Trait.SETS_PBS_O_VARIABLES)
        ? TorqueOrigin.addedTo(exported, call)
        : exported;
  }

  private SourceFile load(Bytes path) throws Complaint {
    try {
      return Submitting.script(call, Optional.of(path).filter(name -> !name.text().equals("-")));
    } catch (IOException e) {
      throw new Complaint(FAILED, "qferry: " + path + ": " + e.getMessage());
    }
  }

  private Submission submit(Reading reading, List<Bytes> arguments) throws Complaint {
    JobRequest request =
        reading.request().with(Launch.WAIT, true, new Origin.Default("qferry run"));
    if (Profiles.of(request).has(Trait.SETS_PBS_O_VARIABLES)) {
      request = TorqueOrigin.described(request, call, cluster);
    }
    if (!arguments.isEmpty()) {
      request =
          request.with(
              Launch.ARGUMENTS, arguments, new Origin.CommandLine(arguments.get(0).text()));
    }
    try {
      Submitting.checkJobsAreTaken(call);
      Payload followed = new Payload(reading.script(), exported(request), true);
      return cluster.submit(request, call.submitter(), followed, reading.diagnostics());
    } catch (RefusedException e) {
      String advice = "qferry why SCRIPT names the smallest change that would make it run.";
      throw new Complaint(FAILED, "qferry: the job was refused: " + e.getMessage() + "\n" + advice);
    }
  }

  /** Returns the job once it has finished. */
  private Job show(Job element) throws IOException, InterruptedException, Complaint {
    JobId id = element.id();
    call.checkpoint(new Checkpoint(id, element.isWaiting() ? NOT_STARTED : element.starts()));
    Job job = awaitStart(id);
    call.checkpoint(new Checkpoint(id, job.starts()));
    if (job.run().isPresent()) {
      try (Cluster.Follower output = follow(job)) {
        while (!job.isFinished()) {
          output.copyTo(call.out(), call.err());
          job = poll(id, Job::isFinished, POLL_INTERVAL);
        }
        output.copyTo(call.out(), call.err());
      }
    }
    Ending ending = job.ending().orElseThrow();
    if (ending.cause() != Ending.Cause.BY_ITSELF) {
      call.err().println("qferry: job " + id + " was ended: " + English.of(ending.cause()));
    }
    ending.notes().forEach(note -> call.err().println("qferry: job " + id + ": " + note));
    return job;
  }

  private Job awaitStart(JobId id) throws InterruptedException, Complaint {
    Predicate<Job> isDecided = found -> !found.isWaiting() || neverFits(found).isPresent();
    Job job = poll(id, isDecided, BEFORE_SAYING_IT_WAITS);
    Optional<Refusal> never = neverFits(job);
    if (never.isPresent()) {
      throw new Complaint(FAILED, "qferry: the job could never start: " + never.get().describe());
    }
    if (job.isWaiting()) {
      call.err()
          .println(
              "qferry: job " + id + " is waiting; for the reason, run: qferry why " + id.number());
    }
    while (job.isWaiting()) {
      job = poll(id, found -> !found.isWaiting(), POLL_INTERVAL);
    }
    return job;
  }

  private static Optional<Refusal> neverFits(Job job) {
    WaitReason reason = JobFacts.waitReason(job).orElse(null);
    if (reason instanceof WaitReason.NeverFits never) {
      return Optional.of(never.why());
    }
    return reason instanceof WaitReason.OutsideQueueLimit outside
        ? Optional.of(outside.limit())
        : Optional.empty();
  }

  private Job poll(JobId id, Predicate<Job> wanted, Duration timeout)
      throws InterruptedException, Complaint {
    List<Job> jobs =
        call.isListening()
            ? cluster.await(id, found -> found.stream().allMatch(wanted), timeout)
            : List.of();
    if (jobs.isEmpty()) {
      throw new Complaint(FAILED, "qferry: job " + id + " was purged");
    }
    return jobs.get(0);
  }

  private Cluster.Follower follow(Job job) {
    try {
      return cluster.follow(call.caller(), job);
    } catch (RefusedException e) {
      throw new IllegalStateException("a job's own submitter may follow it", e);
    }
  }
}
