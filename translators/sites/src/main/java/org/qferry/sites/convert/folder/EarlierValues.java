package org.qferry.sites.convert.folder;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the report of an earlier conversion says that it read and wrote. */
final class EarlierValues {
  private final Set<String> words = new HashSet<>();
  private final Map<List<String>, Set<String>> bySubjectAndKey = new HashMap<>();

  void read(String subject, String name, String value) {
    words.addAll(List.of(subject, name + "=" + value));
    words.addAll(List.of(value.split("[,\\s]+", -1)));
  }

  /**
   * @param subject of its line; empty if that is not known
   */
  void wrote(String subject, String pair) {
    words.add(pair);
    bySubjectAndKey
        .computeIfAbsent(List.of(subject, Statements.key(pair)), unused -> new HashSet<>())
        .add(pair);
  }

  /** The pairs of this key that the report has for a line. None if it does not say. */
  Set<String> pairs(String subject, String key) {
    return bySubjectAndKey.getOrDefault(List.of(subject.equals(key) ? "" : subject, key), Set.of());
  }

  boolean has(String word) {
    return words.contains(word);
  }
}
