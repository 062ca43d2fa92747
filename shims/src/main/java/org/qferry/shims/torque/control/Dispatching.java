package org.qferry.shims.torque.control;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueSyntax;

/** The commands that change where and when a job runs: qmove, qorder, qrerun and qrun. */
public final class Dispatching {
  public static final TorqueSyntax QRUN =
      new TorqueSyntax("qrun [-a] [-H host] JOBID...", "-a -H=", 1);

  private static final int NOT_RERUNNABLE = 192;

  private Dispatching() {}

  public static int move(Invocation call, Cluster cluster) throws Complaint {
    List<String> operands = new TorqueSyntax("qmove QUEUE JOBID...", "", 2).parse(call).operands();
    String named = TorqueIds.withoutServer(operands.get(0));
    List<String> queues =
        named.isEmpty() ? cluster.site().list(Site.DEFAULT_QUEUES) : List.of(named);
    List<String> ids = operands.subList(1, operands.size());
    JobChanges jobs = new JobChanges(call, cluster);
    return jobs.forEach(
        ids,
        Optional.empty(),
        id -> {
          Teaching.show(
              call,
              "scontrol",
              "update",
              "JobId=" + Teaching.id(id),
              "Partition=" + String.join(",", queues));
          if (jobs.changeable(id).stream().noneMatch(Job::isWaiting)) {
            throw new RefusedException(new Refusal.AlreadyStarted(id));
          }
          cluster.change(
              call.caller(),
              id,
              new Change.Move(
                  queues.stream()
                      .findFirst()
                      .orElseThrow(() -> new RefusedException(new Refusal.NoDefaultQueue())),
                  false));
        });
  }

  public static int order(Invocation call, Cluster cluster) throws Complaint {
    String synopsis = "qorder JOBID JOBID";
    List<String> ids = new TorqueSyntax(synopsis, "", 2).parse(call).operands();
    if (ids.size() > 2) {
      throw Synopsis.usage(synopsis, "");
    }
    JobChanges jobs = new JobChanges(call, cluster);
    jobs.teach(ids.subList(1, 2), "scontrol", "top");
    int status =
        jobs.forEach(
            ids,
            Optional.empty(),
            id -> {
              if (!jobs.changeable(id).stream().allMatch(Job::isWaiting)) {
                throw new RefusedException(new Refusal.AlreadyStarted(id));
              }
            });
    return status != 0
        ? status
        : jobs.apply(ids.subList(0, 1), Optional.empty(), new Change.Swap(jobs.id(ids.get(1))));
  }

  public static int rerun(Invocation call, Cluster cluster) throws Complaint {
    Options options = new TorqueSyntax("qrerun JOBID...", "", 1).parse(call);
    JobChanges jobs = new JobChanges(call, cluster);
    jobs.teach(options.operands(), "scontrol", "requeue");
    return jobs.forEach(
        options.operands(),
        Optional.empty(),
        id -> {
          List<Job> running = jobs.changeable(id).stream().filter(Job::isRunning).toList();
          if (running.isEmpty()) {
            throw jobs.error(
                id,
                ServerError.BAD_STATE,
                "Request invalid for state of job MSG=job "
                    + jobs.shown(id)
                    + " is in a bad state");
          } else if (!cluster.isOperator(call.caller())) {
            throw jobs.error(
                id,
                ServerError.UNAUTHORIZED,
                "Unauthorized Request  MSG=additional permissions required (ATR_DFLAG_MGWR | ATR_DFLAG_OPWR)");
          } else if (!running.get(0).request().get(Timing.RERUNNABLE).orElse(true)) {
            throw jobs.error(
                id,
                NOT_RERUNNABLE,
                "job is not rerunnable MSG=job " + jobs.shown(id) + " not rerunnable");
          }
          for (Job job : running) {
            cluster.change(call.caller(), job.id(), new Change.Requeue(false));
          }
        });
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = QRUN.parse(call);
    List<String> hosts =
        options.value("-H").stream()
            .flatMap(list -> Stream.of(list.split("\\+")))
            .map(host -> host.split("[:/]", -1)[0])
            .distinct()
            .toList();
    if (hosts.size() > 1) {
      throw new Complaint(
          2, "qrun: qferry takes one host after -H; name several with qalter -l nodes=");
    }
    JobChanges jobs = new JobChanges(call, cluster);
    jobs.teach(options.operands(), "scontrol", "top");
    int status =
        jobs.forEach(
            options.operands(),
            Optional.empty(),
            id -> {
              if (!cluster.isOperator(call.caller())) {
                throw jobs.error(id, ServerError.UNAUTHORIZED, "Unauthorized Request ");
              }
              Optional<String> unknown =
                  hosts.stream().filter(host -> cluster.site().node(host).isEmpty()).findFirst();
              if (unknown.isPresent()) {
                throw jobs.error(id, 2, "Unknown node  MSG=cannot locate node " + unknown.get());
              }
              try {
                cluster.change(call.caller(), id, new Change.RunNow(hosts.stream().findFirst()));
              } catch (RefusedException e) {
                if (e.refusal() instanceof Refusal.CannotFit noRoom) {
                  throw jobs.error(
                      id, 2, "Resource temporarily unavailable MSG=" + noRoom.describe());
                }
                throw e;
              }
            });
    return status == 0 ? 0 : 2;
  }
}
