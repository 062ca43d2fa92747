package org.qferry.shims.call;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.SourceFile;

/** The steps that every submit command takes, whatever its dialect. */
public final class Submitting {
  /** Four times what Slurm takes. */
  public static final int LARGEST_SCRIPT = 16 << 20;

  private static final Set<String> DISPLAY_VARIABLES = Set.of("DISPLAY", "XAUTHORITY");

  private Submitting() {}

  public static Context context(Invocation call, Cluster cluster) {
    return context(call, cluster, call.environment());
  }

  public static Context context(Invocation call, Cluster cluster, Environment environment) {
    return Context.toSubmit(
        environment,
        call.now(),
        Optional.of(cluster.site()),
        path -> call.isDirectory(Bytes.of(path)));
  }

  /**
   * @param path absent for standard input
   */
  public static SourceFile script(Invocation call, Optional<Bytes> path)
      throws IOException, Complaint {
    Bytes bytes =
        path.isPresent()
            ? call.readFile(path.get(), LARGEST_SCRIPT)
            : call.readStdin(LARGEST_SCRIPT);
    String name = path.map(Bytes::text).orElse("<stdin>");
    if (bytes.length() > LARGEST_SCRIPT) {
      throw new Complaint(
          1,
          "%s: %s: a script may be at most %d MB"
              .formatted(call.command(), name, LARGEST_SCRIPT >> 20));
    }
    return new SourceFile(name, bytes);
  }

  /** The submitter's variables that the request passes on, and the script that the reader made. */
  public static Payload payload(Invocation call, Reading reading) {
    return new Payload(reading.script(), exported(call, reading.request()), false);
  }

  public static Environment exported(Invocation call, JobRequest request) {
    return request
        .get(Launch.EXPORT)
        .orElse(Export.ALL)
        .from(call.environment())
        .overlaidWith(
            call.environment()
                .keeping(
                    name -> request.is(Launch.FORWARD_X11) && DISPLAY_VARIABLES.contains(name)));
  }

  /**
   * Programs parse the old commands' stderr, so warnings go only to a terminal. The job keeps them.
   */
  public static Submission submit(
      Invocation call,
      Cluster cluster,
      JobRequest request,
      Payload payload,
      List<Diagnostic> findings)
      throws RefusedException {
    checkJobsAreTaken(call);
    if (call.submitter().directory().isEmpty()) {
      throw new RefusedException(new Refusal.Unavailable("the current directory no longer exists"));
    }
    if (request.is(Launch.FORWARD_X11) && call.environment().get("DISPLAY").isEmpty()) {
      throw new RefusedException(
          new Refusal.Unavailable("X11 forwarding needs DISPLAY to be set; log in with ssh -X"));
    }
    Submission submission = cluster.submit(request, call.submitter(), payload, findings);
    if (call.isTerminal(Invocation.Channel.STDERR)) {
      submission.warnings().stream()
          .filter(finding -> finding.severity() != Severity.NOTE)
          .forEach(finding -> call.err().print(DiagnosticText.of(finding)));
    }
    return submission;
  }

  public static void checkJobsAreTaken(Invocation call) throws RefusedException {
    if (call.whyNoJobs().isPresent()) {
      throw new RefusedException(new Refusal.Unavailable(call.whyNoJobs().get()));
    }
  }

  /** The old program's words, and for a person at a terminal the place and the cause too. */
  public static Complaint complaint(Invocation call, int status, String oldWords, Mistake mistake) {
    return new Complaint(
        status,
        oldWords + (call.isTerminal(Invocation.Channel.STDERR) ? "\n" + explanation(mistake) : ""));
  }

  public static Complaint complaint(Invocation call, int status, String oldWords, Refusal refusal) {
    boolean explain =
        call.isTerminal(Invocation.Channel.STDERR) && !oldWords.contains(refusal.describe());
    return new Complaint(status, oldWords + (explain ? "\nqferry: " + refusal.describe() : ""));
  }

  public static String explanation(Mistake mistake) {
    return DiagnosticText.of(mistake.diagnostic()).stripTrailing();
  }

  /**
   * Waits for an interactive job's start, and then stands between it and the caller. Returns its
   * status.
   *
   * @param exported the variables that it was submitted with
   */
  public static OptionalInt attend(
      Invocation call,
      Cluster cluster,
      Submission submission,
      Environment exported,
      Consumer<Job> onStart)
      throws IOException, InterruptedException {
    JobId id = JobId.of(submission.number());
    Optional<Job> job = Waiting.forInteractiveStart(call, cluster, id);
    if (job.isEmpty()) {
      return OptionalInt.empty();
    }
    onStart.accept(job.get());
    Attachment attachment = cluster.attachment(job.get(), exported);
    OptionalInt status =
        attachment instanceof Attachment.Program program
            ? OptionalInt.of(call.run(program.arguments(), program.environment()))
            : call.attach(
                ((Attachment.Supervisor) attachment).spool(),
                submission.request().get(Launch.INTERACTIVE).orElseThrow());
    // So that the caller's next command finds the job finished, and its cores free.
    cluster.await(id, jobs -> jobs.stream().allMatch(Job::isFinished), Duration.ofSeconds(5));
    return status;
  }
}
