package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Chooses nodes in runs of neighbours, so as to leave the largest gaps whole. */
final class BestFit {
  private final PlacementRequest ask;
  private final NodeSelection selection;
  private final List<Run> runs = new ArrayList<>();

  /**
   * Neighbouring nodes that all have something to offer.
   *
   * @param offers less those that are already in the selection
   * @param anchor where among them the first required node was, or -1
   */
  private record Run(List<Offer> offers, long rank, long cpus, int anchor) {}

  private BestFit(PlacementRequest ask, NodeSelection selection) {
    this.ask = ask;
    this.selection = selection;
  }

  /** The selection already holds the required nodes. */
  static void fill(PlacementRequest ask, NodeSelection selection, List<Offer> offers) {
    BestFit fit = new BestFit(ask, selection);
    fit.findRuns(offers);
    fit.takeRuns();
  }

  private void findRuns(List<Offer> offers) {
    int start = 0;
    for (int i = 1; i <= offers.size(); i++) {
      if (i == offers.size() || !areNeighbours(offers.get(i - 1), offers.get(i))) {
        addRun(offers.subList(start, i));
        start = i;
      }
    }
  }

  private boolean areNeighbours(Offer left, Offer right) {
    return left.index() + 1 == right.index() && rank(left) == rank(right);
  }

  /** Only a site that weighs GPUs still sees the nodes' weights at this stage. */
  private long rank(Offer offer) {
    boolean ranked =
        ask.constraints().gpuAware()
            && ask.constraints().span() != PlacementConstraints.Span.CONTIGUOUS;
    return ranked ? ask.part().hosts().rank(offer.machine()) : 0;
  }

  private void addRun(List<Offer> neighbours) {
    List<Offer> open = new ArrayList<>();
    int anchor = -1;
    for (Offer offer : neighbours) {
      if (!selection.has(offer)) {
        open.add(offer);
      } else if (anchor < 0) {
        anchor = open.size();
      }
    }
    runs.add(new Run(open, rank(neighbours.get(0)), NodeSelection.cpusOf(open), anchor));
  }

  private void takeRuns() {
    if (ask.constraints().span() == PlacementConstraints.Span.CONTIGUOUS) {
      boolean anchored = !selection.picks().isEmpty();
      boolean split = runs.stream().filter(run -> run.anchor() >= 0).count() > 1;
      runs.removeIf(run -> split || !isEnough(run) || (anchored && run.anchor() < 0));
    }
    while (!selection.isFull() && !runs.isEmpty()) {
      take(runs.remove(bestRun()));
      if (ask.constraints().span() == PlacementConstraints.Span.CONTIGUOUS) {
        return;
      }
    }
  }

  private int bestRun() {
    int best = 0;
    for (int i = 1; i < runs.size(); i++) {
      best = isBetter(runs.get(i), runs.get(best)) ? i : best;
    }
    return best;
  }

  /**
   * A run with a required node; else the lightest; else the least that is enough; else the most.
   */
  private boolean isBetter(Run run, Run best) {
    if ((run.anchor() >= 0) != (best.anchor() >= 0)) {
      return run.anchor() >= 0;
    }
    if (run.rank() != best.rank()) {
      return run.rank() < best.rank();
    }
    // Slurm lets a later run with more CPUs but too few nodes displace one that is enough.
    return isEnough(run) ? !isEnough(best) || run.cpus() < best.cpus() : run.cpus() > best.cpus();
  }

  private boolean isEnough(Run run) {
    return run.offers().size() >= selection.nodesLacking() && selection.isCoveredBy(run.offers());
  }

  private void take(Run run) {
    List<Offer> offers = run.offers();
    if (run.anchor() >= 0) {
      List<Offer> below = new ArrayList<>(offers.subList(0, run.anchor()));
      Collections.reverse(below);
      selection.addInOrder(offers.subList(run.anchor(), offers.size()));
      selection.addInOrder(below);
      return;
    }
    Offer tightest = selection.nodesWanted() <= 1 ? tightest(offers) : null;
    selection.addInOrder(tightest == null ? offers : List.of(tightest));
  }

  /** The smallest offer that completes the job by itself; the first, on a tie. */
  private @Nullable Offer tightest(List<Offer> offers) {
    Offer best = null;
    for (Offer offer : offers) {
      if ((best == null || offer.cpus < best.cpus) && selection.isCoveredBy(List.of(offer))) {
        best = offer;
      }
    }
    return best;
  }
}
