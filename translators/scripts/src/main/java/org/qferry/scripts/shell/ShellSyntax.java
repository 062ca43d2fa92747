package org.qferry.scripts.shell;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@link ShellScanner} finds. All places are byte offsets, and all texts have a char for each
 * byte.
 *
 * @param variables the names in live expansions, without the {@code $} or the braces
 * @param functions by name
 * @param launchers by a command's offset, that of the env, nice or timeout that runs it, if a
 *     function may stand there
 */
public record ShellSyntax(
    List<Range> variables,
    List<Range> comments,
    List<ShellCommand> commands,
    List<HereDocument> hereDocuments,
    List<VariableAssignment> assignments,
    Map<String, FunctionBody> functions,
    Map<Integer, Integer> launchers) {

  /** The commands that start within a stretch. */
  public List<ShellCommand> commandsIn(Range range) {
    return commands.subList(countBefore(range.start), countBefore(range.end));
  }

  /** The command of which this word is the last, if it has no substitution. */
  public Optional<ShellCommand> commandEndingIn(Range word) {
    int count = countBefore(word.end);
    return count == 0
        ? Optional.empty()
        : Optional.of(commands.get(count - 1))
            .filter(command -> command.lastWord().range().equals(word));
  }

  private int countBefore(int offset) {
    int low = 0;
    for (int high = commands.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (commands.get(middle).start() < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The name of the innermost function round this offset. */
  public Optional<String> functionAt(int offset) {
    return functions.entrySet().stream()
        .filter(function -> function.getValue().range().contains(offset))
        .max(Comparator.comparingInt(function -> function.getValue().range().start))
        .map(Map.Entry::getKey);
  }

  public record Range(int start, int end) {
    public String in(String raw) {
      return raw.substring(start, end);
    }

    public boolean contains(int offset) {
      return start <= offset && offset < end;
    }
  }

  /** The quotes that a piece of a word stands in. */
  public enum Quote {
    NONE,
    SINGLE,
    DOUBLE
  }

  /**
   * A stretch of a word.
   *
   * @param range within its quotes
   * @param literal its text with the quoting undone; nothing for an expansion
   */
  public record Piece(Range range, Optional<String> literal, Quote quote) {}

  /**
   * @param patterned it has a glob or a brace that the shell will expand
   */
  public record Token(Range range, List<Piece> pieces, boolean patterned) {
    /** Its value, if that is known without running anything. */
    public Optional<String> literal() {
      if (pieces.size() == 1) {
        return pieces.get(0).literal;
      }
      return pieces.stream().allMatch(piece -> piece.literal.isPresent())
          ? Optional.of(
              pieces.stream().map(piece -> piece.literal.orElseThrow()).collect(joining()))
          : Optional.empty();
    }

    public boolean isQuoted() {
      return pieces.stream().anyMatch(piece -> piece.quote != Quote.NONE);
    }
  }

  /**
   * @param opening the offset of its {@code <<}
   * @param expansions its outermost ones; none if its terminator is quoted
   */
  public record HereDocument(
      int opening,
      Range body,
      boolean quoted,
      boolean stripsTabs,
      boolean closed,
      List<Range> expansions) {}
}
