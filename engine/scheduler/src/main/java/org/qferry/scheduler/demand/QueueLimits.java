package org.qferry.scheduler.demand;

import java.util.Optional;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;

/** Looks up the bounds that hold in a queue. */
public final class QueueLimits {
  /** The queue's own, or else the site's. */
  public static <T> Optional<Sourced<T>> sourcedMaximum(
      Site site, Queue queue, Key<Bounds, T> measure) {
    return queue
        .get(Queue.MAXIMUM)
        .flatMap(bounds -> bounds.sourced(measure))
        .or(() -> site.get(Placing.MAXIMUM).flatMap(bounds -> bounds.sourced(measure)));
  }

  public static <T> Optional<T> maximum(Site site, Queue queue, Key<Bounds, T> measure) {
    return sourcedMaximum(site, queue, measure).map(Sourced::value);
  }

  public static <T> Optional<T> minimum(Queue queue, Key<Bounds, T> measure) {
    return queue.get(Queue.MINIMUM).flatMap(bounds -> bounds.get(measure));
  }

  private QueueLimits() {}
}
