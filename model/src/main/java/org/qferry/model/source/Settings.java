package org.qferry.model.source;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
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
  // Every waiting job holds a few of these, each of a dozen keys. Two arrays take a seventh of the
  // memory of a hash map, and at that size are as quick to search and far quicker to copy.
  private final Key<?, ?>[] keys;
  private final Sourced<?>[] values;

  private Settings(Key<?, ?>[] keys, Sourced<?>[] values) {
    this.keys = keys;
    this.values = values;
  }

  public static <O> Settings<O> none() {
    return new Settings<>(new Key<?, ?>[0], new Sourced<?>[0]);
  }

  public static <O, T> Settings<O> of(Key<O, T> key, T value, Origin origin) {
    return new Settings<>(new Key<?, ?>[] {key}, new Sourced<?>[] {new Sourced<>(value, origin)});
  }

  @Override
  public Settings<O> settings() {
    return this;
  }

  @Override
  @SuppressWarnings("unchecked") // a value gets in only under a key of its type
  public <T> Optional<Sourced<T>> sourced(Key<O, T> key) {
    int at = placeOf(key);
    return at < 0 ? Optional.empty() : Optional.of((Sourced<T>) values[at]);
  }

  /** Everything that is set, in the order in which it was first set. */
  @SuppressWarnings("unchecked") // only keys of O get in
  public Map<Key<O, ?>, Sourced<?>> entries() {
    Map<Key<O, ?>, Sourced<?>> entries = new LinkedHashMap<>();
    for (int at = 0; at < keys.length; at++) {
      entries.put((Key<O, ?>) keys[at], values[at]);
    }
    return Collections.unmodifiableMap(entries);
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
    int at = placeOf(key);
    return at < 0 ? this : new Settings<>(allBut(at, keys), allBut(at, values));
  }

  /** These settings, except where {@code stronger} has its own. */
  public Settings<O> overlaidWith(Settings<O> stronger) {
    int size = keys.length;
    for (Key<?, ?> key : stronger.keys) {
      size += placeOf(key) < 0 ? 1 : 0;
    }
    Key<?, ?>[] bothKeys = size == keys.length ? keys : Arrays.copyOf(keys, size);
    Sourced<?>[] bothValues = Arrays.copyOf(values, size);
    int end = keys.length;
    for (int theirs = 0; theirs < stronger.keys.length; theirs++) {
      int at = placeOf(stronger.keys[theirs]);
      if (at < 0) {
        at = end++;
        bothKeys[at] = stronger.keys[theirs];
      }
      bothValues[at] = stronger.values[theirs];
    }
    return new Settings<>(bothKeys, bothValues);
  }

  /** The order of the keys makes no difference. */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Settings<?> that) || keys.length != that.keys.length) {
      return false;
    }
    for (int at = 0; at < keys.length; at++) {
      int theirs = that.placeOf(keys[at]);
      if (theirs < 0 || !values[at].equals(that.values[theirs])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int sum = 0;
    for (int at = 0; at < keys.length; at++) {
      sum += keys[at].hashCode() ^ values[at].hashCode();
    }
    return sum;
  }

  @Override
  public String toString() {
    return entries().entrySet().stream()
        .map(e -> e.getKey() + "=" + e.getValue().value())
        .collect(joining(", ", "{", "}"));
  }

  /** Negative if the key is not set. */
  private int placeOf(Key<?, ?> key) {
    for (int at = 0; at < keys.length; at++) {
      if (keys[at] == key) {
        return at;
      }
    }
    return -1;
  }

  private static <T> T[] allBut(int at, T[] all) {
    T[] rest = Arrays.copyOf(all, all.length - 1);
    System.arraycopy(all, at + 1, rest, at, rest.length - at);
    return rest;
  }
}
