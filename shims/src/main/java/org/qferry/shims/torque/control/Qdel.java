package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.List;
import org.qferry.model.cluster.Change;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.TorqueIds;

/** {@code qdel}. */
public final class Qdel {

  private Qdel() {}

  public static int run(ShimCall call) throws IOException, Complaint {
    List<String> ids = call.operands().stream().flatMap(id -> TorqueIds.expand(call, id)).toList();
    return new JobChanges(call, id -> "qdel: nonexistent job id: " + id)
        .apply(ids, call.has("-p") ? new Change.Purge() : new Change.Cancel());
  }
}
