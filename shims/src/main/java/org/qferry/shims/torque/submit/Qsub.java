package org.qferry.shims.torque.submit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.CommandTranslator;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code qsub}. */
public final class Qsub {
  private static final JobReader READER = JobReaders.of(Dialect.PBS);
  private static final String USAGE =
      """
      usage: qsub [-a time] [-A account] [-C prefix] [-d dir] [-e path] [-F arguments] [-h] [-I [-x]]
            [-j oe|eo] [-k o|e|oe] [-l resources] [-L numa_request] [-m events] [-M addresses] [-n]
            [-N name] [-o path] [-p priority] [-q queue] [-r y|n] [-S shell] [-t indexes]
            [-v variables] [-V] [-w dir] [-W attribute=value] [-X] [-z] [script]""";

  private Qsub() {}

  public static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = Waiting.resumed(call, cluster);
    if (resumed.isPresent()) {
      return await(call, cluster, resumed.get());
    }
    CommandLine line = READER.parse(call.arguments());
    if (line.has("--help")) {
      call.out().println(USAGE);
      return 0;
    }
    refuse(line.mistakes(), call, ServerError.NO_FEASIBLE_NODES);
    Optional<SourceFile> script = script(call, line, SubmitFilter.of(cluster.site()));
    Reading reading = READER.read(line, script, Submitting.context(call, cluster));
    // Whatever a routing queue's destinations have against a job, the answer is the same.
    boolean isRouted =
        reading
            .request()
            .get(Labels.QUEUES)
            .orElse(cluster.site().list(Site.DEFAULT_QUEUES))
            .stream()
            .limit(1)
            .flatMap(name -> cluster.site().queue(name).stream())
            .anyMatch(Queue::routes);
    refuse(
        reading.mistakes(), call, isRouted ? ServerError.NO_ROUTE : ServerError.NO_FEASIBLE_NODES);
    teach(call, cluster, script);
    Optional<Launch.Interaction> interaction = reading.request().get(Launch.INTERACTIVE);
    Payload payload = Submitting.payload(call, reading);
    if (interaction.equals(Optional.of(Launch.Interaction.TERMINAL))) {
      payload = withShell(payload, call);
    }
    JobRequest request =
        TorqueOrigin.described(reading.request(), call, cluster)
            .withAttribute("submit_args", String.join(" ", call.words()));
    Submission submission;
    try {
      submission =
          Submitting.submit(
              call, cluster, request, TorqueOrigin.addedTo(payload, call), reading.diagnostics());
    } catch (RefusedException e) {
      throw complaint(e.refusal(), call, isRouted);
    }
    String id = TorqueIds.of(submission, cluster);
    if (interaction.isPresent()) {
      call.out().println("qsub: waiting for job " + id + " to start");
    } else if (reading.option("-z").isEmpty()) {
      call.out().println(id);
    }
    return interaction.isPresent() || request.is(Launch.WAIT)
        ? await(call, cluster, submission)
        : 0;
  }

  private static int await(Invocation call, Cluster cluster, Submission submission)
      throws IOException, InterruptedException, Complaint {
    return submission.request().has(Launch.INTERACTIVE)
        ? attend(call, cluster, submission)
        : Waiting.forExitStatus(call, cluster, submission);
  }

  private static void teach(Invocation call, Cluster cluster, Optional<SourceFile> script) {
    if (Teaching.isOn(call)) {
      TranslateOptions choices = TranslateOptions.at(cluster.site(), call.now());
      Teaching.say(
          call,
          new CommandTranslator(choices, path -> script)
              .translate(Dialect.PBS, call.arguments(), Optional.empty())
              .result()
              .map(Bytes::text)
              .orElse("# no sbatch line does the same; qferry translate says why"));
    }
  }

  private static Optional<SourceFile> script(
      Invocation call, CommandLine line, Optional<SubmitFilter> filter)
      throws IOException, Complaint {
    Optional<Bytes> path =
        line.operands().stream().findFirst().filter(name -> !name.text().equals("-"));
    if (line.has("-x") || (line.has("-I") && path.isEmpty())) {
      return filter.isEmpty()
          ? Optional.empty()
          : Optional.of(filter.get().applyToOptions(call, line));
    } else if (path.filter(call::isDirectory).isPresent()) {
      throw new Complaint(1, "qsub: script not a file");
    }
    try {
      if (filter.isEmpty()) {
        return Optional.of(Submitting.script(call, path));
      }
      // A file that cannot be read is qsub's to report, not the filter's.
      if (path.isPresent()) {
        call.readFile(path.get(), 0);
      }
      return Optional.of(filter.get().applyToScript(call, path));
    } catch (IOException e) {
      throw new Complaint(
          1,
          "qsub: script file '"
              + path.map(Bytes::text).orElse("-")
              + "' cannot be loaded - "
              + e.getMessage());
    }
  }

  /** Of a script given to {@code qsub -I}, only the directives count. */
  private static Payload withShell(Payload payload, Invocation call) throws Complaint {
    if (!call.isTerminal(Invocation.Channel.STDIN) || !call.isTerminal(Invocation.Channel.STDOUT)) {
      throw new Complaint(
          1,
          "qsub:\tstandard input and output must be a terminal for \n\tinteractive job submission");
    }
    return new Payload(
        Bytes.of("#!/bin/sh\nexec \"$SHELL\"\n"), withTerm(payload.environment(), call), false);
  }

  private static Environment withTerm(Environment exported, Invocation call) {
    return exported.overlaidWith(call.environment().keeping("TERM"::equals));
  }

  private static int attend(Invocation call, Cluster cluster, Submission submission)
      throws IOException, InterruptedException, Complaint {
    String id = TorqueIds.of(submission, cluster);
    Environment exported = Submitting.exported(call, submission.request());
    if (submission.request().get(Launch.INTERACTIVE).orElseThrow() == Launch.Interaction.TERMINAL) {
      exported = withTerm(exported, call);
    }
    if (Submitting.attend(
            call,
            cluster,
            submission,
            TorqueOrigin.addedTo(exported, call),
            job -> call.out().println("qsub: job " + id + " ready\n"))
        .isEmpty()) {
      throw new Complaint(1, "qsub: job " + id + " apparently deleted");
    }
    call.out().println("\nqsub: job " + id + " completed");
    return 0;
  }

  private static Complaint complaint(Refusal refusal, Invocation call, boolean isRouted) {
    if (refusal instanceof Refusal.RootMayNotSubmit) {
      return new Complaint(1, "qsub can not be run as root");
    }
    ServerError error =
        isRouted && refusal instanceof Refusal.UnknownName
            ? ServerError.NO_ROUTE
            : ServerError.of(refusal, call.caller().user() + "@" + call.submitter().host());
    return Submitting.complaint(
        call, error.status(), "qsub: submit error (" + error.text() + ")", refusal);
  }

  private static void refuse(List<Mistake> mistakes, Invocation call, ServerError forBadNodes)
      throws Complaint {
    if (mistakes.isEmpty()) {
      return;
    }
    Mistake mistake = mistakes.get(0);
    String option = mistake.option();
    throw switch (mistake.kind()) {
      case UNKNOWN_OPTION ->
          usage(
              "qsub: invalid option -- '" + option.replaceFirst("^-", "") + "'\n[exiting]",
              mistake);
      case MISSING_VALUE ->
          usage(
              "qsub: option requires an argument -- '"
                  + option.replaceFirst("^-", "")
                  + "'\n[exiting]",
              mistake);
      case BAD_VALUE, BAD_RESOURCE_LIST ->
          usage(
              "[qsub: illegal " + option + " value" + (option.equals("-r") ? " (y/n)]" : "]"),
              mistake);
      case BAD_DEPENDENCY ->
          usage("[qsub: illegal -W dependency value: '" + mistake.value() + "']", mistake);
      case STRAY_WORD -> usage("[index issues]", mistake);
      case CONFLICT ->
          option.equals("-x")
              ? usage("[qsub: '-x' invalid on non-interactive job]", mistake)
              : mistake.resource().equals("-I")
                  ? Submitting.complaint(
                      call, 2, "qsub: interactive job can not be job array.", mistake)
                  : new Complaint(2, Submitting.explanation(mistake));
      case BINARY_FILE ->
          Submitting.complaint(call, 1, "qsub:  file must be an ascii script", mistake);
      case RESOURCE_WITHOUT_VALUE ->
          Submitting.complaint(
              call,
              1,
              "Cannot find an attr=value pair in comma separated value '"
                  + mistake.resource()
                  + "'",
              mistake);
      case BAD_NODE_SPEC -> submitError(call, forBadNodes, mistake);
      default ->
          ServerError.of(mistake)
              .map(error -> submitError(call, error, mistake))
              .orElseGet(() -> new Complaint(1, Submitting.explanation(mistake)));
    };
  }

  private static Complaint submitError(Invocation call, ServerError error, Mistake mistake) {
    return Submitting.complaint(
        call, error.status(), "qsub: submit error (" + error.text() + ")", mistake);
  }

  /** No program parses a usage text, so the place and the cause can always follow it. */
  private static Complaint usage(String problem, Mistake mistake) {
    return new Complaint(2, problem + "\n\n" + USAGE + "\n\n" + Submitting.explanation(mistake));
  }
}
