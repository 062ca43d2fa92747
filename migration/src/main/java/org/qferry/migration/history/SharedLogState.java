package org.qferry.migration.history;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the readers of all the files have in common. */
final class SharedLogState {
  private final Map<Object, Object> values = new HashMap<>();
  private final Map<String, Long> guesses = new TreeMap<>();
  private History.@Nullable Machine machine;

  /** The first value that was equal to this one, so that a million jobs hold a few thousand. */
  @SuppressWarnings("unchecked") // a value is filed under itself
  <T> T one(T value) {
    return (T) values.computeIfAbsent(value, first -> first);
  }

  void guess(String what) {
    guesses.merge(what, 1L, Long::sum);
  }

  Map<String, Long> guesses() {
    return guesses;
  }

  /** Of several statements, the largest counts. */
  void machineHas(int nodes, int cpus) {
    machine =
        machine == null
            ? new History.Machine(nodes, cpus)
            : new History.Machine(Math.max(nodes, machine.nodes()), Math.max(cpus, machine.cpus()));
  }

  Optional<History.Machine> machine() {
    return Optional.ofNullable(machine);
  }
}
