package org.qferry.model.source;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, typed map from {@link Key}s to values with their origins.
 *
 * <p>Jobs and sites are kept so, and not as records of optional fields, because what is set can
 * then be listed: whoever acts on them names the keys that it handled, and the rest is reported
 * rather than lost. Precedence is {@link #overlaidWith} for every key alike.
 */
public final class Settings<O> implements HasSettings<O> {
  private final Map<Key<O, ?>, Sourced<?>> values;

  private Settings(Map<Key<O, ?>, Sourced<?>> values) {
    this.values = values;
  }

  public static <O> Settings<O> none() {
    return new Settings<>(Map.of());
  }

  public static <O, T> Settings<O> of(Key<O, T> key, T value, Origin origin) {
    return new Settings<>(Map.of(key, new Sourced<>(value, origin)));
  }

  @Override
  public Settings<O> settings() {
    return this;
  }

  @Override
  @SuppressWarnings("unchecked") // a value gets in only under a key of its type
  public <T> Optional<Sourced<T>> sourced(Key<O, T> key) {
    return Optional.ofNullable((Sourced<T>) values.get(key));
  }

  /** Everything that is set, in the order in which it was first set. */
  public Map<Key<O, ?>, Sourced<?>> entries() {
    return Collections.unmodifiableMap(values);
  }

  public Set<Key<O, ?>> keys() {
    return entries().keySet();
  }

  public <T> Settings<O> with(Key<O, T> key, T value, Origin origin) {
    return overlaidWith(of(key, value, origin));
  }

  public <T> Settings<O> withDefault(Key<O, T> key, T value, Origin origin) {
    return has(key) ? this : with(key, value, origin);
  }

  public Settings<O> without(Key<O, ?> key) {
    Map<Key<O, ?>, Sourced<?>> rest = new LinkedHashMap<>(values);
    rest.remove(key);
    return new Settings<>(rest);
  }

  /** These settings, except where {@code stronger} has its own. */
  public Settings<O> overlaidWith(Settings<O> stronger) {
    Map<Key<O, ?>, Sourced<?>> both = new LinkedHashMap<>(values);
    both.putAll(stronger.values);
    return new Settings<>(both);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings<?> that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.entrySet().stream()
        .map(e -> e.getKey() + "=" + e.getValue().value())
        .collect(joining(", ", "{", "}"));
  }
}
