package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.qferry.scheduler.capacity.ResourcesInUse;

/**
 * How much lies idle now, by how long it is until a waiting job needs it. It rules most jobs out at
 * a glance.
 */
final class IdleWindows {
  /** From the shortest jobs, which have every idle node, to the longest. */
  private final List<Band> bands = new ArrayList<>();

  /**
   * What is left for the jobs that take more than so many seconds.
   *
   * @param widest the most idle CPUs on one node
   */
  record Band(long longerThan, long cpus, int widest) {}

  IdleWindows(ResourcesInUse ledger, List<Reservations.Reservation> promised, Instant now) {
    BitSet left = ledger.site().up();
    ledger.keepThoseWithIdleCores(left);
    List<Reservations.Reservation> claims = new ArrayList<>();
    for (Reservations.Reservation reservation : promised) {
      if (reservation.to().isAfter(now) && reservation.nodes().intersects(left)) {
        claims.add(reservation);
      }
    }
    claims.sort(Comparator.comparing(Reservations.Reservation::from));
    bands.add(band(-1, ledger, left));
    for (Reservations.Reservation claim : claims) {
      if (claim.nodes().intersects(left)) {
        left.andNot(claim.nodes());
        bands.add(band(Math.max(0, now.until(claim.from(), ChronoUnit.SECONDS)), ledger, left));
      }
    }
  }

  private static Band band(long longerThan, ResourcesInUse ledger, BitSet nodes) {
    long cpus = 0;
    int widest = 0;
    for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
      int idle = ledger.node(node).idleCpus();
      cpus += idle;
      widest = Math.max(widest, idle);
    }
    return new Band(longerThan, cpus, widest);
  }

  Band forJobsOf(long seconds) {
    int band = bands.size() - 1;
    while (bands.get(band).longerThan() >= seconds) {
      band--;
    }
    return bands.get(band);
  }

  /** False only if the job is sure not to fit. */
  boolean mayHold(QueueEntry queueEntry) {
    Band band = forJobsOf(queueEntry.fewestSeconds());
    return queueEntry.fewestIdleCpus() <= band.cpus()
        && queueEntry.fewestIdleCpusOnANode() <= band.widest();
  }
}
