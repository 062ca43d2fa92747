package org.qferry.model.source;

import java.util.List;
import java.util.Optional;

/** Something described by {@link Settings}, which can be asked for them directly. */
public interface HasSettings<O> {
  Settings<O> settings();

  default <T> Optional<Sourced<T>> sourced(Key<O, T> key) {
    return settings().sourced(key);
  }

  default <T> Optional<T> get(Key<O, T> key) {
    return sourced(key).map(Sourced::value);
  }

  default Optional<Origin> origin(Key<O, ?> key) {
    return sourced(key).map(Sourced::origin);
  }

  default boolean has(Key<O, ?> key) {
    return sourced(key).isPresent();
  }

  /** A switch, which is off unless set. */
  default boolean is(Key<O, Boolean> key) {
    return get(key).orElse(false);
  }

  /** A list, which is empty unless set. */
  default <T> List<T> list(Key<O, List<T>> key) {
    return get(key).orElse(List.of());
  }
}
