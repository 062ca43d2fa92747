package org.qferry.cluster.wrapper;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.source.Key;

/** The limits that each of a job's processes gets from the kernel. */
final class ProcessLimits {
  private ProcessLimits() {}

  /** Pairs of an option of {@code ulimit} and its value. */
  static List<String> ulimitArguments(JobRequest request) {
    List<String> arguments = new ArrayList<>();
    BiConsumer<String, List<Key<JobRequest, Memory>>> size =
        (option, keys) ->
            smallest(request, keys)
                .ifPresent(
                    limit -> arguments.addAll(List.of(option, Long.toString(limit.kilobytes()))));
    size.accept("-d", List.of(Limits.DATA_SIZE, Resources.MEMORY_PER_PROCESS));
    size.accept("-m", List.of(Limits.RESIDENT_SIZE, Resources.MEMORY_PER_PROCESS));
    size.accept("-v", List.of(Limits.VIRTUAL_MEMORY, Limits.VIRTUAL_MEMORY_PER_PROCESS));
    size.accept("-s", List.of(Limits.STACK_SIZE));
    size.accept("-c", List.of(Limits.CORE_FILE_SIZE));
    size.accept("-f", List.of(Limits.FILE_SIZE));
    smallest(request, List.of(Limits.CPU_TIME, Limits.CPU_TIME_PER_PROCESS))
        .ifPresent(limit -> arguments.addAll(List.of("-t", Long.toString(limit.toSeconds()))));
    return arguments;
  }

  /** Absent if there is a limit for each process, which then counts instead. */
  static Optional<Memory> wholeJobMemory(JobRequest request) {
    return request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerJob whole
            && whole.amount().bytes() > 0
            && !request.has(Resources.MEMORY_PER_PROCESS)
        ? Optional.of(whole.amount())
        : Optional.empty();
  }

  private static <T extends Comparable<T>> Optional<T> smallest(
      JobRequest request, List<Key<JobRequest, T>> keys) {
    return keys.stream().map(request::get).flatMap(Optional::stream).min(Comparator.naturalOrder());
  }
}
