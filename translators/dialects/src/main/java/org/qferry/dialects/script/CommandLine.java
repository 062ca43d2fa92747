package org.qferry.dialects.script;

import java.util.List;
import java.util.Optional;
import org.qferry.model.Bytes;

/** A command's arguments, told apart but not yet read. */
public record CommandLine(List<GivenOption> options, List<Bytes> operands, List<Mistake> mistakes) {
  public static final CommandLine EMPTY = new CommandLine(List.of(), List.of(), List.of());

  public boolean has(String name) {
    return last(name).isPresent();
  }

  public boolean hasAny(String... names) {
    for (String name : names) {
      if (has(name)) {
        return true;
      }
    }
    return false;
  }

  /** A loop, because a listing asks for every job. */
  public Optional<GivenOption> last(String name) {
    for (int n = options.size() - 1; n >= 0; n--) {
      if (options.get(n).name().equals(name)) {
        return Optional.of(options.get(n));
      }
    }
    return Optional.empty();
  }

  /** Of the options given, each once. */
  public List<String> names() {
    return options.stream().map(GivenOption::name).distinct().toList();
  }

  public static CommandLine of(List<GivenOption> options) {
    return new CommandLine(options, List.of(), List.of());
  }
}
