package org.qferry.scripts.pipeline;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.text.Script;

/**
 * The calls and job scripts that stay as they are. Leaving one leaves all that is tied to it, so
 * nothing is ever half translated.
 */
final class LeftParts {
  /**
   * @param part the call or script with which it began
   */
  record Cause(Object part, Span place, String reason) {}

  private final Map<Object, List<Object>> ties = new HashMap<>();
  private final Map<Object, Cause> causes = new HashMap<>();

  /** If the first is left, so is the second. */
  void follow(Object first, Object second) {
    ties.computeIfAbsent(first, any -> new ArrayList<>()).add(second);
    causeFor(first).ifPresent(cause -> spread(second, cause));
  }

  void tie(Object one, Object other) {
    follow(one, other);
    follow(other, one);
  }

  void leave(OldCall call, String reason) {
    spread(call, new Cause(call, call.place(), reason));
  }

  void leave(Script script, String reason) {
    spread(script, new Cause(script, script.place(0, 0), reason));
  }

  /** For the sake of a call that is left. */
  void leave(Script script, Span place, String reason) {
    spread(script, new Cause(place, place, reason));
  }

  boolean has(Object part) {
    return causes.containsKey(part);
  }

  int count() {
    return causes.size();
  }

  /** In words that follow "is left as it is: ". */
  Optional<String> reasonFor(Object part) {
    return causeFor(part)
        .map(
            cause ->
                cause.part.equals(part)
                    ? cause.reason
                    : "it goes with %s:%d, where %s"
                        .formatted(cause.place.path(), cause.place.line(), cause.reason));
  }

  private Optional<Cause> causeFor(Object part) {
    return Optional.ofNullable(causes.get(part));
  }

  private void spread(Object start, Cause cause) {
    Deque<Object> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      Object part = open.remove();
      if (causes.putIfAbsent(part, cause) == null) {
        open.addAll(ties.getOrDefault(part, List.of()));
      }
    }
  }
}
