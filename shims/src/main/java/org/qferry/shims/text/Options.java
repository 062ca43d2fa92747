package org.qferry.shims.text;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What an {@link OptionTable} found. */
public record Options(Map<String, List<String>> given, List<String> operands) {
  public boolean has(String name) {
    return given.containsKey(name);
  }

  public boolean hasAny(String... names) {
    for (String name : names) {
      if (has(name)) {
        return true;
      }
    }
    return false;
  }

  /** The last, if it was given twice. */
  public Optional<String> value(String name) {
    return Optional.ofNullable(given.get(name)).map(values -> values.get(values.size() - 1));
  }

  /** The value cut at its commas. None if the option was not given. */
  public List<String> items(String name) {
    return value(name).stream()
        .flatMap(list -> Stream.of(list.split(",")))
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** For a filter: true if the option was not given, or lists this. */
  public boolean allows(String name, String item) {
    return !has(name) || items(name).contains(item);
  }
}
