package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.scheduler.dispatch.Candidate;

/**
 * The order in which jobs are placed: their place in line, except that none comes before a job that
 * it depends on.
 */
final class CarryOrder {

  private CarryOrder() {}

  /**
   * A user's jobs in one queue share their places out by the priorities that the user gave them.
   */
  static List<SavedJob> inLine(List<SavedJob> jobs, ToLongFunction<SavedJob> userPriority) {
    List<SavedJob> line = new ArrayList<>(jobs);
    line.sort(Comparator.comparingLong(SavedJob::rank).thenComparingLong(SavedJob::number));
    Function<SavedJob, List<Object>> group =
        job -> List.of(job.user(), job.elements().get(0).request().queue(), job.isFinished());
    Map<List<Object>, Deque<SavedJob>> groups =
        line.stream()
            .sorted(Comparator.comparingLong(job -> -userPriority.applyAsLong(job)))
            .collect(Collectors.groupingBy(group, Collectors.toCollection(ArrayDeque::new)));
    line.replaceAll(job -> requireNonNull(groups.get(group.apply(job))).remove());
    return line;
  }

  /**
   * @param rank as the built-in engine counts
   * @param since from when it counts as having waited
   */
  record Place(long rank, Instant since) {}

  /**
   * The jobs share out the ranks of their numbers, and within a queue their times of arrival. By
   * the jobs' numbers.
   */
  static Map<Long, Place> places(Collection<SavedJob> line) {
    Function<SavedJob, List<Object>> queue =
        job -> List.of(job.elements().get(0).request().queue(), job.isFinished());
    Iterator<Long> numbers = line.stream().map(SavedJob::number).sorted().iterator();
    Map<List<Object>, Deque<Instant>> arrivals =
        line.stream()
            .sorted(Comparator.comparing(SavedJob::submitted))
            .collect(
                Collectors.groupingBy(
                    queue,
                    Collectors.mapping(
                        SavedJob::submitted, Collectors.toCollection(ArrayDeque::new))));
    Map<Long, Place> places = new HashMap<>();
    line.forEach(
        job ->
            places.put(
                job.number(),
                new Place(
                    Candidate.firstRank(numbers.next()),
                    requireNonNull(arrivals.get(queue.apply(job))).remove())));
    return places;
  }

  /**
   * With no recursion, since a chain may be as long as the queue. In a circle, one job comes before
   * its parent.
   */
  static List<Long> parentsFirst(List<Long> line, LongFunction<List<Long>> parents) {
    Set<Long> all = new HashSet<>(line);
    Set<Long> seen = new HashSet<>();
    List<Long> order = new ArrayList<>();
    Deque<Map.Entry<Long, Iterator<Long>>> path = new ArrayDeque<>();
    Consumer<Long> visit =
        number -> {
          if (all.contains(number) && seen.add(number)) {
            path.push(Map.entry(number, parents.apply(number).iterator()));
          }
        };
    for (long number : line) {
      visit.accept(number);
      while (!path.isEmpty()) {
        if (path.element().getValue().hasNext()) {
          visit.accept(path.element().getValue().next());
        } else {
          order.add(path.pop().getKey());
        }
      }
    }
    return order;
  }
}
