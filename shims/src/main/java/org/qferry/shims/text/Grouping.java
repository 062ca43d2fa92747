package org.qferry.shims.text;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts a listing's items into groups. */
public final class Grouping {
  private Grouping() {}

  /** The groups come in the order of their first items. */
  public static <K, T> Map<K, List<T>> inOrder(Collection<T> items, Function<T, K> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
