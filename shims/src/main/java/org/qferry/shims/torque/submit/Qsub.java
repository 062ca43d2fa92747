package org.qferry.shims.torque.submit;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ExecScript;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.SlurmDirectives;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code qsub}. */
public record Qsub(ShimCall call) {
  /** Enough to tell a program from a script. */
  private static final int HEAD = 4096;

  public int run() throws IOException, InterruptedException, Complaint {
    Optional<Submission> resumed = call.waiting().resumed();
    if (resumed.isPresent()) {
      return await(resumed.get());
    }
    refuse(call.options().mistakes(), ServerError.NO_FEASIBLE_NODES);
    boolean isCommand = isGivenACommand();
    Optional<SourceFile> script =
        isCommand
            ? Optional.of(ExecScript.of(call.options().operands()))
            : script(SubmitFilter.of(call));
    Reading reading =
        read(isCommand ? CommandLine.of(call.options().options()) : call.options(), script);
    Submission submission = send(reading, script, UnaryOperator.identity());
    JobRequest request = reading.request();
    String id = TorqueIds.of(submission, call.cluster());
    if (request.has(Launch.INTERACTIVE)) {
      call.println("qsub: waiting for job " + id + " to start");
    } else if (reading.option("-z").isEmpty()) {
      call.println(id);
    }
    return request.has(Launch.INTERACTIVE) || request.is(Launch.WAIT) ? await(submission) : 0;
  }

  /** For a library, which has the script and may set more than the options do. */
  public Submission submit(SourceFile script, UnaryOperator<JobRequest> amendment)
      throws Complaint {
    refuse(call.options().mistakes(), ServerError.NO_FEASIBLE_NODES);
    return send(read(call.options(), Optional.of(script)), Optional.of(script), amendment);
  }

  /**
   * PBS Pro's {@code qsub -- COMMAND}. To Torque a script may stand there, so one text file alone
   * is still read as that.
   */
  private boolean isGivenACommand() {
    List<Bytes> operands = call.options().operands();
    List<String> words = call.invocation().words();
    if (operands.isEmpty()
        || call.has("-x")
        || operands.size() == words.size()
        || !words.get(words.size() - operands.size() - 1).equals("--")) {
      return false;
    }
    try {
      return operands.size() > 1
          || (!call.operands().contains("-")
              && call.invocation().readFile(operands.get(0), HEAD).raw().contains("\0"));
    } catch (IOException noFile) {
      // A path that leads nowhere is a mistake, and a bare name may be on the job's PATH.
      return !call.operands().get(0).matches("(?s).*[/.].*");
    }
  }

  private Reading read(CommandLine line, Optional<SourceFile> script) {
    Reading reading = JobReaders.of(Dialect.PBS).read(line, script, call.context());
    return call.value("-C").filter(String::isEmpty).isPresent()
        ? reading
        : SlurmDirectives.under(reading, script, call);
  }

  private Submission send(
      Reading reading, Optional<SourceFile> script, UnaryOperator<JobRequest> amendment)
      throws Complaint {
    // Whatever a routing queue's destinations have against a job, the answer is the same.
    List<String> queues =
        reading.request().get(Labels.QUEUES).orElse(call.site().list(Site.DEFAULT_QUEUES));
    boolean isRouted =
        queues.stream().findFirst().flatMap(call.site()::queue).filter(Queue::routes).isPresent();
    refuse(reading.mistakes(), isRouted ? ServerError.NO_ROUTE : ServerError.NO_FEASIBLE_NODES);
    refuseOtherUsers(reading.request());
    Invocation caller = call.invocation();
    call.teaching().showSubmission(Dialect.PBS, caller.arguments(), script, Optional.empty());

    JobRequest request =
        TorqueOrigin.described(amendment.apply(reading.request()), caller, call.cluster())
            .withAttribute("submit_args", String.join(" ", caller.words()));
    Bytes program = isOnTerminal(request) ? shell() : reading.script();
    try {
      return call.submit(request, program, exported(request), reading.diagnostics());
    } catch (RefusedException e) {
      throw complaint(e.refusal(), isRouted);
    }
  }

  /** Torque runs a job as another user only where that user's .rhosts allows it. */
  private void refuseOtherUsers(JobRequest request) throws Complaint {
    for (String user : OptionValues.list(request.attribute("User_List").orElse(""))) {
      if (!TorqueIds.withoutServer(user).equals(call.caller().user())) {
        throw new Complaint(
            177,
            "qsub: submit error (Bad UID for job execution MSG=a job runs as its submitter, and not as "
                + user
                + ")");
      }
    }
  }

  private int await(Submission submission) throws IOException, InterruptedException, Complaint {
    if (!submission.request().has(Launch.INTERACTIVE)) {
      return call.waiting().forExitStatus(submission);
    }
    String job = "qsub: job " + TorqueIds.of(submission, call.cluster());
    Consumer<Job> onStart = started -> call.println(job + " ready\n");
    if (call.waiting()
        .forInteractive(submission, exported(submission.request()), onStart)
        .isEmpty()) {
      throw new Complaint(1, job + " apparently deleted");
    }
    call.println("\n" + job + " completed");
    return 0;
  }

  private Optional<SourceFile> script(Optional<SubmitFilter> filter) throws IOException, Complaint {
    Optional<Bytes> path =
        call.options().operands().stream().findFirst().filter(name -> !name.text().equals("-"));
    if (call.has("-x") || (call.has("-I") && path.isEmpty())) {
      return filter.isEmpty() ? Optional.empty() : Optional.of(filter.get().applyToOptions());
    } else if (path.filter(call.invocation()::isDirectory).isPresent()) {
      throw new Complaint(1, "qsub: script not a file");
    }
    try {
      return Optional.of(
          filter.isEmpty()
              ? Submitting.script(call.invocation(), path)
              : filter.get().applyToScript(path));
    } catch (IOException e) {
      String name = path.map(Bytes::text).orElse("-");
      throw new Complaint(
          1, "qsub: script file '" + name + "' cannot be loaded - " + e.getMessage());
    }
  }

  private static boolean isOnTerminal(JobRequest request) {
    return request.get(Launch.INTERACTIVE).orElse(null) == Launch.Interaction.TERMINAL;
  }

  /** Of a script given to {@code qsub -I}, only the directives count. */
  private Bytes shell() throws Complaint {
    if (!call.isAtTerminal()) {
      throw new Complaint(
          1,
          "qsub:\tstandard input and output must be a terminal for \n\tinteractive job submission");
    }
    return Bytes.of("#!/bin/sh\nexec \"$SHELL\"\n");
  }

  private Environment exported(JobRequest request) {
    Environment term =
        call.environment().keeping(name -> isOnTerminal(request) && name.equals("TERM"));
    return TorqueOrigin.addedTo(call.exported(request).overlaidWith(term), call.invocation());
  }

  private Complaint complaint(Refusal refusal, boolean isRouted) {
    if (refusal instanceof Refusal.RootMayNotSubmit) {
      return new Complaint(1, "qsub can not be run as root");
    }
    ServerError error =
        isRouted && refusal instanceof Refusal.UnknownName
            ? ServerError.NO_ROUTE
            : ServerError.of(
                refusal,
                call.caller().user() + "@" + call.submitter().host(),
                this::isKeptOutByGroup);
    return call.complaint(error.status(), "qsub: submit error (" + error.text() + ")", refusal);
  }

  private boolean isKeptOutByGroup(String name) {
    return call.site()
        .queue(name)
        .filter(
            queue ->
                queue.has(Queue.GROUPS)
                    && Collections.disjoint(queue.list(Queue.GROUPS), call.caller().groups()))
        .isPresent();
  }

  private void refuse(List<Mistake> mistakes, ServerError forBadNodes) throws Complaint {
    if (mistakes.isEmpty()) {
      return;
    }
    Mistake mistake = mistakes.get(0);
    String option = mistake.option();
    String letter = " -- '" + option.replaceFirst("^-", "") + "'\n[exiting]";
    throw switch (mistake.kind()) {
      case UNKNOWN_OPTION -> usage("qsub: invalid option" + letter, mistake);
      case MISSING_VALUE -> usage("qsub: option requires an argument" + letter, mistake);
      case BAD_VALUE, BAD_RESOURCE_LIST ->
          usage(
              "[qsub: illegal "
                  + option
                  + (option.equals("-r")
                      ? " value (y/n)]"
                      : mistake.resource().startsWith("stage")
                          ? " value for " + mistake.resource() + "]"
                          : " value]"),
              mistake);
      case BAD_DEPENDENCY ->
          usage("[qsub: illegal -W dependency value: '" + mistake.value() + "']", mistake);
      case STRAY_WORD -> usage("[index issues]", mistake);
      case CONFLICT ->
          option.equals("-x")
              ? usage("[qsub: '-x' invalid on non-interactive job]", mistake)
              : mistake.resource().equals("-I")
                  ? call.complaint(2, "qsub: interactive job can not be job array.", mistake)
                  : new Complaint(2, Submitting.explanation(mistake));
      case BINARY_FILE -> call.complaint(1, "qsub:  file must be an ascii script", mistake);
      case RESOURCE_WITHOUT_VALUE ->
          call.complaint(
              1,
              "Cannot find an attr=value pair in comma separated value '"
                  + mistake.resource()
                  + "'",
              mistake);
      case BAD_NODE_SPEC -> submitError(forBadNodes, mistake);
      default ->
          ServerError.of(mistake)
              .map(error -> submitError(error, mistake))
              .orElseGet(() -> new Complaint(1, Submitting.explanation(mistake)));
    };
  }

  private Complaint submitError(ServerError error, Mistake mistake) {
    return call.complaint(error.status(), "qsub: submit error (" + error.text() + ")", mistake);
  }

  /** No program parses a usage text, so the place and the cause can always follow it. */
  private Complaint usage(String problem, Mistake mistake) {
    return new Complaint(
        2, call.misuse(problem + "\n").text() + "\n\n" + Submitting.explanation(mistake));
  }
}
