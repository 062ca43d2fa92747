package org.qferry.shims.lsf.submit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.JobFacts;

/** {@code lsrun}. Nothing runs on a host outside a job, so its command is an interactive one. */
public record Lsrun(ShimCall call) {
  public int run() throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = call.waiting().resumed();
    if (resumed.isPresent()) {
      return attend(resumed.get());
    }
    List<GivenOption> options = new ArrayList<>();
    call.options().options().stream()
        .filter(given -> given.name().matches("-[mR]"))
        .forEach(options::add);
    options.add(
        new GivenOption(
            call.hasAny("-P", "-S") ? "-Ip" : "-I",
            Optional.empty(),
            new Origin.CommandLine("lsrun")));
    // No shell comes between lsrun and its command.
    Bytes command =
        Bytes.ofRaw(
            call.options().operands().stream().map(ShellScript::quote).collect(joining(" ")));
    BsubErrors errors = new BsubErrors(call, "Command not run.");
    Reading reading =
        Bsub.READER.read(
            new CommandLine(options, List.of(command), List.of()),
            Optional.empty(),
            call.context());
    errors.refuse(reading.mistakes());
    try {
      return attend(
          call.submit(
              reading.request(),
              reading.script(),
              call.exported(reading.request()),
              reading.diagnostics()));
    } catch (RefusedException e) {
      throw errors.of(e.refusal());
    }
  }

  private int attend(Submission submission) throws IOException, InterruptedException {
    return call.waiting()
        .forInteractive(submission, call.exported(submission.request()), this::announce)
        .orElse(Lsf.FAILED);
  }

  private void announce(Job job) {
    if (call.has("-v")) {
      call.err()
          .println(
              "<<Execute "
                  + call.operands().get(0)
                  + " on remote host "
                  + JobFacts.hosts(job).get(0)
                  + ">>");
    }
  }
}
