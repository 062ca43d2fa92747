package org.qferry.slurm.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.text.Ranges;
import org.qferry.scheduler.queue.RequestEdits;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.status.TrackedJob;

/**
 * The jobs that a change is aimed at, and the ways to reach them.
 *
 * @param elements those of the job or array that {@code id} names, at least one
 */
record JobTarget(Slurm slurm, JobId id, TrackedJob tracked, List<TrackedJob.Element> elements) {

  /** The low byte of ESLURM_ALREADY_DONE, with which scancel exits, and says nothing. */
  private static final int ALREADY_DONE = 2021 & 0xff;

  Job first() {
    return elements.get(0).job();
  }

  boolean any(Predicate<Job> test) {
    return elements.stream().anyMatch(each -> test.test(each.job()));
  }

  Optional<JobTarget> only(Predicate<TrackedJob.Element> test) {
    List<TrackedJob.Element> those = elements.stream().filter(test).toList();
    return those.isEmpty()
        ? Optional.empty()
        : Optional.of(new JobTarget(slurm, id, tracked, those));
  }

  JobTarget those(Predicate<Job> test, Refusal ifNone) throws RefusedException {
    return only(each -> test.test(each.job())).orElseThrow(() -> new RefusedException(ifNone));
  }

  /** See {@link RequestEdits#apart}. */
  List<JobTarget> apart() {
    Map<JobId, TrackedJob.Element> byId = new HashMap<>();
    elements.forEach(each -> byId.put(each.job().id(), each));
    return RequestEdits.apart(
            elements.stream().map(TrackedJob.Element::job).toList(),
            tracked.jobs().filter(job -> !job.isFinished()).count())
        .stream()
        .map(
            jobs ->
                new JobTarget(
                    slurm,
                    jobs.get(0).request().has(Timing.ELEMENT) ? jobs.get(0).id() : id,
                    tracked,
                    jobs.stream()
                        .map(job -> requireNonNull(byId.get(job.id())).with(job))
                        .toList()))
        .toList();
  }

  /** As Slurm names them: {@code 12}, {@code 12_[1-3,7]}. */
  String names() {
    if (elements.size() == tracked.elements().size()) {
      return Long.toString(first().id().number());
    } else if (elements.size() == 1) {
      return SlurmFields.id(first().id());
    }
    return first().id().number()
        + "_["
        + Ranges.of(elements.stream().map(each -> each.job().id().index().orElseThrow()).toList())
        + "]";
  }

  /** Runs a command, with their names after its words. */
  void run(String... words) throws IOException, RefusedException {
    send(Stream.concat(Stream.of(words), Stream.of(names())).toList());
  }

  void update(List<String> fields) throws IOException, RefusedException {
    if (!fields.isEmpty()) {
      send(
          Stream.concat(Stream.of("scontrol", "update", "JobId=" + names()), fields.stream())
              .toList());
    }
  }

  /**
   * Hands their batch scripts an order. See {@code qf_obey}.
   *
   * @param instead the command to run, if any, where the owner's home does not take the order
   */
  void orderOrElse(String order, String... instead) throws IOException, RefusedException {
    TrackedJob.Kept kept = tracked.kept().orElseThrow();
    try {
      if (!slurm.isDryRun()) {
        kept.folder().order(slurm.caller(), kept.record().tag(), id, order);
      }
    } catch (IOException e) {
      if (instead.length > 0) {
        run(instead);
      }
      return;
    }
    if (first().request().has(Launch.INTERACTIVE)) {
      // Its script is a step. Any other step ignores the signal.
      run("scancel", "--signal=URG");
    } else {
      run("scancel", "--batch", "--signal=URG");
    }
  }

  void write(Entry entry) throws IOException {
    if (tracked.kept().isPresent() && !slurm.isDryRun()) {
      TrackedJob.Kept kept = tracked.kept().get();
      kept.folder().add(slurm.caller(), kept.record().tag(), entry);
    }
  }

  /** What is done to an array as it ends in part is done to the rest, and so is no failure. */
  private void send(List<String> words) throws IOException, RefusedException {
    Answer answer = slurm.order(words);
    boolean over =
        answer.result().status() == ALREADY_DONE
            || answer.says("already finished")
            || answer.says("already completing or completed");
    if (answer.succeeded() && words.contains("update")) {
      // What the site's job_submit script has to say of the change.
      slurm.caller().warn(answer.result().stderr());
    }
    if (answer.succeeded() || (over && (elements.size() > 1 || words.get(0).equals("scancel")))) {
      return;
    } else if (answer.says("ermission denied") || answer.says("Invalid user id")) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    } else if (answer.says("presently disabled") && words.get(1).startsWith("requeue")) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm does not queue this job again, since it was not rerunnable; submit it again"));
    } else if (answer.says("no longer pending")) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    }
    throw new RefusedException(
        over ? new Refusal.AlreadyFinished(id) : new Refusal.Unavailable(answer.cause()));
  }
}
