package org.qferry.shims.torque.admin;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code qenable}, {@code qdisable}, {@code qstart} and {@code qstop}. */
public record QueueSwitch(Function<String, SiteChange> change) implements Family.Body {
  /** The queue of this name; all of them for {@code @SERVER}. */
  public static List<String> queues(ShimCall call, String destination) {
    String name = TorqueIds.withoutServer(destination);
    return call.site().queues().stream()
        .map(Queue::name)
        .filter(queue -> name.isEmpty() || queue.equals(name))
        .toList();
  }

  @Override
  public int run(ShimCall call) throws IOException {
    return call.forEach(call.operands(), destination -> change(call, destination));
  }

  private void change(ShimCall call, String destination) throws Complaint {
    List<String> queues = queues(call, destination);
    try {
      call.amend(queues.stream().map(change).toList());
      if (queues.isEmpty()) {
        throw new RefusedException(new Refusal.UnknownQueue(destination));
      }
    } catch (RefusedException e) {
      String cause = ServerError.ofChange(e.refusal()).text();
      throw new Complaint(
          2,
          call.command()
              + ": "
              + (cause.contains("\n") ? destination + ": " + cause : cause + " " + destination));
    }
  }
}
