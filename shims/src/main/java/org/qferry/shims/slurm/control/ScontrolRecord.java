package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;

/** One entry of {@code scontrol show}: lines of {@code Key=value}. */
class ScontrolRecord {
  private final List<String> lines = new ArrayList<>();

  /** The line is left out if one of its values is an empty Optional. */
  void add(String layout, Object... values) {
    List<?> known =
        Stream.of(values)
            .flatMap(
                value -> value instanceof Optional<?> maybe ? maybe.stream() : Stream.of(value))
            .toList();
    if (known.size() == values.length) {
      lines.add(Text.format(layout, known.toArray()));
    }
  }

  void print(ShimCall call) {
    call.println(
        call.has("--oneliner") ? String.join(" ", lines) : String.join("\n   ", lines) + "\n");
  }
}
