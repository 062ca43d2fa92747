package org.qferry.dialects.script;

import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;

/** A submit command's arguments, told apart but not yet read. */
public record CommandLine(List<GivenOption> options, List<Bytes> operands, List<Mistake> mistakes) {
  public static final CommandLine EMPTY = new CommandLine(List.of(), List.of(), List.of());

  public boolean has(String name) {
    return last(name).isPresent();
  }

  public Optional<GivenOption> last(String name) {
    return options.stream().filter(option -> option.name().equals(name)).reduce((a, b) -> b);
  }
}
