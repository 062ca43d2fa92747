package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;

/**
 * How the nodes will empty if every running job uses all its time. It is worked out only as far as
 * it is read, and is good until a job starts or ends.
 */
final class ReleaseTimes {
  private final ResourcesInUse future;
  private final Iterator<Occupancy.Stay> stays;
  private final List<Step> steps = new ArrayList<>();

  /**
   * The end of one job.
   *
   * @param nodes its nodes, as it leaves them
   */
  record Step(Instant at, List<NodeUse> nodes) {}

  ReleaseTimes(Occupancy occupancy) {
    future = occupancy.ledger().copy();
    stays = occupancy.soonestFirst();
  }

  /** Null after the last. */
  @Nullable Step step(int index) {
    while (index >= steps.size() && stays.hasNext()) {
      Occupancy.Stay stay = stays.next();
      steps.add(new Step(stay.end(), future.release(stay.allocation())));
    }
    return index < steps.size() ? steps.get(index) : null;
  }
}
