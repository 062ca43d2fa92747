package org.qferry.slurm.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/**
 * Where Slurm has parted from what convert made of the old site. There Slurm's value counts.
 * Elsewhere the old one does, which says the same more exactly, and in its owner's words.
 *
 * @param converted what convert made of something
 * @param live what Slurm holds of it
 */
record Drift<O>(Settings<O> converted, Settings<O> live) {
  /** Values are compared as text, since those inside them have origins. */
  boolean in(Key<O, ?> key) {
    return !converted.get(key).map(Drift::text).equals(live.get(key).map(Drift::text));
  }

  private static String text(Object value) {
    return value instanceof Map<?, ?> map ? new TreeMap<>(map).toString() : value.toString();
  }

  /** Keys that mean something only together are all taken from Slurm, or none. */
  Settings<O> follow(Settings<O> old, List<? extends Key<O, ?>> together) {
    Settings<O> merged = old;
    if (together.stream().anyMatch(this::in)) {
      for (Key<O, ?> key : together) {
        merged = copy(key, merged);
      }
    }
    return merged;
  }

  Settings<O> followEach(Settings<O> old, List<? extends Key<O, ?>> keys) {
    Settings<O> merged = old;
    for (Key<O, ?> key : keys) {
      merged = follow(merged, List.of(key));
    }
    return merged;
  }

  private <T> Settings<O> copy(Key<O, T> key, Settings<O> into) {
    return set(into, key, live.get(key));
  }

  /** As Slurm's, unless it is so already. */
  static <O, T> Settings<O> set(Settings<O> settings, Key<O, T> key, Optional<T> value) {
    return value.equals(settings.get(key))
        ? settings
        : value
            .map(it -> settings.with(key, it, SlurmPolicy.SLURM))
            .orElseGet(() -> settings.without(key));
  }
}
