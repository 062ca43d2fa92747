package org.qferry.slurm.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.text.Ranges;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.control.Controls;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.status.JobActions;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.ScriptedDependencies;
import org.qferry.slurm.submit.SlurmAdmission;

/**
 * The end of a carry: brings Slurm into line with what the records of carried jobs say. It goes by
 * what it finds, so a second one finishes the work of one that was interrupted.
 */
public final class CarryRelease {
  private static final int NAMES_AT_ONCE = 500;

  private final SlurmAdmission root;
  private final Instant now;

  /** For each command, in the order in which they are due, the jobs that it is for. */
  private final Map<List<String>, List<String>> orders = new LinkedHashMap<>();

  private static final List<String> NOT_YET =
      List.of(
          "scontrol",
          "update",
          "StartTime=" + SlurmValues.printMoment(Row.WHILE_ON_OLD_SYSTEM, ZoneOffset.UTC));
  private static final List<String> AGAIN = List.of("scontrol", "update", "StartTime=now");
  private static final List<String> UNTAG = List.of("scontrol", "update", "Comment=");
  private static final List<String> CANCEL = List.of("scancel");

  public CarryRelease(SlurmAdmission root, Instant now) {
    this.root = root;
    this.now = now;
    Stream.of(NOT_YET, AGAIN, UNTAG, CANCEL)
        .forEach(command -> orders.put(command, new ArrayList<>()));
    Stream.of("hold", "uhold", "release")
        .forEach(verb -> orders.put(List.of("scontrol", verb), new ArrayList<>()));
  }

  public void run() throws IOException, RefusedException {
    List<TrackedJob> all = root.listing().all();
    List<TrackedJob> carried =
        all.stream().filter(job -> job.submission().request().has(Labels.CARRIED)).toList();
    Set<List<Long>> recorded =
        carried.stream()
            .filter(job -> job.kept().isPresent())
            .map(CarryRelease::identity)
            .collect(Collectors.toSet());
    Map<Long, List<Job>> ended = new HashMap<>();
    List<TrackedJob> released = new ArrayList<>();
    for (TrackedJob job : carried) {
      if (job.kept().isPresent()) {
        List<TrackedJob.Element> standIns =
            job.elements().stream()
                .filter(
                    each ->
                        each.job().isFinished() && each.row().filter(Row::isWaiting).isPresent())
                .toList();
        add(CANCEL, standIns);
        ended.put(
            job.submission().number(), standIns.stream().map(TrackedJob.Element::job).toList());
        if (planRelease(job)) {
          released.add(job);
        }
      } else if (recorded.contains(identity(job)) && job.jobs().allMatch(Job::isWaiting)) {
        // The sbatch of a carry that was killed got through late.
        add(UNTAG, job.elements());
        add(CANCEL, job.elements());
      }
    }
    for (TrackedJob job : all) {
      tellOfEnds(job, ended);
    }
    for (Map.Entry<List<String>, List<String>> order : orders.entrySet()) {
      give(order.getKey(), order.getValue());
    }
    Moment.Action action =
        new Moment.Action(root.slurm().caller().account().user(), Moment.Kind.RELEASE);
    for (TrackedJob job : released) {
      TrackedJob.Kept kept = job.kept().orElseThrow();
      kept.folder()
          .add(
              root.slurm().caller(),
              kept.record().tag(),
              new Entry.Done(
                  now,
                  action,
                  OptionalInt.empty(),
                  job.submission().queues().get(0),
                  Set.of(Job.Hold.CARRY)));
    }
  }

  private static List<Long> identity(TrackedJob job) {
    return List.of(
        job.submission().submitter().account().uid(),
        job.submission().request().get(Labels.CARRIED).orElseThrow().number());
  }

  /** Returns whether any of its elements was being carried. */
  private boolean planRelease(TrackedJob job) {
    JobRecord record = job.kept().orElseThrow().record();
    Map<List<String>, List<TrackedJob.Element>> due = new HashMap<>();
    boolean any = false;
    for (TrackedJob.Element each : job.elements()) {
      List<Entry.Done> actions = record.actionsTo(each.job().id());
      Set<Job.Hold> holds = new JobActions(actions).holds(false);
      boolean isCarried = holds.remove(Job.Hold.CARRY);
      any |= isCarried;
      if (!isCarried || !each.job().isWaiting()) {
        continue;
      }
      Consumer<List<String>> plan =
          command -> due.computeIfAbsent(command, unused -> new ArrayList<>()).add(each);
      boolean stoodIn =
          actions.stream().anyMatch(done -> done.holds().contains(Job.Hold.OLD_SYSTEM));
      if (stoodIn) {
        plan.accept(holds.contains(Job.Hold.OLD_SYSTEM) ? NOT_YET : AGAIN);
      }
      String verb = Controls.verb(holds, record.termsOf(each.job().id()).gate().isPresent());
      if (stoodIn || !verb.equals("uhold")) {
        plan.accept(List.of("scontrol", verb));
      }
    }
    due.forEach(
        (command, some) -> {
          if (some.size() == job.elements().size()) {
            requireNonNull(orders.get(command)).add(Long.toString(job.submission().number()));
          } else {
            add(command, some);
          }
        });
    return any;
  }

  /**
   * Before the stand-ins are cancelled, which would look like a failure to the jobs that wait for
   * them.
   */
  private void tellOfEnds(TrackedJob job, Map<Long, List<Job>> ended) throws IOException {
    TrackedJob.Kept kept =
        job.kept()
            .filter(
                its ->
                    its.record().terms().dependencyScript().isPresent()
                        && its.record().number().isPresent())
            .orElse(null);
    if (kept == null || job.jobs().noneMatch(Job::isWaiting)) {
      return;
    }
    for (long number :
        job.submission()
            .request()
            .get(Timing.DEPENDENCY)
            .map(Dependency::numbers)
            .orElse(List.of())) {
      for (Job other : ended.getOrDefault(number, List.of())) {
        new ScriptedDependencies(root).tell(kept, other);
      }
    }
  }

  private void add(List<String> command, List<TrackedJob.Element> elements) {
    List<String> names = requireNonNull(orders.get(command));
    List<Integer> indexes =
        elements.stream().flatMapToInt(each -> each.job().id().index().stream()).boxed().toList();
    for (int from = 0; from < elements.size(); from += NAMES_AT_ONCE) {
      names.add(
          elements.get(0).job().id().number()
              + (indexes.isEmpty()
                  ? ""
                  : "_["
                      + Ranges.of(
                          indexes.subList(from, Math.min(from + NAMES_AT_ONCE, indexes.size())))
                      + "]"));
    }
  }

  private void give(List<String> command, List<String> names) throws IOException, RefusedException {
    // scontrol's own lists of jobs cannot hold several ranges.
    for (int from = 0, to = 1; from < names.size(); from = to++) {
      while (to < names.size()
          && to - from < NAMES_AT_ONCE
          && !(names.get(from) + names.get(to)).contains("_")) {
        to++;
      }
      List<String> some = names.subList(from, to);
      List<String> words = new ArrayList<>(command);
      if (command.contains("update")) {
        words.add(2, "JobId=" + String.join(",", some));
      } else {
        words.addAll(command.equals(CANCEL) ? some : List.of(String.join(",", some)));
      }
      Answer answer = root.slurm().order(words);
      // Its owner may have deleted a job since it was listed.
      if (!answer.succeeded()
          && !answer
              .result()
              .stderr()
              .lines()
              .allMatch(
                  line ->
                      line.matches(
                          ".*(already finished|already completing|no longer pending|Invalid job id).*"))) {
        throw new RefusedException(new Refusal.Unavailable(answer.cause()));
      }
    }
  }
}
