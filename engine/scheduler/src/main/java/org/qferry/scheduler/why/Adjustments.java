package org.qferry.scheduler.why;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.NodeRequirements;

/** Lists what could be changed in a request. */
final class Adjustments {

  private final JobRequest job;
  private final Origins origins;
  private final List<Adjustment> adjustments = new ArrayList<>();

  private Adjustments(Origins origins) {
    this.origins = origins;
    job = origins.job();
  }

  /** Those that can be turned together. */
  static List<Adjustment> of(Origins origins) {
    Adjustments list = new Adjustments(origins);
    list.manners();
    list.wishes();
    for (int index = 0; index < list.job.chunks().size(); index++) {
      list.adjustments.addAll(ChunkAdjustments.of(list.job, index));
    }
    list.memory();
    list.gpus();
    list.times();
    return list.adjustments.stream()
        .filter(adjustment -> adjustment.now() > adjustment.least())
        .toList();
  }

  /** One for each queue that the job could be sent to. */
  static List<Adjustment> queues(Origins origins) {
    return origins.site().queues().stream()
        .filter(queue -> !origins.queue().map(Queue::name).equals(Optional.of(queue.name())))
        .map(
            queue ->
                Adjustment.toggle(
                    "use queue " + queue.name(),
                    Adjustment.OTHER_QUEUE,
                    j -> j.with(Labels.QUEUES, List.of(queue.name()), Adjustment.ADVICE),
                    origins.of(Labels.QUEUES)))
        .toList();
  }

  private void manners() {
    boolean inherited =
        job.origin(Layout.HINT).filter(Origin.Variable.class::isInstance).isPresent();
    drop(
        Layout.HINT,
        inherited ? "unset the variable that gives the hint" : "drop the hint",
        Adjustment.CONSTRAINTS);
    drop(Layout.THREADS_PER_CORE, "drop the limit on threads per core", Adjustment.CONSTRAINTS);
    drop(Layout.TASKS_PER_CORE, "drop the limit on tasks per core", Adjustment.CONSTRAINTS);
    drop(Layout.TASKS_PER_SOCKET, "drop the limit on tasks per socket", Adjustment.CONSTRAINTS);
    drop(Layout.CORES_PER_SOCKET, "drop the count of cores per socket", Adjustment.CONSTRAINTS);
    drop(Layout.SOCKETS_PER_NODE, "drop the count of sockets per node", Adjustment.CONSTRAINTS);
    drop(Layout.CONTIGUOUS, "do not ask for neighbouring nodes", Adjustment.CONSTRAINTS);
    if (!origins.gpus().isEmpty()) {
      adjustments.add(
          Adjustment.toggle(
              "let it use cores away from its GPUs",
              Adjustment.CONSTRAINTS,
              j -> j.with(Layout.BIND_TO_GPUS, false, Adjustment.ADVICE),
              origins.of(Layout.BIND_TO_GPUS)));
    }
    if (origins.site().get(Placing.UNIT).equals(Optional.of(Placing.Unit.SOCKET))) {
      adjustments.add(
          Adjustment.toggle(
              "fill one socket before the next",
              Adjustment.CONSTRAINTS,
              j -> j.with(Layout.OVER_SOCKETS, Layout.Distribution.BLOCK, Adjustment.ADVICE),
              origins.of(Layout.OVER_SOCKETS)));
    }
  }

  private void wishes() {
    drop(Resources.SHARING, "drop its rule on sharing nodes", Adjustment.WISH / 2);
    drop(Hosts.REQUIRED, "do not name its hosts", Adjustment.WISH / 2);
    drop(Hosts.EXCLUDED, "exclude no hosts", Adjustment.WISH);
    drop(Hosts.CANDIDATES, "do not list the hosts that it may use", Adjustment.WISH / 2);
    drop(Hosts.SELECTION, "drop its selection of nodes", Adjustment.WISH);
    drop(Resources.TEMPORARY_DISK, "do not ask for temporary disk", Adjustment.WISH);
    drop(Resources.COUNTED, "do not ask for licences or counted resources", 1);
    drop(Hosts.ARCH, "do not ask for an arch", Adjustment.WISH);
    if (job.has(Hosts.ARCH)) {
      origins.site().nodes().stream()
          .flatMap(node -> node.get(Node.ARCH).stream())
          .distinct()
          .forEach(
              arch ->
                  adjustments.add(
                      Adjustment.toggle(
                          "ask for the arch " + arch,
                          Adjustment.WISH,
                          j -> j.with(Hosts.ARCH, arch, Adjustment.ADVICE),
                          origins.of(Hosts.ARCH))));
    }
  }

  private void drop(Key<JobRequest, ?> key, String words, double loss) {
    if (job.has(key)) {
      adjustments.add(Adjustment.toggle(words, loss, j -> j.without(key), origins.of(key)));
    }
  }

  private <T> void lower(
      Key<JobRequest, T> key,
      ToLongFunction<T> read,
      Function<Long, T> write,
      LongFunction<String> print,
      String what) {
    job.get(key)
        .ifPresent(
            asked ->
                adjustments.add(
                    Adjustment.amount(
                        read.applyAsLong(asked),
                        print,
                        what,
                        (j, to) -> j.with(key, write.apply(to), Adjustment.ADVICE),
                        origins.of(key))));
  }

  private void lowerSize(Key<JobRequest, Memory> key, String what) {
    lower(key, Memory::megabytes, Memory::ofMegabytes, Adjustment::megabytes, what);
  }

  private void memory() {
    MemoryRequest asked = job.get(Resources.MEMORY).orElse(null);
    Memory amount = asked == null ? null : asked.size().orElse(null);
    if (asked != null && amount != null) {
      String basis = " of memory per " + asked.basis().replace("cpu", "CPU").replace("gpu", "GPU");
      lower(
          Resources.MEMORY,
          same -> amount.megabytes(),
          to -> resized(asked, Memory.ofMegabytes(to)),
          Adjustment::megabytes,
          basis);
    } else if (asked != null
        || (origins.site().is(Placing.ALL_MEMORY_BY_DEFAULT)
            && NodeRequirements.memoryOrigin(job, job.chunks().get(0)).isEmpty())) {
      long most =
          origins.site().nodes().stream()
              .flatMap(node -> node.get(Node.MEMORY).stream())
              .mapToLong(Memory::megabytes)
              .max()
              .orElse(0);
      adjustments.add(
          new Adjustment(
              most + 1,
              1,
              (j, to) ->
                  j.with(
                      Resources.MEMORY,
                      new MemoryRequest.PerNode(Memory.ofMegabytes(to)),
                      Adjustment.ADVICE),
              to ->
                  "ask for at most "
                      + Adjustment.megabytes(to)
                      + " of memory per node instead of all of it",
              to -> Adjustment.OTHER_QUEUE / 2,
              origins.of(Resources.MEMORY)));
    }
    lowerSize(Resources.MEMORY_PER_PROCESS, " of memory per process");
    lowerSize(Limits.VIRTUAL_MEMORY, " of virtual memory");
    lowerSize(Limits.RESIDENT_SIZE, " as its limit on resident size");
  }

  private static MemoryRequest resized(MemoryRequest asked, Memory amount) {
    if (asked instanceof MemoryRequest.PerJob) {
      return new MemoryRequest.PerJob(amount);
    } else if (asked instanceof MemoryRequest.PerCpu) {
      return new MemoryRequest.PerCpu(amount);
    }
    return asked instanceof MemoryRequest.PerGpu
        ? new MemoryRequest.PerGpu(amount)
        : new MemoryRequest.PerNode(amount);
  }

  private void gpus() {
    List<GpuRequest> asked = job.list(Resources.GPUS);
    if (asked.size() == 1) {
      GpuRequest only = asked.get(0);
      adjustments.add(
          Adjustment.amount(
              only.count(),
              n -> Amounts.of(n, "GPU"),
              " per " + only.per().name().toLowerCase(Locale.ROOT),
              (j, to) -> editGpus(j, r -> new GpuRequest(to.intValue(), r.per(), r.type())),
              origins.of(Resources.GPUS)));
    }
    if (asked.stream().anyMatch(request -> request.type().isPresent())) {
      adjustments.add(
          Adjustment.toggle(
              "accept GPUs of any type",
              Adjustment.WISH / 2,
              j -> editGpus(j, r -> new GpuRequest(r.count(), r.per(), Optional.empty())),
              origins.of(Resources.GPUS)));
    }
    lower(Resources.CPUS_PER_GPU, n -> n, Long::intValue, n -> Amounts.of(n, "CPU"), " per GPU");
    lower(Layout.MIN_CPUS_PER_NODE, n -> n, Long::intValue, n -> Amounts.of(n, "CPU"), " per node");
  }

  private JobRequest editGpus(JobRequest request, UnaryOperator<GpuRequest> change) {
    List<GpuRequest> gpus =
        request.has(Resources.GPUS) ? request.list(Resources.GPUS) : job.list(Resources.GPUS);
    return request.with(Resources.GPUS, gpus.stream().map(change).toList(), Adjustment.ADVICE);
  }

  private void times() {
    LongFunction<String> print = minutes -> Amounts.of(Duration.ofMinutes(minutes));
    ToLongFunction<Duration> minutes = time -> time.plusSeconds(59).toMinutes();
    lower(Limits.WALLTIME, minutes, Duration::ofMinutes, print, " of walltime");
    lower(Limits.CPU_TIME, minutes, Duration::ofMinutes, print, " of CPU time");
    if (!job.has(Limits.WALLTIME)) {
      adjustments.add(
          new Adjustment(
              Duration.ofDays(365).toMinutes(),
              1,
              (j, to) -> j.with(Limits.WALLTIME, Duration.ofMinutes(to), Adjustment.ADVICE),
              to -> "give it a walltime of at most " + print.apply(to),
              to -> Adjustment.OTHER_QUEUE / 2,
              List.of()));
    }
  }
}
