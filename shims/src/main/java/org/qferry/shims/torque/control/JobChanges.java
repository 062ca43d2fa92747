package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Indexes;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/**
 * Does one thing to each job that a command names. One failure does not stop the rest.
 *
 * @param unknown what to say of an id that the server does not know
 */
record JobChanges(ShimCall call, UnaryOperator<String> unknown) {
  /** What is done to a job, an element or a whole array. */
  interface Step {
    void take(JobId id) throws RefusedException, Complaint;
  }

  JobChanges(ShimCall call) {
    this(
        call,
        text ->
            call.command()
                + ": Unknown Job Id Error "
                + text
                + (text.contains(".") ? "" : "." + call.cluster().serverName()));
  }

  int apply(List<String> ids, Change change) throws IOException, Complaint {
    begin(ids, change);
    return forEach(ids, id -> call.change(id, change));
  }

  void begin(List<String> ids, Change change) {
    if (!call.has("-t")) {
      call.beginChanges(ids.stream().flatMap(id -> TorqueIds.parse(id).stream()).toList(), change);
    }
  }

  /**
   * With {@code -t}, to only those elements of each array. Returns the status of the last failure,
   * or 0.
   */
  int forEach(List<String> ids, Step step) throws IOException, Complaint {
    Optional<String> elements =
        call.value("-t").filter(text -> !call.declaration().describesJob() || !text.contains("%"));
    Optional<ArraySpec> range = elements.flatMap(Indexes::parse);
    if (elements.isPresent() && range.isEmpty()) {
      throw new Complaint(
          ServerError.BAD_ARRAY, call.command() + ": Bad Job Array Request " + elements.get());
    }
    return call.forEach(ids, text -> take(text, range, step));
  }

  private void take(String text, Optional<ArraySpec> range, Step step) throws Complaint {
    JobId id = id(text);
    try {
      for (JobId target : range.isPresent() ? within(range.get(), id) : List.of(id)) {
        step.take(target);
      }
    } catch (RefusedException e) {
      throw complaint(id, e.refusal(), text);
    }
  }

  JobId id(String text) throws Complaint {
    return TorqueIds.parse(text)
        .orElseThrow(
            () -> new Complaint(1, call.command() + ": illegally formed job identifier: " + text));
  }

  /** The jobs of an id, for a caller who may change them: that is checked before anything else. */
  List<Job> permitted(JobId id) throws RefusedException {
    List<Job> jobs = call.cluster().jobs(id);
    if (jobs.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    } else if (!call.owns(jobs.get(0)) && !call.isOperator()) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
    return jobs;
  }

  /** Those of {@link #permitted} that are unfinished, at least one. */
  List<Job> changeable(JobId id) throws RefusedException {
    List<Job> jobs = permitted(id);
    if (jobs.stream().allMatch(Job::isFinished)) {
      throw new RefusedException(new Refusal.AlreadyFinished(id));
    }
    return jobs.stream().filter(job -> !job.isFinished()).toList();
  }

  Complaint error(JobId id, int status, String text) {
    return new Complaint(status, call.command() + ": " + text + " " + shown(id));
  }

  String shown(JobId id) {
    return id.index().isPresent()
        ? TorqueIds.of(id, call.cluster())
        : call.cluster().jobs(id).stream()
            .findFirst()
            .map(job -> TorqueIds.of(job.submission(), call.cluster()))
            .orElse(TorqueIds.of(id, call.cluster()));
  }

  private List<JobId> within(ArraySpec range, JobId array) throws RefusedException {
    List<Job> named =
        call.cluster().jobs(array).stream().filter(job -> range.covers(job.id())).toList();
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(array));
    }
    return named.stream().filter(job -> !job.isFinished()).map(Job::id).toList();
  }

  private Complaint complaint(JobId id, Refusal refusal, String typed) {
    ServerError error = ServerError.ofChange(refusal);
    if (refusal instanceof Refusal.UnknownJob) {
      String words = unknown.apply(typed);
      return words.isEmpty()
          ? call.complaint(error.status(), words, refusal)
          : new Complaint(error.status(), words);
    }
    // Torque gives no reason when it is the kind of change, and not the job, that is out of reach.
    boolean ownJob = call.cluster().jobs(id).stream().anyMatch(job -> call.owns(job));
    String text =
        refusal instanceof Refusal.NotPermitted && ownJob ? "Unauthorized Request " : error.text();
    return call.complaint(error.status(), error(id, error.status(), text).text(), refusal);
  }
}
