package org.qferry.model.text;

import java.util.List;

/**
 * A pattern in which {@code *} stands for any text, and all else for itself. It never backtracks.
 */
public final class Wildcard {
  private final List<String> parts;

  public Wildcard(String pattern) {
    this.parts = List.of(pattern.split("\\*", -1));
  }

  public boolean matches(String name) {
    String first = parts.get(0);
    if (parts.size() == 1 || !name.startsWith(first)) {
      return name.equals(first);
    }
    int at = first.length();
    for (String part : parts.subList(1, parts.size() - 1)) {
      int found = name.indexOf(part, at);
      if (found < 0) {
        return false;
      }
      at = found + part.length();
    }
    return name.substring(at).endsWith(parts.get(parts.size() - 1));
  }
}
