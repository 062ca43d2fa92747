package org.qferry.grammars.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;

/**
 * One command of qmgr, from a dump, a list that an admin keeps, or a terminal.
 *
 * @param names the objects that it acts on; none for the server, or for those made active
 * @param word all of the command
 */
public record QmgrCommand(
    Verb verb, Optional<Target> target, List<Piece> names, List<Attribute> attributes, Piece word) {
  private static final Grammar<QmgrParser> GRAMMAR =
      new Grammar<>(QmgrLexer::new, QmgrParser::new, Map.of("WORD", "a name", "QUOTED", "a name"));

  /** What to do. Any start of the word will do. */
  public enum Verb {
    ACTIVE,
    CREATE,
    DELETE,
    SET,
    UNSET,
    LIST,
    PRINT,
    HELP,
    QUIT,
    EXIT
  }

  /** What to do it to. Any start of the word, or its plural, will do. */
  public enum Target {
    SERVER,
    QUEUE,
    NODE
  }

  /** How a value meets the one before it. */
  public enum Operator {
    ASSIGN,
    ADD,
    REMOVE
  }

  /**
   * @param value absent where only the name is given, which is a mistake in a set
   * @param end where the attribute stops, its operator and value included
   */
  public record Attribute(Piece name, Operator operator, Optional<String> value, int end) {}

  /** The commands of one line, which may have none. */
  public static List<QmgrCommand> parse(String raw) throws SyntaxException {
    List<QmgrCommand> commands = new ArrayList<>();
    for (QmgrParser.CommandContext command : GRAMMAR.parse(raw, QmgrParser::line).command()) {
      commands.add(command(raw, command));
    }
    return commands;
  }

  private static QmgrCommand command(String raw, QmgrParser.CommandContext command)
      throws SyntaxException {
    Piece whole = Piece.of(raw, command);
    Verb verb = abbreviated(Verb.class, Piece.of(raw, command.verb), "command");
    if (verb == Verb.HELP || verb == Verb.QUIT || verb == Verb.EXIT) {
      return new QmgrCommand(verb, Optional.empty(), List.of(), List.of(), whole);
    }
    if (command.object == null) {
      throw new SyntaxException("expected server, queue or node", whole.end(), whole.end());
    }
    Target target = abbreviated(Target.class, Piece.of(raw, command.object), "object");
    List<QmgrParser.PhraseContext> phrases = command.phrase();
    boolean named = startsWithNames(verb, target, phrases);
    List<Piece> names =
        named
            ? phrases.get(0).item().stream().map(item -> Piece.of(raw, item.name)).toList()
            : List.of();
    List<Attribute> attributes = new ArrayList<>();
    for (QmgrParser.PhraseContext phrase : phrases.subList(named ? 1 : 0, phrases.size())) {
      attributes.addAll(attributes(raw, phrase));
    }
    return new QmgrCommand(verb, Optional.of(target), names, attributes, whole);
  }

  private static boolean startsWithNames(
      Verb verb, Target target, List<QmgrParser.PhraseContext> phrases) {
    if (phrases.isEmpty() || phrases.get(0).item().stream().anyMatch(i -> i.operator != null)) {
      return false;
    }
    boolean needsAttributes = verb == Verb.SET || verb == Verb.UNSET;
    return phrases.size() > 1 || (target != Target.SERVER && !needsAttributes);
  }

  /** In {@code acl_users = ann,bob} the names after the value continue it. */
  private static List<Attribute> attributes(String raw, QmgrParser.PhraseContext phrase) {
    List<Attribute> attributes = new ArrayList<>();
    List<QmgrParser.ItemContext> items = phrase.item();
    int next = 0;
    while (next < items.size()) {
      QmgrParser.ItemContext item = items.get(next++);
      int end = item.stop.getStopIndex() + 1;
      Optional<String> value = Optional.empty();
      if (item.value() != null) {
        StringJoiner list = new StringJoiner(",").add(Piece.of(raw, item.value()).text());
        for (; next < items.size() && items.get(next).operator == null; next++) {
          Piece more = Piece.of(raw, items.get(next).name);
          list.add(more.text());
          end = more.end();
        }
        value = Optional.of(list.toString());
      }
      attributes.add(new Attribute(Piece.of(raw, item.name), operator(item), value, end));
    }
    return attributes;
  }

  private static Operator operator(QmgrParser.ItemContext item) {
    return switch (item.operator == null ? "=" : item.operator.getText()) {
      case "+=" -> Operator.ADD;
      case "-=" -> Operator.REMOVE;
      default -> Operator.ASSIGN;
    };
  }

  private static <E extends Enum<E>> E abbreviated(Class<E> words, Piece typed, String what)
      throws SyntaxException {
    for (E word : words.getEnumConstants()) {
      if ((word.name() + "S").startsWith(typed.text().toUpperCase(Locale.ROOT))) {
        return word;
      }
    }
    throw new SyntaxException(
        "qmgr has no " + what + " '" + typed.text() + "'", typed.start(), typed.end());
  }
}
