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
import org.qferry.shims.torque.view.TorqueJob;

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
    call.change(id, new Change.Move(queue, true));
  }

  public int order() throws IOException, Complaint {
    JobId one = jobs.id(call.operands().get(0));
    JobId other = jobs.id(call.operands().get(1));
    try {
      List<Job> both =
          Stream.of(jobs.changeable(one), jobs.changeable(other)).flatMap(List::stream).toList();
      if (!both.stream().allMatch(Job::isWaiting)) {
        throw new RefusedException(new Refusal.AlreadyStarted(one));
      }
      call.change(one, new Change.Swap(other));
      return 0;
    } catch (RefusedException e) {
      ServerError error = ServerError.ofChange(e.refusal());
      throw call.complaint(error.status(), "qorder: " + error.text() + " ", e.refusal());
    }
  }

  public int rerun() throws IOException, Complaint {
    return jobs.forEach(call.operands(), this::rerun);
  }

  private void rerun(JobId id) throws RefusedException, Complaint {
    List<Job> named = jobs.permitted(id);
    boolean isOver = named.stream().allMatch(Job::isFinished);
    List<Job> again = named.stream().filter(each -> isOver || each.isRunning()).toList();
    String job = " MSG=job " + jobs.shown(id);
    if (again.isEmpty() && named.stream().anyMatch(each -> TorqueJob.state(each) == 'Q')) {
      return;
    } else if (again.isEmpty()) {
      throw jobs.error(
          id,
          ServerError.BAD_STATE,
          "Request invalid for state of job" + job + " is in a bad state");
    } else if (!call.isOperator()) {
      String cause = "additional permissions required (ATR_DFLAG_MGWR | ATR_DFLAG_OPWR)";
      throw jobs.error(id, ServerError.UNAUTHORIZED, "Unauthorized Request  MSG=" + cause);
    } else if (!JobFacts.isRerunnable(again.get(0))) {
      throw jobs.error(id, NOT_RERUNNABLE, "job is not rerunnable" + job + " not rerunnable");
    }
    for (Job element : again) {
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
