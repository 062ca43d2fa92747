package org.qferry.shims.torque;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Indexes;

/** Makes one change to each job that a command names. One failure does not stop the rest. */
final class JobChanges {
  private JobChanges() {}

  /**
   * Returns the status of the last failure, or 0.
   *
   * @param elements of each array, only these
   * @param unknown what to say of an id that the server does not know
   */
  static int apply(
      Invocation call,
      Cluster cluster,
      List<String> ids,
      Optional<String> elements,
      Change change,
      UnaryOperator<String> unknown)
      throws Complaint {
    Optional<ArraySpec> range =
        elements.isPresent() ? Optional.of(range(call, elements.get())) : Optional.empty();
    int status = 0;
    for (String text : ids) {
      try {
        JobId id =
            TorqueIds.parse(text)
                .orElseThrow(
                    () ->
                        new Complaint(
                            1, call.command() + ": illegally formed job identifier: " + text));
        try {
          for (JobId target : range.isPresent() ? within(range.get(), id, cluster) : List.of(id)) {
            cluster.change(call.caller(), target, change);
          }
        } catch (RefusedException e) {
          throw complaint(call, cluster, id, e.refusal(), unknown.apply(text));
        }
      } catch (Complaint complaint) {
        status = complaint.tell(call);
      }
    }
    return status;
  }

  private static ArraySpec range(Invocation call, String text) throws Complaint {
    return Indexes.parse(text)
        .orElseThrow(() -> new Complaint(235, call.command() + ": Bad Job Array Request " + text));
  }

  private static List<JobId> within(ArraySpec range, JobId array, Cluster cluster)
      throws RefusedException {
    List<Job> named =
        cluster.jobs(array).stream()
            .filter(job -> range.contains(job.id().index().orElse(-1)))
            .toList();
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(array));
    }
    return named.stream().filter(job -> !job.isFinished()).map(Job::id).toList();
  }

  private static Complaint complaint(
      Invocation call, Cluster cluster, JobId id, Refusal refusal, String unknown) {
    ServerError error = ServerError.ofChange(refusal);
    if (refusal instanceof Refusal.UnknownJob) {
      return new Complaint(error.status(), unknown);
    }
    // Torque gives no reason when it is the kind of hold, and not the job, that is out of reach.
    boolean ownJob =
        cluster.jobs(id).stream().anyMatch(job -> job.owner().uid() == call.caller().uid());
    String text =
        refusal instanceof Refusal.NotPermitted && ownJob ? "Unauthorized Request " : error.text();
    return new Complaint(
        error.status(), call.command() + ": " + text + " " + TorqueIds.of(id, cluster));
  }
}
