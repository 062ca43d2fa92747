package org.qferry.scripts.shell;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellSyntax.Piece;
import org.qferry.scripts.shell.ShellSyntax.Quote;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** Finds the command that env, nice, timeout or xargs is given to run. */
final class Launchers {
  /** What may stand between each and its command, with a NUL after each word. */
  private static final Map<String, Pattern> OWN_WORDS =
      Map.of(
          "env", Pattern.compile("(-u\0[^\0]*+\0|\\w++=[^\0]*+\0)*+"),
          "nice", Pattern.compile("(-n\0[^\0]*+\0|-n?[0-9]++\0)?+"),
          "timeout", Pattern.compile("(-[ks]\0[^\0]*+\0|--\\w++=[^\0]*+\0)*+[^-\0][^\0]*+\0"),
          "xargs",
              Pattern.compile(
                  "(?:-[0r]\0|-[nPLd]\0?+[^\0]++\0)*+(?:-i|-I\0?+[\"']?+(?<item>[^\0\"'$\\\\]++)[\"']?+)\0"
                      + "(?:-[0r]\0|-[Pd]\0?+[^\0]++\0)*+"));

  private Launchers() {}

  /**
   * @param own the launcher's words
   * @param command with an expansion wherever xargs puts its item
   */
  record Launch(List<Token> own, List<Token> command) {}

  /** Absent if the words are no launcher's, or have an option that is not known here. */
  static Optional<Launch> of(List<Token> words, String raw) {
    String path = words.get(0).literal().orElse("");
    String name = path.startsWith("/") ? path.substring(path.lastIndexOf('/') + 1) : path;
    if (!OWN_WORDS.containsKey(name)) {
      return Optional.empty();
    }
    Matcher own =
        OWN_WORDS
            .get(name)
            .matcher(
                words.stream()
                    .skip(1)
                    .map(word -> word.range().in(raw).replace('\0', ' ') + '\0')
                    .collect(joining()));
    int first = own.lookingAt() ? own.group().split("\0", -1).length : words.size();
    if (first == words.size() || raw.startsWith("-", words.get(first).range().start())) {
      return Optional.empty();
    }
    List<Token> command = words.subList(first, words.size());
    if (name.equals("xargs")) {
      String item = Objects.toString(own.group("item"), "{}");
      command = command.stream().map(word -> withItems(word, item, raw)).toList();
    }
    return Optional.of(new Launch(List.copyOf(words.subList(0, first)), List.copyOf(command)));
  }

  private static Token withItems(Token word, String item, String raw) {
    List<Piece> pieces = new ArrayList<>();
    boolean isPatterned = false;
    for (Piece piece : word.pieces()) {
      String text = piece.literal().orElse("");
      if (!text.equals(piece.range().in(raw))) {
        pieces.add(piece);
        continue;
      }
      int start = piece.range().start();
      int from = 0;
      for (int at; (at = text.indexOf(item, from)) >= 0; from = at + item.length()) {
        pieces.add(literal(start + from, text.substring(from, at), piece));
        pieces.add(
            new Piece(
                new Range(start + at, start + at + item.length()),
                Optional.empty(),
                piece.quote()));
      }
      pieces.add(literal(start + from, text.substring(from), piece));
      isPatterned |= piece.quote() == Quote.NONE && text.replace(item, "").matches(".*[*?{].*");
    }
    return new Token(word.range(), pieces, isPatterned);
  }

  private static Piece literal(int start, String text, Piece whole) {
    return new Piece(new Range(start, start + text.length()), Optional.of(text), whole.quote());
  }
}
