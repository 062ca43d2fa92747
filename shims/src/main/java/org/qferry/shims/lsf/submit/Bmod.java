package org.qferry.shims.lsf.submit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.lsf.view.Refusals;

/**
 * {@code bmod}: bsub's options for a job that is waiting. One with an {@code n} after it is
 * removed.
 */
public final class Bmod {
  private static final String OUTCOME = "Job not modified.";
  private static final String USAGE =
      "Usage: bmod [OPTION_OF_BSUB VALUE | OPTION_OF_BSUBn]... [-J %LIMIT] JOBID";
  private static final String RUNNING =
      "Job parameters cannot be changed now; non-repetitive job is running";
  private static final Pattern THROTTLE = Pattern.compile("%([0-9]{1,9})");

  /** What was settled at submission. */
  private static final Set<String> FIXED = Set.of("-env", "-H", "-I", "-Ip", "-Is", "-K", "-XF");

  /** Options that are read together, so that a change to one means reading the others again. */
  private static final List<Set<String>> READ_TOGETHER =
      List.of(
          Set.of("-n", "-nnodes", "-R", "-gpu", "-x"),
          Set.of("-cwd", "-i", "-o", "-oo", "-e", "-eo"),
          Set.of("-B", "-N"),
          Set.of("-b", "-t"));

  /** Options for one thing: to give or remove one is to remove the other. */
  private static final Map<String, String> TWINS =
      Map.of("-o", "-oo", "-oo", "-o", "-e", "-eo", "-eo", "-e", "-r", "-rn", "-rn", "-r");

  private final Invocation call;
  private final Cluster cluster;
  private final Set<String> removals = new LinkedHashSet<>();
  private final CommandLine line;

  private Bmod(Invocation call, Cluster cluster) {
    this.call = call;
    this.cluster = cluster;
    List<Bytes> rest = new ArrayList<>();
    for (Bytes word : call.arguments()) {
      removal(word.text())
          .filter(option -> Bsub.READER.parse(rest).mistakes().isEmpty())
          .ifPresentOrElse(removals::add, () -> rest.add(word));
    }
    this.line = Bsub.READER.parse(rest);
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    return new Bmod(call, cluster).run();
  }

  /** Of {@code -Wn}, {@code -W}. */
  private static Optional<String> removal(String word) {
    return Optional.of(word)
        .filter(spelling -> spelling.endsWith("n") && !isOption(spelling))
        .map(spelling -> spelling.substring(0, spelling.length() - 1))
        .filter(Bmod::isOption);
  }

  private static boolean isOption(String spelling) {
    return Bsub.READER.parse(List.of(Bytes.of(spelling), Bytes.EMPTY)).has(spelling);
  }

  private int run() throws Complaint {
    if (line.has("-V")) {
      return Lsf.version(call);
    } else if (line.has("-h")) {
      throw new Complaint(0, USAGE);
    }
    Mistakes.refuse(line.mistakes(), call, OUTCOME);
    if (line.operands().size() != 1 || touched().isEmpty()) {
      throw Lsf.failure(USAGE);
    }
    String id = line.operands().get(0).text().strip();
    List<Job> jobs = changeable(id);
    Job first = jobs.get(0);
    Optional<Change.Alter> throttle = throttle(first.request());
    if (throttle.isEmpty() && jobs.stream().noneMatch(Job::isWaiting)) {
      throw failure(RUNNING);
    }
    Change.Alter change = throttle.isPresent() ? throttle.get() : alteration(first);
    teach(first.id(), id.contains("["), change);
    try {
      cluster.change(
          call.caller(), id.contains("[") && jobs.size() == 1 ? first.id() : wholeOf(jobs), change);
    } catch (RefusedException e) {
      throw e.refusal() instanceof Refusal.AlreadyStarted
          ? failure(RUNNING)
          : Mistakes.of(e.refusal(), call, OUTCOME);
    }
    call.out().println("Parameters of job <" + id + "> are being changed");
    return 0;
  }

  private JobId wholeOf(List<Job> jobs) throws RefusedException {
    JobId whole = JobId.of(jobs.get(0).id().number());
    if (cluster.jobs(whole).stream().filter(job -> !job.isFinished()).count() > jobs.size()) {
      throw new RefusedException(new Refusal.PartOfArray(jobs.get(0).id()));
    }
    return whole;
  }

  private Set<String> touched() {
    Set<String> options = new LinkedHashSet<>(removals);
    line.options().forEach(given -> options.add(given.name()));
    return options;
  }

  private List<Job> changeable(String id) throws Complaint {
    List<Job> named = JobChoice.named(id, call, cluster);
    List<Job> unfinished = named.stream().filter(job -> !job.isFinished()).toList();
    Optional<String> fixed = touched().stream().filter(FIXED::contains).findFirst();
    if (fixed.isPresent()) {
      throw failure("bmod: " + fixed.get() + " can be given only to bsub");
    } else if (unfinished.isEmpty()) {
      throw failure(named.isEmpty() ? id + ": " + Refusals.NO_JOB : Refusals.FINISHED);
    } else if (unfinished.get(0).owner().uid() != call.caller().uid()
        && !cluster.isOperator(call.caller())) {
      throw failure(Refusals.DENIED);
    } else if (!removals.isEmpty() && !unfinished.get(0).request().isWrittenFor(Dialect.LSF)) {
      throw failure(
          "bmod: the job was not sent by bsub, so it has no option "
              + removals.iterator().next()
              + " to remove");
    }
    return unfinished;
  }

  /** {@code -J %5} changes how many of an array may run at once, and nothing else. */
  private Optional<Change.Alter> throttle(JobRequest old) throws Complaint {
    Optional<GivenOption> given =
        line.last("-J").filter(name -> THROTTLE.matcher(name.text()).matches());
    if (given.isEmpty()) {
      return Optional.empty();
    } else if (touched().size() > 1) {
      throw failure("bmod: -J %LIMIT cannot go with other options");
    }
    ArraySpec array = old.get(Timing.ARRAY).orElseThrow(() -> failure("Job is not a job array"));
    OptionalInt atOnce = OptionalInt.of(Integer.parseInt(given.get().text().substring(1)));
    JobRequest changes =
        JobRequest.empty(old.dialect())
            .with(Timing.ARRAY, new ArraySpec(array.ranges(), atOnce), given.get().origin());
    return Optional.of(
        new Change.Alter(
            old.attribute("-J")
                .map(
                    spec ->
                        changes.withAttribute(
                            "-J", spec.replaceFirst("%[0-9]+$", "") + given.get().text()))
                .orElse(changes),
            Set.of()));
  }

  /**
   * Reads the affected options as they were and as they are to be. What only the first sets, goes.
   */
  private Change.Alter alteration(Job job) throws Complaint {
    JobRequest old = job.request();
    Set<String> replaced = touched();
    touched().stream().filter(TWINS::containsKey).map(TWINS::get).forEach(replaced::add);
    Set<String> affected = new HashSet<>(replaced);
    READ_TOGETHER.stream()
        .filter(group -> !Collections.disjoint(group, replaced))
        .forEach(affected::addAll);
    List<GivenOption> before =
        old.attributes().entrySet().stream()
            .filter(option -> affected.contains(option.getKey()))
            .map(
                option ->
                    new GivenOption(
                        option.getKey(),
                        Optional.of(Bytes.of(option.getValue())),
                        new Origin.CommandLine(
                            (option.getKey() + " " + option.getValue()).strip())))
            .toList();
    Reading after =
        read(
            Stream.concat(
                    before.stream().filter(given -> !replaced.contains(given.name())),
                    line.options().stream())
                .toList());
    Mistakes.refuse(after.mistakes(), call, OUTCOME);
    if (call.isTerminal(Invocation.Channel.STDERR)) {
      after.diagnostics().stream()
          .filter(finding -> finding.severity() != Severity.NOTE)
          .forEach(finding -> call.err().print(DiagnosticText.of(finding)));
    }
    JobRequest changes = SiteTerms.apply(after.request(), job.owner(), cluster.site(), OUTCOME);
    if (changes.has(Timing.ARRAY)
        && !changes
            .get(Timing.ARRAY)
            .map(ArraySpec::ranges)
            .equals(old.get(Timing.ARRAY).map(ArraySpec::ranges))) {
      throw failure("bmod: a job's indexes cannot be changed");
    } else if (removals.contains("-J") && !line.has("-J")) {
      changes = changes.with(Labels.NAME, new LsfJob(job).command(), new Origin.Default("bsub"));
    }
    Set<Key<JobRequest, ?>> removed =
        new HashSet<>(SiteTerms.fitted(read(before).request(), cluster.site()).settings().keys());
    if (replaced.contains("-q")) {
      removed.addAll(defaultsOfItsQueue(job));
    }
    removed.removeAll(changes.settings().keys());
    replaced.removeAll(changes.attributes().keySet());
    return new Change.Alter(changes, removed, replaced);
  }

  private List<Key<JobRequest, ?>> defaultsOfItsQueue(Job job) {
    return cluster.site().queue(job.queue()).stream()
        .flatMap(queue -> queue.list(Queue.JOB_DEFAULTS).stream())
        .flatMap(
            usual ->
                usual.settings().keys().stream()
                    .filter(key -> usual.origin(key).equals(job.request().origin(key))))
        .toList();
  }

  private Reading read(List<GivenOption> options) {
    return Bsub.READER.readChanges(
        new CommandLine(options, List.of(), List.of()), Submitting.context(call, cluster));
  }

  private void teach(JobId job, boolean isElement, Change.Alter change) {
    JobRequest changes = change.changes();
    List<String> fields =
        Stream.of(
                Teaching.option("JobName", changes.get(Labels.NAME)),
                Teaching.option(
                    "Partition",
                    changes
                        .get(Labels.QUEUES)
                        .map(
                            queues ->
                                queues.stream().map(SlurmNames::partition).collect(joining(",")))),
                Teaching.option("Account", changes.get(Labels.ACCOUNT).map(SlurmNames::account)),
                Teaching.option(
                    "NumTasks",
                    line.last("-n").map(given -> changes.chunks().get(0).fewestTasks())),
                Teaching.option(
                    "TimeLimit", changes.get(Limits.WALLTIME).map(SlurmValues::printTime)),
                Teaching.option(
                    "ArrayTaskThrottle",
                    changes
                        .get(Timing.ARRAY)
                        .filter(array -> array.atOnce().isPresent())
                        .map(array -> array.atOnce().getAsInt())),
                removals.contains("-w") ? "Dependency=" : "")
            .filter(field -> !field.isEmpty())
            .toList();
    Teaching.show(
        call,
        Stream.concat(
                Stream.of(
                    "scontrol",
                    "update",
                    "JobId=" + Teaching.id(isElement ? job : JobId.of(job.number()))),
                fields.stream())
            .toList());
    if (fields.size() < touched().size()) {
      Teaching.say(call, "# for the other options, see JOBS in scontrol(1)");
    }
  }

  private static Complaint failure(String words) {
    return Lsf.failure(words + ". " + OUTCOME);
  }
}
