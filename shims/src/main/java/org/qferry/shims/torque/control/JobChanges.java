package org.qferry.shims.torque.control;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Indexes;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** Does one thing to each job that a command names. One failure does not stop the rest. */
final class JobChanges {
  /** What is done to a job, an element or a whole array. */
  interface Step {
    void take(JobId id) throws RefusedException, Complaint;
  }

  private final Invocation call;
  private final Cluster cluster;
  private final UnaryOperator<String> unknown;

  /**
   * @param unknown what to say of an id that the server does not know
   */
  JobChanges(Invocation call, Cluster cluster, UnaryOperator<String> unknown) {
    this.call = call;
    this.cluster = cluster;
    this.unknown = unknown;
  }

  JobChanges(Invocation call, Cluster cluster) {
    this(
        call,
        cluster,
        text ->
            call.command()
                + ": Unknown Job Id Error "
                + text
                + (text.contains(".") ? "" : "." + cluster.serverName()));
  }

  int apply(List<String> ids, Optional<String> elements, Change change) throws Complaint {
    return forEach(ids, elements, id -> cluster.change(call.caller(), id, change));
  }

  /**
   * Returns the status of the last failure, or 0.
   *
   * @param elements of each array, only these
   */
  int forEach(List<String> ids, Optional<String> elements, Step step) throws Complaint {
    Optional<ArraySpec> range =
        elements.isPresent() ? Optional.of(range(elements.get())) : Optional.empty();
    int status = 0;
    for (String text : ids) {
      try {
        JobId id = id(text);
        try {
          for (JobId target : range.isPresent() ? within(range.get(), id) : List.of(id)) {
            step.take(target);
          }
        } catch (RefusedException e) {
          throw complaint(id, e.refusal(), text);
        }
      } catch (Complaint complaint) {
        status = complaint.tell(call);
      }
    }
    return status;
  }

  JobId id(String text) throws Complaint {
    return TorqueIds.parse(text)
        .orElseThrow(
            () -> new Complaint(1, call.command() + ": illegally formed job identifier: " + text));
  }

  /**
   * The unfinished jobs of an id, for a caller who may change them: that is checked before anything
   * else.
   */
  List<Job> changeable(JobId id) throws RefusedException {
    List<Job> jobs = cluster.jobs(id);
    if (jobs.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    } else if (!jobs.get(0).belongsTo(call.caller()) && !cluster.isOperator(call.caller())) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    } else if (jobs.stream().allMatch(Job::isFinished)) {
      throw new RefusedException(new Refusal.AlreadyFinished(id));
    }
    return jobs.stream().filter(job -> !job.isFinished()).toList();
  }

  Complaint error(JobId id, int status, String text) {
    return new Complaint(status, call.command() + ": " + text + " " + shown(id));
  }

  String shown(JobId id) {
    return id.index().isPresent()
        ? TorqueIds.of(id, cluster)
        : cluster.jobs(id).stream()
            .findFirst()
            .map(job -> TorqueIds.of(job.submission(), cluster))
            .orElse(TorqueIds.of(id, cluster));
  }

  /** Shows a Slurm command with these jobs' ids at its end. */
  void teach(List<String> ids, String... command) {
    Teaching.show(
        call,
        Stream.concat(
                Stream.of(command),
                ids.stream().flatMap(text -> TorqueIds.parse(text).stream()).map(Teaching::id))
            .toList());
  }

  private ArraySpec range(String text) throws Complaint {
    return Indexes.parse(text)
        .orElseThrow(
            () ->
                new Complaint(
                    ServerError.BAD_ARRAY, call.command() + ": Bad Job Array Request " + text));
  }

  private List<JobId> within(ArraySpec range, JobId array) throws RefusedException {
    List<Job> named = cluster.jobs(array).stream().filter(job -> range.covers(job.id())).toList();
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(array));
    }
    return named.stream().filter(job -> !job.isFinished()).map(Job::id).toList();
  }

  private Complaint complaint(JobId id, Refusal refusal, String typed) {
    ServerError error = ServerError.ofChange(refusal);
    if (refusal instanceof Refusal.UnknownJob) {
      return new Complaint(error.status(), unknown.apply(typed));
    }
    // Torque gives no reason when it is the kind of change, and not the job, that is out of reach.
    boolean ownJob = cluster.jobs(id).stream().anyMatch(job -> job.belongsTo(call.caller()));
    String text =
        refusal instanceof Refusal.NotPermitted && ownJob ? "Unauthorized Request " : error.text();
    return Submitting.complaint(
        call, error.status(), error(id, error.status(), text).text(), refusal);
  }
}
