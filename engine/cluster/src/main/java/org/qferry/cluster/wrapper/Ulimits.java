package org.qferry.cluster.wrapper;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.ProcessLimit;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.source.Key;

/** The limits that each of a job's processes gets from the kernel. */
final class Ulimits {
  /**
   * @param letter an option of {@code ulimit}; the smallest value for it counts
   */
  private record Rule(char letter, Key<JobRequest, ?> key) {}

  private static final List<Rule> RULES =
      Stream.concat(
              ProcessLimit.PLAIN.stream().map(limit -> new Rule(limit.letter(), limit.key())),
              Stream.of(
                  new Rule('d', Resources.MEMORY_PER_PROCESS),
                  new Rule('m', Resources.MEMORY_PER_PROCESS),
                  new Rule('m', Limits.RESIDENT_SIZE),
                  new Rule('v', Limits.VIRTUAL_MEMORY),
                  new Rule('v', Limits.VIRTUAL_MEMORY_PER_PROCESS),
                  new Rule('t', Limits.CPU_TIME),
                  new Rule('t', Limits.CPU_TIME_PER_PROCESS)))
          .toList();

  private Ulimits() {}

  /** Those that nothing but a limit makes true: memory for each process must also be reserved. */
  static Stream<Key<?, ?>> keys() {
    return RULES.stream()
        .<Key<?, ?>>map(Rule::key)
        .filter(key -> !key.equals(Resources.MEMORY_PER_PROCESS));
  }

  /** Pairs of an option of {@code ulimit} and its value. */
  static Stream<String> arguments(JobRequest request) {
    Map<Character, Long> smallest = new LinkedHashMap<>();
    for (Rule rule : RULES) {
      request
          .get(rule.key())
          .map(
              limit ->
                  limit instanceof Duration time ? time.toSeconds() : ((Memory) limit).kilobytes())
          .ifPresent(limit -> smallest.merge(rule.letter(), limit, Math::min));
    }
    return smallest.entrySet().stream()
        .flatMap(limit -> Stream.of("-" + limit.getKey(), limit.getValue().toString()));
  }

  /** Absent if there is a limit for each process, which then counts instead. */
  static Optional<Memory> wholeJobMemory(JobRequest request) {
    return request.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerJob whole
            && whole.amount().bytes() > 0
            && !request.has(Resources.MEMORY_PER_PROCESS)
        ? Optional.of(whole.amount())
        : Optional.empty();
  }
}
