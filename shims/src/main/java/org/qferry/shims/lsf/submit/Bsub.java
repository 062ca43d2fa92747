package org.qferry.shims.lsf.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.grammars.directive.Word;
import org.qferry.grammars.directive.Words;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.SlurmDirectives;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bsub}. */
public record Bsub(ShimCall call) {
  private static final String NOT_SUBMITTED = "Job not submitted.";
  static final JobReader READER = JobReaders.of(Dialect.LSF);

  public int run() throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = call.waiting().resumed();
    if (resumed.isPresent()) {
      return await(resumed.get());
    }
    BsubErrors errors = new BsubErrors(call, NOT_SUBMITTED);
    errors.refuse(call.options().mistakes());
    Optional<GivenOption> pack = call.options().last("-pack");
    return pack.isPresent() ? submitEach(pack.get(), errors) : submit(errors);
  }

  /** Each line of the file has the arguments of one bsub. A bad one does not stop the rest. */
  private int submitEach(GivenOption pack, BsubErrors errors)
      throws IOException, InterruptedException, Complaint {
    if (call.options().options().size() > 1 || !call.operands().isEmpty()) {
      throw errors.of("-pack cannot be used with other options or a command");
    }
    List<String> lines =
        Submitting.lines(call.invocation(), pack, Submitting.LARGEST_SCRIPT, errors::of);
    int parsed = 0;
    int failed = 0;
    for (int at = 0; at < lines.size(); at++) {
      if (lines.get(at).isBlank() || lines.get(at).strip().startsWith("#")) {
        continue;
      }
      parsed++;
      try {
        submitLine(lines.get(at), errors);
      } catch (Complaint complaint) {
        failed++;
        call.err().println("Line#" + (at + 1) + " " + complaint.text());
      }
    }
    call.println(
        "%d lines parsed, %d jobs submitted, %d errors found."
            .formatted(parsed, parsed - failed, failed));
    return failed == 0 ? 0 : Lsf.FAILED;
  }

  private void submitLine(String text, BsubErrors errors)
      throws IOException, InterruptedException, Complaint {
    List<Word> words = Words.ofPbs(Bytes.of(text));
    CommandLine line = READER.parse(words.stream().map(Word::text).toList());
    errors.refuse(line.mistakes());
    if (line.operands().isEmpty()) {
      throw errors.of("No command is specified");
    } else if (!words.stream().allMatch(Word::closed)) {
      throw errors.of("A quote is never closed");
    } else if (line.hasAny("-pack", "-K", "-I", "-Ip", "-Is", "-IX", "-XF")) {
      throw errors.of("A job that is waited for cannot be in a pack");
    }
    new Bsub(
            new ShimCall(
                call.invocation(),
                call.cluster(),
                call.declaration(),
                call.family(),
                line,
                line.operands().stream().map(Bytes::text).toList()))
        .submit(errors);
  }

  private int submit(BsubErrors errors) throws IOException, InterruptedException, Complaint {
    List<Diagnostic> findings = new ArrayList<>();
    Submission submission =
        send(
            script(call.options().operands(), findings),
            findings,
            UnaryOperator.identity(),
            errors);
    if (!submission.request().has(Launch.INTERACTIVE) && !submission.request().is(Launch.WAIT)) {
      return 0;
    }
    call.err().println("<<Waiting for dispatch ...>>");
    return await(submission);
  }

  /** For a library, which has the script and may set more than the options do. */
  public Submission submit(SourceFile script, UnaryOperator<JobRequest> amendment)
      throws IOException, Complaint {
    BsubErrors errors = new BsubErrors(call, NOT_SUBMITTED);
    errors.refuse(call.options().mistakes());
    return send(Optional.of(script), new ArrayList<>(), amendment, errors);
  }

  private Submission send(
      Optional<SourceFile> script,
      List<Diagnostic> findings,
      UnaryOperator<JobRequest> amendment,
      BsubErrors errors)
      throws IOException, Complaint {
    List<Bytes> operands = call.options().operands();
    Reading reading =
        SlurmDirectives.under(READER.read(call.options(), script, call.context()), script, call);
    errors.refuse(reading.mistakes());
    findings.addAll(reading.diagnostics());

    JobRequest request =
        IbmOptions.apply(amendment.apply(reading.request()), call.caller(), call.site(), errors);
    if (script.isPresent() && operands.size() > 1) {
      Origin origin = new Origin.CommandLine(operands.get(0).text());
      request = request.with(Launch.ARGUMENTS, operands.subList(1, operands.size()), origin);
    }
    if (reading.option("-hostfile").isPresent()) {
      request = HostFile.apply(request, reading.option("-hostfile").get(), call, errors);
    }
    ArrayConditions.check(request, call, errors);
    // A command is one line with no end, which is how the job's report shows it.
    Bytes program =
        script.isPresent()
            ? withContinuationsAsComments(reading.script())
            : reading.script().slice(0, reading.script().length() - 1);
    if (reading.option("-pack").isPresent()) {
      throw errors.of("-pack cannot be a directive");
    }
    SpooledFiles spooled = new SpooledFiles(call, errors);
    Optional<GivenOption> input = reading.option("-is");
    if (input.isPresent()) {
      Bytes copy = spooled.copy(input.get().value().orElseThrow(), false);
      request =
          SpooledFiles.noted(request, copy)
              .with(
                  Launch.STDIN,
                  PathTemplate.of(new PathTemplate.Literal(copy.text())),
                  input.get().origin());
    }
    // A script is copied in any case.
    if (reading.option("-Zs").isPresent() && script.isEmpty()) {
      String name = program.raw().strip().split("\\s", 2)[0];
      Bytes copy = spooled.copy(Bytes.ofRaw(name), true);
      request = SpooledFiles.noted(request, copy);
      program =
          Bytes.ofRaw(ShellScript.quote(copy) + program.raw().strip().substring(name.length()));
    }
    teach(script);
    try {
      Submission submission = call.submit(request, program, call.exported(request), findings);
      reply(submission, request.has(Labels.QUEUES));
      return submission;
    } catch (RefusedException e) {
      throw errors.of(e.refusal());
    }
  }

  /** To the shell a backslash does not continue a comment, so it would run the next line. */
  private static Bytes withContinuationsAsComments(Bytes text) {
    StringBuilder script = new StringBuilder();
    String raw = text.raw();
    int done = 0;
    for (Directive directive : Directives.of(Dialect.LSF, new SourceFile("", text))) {
      if (directive.place() == Directive.Place.HERE_DOCUMENT) {
        continue;
      }
      script
          .append(raw, done, directive.start())
          .append(raw.substring(directive.start(), directive.end()).replace("\n", "\n#"));
      done = directive.end();
    }
    return Bytes.ofRaw(script.append(raw, done, raw.length()).toString());
  }

  /** Absent if the operands are a command. */
  private Optional<SourceFile> script(List<Bytes> operands, List<Diagnostic> findings)
      throws IOException, Complaint {
    Optional<Bytes> path = operands.stream().findFirst();
    Optional<Span> directive = path.flatMap(name -> NamedScript.firstDirective(call, name));
    if (path.isEmpty() || (directive.isPresent() && NamedScript.isRead(call, call.site()))) {
      return Optional.of(Submitting.script(call.invocation(), path));
    }
    directive.map(NamedScript::unread).ifPresent(findings::add);
    return Optional.empty();
  }

  /** A script that is named, and read, is translated as one on standard input is. */
  private void teach(Optional<SourceFile> script) {
    List<Bytes> all = call.invocation().arguments();
    int named = script.isPresent() ? call.operands().size() : 0;
    Optional<String> stdin = script.map(file -> named == 0 ? "SCRIPT" : file.path());
    call.teaching().showSubmission(Dialect.LSF, all.subList(0, all.size() - named), script, stdin);
  }

  private void reply(Submission submission, boolean queueWasNamed) {
    if (isUnset("BSUB_QUIET")) {
      String queue = (queueWasNamed ? "" : "default ") + "queue <" + submission.queues().get(0);
      (isUnset("BSUB_STDERR") ? call.out() : call.err())
          .println("Job <" + submission.number() + "> is submitted to " + queue + ">.");
    }
    Optional<String> begin =
        submission.request().get(Timing.BEGIN).map(time -> Text.ctime(time, call.now().getZone()));
    call.err().print(Text.ifAny("Job will be scheduled after %s\n", begin));
  }

  private int await(Submission submission) throws IOException, InterruptedException {
    if (submission.request().has(Launch.INTERACTIVE)) {
      Environment exported = call.exported(submission.request());
      Consumer<Job> onStart =
          job -> call.err().print("<<Starting on " + JobFacts.hosts(job).get(0) + ">>\r\n");
      return call.waiting().forInteractive(submission, exported, onStart).orElse(Lsf.FAILED);
    }
    int status = call.waiting().forExitStatus(submission);
    if (isUnset("BSUB_QUIET2")) {
      call.err().print("<<Job is finished>>\r\n");
    }
    return status;
  }

  private boolean isUnset(String variable) {
    return call.environment().get(variable).isEmpty();
  }
}
