package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.qferry.model.request.Hosts;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Chooses among the nodes that have made an offer. */
final class NodeChooser {
  private final PlacementRequest ask;
  private final BitSet required;
  private final int tasks;

  NodeChooser(PlacementRequest ask, BitSet required, int tasks) {
    this.ask = ask;
    this.required = required;
    this.tasks = tasks;
  }

  /** Small offers can use up the nodes that a job may have, so on failure they are left out. */
  Optional<NodeSelection> choose(List<Offer> offers) {
    List<Offer> left = offers;
    while (left.size() >= ask.size().nodes().min()
        && new NodeSelection(ask, tasks).isCoveredBy(left)) {
      NodeSelection selection = fill(left);
      if (selection.isEnough()) {
        return Optional.of(selection);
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

  private NodeSelection fill(List<Offer> offers) {
    NodeSelection selection = new NodeSelection(ask, tasks);
    PlacementConstraints constraints = ask.constraints();
    boolean evenly =
        constraints.span() == PlacementConstraints.Span.SPREAD
            || (constraints.nodeChoice() == Placing.NodeChoice.LEAST_LOADED
                && !constraints.gpuAware());
    Consumer<Offer> add = evenly ? selection::addEvenly : selection::add;
    if (!required.isEmpty()) {
      offers.stream().filter(offer -> required.get(offer.index())).forEach(add);
    }
    if (constraints.span() == PlacementConstraints.Span.SPREAD) {
      long room = ask.size().counted() ? ask.size().nodes().max() : ask.size().aim();
      offers.stream()
          .filter(offer -> !selection.has(offer))
          .limit(Math.max(0, room - required.cardinality()))
          .forEach(add);
    } else if (constraints.span() == PlacementConstraints.Span.CONTIGUOUS
        || constraints.nodeChoice() == Placing.NodeChoice.BEST_FIT) {
      BestFit.fill(ask, selection, offers);
    } else {
      List<Offer> sorted = new ArrayList<>(offers);
      if (!isInOrderAsListed()) {
        sorted.sort(order());
      }
      for (int i = 0; i < sorted.size() && !selection.isFull(); i++) {
        if (selection.canUse(sorted.get(i))) {
          add.accept(sorted.get(i));
        }
      }
    }
    return selection;
  }

  private boolean isInOrderAsListed() {
    return ask.site().hasOneWeight()
        && ask.site().hasOneKindOfNode()
        && ask.part().hosts().preference().isEmpty()
        && ask.constraints().nodeOrder().isEmpty()
        && PlacementConstraints.fillsInTurn(ask.constraints().nodeChoice());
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
    for (Hosts.Rank rank : ask.constraints().nodeOrder()) {
      Comparator<Offer> least = by(rank.measure());
      byRank = byRank.thenComparing(rank.mostFirst() ? least.reversed() : least);
    }
    return switch (ask.constraints().nodeChoice()) {
      case BEST_FIT, IN_ORDER -> byRank;
      case SMALLEST_FIRST ->
          byRank
              .thenComparingInt(offer -> offer.machine().cpus())
              .thenComparingLong(offer -> offer.machine().memory())
              .thenComparingInt(offer -> offer.machine().gpus().size());
      case LEAST_LOADED ->
          ask.constraints().gpuAware()
              ? byRank.thenComparingDouble(o -> -(double) o.node.idleCpus() / o.machine().cpus())
              : Comparator.comparingInt(offer -> -offer.node.idleCpus());
    };
  }
}
