package org.qferry.scripts.shell;

import java.util.ArrayDeque;
import java.util.Deque;

/** Numbers the branches, loops and functions of a script as their keywords go by. */
final class Blocks {
  private final Deque<Integer> open = new ArrayDeque<>();
  private int last;

  int current() {
    return open.isEmpty() ? 0 : open.peek();
  }

  /** For one command that may be passed over, as after {@code &&}. */
  int fresh() {
    return ++last;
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
