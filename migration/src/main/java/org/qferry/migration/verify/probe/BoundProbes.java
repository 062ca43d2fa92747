package org.qferry.migration.verify.probe;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;

/**
 * Variants of a job that lie just inside and just outside a queue's bounds and its nodes' sizes.
 */
final class BoundProbes {
  private static final long MINUTES_OF_A_YEAR = Duration.ofDays(364).toMinutes();

  /**
   * A bound in Slurm's unit. What is finer than that, no job that Slurm sees can show.
   *
   * @param unit how many of the amount's own units make one
   */
  private record Measure<T>(
      Key<Bounds, T> bound, ToLongFunction<T> amount, long unit, List<Wish> wishes) {
    Measure(Key<Bounds, T> bound, ToLongFunction<T> amount, long unit, Wish... wishes) {
      this(bound, amount, unit, List.of(wishes));
    }
  }

  private static final long MEGABYTE = Memory.ofMegabytes(1).bytes();
  private static final List<Measure<?>> MEASURES =
      List.of(
          new Measure<>(Bounds.WALLTIME, Duration::toSeconds, 60, Wish.MINUTES),
          new Measure<>(Bounds.NODES, Integer::longValue, 1, Wish.NODES),
          new Measure<>(Bounds.CPUS, Integer::longValue, 1, Wish.CPUS, Wish.CPUS_ON_ONE_NODE),
          new Measure<>(Bounds.GPUS, Integer::longValue, 1, Wish.GPUS),
          new Measure<>(
              Bounds.MEMORY, Memory::bytes, MEGABYTE, Wish.MEGABYTES, Wish.MEGABYTES_PER_PROCESS),
          new Measure<>(Bounds.MEMORY_PER_NODE, Memory::bytes, MEGABYTE, Wish.MEGABYTES),
          new Measure<>(
              Bounds.MEMORY_PER_PROCESS,
              Memory::bytes,
              MEGABYTE,
              Wish.MEGABYTES_PER_PROCESS,
              Wish.MEGABYTES),
          new Measure<>(Bounds.RESIDENT_SIZE, Memory::bytes, MEGABYTE, Wish.MEGABYTES_PER_PROCESS));

  private static final Map<Quota.Measure, Wish> OF_QUOTAS =
      Map.of(
          Quota.Measure.WALLTIME_SECONDS, Wish.MINUTES,
          Quota.Measure.CPUS, Wish.CPUS,
          Quota.Measure.NODES, Wish.NODES,
          Quota.Measure.MEGABYTES, Wish.MEGABYTES);

  private BoundProbes() {}

  static Stream<Probe> atBounds(Probe job, Site site, Queue queue) {
    return MEASURES.stream().flatMap(measure -> atBounds(job, site, queue, measure));
  }

  private static <T> Stream<Probe> atBounds(Probe job, Site site, Queue queue, Measure<T> measure) {
    Stream<Sourced<T>> maxima =
        Stream.of(queue.maximum(), site.get(Placing.MAXIMUM).orElse(Settings.none()))
            .flatMap(bounds -> bounds.sourced(measure.bound()).stream());
    Stream<Sourced<Long>> amounts =
        Stream.concat(
            maxima.flatMap(
                most -> aboutMaximum(most.map(measure.amount()::applyAsLong), measure.unit())),
            queue.minimum().sourced(measure.bound()).stream()
                .map(
                    least ->
                        least.map(
                            it -> roundedUp(measure.amount().applyAsLong(it), measure.unit())))
                .flatMap(least -> Stream.of(least, least.map(it -> it - 1))));
    return amounts.flatMap(
        amount -> measure.wishes().stream().flatMap(wish -> asking(job, wish, amount)));
  }

  /** At the limits that hold for each job by itself, in any queue. */
  static Stream<Probe> atJobLimits(Probe job, Site site) {
    return site.list(Policy.JOB_LIMITS).stream()
        .flatMap(
            quota ->
                Stream.ofNullable(OF_QUOTAS.get(quota.measure()))
                    .flatMap(
                        wish ->
                            aboutMaximum(
                                    new Sourced<>(quota.limit(), quota.origin()),
                                    wish == Wish.MINUTES ? 60 : 1)
                                .flatMap(amount -> asking(job, wish, amount))));
  }

  /** The least and the most that the nodes allow: these meet any bound that only Slurm has. */
  static Stream<Probe> atExtremes(Probe job, List<Node> nodes) {
    return Stream.of(
            Map.entry(Wish.MINUTES, 1L),
            Map.entry(Wish.MINUTES, MINUTES_OF_A_YEAR),
            Map.entry(Wish.CPUS, 1L),
            Map.entry(Wish.CPUS, nodes.stream().mapToLong(Node::cpus).sum()),
            Map.entry(Wish.NODES, 1L),
            Map.entry(Wish.NODES, (long) nodes.size()),
            Map.entry(Wish.CPUS_ON_ONE_NODE, most(nodes, Node::cpus)),
            Map.entry(Wish.GPUS, most(nodes, node -> node.list(Node.GPUS).size())),
            Map.entry(
                Wish.MEGABYTES,
                most(nodes, node -> node.get(Node.MEMORY).orElse(Memory.ZERO).bytes() / MEGABYTE)))
        .filter(size -> size.getValue() > 0)
        .map(size -> job.with(size.getKey(), size.getValue()));
  }

  private static long most(List<Node> nodes, ToLongFunction<Node> measure) {
    return nodes.stream().mapToLong(measure).max().orElse(0);
  }

  private static Stream<Sourced<Long>> aboutMaximum(Sourced<Long> most, long unit) {
    return Stream.of(most.map(it -> it / unit), most.map(it -> roundedUp(it, unit) + 1));
  }

  private static long roundedUp(long amount, long unit) {
    return -Math.floorDiv(-amount, unit);
  }

  private static Stream<Probe> asking(Probe job, Wish wish, Sourced<Long> amount) {
    return amount.value() > 0 && amount.value() < Integer.MAX_VALUE
        ? Stream.of(job.with(wish, amount.value()).trying(List.of(amount.origin())))
        : Stream.empty();
  }
}
