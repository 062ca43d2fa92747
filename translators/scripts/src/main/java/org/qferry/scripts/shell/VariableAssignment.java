package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.shell.ShellSyntax.Piece;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * A place where a script gives a variable a value.
 *
 * @param range from the name to the end of the value
 * @param value nothing if the script's text does not show it, as with {@code read}
 * @param elements those that it gives an array
 * @param block as for a {@link ShellCommand}
 */
public record VariableAssignment(
    String name, Range range, Optional<Token> value, List<Token> elements, Form form, int block) {
  private static final Pattern NAME_AND_SIGN =
      Pattern.compile("([A-Za-z_]\\w*+)(\\[[^]=]*+])?(\\+?)=");
  private static final Set<String> DECLARERS =
      Set.of("export", "local", "readonly", "declare", "typeset");

  /** How it is written. */
  public enum Form {
    /** {@code name=value} */
    EQUALS,
    /** {@code name+=value} */
    APPENDS,
    /** {@code name=(a b)} */
    ARRAY,
    /** {@code name+=(a b)} */
    APPENDS_TO_ARRAY,
    /** {@code name[index]=value} */
    ELEMENT,
    /** csh's {@code set name = value} */
    SET,
    /** A loop, {@code read} or {@code setenv}. */
    OTHER
  }

  /** Of a word such as {@code name=value}. */
  static Optional<VariableAssignment> ofWord(Token word, String raw, int block) {
    Matcher sign = NAME_AND_SIGN.matcher(raw).region(word.range().start(), word.range().end());
    if (!sign.lookingAt()) {
      return Optional.empty();
    }
    List<Piece> pieces = new ArrayList<>(word.pieces());
    pieces.removeIf(piece -> piece.range().end() < sign.end());
    Range rest = new Range(sign.end(), pieces.get(0).range().end());
    pieces.set(0, new Piece(rest, Optional.of(rest.in(raw)), ShellSyntax.Quote.NONE));
    Token value = new Token(new Range(sign.end(), word.range().end()), pieces, false);
    boolean appends = !sign.group(3).isEmpty();
    return Optional.of(
        sign.group(2) == null
            ? of(
                sign.group(1),
                word.range(),
                Optional.of(value),
                appends ? Form.APPENDS : Form.EQUALS,
                block)
            : new VariableAssignment(
                sign.group(1),
                word.range(),
                Optional.empty(),
                List.of(value),
                appends ? Form.OTHER : Form.ELEMENT,
                block));
  }

  /**
   * @param start the word up to the parenthesis
   */
  static VariableAssignment ofArray(
      Token start, List<Token> elements, int end, String raw, int block) {
    String text = start.range().in(raw);
    return new VariableAssignment(
        text.replaceFirst("\\+?=", ""),
        new Range(start.range().start(), end),
        Optional.empty(),
        elements,
        text.contains("+") ? Form.APPENDS_TO_ARRAY : Form.ARRAY,
        block);
  }

  public static VariableAssignment of(
      String name, Range range, Optional<Token> value, Form form, int block) {
    return new VariableAssignment(name, range, value, List.of(), form, block);
  }

  /** Whether its elements are all that it gives. */
  public boolean isOfArray() {
    return form == Form.ARRAY || form == Form.APPENDS_TO_ARRAY || form == Form.ELEMENT;
  }

  /** Those that a command makes, such as export, for or setenv. */
  static Stream<VariableAssignment> ofCommand(ShellCommand command, String raw) {
    List<Token> words = command.arguments();
    String name = command.name();
    if (words.isEmpty()) {
      return Stream.of();
    } else if (name.equals("set")
        && words.size() >= 3
        && words.get(1).range().in(raw).equals("=")) {
      Range range = new Range(words.get(0).range().start(), words.get(2).range().end());
      Optional<Token> value = Optional.of(words.get(2)).filter(only -> words.size() == 3);
      return Stream.of(of(words.get(0).range().in(raw), range, value, Form.SET, command.block()));
    } else if (DECLARERS.contains(name) || name.equals("set")) {
      return words.stream().flatMap(word -> ofWord(word, raw, command.block()).stream());
    }
    BiFunction<Token, Optional<Token>, VariableAssignment> other =
        (variable, value) ->
            of(variable.range().in(raw), variable.range(), value, Form.OTHER, command.block());
    return switch (name) {
      case "for", "foreach", "setenv" -> {
        List<Token> values = words.stream().skip(name.equals("for") ? 2 : 1).toList();
        yield values.isEmpty()
            ? Stream.of(other.apply(words.get(0), Optional.empty()))
            : values.stream().map(value -> other.apply(words.get(0), Optional.of(value)));
      }
      case "read", "mapfile", "readarray", "@" ->
          words.stream().map(word -> other.apply(word, Optional.empty()));
      default -> Stream.of();
    };
  }
}
