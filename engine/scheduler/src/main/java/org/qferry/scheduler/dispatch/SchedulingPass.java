package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Allocation;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.SiteIndex;

/**
 * One walk down the waiting jobs: first those whose turn it is, then backfill. It is kept when it
 * ends, and carries on from there for jobs that arrive behind all that it has seen.
 */
final class SchedulingPass {
  private static final int BACKFILL_CANDIDATES = 500;

  /** Keeps a pass short when thousands of jobs all need nodes that are closed. */
  private static final int MOST_TURNS_IN_VAIN = 100;

  /** For each candidate, backfill looks past so many jobs that wait for a licence or a quota. */
  private static final int LOOKS_FOR_A_CANDIDATE = 10;

  /** In the steps of a {@link BackfillLimits}. */
  private static final int COST_OF_A_LOOK = 3;

  private final BackfillTimer planner;
  private final PendingLists lines;
  private final Occupancy occupancy;
  private final Placing.Passing passing;
  private final Backfill backfill;

  /** The nodes that are up, and that no earlier job is waiting for. */
  private final BitSet open;

  /** The queue entries that have closed nodes, in order. */
  private final List<QueueEntry> blockers = new ArrayList<>();

  /** The queues in which no later job gets a turn. */
  private final Set<String> heldUp = new HashSet<>();

  /** For each queue entry whose turn came in vain, the nodes that it was allowed. */
  private final Map<QueueEntry, BitSet> tried = new HashMap<>();

  /** The queues whose slots have been offered by shares. */
  private final Set<String> divided = new HashSet<>();

  /** Queue entries that get a turn because the one before them in their line holds up nobody. */
  private final NavigableSet<QueueEntry> deputies = new TreeSet<>(QueueEntry.ORDER);

  /** The queues in which that has happened. */
  private final Set<String> lookedPast = new HashSet<>();

  private @Nullable QueueEntry lastHead;
  private @Nullable QueueEntry lastCandidate;
  private int candidatesLeft;
  private long looksLeft;
  private boolean backfilling;

  /** Where any job may pass, the kinds of job that have found no room. */
  private final Set<Object> noRoomFor = new HashSet<>();

  SchedulingPass(
      PendingLists lines, Occupancy occupancy, Placing.Passing passing, BackfillTimer planner) {
    this.planner = planner;
    this.lines = lines;
    this.passing = passing;
    this.occupancy = occupancy;
    SiteIndex site = occupancy.ledger().site();
    open = site.up();
    backfill = new Backfill(occupancy, planner);
    candidatesLeft = passing == Placing.Passing.BACKFILL ? candidates(site) : 0;
    looksLeft = (long) candidatesLeft * LOOKS_FOR_A_CANDIDATE;
  }

  static int candidates(SiteIndex site) {
    return site.site().get(Placing.BACKFILL_CANDIDATES).orElse(BACKFILL_CANDIDATES);
  }

  /** Whether the queue entry's coming or going would change what this pass has already decided. */
  boolean isPast(QueueEntry queueEntry) {
    if (lookedPast.contains(queueEntry.queue())
        && (isAtOrBefore(queueEntry, lastHead) || !heldUp.contains(queueEntry.queue()))) {
      return true;
    }
    return isAtOrBefore(queueEntry, lastCandidate)
        || (lines.isHead(queueEntry)
            && (isAtOrBefore(queueEntry, lastHead) || divided.contains(queueEntry.queue())));
  }

  private static boolean isAtOrBefore(QueueEntry queueEntry, @Nullable QueueEntry last) {
    return last != null && QueueEntry.ORDER.compare(queueEntry, last) <= 0;
  }

  /** The next job whose turn it is, and that fits. */
  Optional<Start> nextInTurn(Instant now) {
    for (QueueEntry head = nextHead(); head != null; head = nextHead()) {
      lastHead = head;
      Optional<Start> start =
          occupancy.shares().divide(head.queue()) ? byShares(head.queue(), now) : turn(head, now);
      if (start.isPresent()) {
        return start;
      }
    }
    return Optional.empty();
  }

  private @Nullable QueueEntry nextHead() {
    if (passing == Placing.Passing.ALWAYS ? isFull() : heldUp.size() >= lines.queues()) {
      return null;
    }
    QueueEntry head = lines.headAfter(lastHead);
    boolean deputyFirst =
        !deputies.isEmpty()
            && (head == null || QueueEntry.ORDER.compare(deputies.first(), head) <= 0);
    return deputyFirst ? deputies.pollFirst() : head;
  }

  private boolean isFull() {
    return lines.allNeedMoreThan(occupancy.ledger().idleCpus());
  }

  /** In a queue that is divided by shares, whoever holds least for his share has the first turn. */
  private Optional<Start> byShares(String queue, Instant now) {
    if (!divided.add(queue)) {
      return Optional.empty();
    }
    return lines
        .headsIn(queue)
        .filter(
            head ->
                head.fewestIdleCpus() <= occupancy.ledger().idleCpus()
                    || passing != Placing.Passing.ALWAYS)
        .sorted(Comparator.comparingDouble(head -> occupancy.shares().load(head.credentials())))
        .flatMap(head -> turn(head, now).stream())
        .findFirst();
  }

  /**
   * A job over a soft limit has no turn where backfill can give it what would otherwise lie idle.
   */
  private Optional<Start> turn(QueueEntry head, Instant now) {
    if (heldUp.contains(head.queue())
        || occupancy.bars(head, passing == Placing.Passing.BACKFILL)) {
      return Optional.empty();
    }
    Optional<Allocation> allocation = place(head, now);
    if (allocation.isEmpty() && passing != Placing.Passing.ALWAYS) {
      tried.put(head, (BitSet) open.clone());
      if (tried.size() > MOST_TURNS_IN_VAIN || !isShutOut(head)) {
        block(head);
      }
    }
    // One that starts from the head of its line leaves the next one at the head.
    boolean leavesHead = allocation.isPresent() && lines.isHead(head);
    if (!leavesHead
        && passing != Placing.Passing.ALWAYS
        && !heldUp.contains(head.queue())
        && tried.size() <= MOST_TURNS_IN_VAIN) {
      lookedPast.add(head.queue());
      lines.behind(head).ifPresent(deputies::add);
    }
    return allocation.map(found -> new Start(head, found, head.timeLimit(now)));
  }

  private Optional<Allocation> place(QueueEntry head, Instant now) {
    boolean remembered = passing == Placing.Passing.ALWAYS && occupancy.bookings().isEmpty();
    if (head.fewestIdleCpus() > occupancy.ledger().idleCpus()
        || (remembered && noRoomFor.contains(occupancy.kindOf(head)))) {
      return Optional.empty();
    }
    Optional<Allocation> allocation = occupancy.place(head, open, now);
    if (remembered && allocation.isEmpty()) {
      noRoomFor.add(occupancy.kindOf(head));
    }
    return allocation;
  }

  /**
   * Its queue has enough open nodes, but the only ones that would do are closed. It holds up
   * nobody.
   */
  private boolean isShutOut(QueueEntry queueEntry) {
    BitSet left = (BitSet) queueEntry.demand().pool().nodes().clone();
    left.and(open);
    return !blockers.isEmpty()
        && left.cardinality() >= queueEntry.demand().parts().get(0).size().nodes().min()
        && !occupancy.fitsWhenIdle(queueEntry.demand(), left);
  }

  /** Whether a job that holds others up has since come to wait for a licence or a quota. */
  boolean isHeldUpInVain() {
    for (QueueEntry blocker : blockers) {
      if (occupancy.bars(blocker, passing == Placing.Passing.BACKFILL)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the turns of others may have hung on this queue entry's. */
  boolean tookAccountOf(QueueEntry queueEntry) {
    return !heldUp.contains(queueEntry.queue())
        || tried.containsKey(queueEntry)
        || lookedPast.contains(queueEntry.queue());
  }

  /** It closes its queue's nodes to all later jobs, or only its own if it names them all. */
  private void block(QueueEntry queueEntry) {
    if (queueEntry.namedNodes().isEmpty()) {
      heldUp.add(queueEntry.queue());
    }
    blockers.add(queueEntry);
    open.andNot(queueEntry.closes());
  }

  /** The next job that can start out of turn. */
  Optional<Start> nextOutOfTurn(Instant now) {
    if (candidatesLeft == 0 || isFull()) {
      planner.callOff();
      return Optional.empty();
    }
    backfilling = backfilling || planner.begin(now);
    while (backfilling && candidatesLeft > 0 && looksLeft > 0) {
      QueueEntry queueEntry = lines.queueEntryAfter(lastCandidate);
      if (queueEntry == null) {
        break;
      }
      lastCandidate = queueEntry;
      looksLeft--;
      planner.spend(COST_OF_A_LOOK);
      if (!occupancy.bars(queueEntry, false)) {
        candidatesLeft--;
        Optional<Start> start = backfill.consider(queueEntry, now);
        if (start.isPresent()) {
          return start;
        }
      }
    }
    return Optional.empty();
  }

  void started(List<QueueEntry> queueEntries) {
    backfill.jobStarted(queueEntries);
  }

  /** The nodes that it was allowed when its turn came; empty if it has not had one. */
  Optional<BitSet> turnOf(QueueEntry queueEntry) {
    return passing == Placing.Passing.ALWAYS
        ? Optional.of(open)
        : Optional.ofNullable(tried.get(queueEntry));
  }

  List<QueueEntry> blockersAheadOf(QueueEntry queueEntry) {
    return blockers.stream()
        .filter(
            other ->
                QueueEntry.ORDER.compare(other, queueEntry) < 0
                    && !other.job().equals(queueEntry.job()))
        .toList();
  }
}
