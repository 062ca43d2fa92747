package org.qferry.engine.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.qferry.engine.demand.Manner;
import org.qferry.model.request.Hosts;
import org.qferry.model.site.Placing;

/** Chooses among the nodes that have made an offer. */
final class NodeChooser {
  private final Ask ask;
  private final BitSet required;
  private final int tasks;

  NodeChooser(Ask ask, BitSet required, int tasks) {
    this.ask = ask;
    this.required = required;
    this.tasks = tasks;
  }

  /** Small offers can use up the nodes that a job may have, so on failure they are left out. */
  Optional<Basket> choose(List<Offer> offers) {
    List<Offer> left = offers;
    while (left.size() >= ask.size().nodes().min() && new Basket(ask, tasks).isCoveredBy(left)) {
      Basket basket = fill(left);
      if (basket.isEnough()) {
        return Optional.of(basket);
      }
      OptionalInt smallest =
          left.stream().filter(o -> !required.get(o.index())).mapToInt(o -> o.cpus).min();
      if (smallest.isEmpty()) {
        break;
      }
      left =
          left.stream()
              .filter(o -> required.get(o.index()) || o.cpus > smallest.getAsInt())
              .toList();
    }
    return Optional.empty();
  }

  private Basket fill(List<Offer> offers) {
    Basket basket = new Basket(ask, tasks);
    Manner manner = ask.manner();
    boolean evenly =
        manner.span() == Manner.Span.SPREAD
            || (manner.nodeChoice() == Placing.NodeChoice.LEAST_LOADED && !manner.gpuAware());
    Consumer<Offer> add = evenly ? basket::addEvenly : basket::add;
    if (!required.isEmpty()) {
      offers.stream().filter(offer -> required.get(offer.index())).forEach(add);
    }
    if (manner.span() == Manner.Span.SPREAD) {
      long room = ask.size().counted() ? ask.size().nodes().max() : ask.size().aim();
      offers.stream()
          .filter(offer -> !basket.has(offer))
          .limit(Math.max(0, room - required.cardinality()))
          .forEach(add);
    } else if (manner.span() == Manner.Span.CONTIGUOUS
        || manner.nodeChoice() == Placing.NodeChoice.BEST_FIT) {
      BestFit.fill(ask, basket, offers);
    } else {
      List<Offer> sorted = new ArrayList<>(offers);
      if (!isInOrderAsListed()) {
        sorted.sort(order());
      }
      for (int i = 0; i < sorted.size() && !basket.isFull(); i++) {
        if (basket.canUse(sorted.get(i))) {
          add.accept(sorted.get(i));
        }
      }
    }
    return basket;
  }

  private boolean isInOrderAsListed() {
    return ask.site().hasOneWeight()
        && ask.site().hasOneKindOfNode()
        && ask.part().hosts().preference().isEmpty()
        && ask.manner().nodeOrder().isEmpty()
        && Manner.fillsInTurn(ask.manner().nodeChoice());
  }

  private static Comparator<Offer> by(Hosts.Measure measure) {
    return switch (measure) {
      case CPUS -> Comparator.comparingInt(offer -> offer.machine().cpus());
      case FREE_CPUS -> Comparator.comparingInt(offer -> offer.node.idleCpus());
      case LOAD ->
          Comparator.comparingDouble(o -> -(double) o.node.idleCpus() / o.machine().cpus());
      case MEMORY -> Comparator.comparingLong(offer -> offer.machine().memory());
      case FREE_MEMORY -> Comparator.comparingLong(offer -> offer.node.freeMemory());
    };
  }

  private Comparator<Offer> order() {
    Comparator<Offer> byRank = Comparator.comparingLong(o -> ask.part().hosts().rank(o.machine()));
    for (Hosts.Rank rank : ask.manner().nodeOrder()) {
      Comparator<Offer> least = by(rank.measure());
      byRank = byRank.thenComparing(rank.mostFirst() ? least.reversed() : least);
    }
    return switch (ask.manner().nodeChoice()) {
      case BEST_FIT, IN_ORDER -> byRank;
      case SMALLEST_FIRST ->
          byRank
              .thenComparingInt(offer -> offer.machine().cpus())
              .thenComparingLong(offer -> offer.machine().memory())
              .thenComparingInt(offer -> offer.machine().gpus().size());
      case LEAST_LOADED ->
          ask.manner().gpuAware()
              ? byRank.thenComparingDouble(o -> -(double) o.node.idleCpus() / o.machine().cpus())
              : Comparator.comparingInt(offer -> -offer.node.idleCpus());
    };
  }
}
