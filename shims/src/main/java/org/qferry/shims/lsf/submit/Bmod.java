package org.qferry.shims.lsf.submit;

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
import org.qferry.dialects.lsf.script.BsubOptions;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfJob;

/**
 * {@code bmod}: bsub's options for a job that is waiting. One with an {@code n} after it is
 * removed.
 */
public final class Bmod {
  private static final String RUNNING =
      "Job parameters cannot be changed now; non-repetitive job is running";
  private static final Pattern THROTTLE = Pattern.compile("%([0-9]{1,9})");

  /** Options that are read together, so that a change to one means reading the others again. */
  private static final List<Set<String>> READ_TOGETHER =
      List.of(
          Set.of("-n", "-nnodes", "-R", "-gpu", "-x"),
          Set.of("-cwd", "-outdir", "-f", "-i", "-o", "-oo", "-e", "-eo"),
          Set.of("-B", "-N", "-Ne"),
          Set.of("-wa", "-wt"),
          Set.of("-b", "-t"));

  /** Options for one thing: to give or remove one is to remove the other. */
  private static final Map<String, String> TWINS =
      Map.of("-o", "-oo", "-oo", "-o", "-e", "-eo", "-eo", "-e", "-r", "-rn", "-rn", "-r");

  private final ShimCall call;
  private final BsubErrors errors;
  private final Set<String> removals = new LinkedHashSet<>();
  private final List<GivenOption> additions = new ArrayList<>();

  public Bmod(ShimCall call) {
    this.call = call;
    this.errors = new BsubErrors(call, "Job not modified.");
    for (GivenOption given : call.options().options()) {
      if (BsubOptions.TABLE.spelled(given.name()).isPresent()) {
        additions.add(given);
      } else if (!given.name().equals("-Z")) {
        removals.add(given.name().replaceFirst("n$", ""));
      }
    }
  }

  public int run() throws Complaint {
    errors.refuse(call.options().mistakes());
    if (call.operands().size() != 1 || (touched().isEmpty() && !call.has("-Z"))) {
      throw call.misuse("");
    }
    String id = call.operands().get(0).strip();
    List<Job> jobs = changeable(id);
    Job first = jobs.get(0);
    Optional<Change.Alter> throttle = throttle(first.request());
    if (throttle.isEmpty() && jobs.stream().noneMatch(Job::isWaiting)) {
      throw errors.of(RUNNING);
    }
    // What a change means depends on what each has now.
    boolean atOnce =
        throttle.isPresent()
            || (!id.contains("[")
                && jobs.stream().noneMatch(job -> job.request().has(Timing.ELEMENT)));
    try {
      for (Job job : atOnce ? List.of(first) : jobs.stream().filter(Job::isWaiting).toList()) {
        JobId target = atOnce ? JobId.of(job.id().number()) : job.id();
        Change.Alter change = throttle.isPresent() ? throttle.get() : alteration(job);
        call.teaching().showUpdate(target, change);
        call.change(target, change);
      }
    } catch (RefusedException e) {
      throw e.refusal() instanceof Refusal.AlreadyStarted
          ? errors.of(RUNNING)
          : errors.of(e.refusal());
    }
    call.println("Parameters of job <" + id + "> are being changed");
    return 0;
  }

  private Set<String> touched() {
    Set<String> options = new LinkedHashSet<>(removals);
    additions.forEach(given -> options.add(given.name()));
    return options;
  }

  private List<Job> changeable(String id) throws Complaint {
    List<Job> named = JobSelection.named(id, call);
    List<Job> unfinished = named.stream().filter(job -> !job.isFinished()).toList();
    if (unfinished.isEmpty()) {
      throw errors.of(named.isEmpty() ? id + ": " + LsfErrors.NO_JOB : LsfErrors.FINISHED);
    } else if (!call.owns(unfinished.get(0)) && !call.isOperator()) {
      throw errors.of(LsfErrors.DENIED);
    } else if (!removals.isEmpty() && !unfinished.get(0).request().isWrittenFor(Dialect.LSF)) {
      String option = removals.iterator().next();
      throw errors.of(
          "bmod: the job was not sent by bsub, so it has no option " + option + " to remove");
    }
    return unfinished;
  }

  /** {@code -J %5} changes how many of an array may run at once, and nothing else. */
  private Optional<Change.Alter> throttle(JobRequest old) throws Complaint {
    Optional<GivenOption> given =
        call.options().last("-J").filter(name -> THROTTLE.matcher(name.text()).matches());
    if (given.isEmpty()) {
      return Optional.empty();
    } else if (touched().size() > 1) {
      throw errors.of("bmod: -J %LIMIT cannot go with other options");
    }
    ArraySpec array = old.get(Timing.ARRAY).orElseThrow(() -> errors.of("Job is not a job array"));
    OptionalInt atOnce = OptionalInt.of(Integer.parseInt(given.get().text().substring(1)));
    JobRequest changes =
        JobRequest.empty(old.dialect())
            .with(Timing.ARRAY, new ArraySpec(array.ranges(), atOnce), given.get().origin());
    if (old.attribute("-J").isPresent()) {
      String indexes = old.attribute("-J").get().replaceFirst("%[0-9]+$", "");
      changes = changes.withAttribute("-J", indexes + given.get().text());
    }
    return Optional.of(new Change.Alter(changes, Set.of()));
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
    List<GivenOption> before = new ArrayList<>();
    for (String name : old.attributes().keySet().stream().filter(affected::contains).toList()) {
      String value = old.attribute(name).orElseThrow();
      for (String each : name.equals("-f") ? value.lines().toList() : List.of(value)) {
        before.add(GivenOption.of(name, each, new Origin.CommandLine((name + " " + each).strip())));
      }
    }
    Stream<GivenOption> kept = before.stream().filter(given -> !replaced.contains(given.name()));
    Reading after = read(Stream.concat(kept, additions.stream()).toList());
    errors.refuse(after.mistakes());
    call.warn(after.diagnostics());
    JobRequest changes = IbmOptions.apply(after.request(), job.owner(), call.site(), errors);
    Optional<List<ArraySpec.Range>> indexes = changes.get(Timing.ARRAY).map(ArraySpec::ranges);
    if (indexes.isPresent() && !indexes.equals(old.get(Timing.ARRAY).map(ArraySpec::ranges))) {
      throw errors.of("bmod: a job's indexes cannot be changed");
    } else if (removals.contains("-J") && !call.has("-J")) {
      changes = changes.with(Labels.NAME, new LsfJob(job).command(), new Origin.Default("bsub"));
    }
    changes = withCommand(changes, job);
    Set<Key<JobRequest, ?>> removed =
        new HashSet<>(IbmOptions.fitted(read(before).request(), call.site()).settings().keys());
    if (replaced.contains("-q")) {
      removed.addAll(defaultsOfItsQueue(job));
    }
    removed.removeAll(changes.settings().keys());
    replaced.removeAll(changes.attributes().keySet());
    return new Change.Alter(changes, removed, replaced);
  }

  private JobRequest withCommand(JobRequest changes, Job job) throws Complaint {
    GivenOption command = call.options().last("-Z").orElse(null);
    if (command == null) {
      return changes;
    } else if (!job.request().isWrittenFor(Dialect.LSF)) {
      throw errors.of("bmod: the job was not sent by bsub, so it has no command to replace");
    }
    JobRequest changed =
        changes
            .with(Launch.COMMAND, command.text(), command.origin())
            .withAttribute("command", command.text())
            .withAttribute("-Z", command.text());
    boolean isNamed = call.has("-J") || (new LsfJob(job).isNamed() && !removals.contains("-J"));
    return isNamed
        ? changed
        : changed.with(Labels.NAME, command.text(), new Origin.Default("bsub"));
  }

  private List<Key<JobRequest, ?>> defaultsOfItsQueue(Job job) {
    List<Key<JobRequest, ?>> keys = new ArrayList<>();
    for (JobRequest usual :
        call.site()
            .queue(job.queue())
            .map(queue -> queue.list(Queue.JOB_DEFAULTS))
            .orElse(List.of())) {
      usual.settings().keys().stream()
          .filter(key -> usual.origin(key).equals(job.request().origin(key)))
          .forEach(keys::add);
    }
    return keys;
  }

  private Reading read(List<GivenOption> options) {
    return Bsub.READER.readChanges(CommandLine.of(options), call.context());
  }
}
