package org.qferry.scheduler.why;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.text.English;

/** Lists what could be changed in one chunk of a request. */
final class ChunkAdjustments {
  private final JobRequest job;
  private final int index;
  private final Chunk chunk;

  /** Ends the words of each change, if the job has several chunks. */
  private final String where;

  private final List<Adjustment> adjustments = new ArrayList<>();

  private ChunkAdjustments(JobRequest job, int index) {
    this.job = job;
    this.index = index;
    this.chunk = job.chunks().get(index);
    this.where = job.chunks().size() > 1 ? " in part " + (index + 1) : "";
  }

  static List<Adjustment> of(JobRequest job, int index) {
    ChunkAdjustments list = new ChunkAdjustments(job, index);
    list.wishes();
    list.amounts();
    return list.adjustments;
  }

  private void wishes() {
    List<Origin> from = chunk.origin(Chunk.FEATURES).stream().toList();
    for (String feature : chunk.list(Chunk.FEATURES)) {
      toggle("drop the feature " + feature, Adjustment.WISH, old -> without(feature, old), from);
    }
    drop(Chunk.HOST, "do not name the host", Adjustment.WISH / 2);
    if (chunk.has(Chunk.TASKS)) {
      drop(
          Chunk.NODES,
          "let its tasks spread over as many nodes as they need",
          Adjustment.OTHER_QUEUE * 2);
      drop(Chunk.TASKS_PER_NODE, "drop the count of tasks per node", Adjustment.OTHER_QUEUE * 2);
    }
  }

  private void amounts() {
    lowerNumber(Chunk.CPUS_PER_TASK, "CPU", " per task");
    lowerNumber(Chunk.TASKS_PER_NODE, "task", " per node");
    lowerCount(Chunk.TASKS, "task");
    lowerCount(Chunk.NODES, "node");
    lowerNumber(Chunk.GPUS, "GPU", " per node");
    lower(
        Chunk.MEMORY,
        Memory::megabytes,
        Memory::ofMegabytes,
        Adjustment::megabytes,
        " of memory per node");
    chunk.sourced(Chunk.NODES).filter(nodes -> !nodes.value().isExact()).ifPresent(this::fixNodes);
  }

  private void fixNodes(Sourced<Count> range) {
    int least = range.value().min();
    toggle(
        "ask for exactly " + English.counted(least, "node"),
        Adjustment.OTHER_QUEUE * 2,
        old -> old.with(Chunk.NODES, Count.exactly(least), Adjustment.ADVICE),
        List.of(range.origin()));
  }

  private static Chunk without(String feature, Chunk old) {
    List<String> rest =
        old.list(Chunk.FEATURES).stream().filter(name -> !name.equals(feature)).toList();
    return old.with(Chunk.FEATURES, rest, Adjustment.ADVICE);
  }

  private void drop(Key<Chunk, ?> key, String words, double loss) {
    chunk
        .origin(key)
        .ifPresent(
            from ->
                toggle(words, loss, old -> new Chunk(old.settings().without(key)), List.of(from)));
  }

  private void toggle(String words, double loss, UnaryOperator<Chunk> change, List<Origin> from) {
    adjustments.add(Adjustment.toggle(words + where, loss, request -> edit(request, change), from));
  }

  private void lowerNumber(Key<Chunk, Integer> key, String noun, String basis) {
    lower(key, n -> n, Long::intValue, n -> English.counted(n, noun), basis);
  }

  private void lowerCount(Key<Chunk, Count> key, String noun) {
    lower(key, Count::min, n -> Count.exactly(n.intValue()), n -> English.counted(n, noun), "");
  }

  private <T> void lower(
      Key<Chunk, T> key,
      ToLongFunction<T> read,
      Function<Long, T> write,
      LongFunction<String> print,
      String basis) {
    BiFunction<JobRequest, Long, JobRequest> turn =
        (request, to) -> edit(request, old -> old.with(key, write.apply(to), Adjustment.ADVICE));
    chunk
        .sourced(key)
        .map(
            asked ->
                Adjustment.amount(
                    read.applyAsLong(asked.value()),
                    print,
                    basis + where,
                    turn,
                    List.of(asked.origin())))
        .ifPresent(adjustments::add);
  }

  /** A job that gives no size of its own starts from its queue's default. */
  private JobRequest edit(JobRequest request, UnaryOperator<Chunk> change) {
    List<Chunk> chunks =
        new ArrayList<>(request.has(Resources.CHUNKS) ? request.chunks() : job.chunks());
    chunks.set(index, change.apply(chunks.get(index)));
    return request.with(Resources.CHUNKS, List.copyOf(chunks), Adjustment.ADVICE);
  }
}
