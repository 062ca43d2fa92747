package org.qferry.shims.torque.admin;

import java.util.List;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueSyntax;

/** {@code qenable}, {@code qdisable}, {@code qstart} and {@code qstop}. */
public enum QueueSwitch implements Shim {
  ENABLE,
  DISABLE,
  START,
  STOP;

  @Override
  public int run(Invocation call, Cluster cluster) throws Complaint {
    int status = 0;
    for (String destination :
        new TorqueSyntax(call.command() + " {QUEUE | @SERVER}...", "", 1).parse(call).operands()) {
      String name = TorqueIds.withoutServer(destination);
      List<String> queues =
          cluster.site().queues().stream()
              .map(Queue::name)
              .filter(queue -> name.isEmpty() || queue.equals(name))
              .toList();
      queues.forEach(
          queue ->
              Teaching.show(
                  call, "scontrol", "update", "PartitionName=" + queue, "State=" + slurmState()));
      try {
        cluster.amend(call.caller(), queues.stream().map(this::change).toList());
        if (queues.isEmpty()) {
          throw new RefusedException(new Refusal.UnknownQueue(name));
        }
      } catch (RefusedException e) {
        status =
            new Complaint(
                    2,
                    call.command()
                        + ": "
                        + ServerError.ofChange(e.refusal()).text()
                        + " "
                        + destination)
                .tell(call);
      }
    }
    return status;
  }

  private SiteChange change(String queue) {
    return switch (this) {
      case ENABLE, DISABLE -> new SiteChange.CloseQueue(queue, this == DISABLE);
      case START, STOP -> new SiteChange.StopQueue(queue, this == STOP);
    };
  }

  private String slurmState() {
    return switch (this) {
      case DISABLE -> "DRAIN";
      case STOP -> "DOWN";
      case ENABLE, START -> "UP";
    };
  }
}
