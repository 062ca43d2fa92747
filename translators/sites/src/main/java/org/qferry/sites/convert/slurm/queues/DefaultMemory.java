package org.qferry.sites.convert.slurm.queues;

import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** The memory that a queue gives a job that asks for none, on one of Slurm's two bases. */
record DefaultMemory(long megabytes, boolean perCpu, Origin origin) {
  /** Also rules on whatever of the queue's defaults for memory does not carry over. */
  static Optional<DefaultMemory> of(Output out, Machines machines, Queue queue) {
    JobRequest defaults = QueueTerms.defaults(out.site(), queue);
    Optional<DefaultMemory> whole = defaults.sourced(Resources.MEMORY).flatMap(DefaultMemory::of);
    Optional<DefaultMemory> each =
        defaults
            .sourced(Resources.MEMORY_PER_PROCESS)
            .map(size -> new DefaultMemory(size.value().megabytes(), true, size.origin()));
    if (!machines.tracksMemory()) {
      Stream.of(whole, each)
          .flatMap(Optional::stream)
          .forEach(
              usual ->
                  out.dropped(
                      usual.origin(),
                      Machines.MEMORY_UNKNOWN,
                      "Add the nodes' memory, and convert again."));
      return Optional.empty();
    }
    if (whole.isPresent() && each.isPresent()) {
      out.approximated(
          whole.get().origin(),
          "a partition has one default for memory, and that for each process is used",
          Outcome.ADMISSION,
          Outcome.DEFAULTS);
    }
    boolean oneNode =
        QueueTerms.maximum(out.site(), queue).get(Bounds.NODES).equals(Optional.of(1));
    if (!oneNode && defaults.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerJob) {
      out.approximated(
          whole.orElseThrow().origin(),
          "a job gets it on each of its nodes, not on all of them together",
          Outcome.ADMISSION,
          Outcome.DEFAULTS);
    }
    return each.or(() -> whole);
  }

  private static Optional<DefaultMemory> of(Sourced<MemoryRequest> request) {
    MemoryRequest basis = request.value();
    return basis
        .size()
        .filter(size -> !(basis instanceof MemoryRequest.PerGpu))
        .map(
            size ->
                new DefaultMemory(
                    size.megabytes(), basis instanceof MemoryRequest.PerCpu, request.origin()));
  }
}
