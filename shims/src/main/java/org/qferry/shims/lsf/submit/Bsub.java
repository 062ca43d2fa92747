package org.qferry.shims.lsf.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.CommandTranslator;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bsub}. */
public final class Bsub {
  static final JobReader READER = JobReaders.of(Dialect.LSF);

  private static final String OUTCOME = "Job not submitted.";
  private static final String USAGE =
      """
      Usage: bsub [-H] [-K] [-I | -Ip | -Is] [-XF] [-x] [-B] [-N] [-J name[indexes]%limit] [-P project]
                  [-G group] [-q queues] [-n min[,max] | -nnodes count] [-m hosts] [-R requirement]
                  [-gpu request] [-W [hours:]minutes] [-M size] [-b time] [-t time] [-w condition]
                  [-i file] [-o | -oo file] [-e | -eo file] [-cwd dir] [-L shell] [-env list]
                  [-E command] [-Ep command] [-u address] {command [argument...] | < script}""";

  private final Invocation call;
  private final Cluster cluster;
  private final List<Diagnostic> findings = new ArrayList<>();

  private Bsub(Invocation call, Cluster cluster) {
    this.call = call;
    this.cluster = cluster;
  }

  public static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = Waiting.resumed(call, cluster);
    if (resumed.isPresent()) {
      return new Bsub(call, cluster).attend(resumed.get());
    }
    CommandLine line = READER.parse(call.arguments());
    if (line.has("-V")) {
      return Lsf.version(call);
    } else if (line.has("-h")) {
      throw new Complaint(0, USAGE);
    }
    Mistakes.refuse(line.mistakes(), call, OUTCOME);
    return new Bsub(call, cluster).submit(line);
  }

  private int submit(CommandLine line) throws IOException, InterruptedException, Complaint {
    Optional<SourceFile> script = script(line.operands());
    Reading reading = READER.read(line, script, Submitting.context(call, cluster));
    Mistakes.refuse(reading.mistakes(), call, OUTCOME);
    findings.addAll(reading.diagnostics());
    JobRequest request = SiteTerms.apply(reading.request(), call.caller(), cluster.site(), OUTCOME);
    Payload payload = Submitting.payload(call, reading);
    if (script.isEmpty()) {
      // A command is one line with no end, which is how the job's report shows it.
      payload =
          new Payload(
              payload.script().slice(0, payload.script().length() - 1),
              payload.environment(),
              false);
    } else if (line.operands().size() > 1) {
      request =
          request.with(
              Launch.ARGUMENTS,
              line.operands().subList(1, line.operands().size()),
              new Origin.CommandLine(line.operands().get(0).text()));
    }
    teach(line, script);
    try {
      Submission submission = Submitting.submit(call, cluster, request, payload, findings);
      reply(submission, request.has(Labels.QUEUES));
      if (!request.has(Launch.INTERACTIVE) && !request.is(Launch.WAIT)) {
        return 0;
      }
      call.err().println("<<Waiting for dispatch ...>>");
      return attend(submission);
    } catch (RefusedException e) {
      throw Mistakes.of(e.refusal(), call, OUTCOME);
    }
  }

  /** Absent if the operands are a command. */
  private Optional<SourceFile> script(List<Bytes> operands) throws IOException, Complaint {
    if (operands.isEmpty()) {
      return Optional.of(Submitting.script(call, Optional.empty()));
    }
    Optional<Span> directive = NamedScript.firstDirective(call, operands.get(0));
    if (directive.isPresent() && NamedScript.isRead(call, cluster.site())) {
      return Optional.of(Submitting.script(call, Optional.of(operands.get(0))));
    }
    directive.map(NamedScript::unread).ifPresent(findings::add);
    return Optional.empty();
  }

  private void teach(CommandLine line, Optional<SourceFile> script) {
    if (!Teaching.isOn(call)) {
      return;
    }
    TranslateOptions choices = TranslateOptions.at(cluster.site(), call.now());
    // A script that is named, and read, is translated as one on standard input is.
    List<Bytes> arguments =
        call.arguments()
            .subList(
                0, call.arguments().size() - (script.isPresent() ? line.operands().size() : 0));
    Translation slurm =
        new CommandTranslator(choices, name -> script)
            .translate(
                Dialect.LSF,
                arguments,
                script.map(file -> line.operands().isEmpty() ? "SCRIPT" : file.path()));
    Teaching.say(
        call,
        slurm
            .result()
            .map(Bytes::text)
            .orElse("# no Slurm command is certain to do the same; qferry translate says why"));
  }

  private void reply(Submission submission, boolean queueWasNamed) {
    if (isUnset("BSUB_QUIET")) {
      (isUnset("BSUB_STDERR") ? call.out() : call.err())
          .printf(
              "Job <%d> is submitted to %squeue <%s>.%n",
              submission.number(), queueWasNamed ? "" : "default ", submission.queues().get(0));
    }
    submission
        .request()
        .get(Timing.BEGIN)
        .ifPresent(
            begin ->
                call.err()
                    .println(
                        "Job will be scheduled after " + Text.ctime(begin, call.now().getZone())));
  }

  private int attend(Submission submission) throws IOException, InterruptedException {
    if (submission.request().has(Launch.INTERACTIVE)) {
      return Submitting.attend(
              call,
              cluster,
              submission,
              Submitting.exported(call, submission.request()),
              job -> call.err().print("<<Starting on " + JobFacts.hosts(job).get(0) + ">>\r\n"))
          .orElse(Lsf.FAILED);
    }
    int status = Waiting.forExitStatus(call, cluster, submission);
    if (isUnset("BSUB_QUIET2")) {
      call.err().print("<<Job is finished>>\r\n");
    }
    return status;
  }

  private boolean isUnset(String variable) {
    return call.environment().get(variable).isEmpty();
  }
}
