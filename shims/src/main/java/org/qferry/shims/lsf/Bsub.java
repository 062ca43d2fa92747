package org.qferry.shims.lsf;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Bounds;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Waiting;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;
import org.qferry.translators.script.CommandLine;
import org.qferry.translators.script.JobReader;
import org.qferry.translators.script.JobReaders;
import org.qferry.translators.script.Mistake;
import org.qferry.translators.script.Reading;

/** {@code bsub}. */
final class Bsub {
  private static final JobReader READER = JobReaders.of(Dialect.LSF);
  private static final String USAGE =
      """
      Usage: bsub [-H] [-K] [-I | -Ip | -Is] [-x] [-B] [-N] [-J name[indexes]%limit] [-P project] [-q queues]
                  [-n min[,max]] [-m hosts] [-R requirement] [-gpu request] [-W [hours:]minutes] [-M size]
                  [-b time] [-t time] [-w condition] [-i file] [-o | -oo file] [-e | -eo file] [-cwd dir]
                  [-L shell] [-env list] [-u address] {command [argument...] | < script}""";

  /** What Openlava calls each limit. The misspelling is its own, and scripts match it. */
  private static final Map<String, String> SIZE_NAMES =
      Map.of(
          "-M",
          "MEMLIMT",
          "-D",
          "DATALIMIT",
          "-S",
          "STACKLIMIT",
          "-C",
          "CORELIMIT",
          "-F",
          "FILELIMIT",
          "-v",
          "SWAPLIMIT");

  private static final Map<String, String> BOUND_NAMES =
      Map.of(
          "walltime",
          "RUNLIMIT",
          "cpu_time",
          "CPULIMIT",
          "resident_size",
          "MEMLIMIT",
          "virtual_memory",
          "SWAPLIMIT",
          "file_size",
          "FILELIMIT");

  private Bsub() {}

  static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    CommandLine line = READER.parse(call.arguments());
    if (line.has("-V")) {
      return LsfCommands.version(call);
    } else if (line.has("-h")) {
      throw new Complaint(0, USAGE);
    }
    refuse(line.mistakes(), call);
    Optional<SourceFile> script =
        line.operands().isEmpty()
            ? Optional.of(Submitting.script(call, Optional.empty()))
            : Optional.empty();
    Reading reading = READER.read(line, script, Submitting.context(call, cluster));
    refuse(reading.mistakes(), call);
    JobRequest request = reading.request();
    Payload payload = Submitting.payload(call, reading);
    if (script.isEmpty()) {
      // A command is one line with no end, which is how the job's report shows it.
      payload =
          new Payload(
              payload.script().slice(0, payload.script().length() - 1),
              payload.environment(),
              false);
    }
    Submission submission;
    try {
      submission = Submitting.submit(call, cluster, request, payload, reading.diagnostics());
    } catch (RefusedException e) {
      throw Submitting.complaint(
          call, LsfCommands.FAILED, words(e.refusal()) + ". Job not submitted.", e.refusal());
    }
    reply(call, submission, request.has(Labels.QUEUES));
    if (!request.has(Launch.INTERACTIVE) && !request.is(Launch.WAIT)) {
      return 0;
    }
    call.err().println("<<Waiting for dispatch ...>>");
    if (request.has(Launch.INTERACTIVE)) {
      return Submitting.attend(
              call,
              cluster,
              submission,
              job -> call.err().print("<<Starting on " + JobFacts.hosts(job).get(0) + ">>\r\n"))
          .orElse(LsfCommands.FAILED);
    }
    int status = Waiting.forExitStatus(call, cluster, submission);
    call.err().print("<<Job is finished>>\r\n");
    return status;
  }

  private static void reply(Invocation call, Submission submission, boolean queueWasNamed) {
    if (call.environment().get("BSUB_QUIET").isEmpty()) {
      (call.environment().get("BSUB_STDERR").isPresent() ? call.err() : call.out())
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

  private static String words(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownQueue unknown) {
      return unknown.queue() + ": No such queue";
    } else if (refusal instanceof Refusal.QueueClosed closed) {
      return closed.queue() + ": Queue has been closed";
    } else if (refusal instanceof Refusal.QueueForbidden forbidden) {
      return forbidden.queue() + ": User cannot use the queue";
    } else if (refusal instanceof Refusal.OutsideBounds bound
        && BOUND_NAMES.containsKey(bound.measure())) {
      return BOUND_NAMES.get(bound.measure()) + ": Cannot exceed queue's hard limit(s)";
    } else if (refusal instanceof Refusal.OutsideBounds bound
        && bound.measure().equals(Bounds.CPUS.id())) {
      return (bound.tooLarge() ? "Too many" : "Too few") + " processors requested";
    } else if (refusal instanceof Refusal.QueueTooSmall
        || (refusal instanceof Refusal.CannotFit unfit
            && unfit.need() == Refusal.CannotFit.Need.CPUS)) {
      return "Too many processors requested";
    } else if (refusal instanceof Refusal.UnknownName unknown) {
      return unknown.kind() == Refusal.UnknownName.Kind.HOST
          ? unknown.name() + ": Bad host name, host group name or cluster name"
          : "Bad resource requirement syntax";
    } else if (refusal instanceof Refusal.HostOutsideQueue outside) {
      return outside.host() + ": Host or host group is not used by the queue";
    } else if (refusal instanceof Refusal.ArrayTooLarge) {
      return "Job array index too large";
    } else if (refusal instanceof Refusal.UnknownDependency unknown) {
      return unknown.target() + ": No matching job found";
    } else if (refusal instanceof Refusal.RootMayNotSubmit) {
      return "User permission denied";
    }
    return "bsub: " + refusal.describe();
  }

  private static void refuse(List<Mistake> mistakes, Invocation call) throws Complaint {
    if (mistakes.isEmpty()) {
      return;
    }
    Mistake mistake = mistakes.get(0);
    throw words(mistake)
        .map(
            words ->
                Submitting.complaint(
                    call, LsfCommands.FAILED, words + ". Job not submitted.", mistake))
        .orElseGet(
            () ->
                new Complaint(
                    LsfCommands.FAILED, Submitting.explanation(mistake) + "\nJob not submitted."));
  }

  /** Absent where Openlava had no words for it. */
  private static Optional<String> words(Mistake mistake) {
    String option = mistake.option();
    return Optional.ofNullable(
        switch (mistake.kind()) {
          case UNKNOWN_OPTION -> LsfCommands.WORDING.unknown("bsub", option).text() + "\n";
          case MISSING_VALUE -> LsfCommands.WORDING.lacksValue("bsub", option).text() + "\n";
          case EMPTY_SCRIPT ->
              mistake.value().isEmpty()
                  ? "No command is specified"
                  : "No command is specified in the script file";
          case BAD_ARRAY -> "Bad job name";
          case BAD_RANGE -> "Bad argument for option " + option;
          case BAD_DEPENDENCY -> mistake.value() + ": Dependency condition syntax error";
          case CONFLICT ->
              option.equals("-K")
                  ? "Job array doesn't support -K option"
                  : option.equals("-b")
                      ? "Start time is later than termination time"
                      : option.startsWith("-I")
                          ? "Interactive job not supported for job arrays"
                          : null;
          case BAD_VALUE -> badValue(option, mistake.value());
          default -> null;
        });
  }

  private static @Nullable String badValue(String option, String value) {
    return switch (option) {
      case "-W" -> value + ": Bad RUNLIMIT specification";
      case "-c" -> value + ": Bad CPULIMIT specification";
      case "-b", "-t" -> value + ": Bad time specification";
      case "-n" -> "The number of processors must be a positive integer";
      case "-R" -> "Bad resource requirement syntax";
      default ->
          SIZE_NAMES.containsKey(option)
              ? value + ": " + SIZE_NAMES.get(option) + " value should be a positive integer"
              : null;
    };
  }
}
