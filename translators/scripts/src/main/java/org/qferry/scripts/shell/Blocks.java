package org.qferry.scripts.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Numbers the branches, loops and functions of a script as their keywords go by. */
final class Blocks {
  private final Deque<Integer> open = new ArrayDeque<>();
  private final Map<Integer, Definition> bodies = new HashMap<>();
  private int last;

  /**
   * @param start the offset of its name
   */
  record Definition(String function, int start) {}

  int current() {
    return open.isEmpty() ? 0 : open.peek();
  }

  /** For one command that may be passed over, as after {@code &&}. */
  int fresh() {
    return ++last;
  }

  /** The next block is this function's body. */
  void define(String function, int offset) {
    bodies.put(last + 1, new Definition(function, offset));
  }

  /** If the current block is a function's body. */
  Optional<Definition> definition() {
    return Optional.ofNullable(bodies.get(current()));
  }

  /** Whether a function has been named, and its body is still to come. */
  boolean awaitsBody() {
    return bodies.containsKey(last + 1);
  }

  /** Takes the first word of each command, keyword or not. */
  void see(String word) {
    switch (word) {
      case "then", "do", "{", "case", "foreach", "switch" -> open.push(fresh());
      case "else", ";;", "breaksw" -> {
        open.poll();
        open.push(fresh());
      }
      case "elif", "fi", "done", "}", "esac", "endif", "end", "endsw" -> open.poll();
      default -> {}
    }
  }
}
