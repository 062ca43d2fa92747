package org.qferry.scripts.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Numbers the branches, loops and functions of a script as their keywords go by. */
final class Blocks {
  private final Deque<Integer> open = new ArrayDeque<>();
  private final Map<String, ShellSyntax.Range> functions = new HashMap<>();
  private final Map<Integer, String> bodies = new HashMap<>();
  private int last;

  int current() {
    return open.isEmpty() ? 0 : open.peek();
  }

  /** For one command that may be passed over, as after {@code &&}. */
  int fresh() {
    return ++last;
  }

  /** The next block is this function's body. */
  void define(String function, int offset) {
    functions.put(function, new ShellSyntax.Range(offset, Integer.MAX_VALUE));
    bodies.put(last + 1, function);
  }

  boolean isFunctionBody() {
    return bodies.containsKey(current());
  }

  Map<String, ShellSyntax.Range> functions() {
    return functions;
  }

  /** Takes the first word of each command, keyword or not. */
  void see(String word, int offset) {
    switch (word) {
      case "then", "do", "{", "case", "foreach", "switch" -> open.push(fresh());
      case "else", ";;", "breaksw" -> {
        open.poll();
        open.push(fresh());
      }
      case "elif", "fi", "done", "}", "esac", "endif", "end", "endsw" -> {
        String function = bodies.get(current());
        if (function != null) {
          functions.computeIfPresent(
              function, (name, body) -> new ShellSyntax.Range(body.start(), offset));
        }
        open.poll();
      }
      default -> {}
    }
  }
}
