package org.qferry.scripts.shell;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * What {@link ShellScanner} finds. All places are byte offsets, and all texts have a char for each
 * byte.
 *
 * @param variables the names in live expansions, without the {@code $} or the braces
 */
public record ShellSyntax(
    List<Range> variables,
    List<Range> comments,
    List<Command> commands,
    List<HereDocument> hereDocuments) {

  public record Range(int start, int end) {
    public String in(String raw) {
      return raw.substring(start, end);
    }
  }

  /**
   * A stretch of a word.
   *
   * @param literal its text with the quoting undone; nothing for an expansion
   */
  public record Piece(Range range, Optional<String> literal) {}

  /**
   * @param patterned it has a glob, a brace or a tilde that the shell will expand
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
  }

  /** Where a command's standard input comes from. */
  public enum Input {
    INHERITED,
    FILE,
    HERE_DOCUMENT,
    /** A pipe or a here-string. */
    COMPUTED
  }

  /**
   * A simple command.
   *
   * @param words from its name on, without keywords, assignments and redirections
   * @param captured its output goes to a pipe, a substitution or a file
   * @param unbroken no redirection stands between its words
   */
  public record Command(List<Token> words, Input input, boolean captured, boolean unbroken) {}

  /**
   * @param opening the offset of its {@code <<}
   * @param expansions its outermost ones; none if its terminator is quoted
   */
  public record HereDocument(
      int opening, Range body, boolean quoted, boolean stripsTabs, List<Range> expansions) {}
}
