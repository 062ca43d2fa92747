package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** The commands that change where and when a job runs: qmove, qorder, qrerun and qrun. */
public record JobMovement(ShimCall call, JobChanges jobs) {
  private static final int NOT_RERUNNABLE = 192;
  private static final int ALREADY_IN_QUEUE = 23;

  public JobMovement(ShimCall call) {
    this(call, new JobChanges(call));
  }

  /** The queue that qmove names, or else the site's default ones. */
  public static List<String> destinations(ShimCall call) {
    String named = TorqueIds.withoutServer(call.operands().get(0));
    return named.isEmpty() ? call.site().list(Site.DEFAULT_QUEUES) : List.of(named);
  }

  public int move() throws IOException, Complaint {
    return new JobChanges(call, unknown -> "").forEach(call.operandsAfter(1), this::move);
  }

  private void move(JobId id) throws RefusedException, Complaint {
    List<Job> waiting = jobs.changeable(id).stream().filter(Job::isWaiting).toList();
    if (waiting.isEmpty()) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    } else if (destinations(call).isEmpty()) {
      throw new RefusedException(new Refusal.NoDefaultQueue());
    }
    String queue = destinations(call).get(0);
    if (waiting.stream().allMatch(job -> job.queue().equals(queue))) {
      throw jobs.error(
          id,
          ALREADY_IN_QUEUE,
          "Job is already in destination queue. MSG=Job "
              + jobs.shown(id)
              + " already in queue "
              + queue);
    }
    call.change(id, new Change.Move(queue, false));
  }

  public int order() throws IOException, Complaint {
    List<String> ids = call.operands();
    int status = jobs.forEach(ids, this::requireWaiting);
    return status != 0
        ? status
        : jobs.apply(ids.subList(0, 1), new Change.Swap(jobs.id(ids.get(1))));
  }

  private void requireWaiting(JobId id) throws RefusedException {
    if (!jobs.changeable(id).stream().allMatch(Job::isWaiting)) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    }
  }

  public int rerun() throws IOException, Complaint {
    return jobs.forEach(call.operands(), this::rerun);
  }

  private void rerun(JobId id) throws RefusedException, Complaint {
    List<Job> running = jobs.changeable(id).stream().filter(Job::isRunning).toList();
    String job = " MSG=job " + jobs.shown(id);
    if (running.isEmpty()) {
      throw jobs.error(
          id,
          ServerError.BAD_STATE,
          "Request invalid for state of job" + job + " is in a bad state");
    } else if (!call.isOperator()) {
      String cause = "additional permissions required (ATR_DFLAG_MGWR | ATR_DFLAG_OPWR)";
      throw jobs.error(id, ServerError.UNAUTHORIZED, "Unauthorized Request  MSG=" + cause);
    } else if (!JobFacts.isRerunnable(running.get(0))) {
      throw jobs.error(id, NOT_RERUNNABLE, "job is not rerunnable" + job + " not rerunnable");
    }
    for (Job element : running) {
      call.change(element.id(), new Change.Requeue(false));
    }
  }

  public int run() throws IOException, Complaint {
    List<String> hosts =
        call.value("-H").stream()
            .flatMap(list -> Stream.of(list.split("\\+")))
            .map(host -> host.split("[:/]", -1)[0])
            .distinct()
            .toList();
    if (hosts.size() > 1) {
      throw new Complaint(
          2, "qrun: qferry takes one host after -H; name several with qalter -l nodes=");
    }
    return jobs.forEach(call.operands(), id -> run(id, hosts.stream().findFirst())) == 0 ? 0 : 2;
  }

  private void run(JobId id, Optional<String> host) throws RefusedException, Complaint {
    if (!call.isOperator()) {
      throw jobs.error(id, ServerError.UNAUTHORIZED, "Unauthorized Request ");
    } else if (host.isPresent() && call.site().node(host.get()).isEmpty()) {
      throw jobs.error(id, 2, "Unknown node  MSG=cannot locate node " + host.get());
    }
    try {
      call.change(id, new Change.RunNow(host));
    } catch (RefusedException e) {
      if (e.refusal() instanceof Refusal.CannotFit noRoom) {
        throw jobs.error(id, 2, "Resource temporarily unavailable MSG=" + noRoom.describe());
      }
      throw e;
    }
  }
}
