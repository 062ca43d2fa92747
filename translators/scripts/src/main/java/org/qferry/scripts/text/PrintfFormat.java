package org.qferry.scripts.text;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Quote;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** A call of printf whose format takes arguments. An edit of its text writes all its words anew. */
final class PrintfFormat {
  private static final Pattern SPECIAL = Pattern.compile("[%\\\\].?");
  private static final Map<String, String> ESCAPES =
      Map.of("\\n", "\n", "\\t", "\t", "\\\\", "\\", "%%", "%");

  private PrintfFormat() {}

  /** With stand-ins. */
  static String printedBy(ShellCommand printf, Script script) throws Uncertain {
    List<Token> words = printf.arguments();
    Uncertain.unless(
        !printf.position().contains(Position.IN_BACKTICKS)
            && !script.value(words.get(0)).startsWith("-")
            && words.stream().allMatch(word -> isOneWord(word, script)),
        "its script is made by printf as it runs");
    Iterator<Token> arguments = words.subList(1, words.size()).iterator();
    StringBuilder text = new StringBuilder();
    Matcher special = SPECIAL.matcher(script.value(words.get(0)));
    while (special.find()) {
      boolean takesOne = special.group().matches("%[sd]") && arguments.hasNext();
      String value = takesOne ? script.value(arguments.next()) : ESCAPES.get(special.group());
      if (value == null || (special.group().equals("%d") && value.matches("0.+|"))) {
        throw new Uncertain("its script is printed with " + special.group());
      }
      special.appendReplacement(text, Matcher.quoteReplacement(value));
    }
    Uncertain.unless(!arguments.hasNext(), "printf repeats the format of its script");
    return special.appendTail(text).toString();
  }

  private static boolean isOneWord(Token word, Script script) {
    return !word.patterned()
        && !word.range().in(script.raw()).matches("(?s).*(\\$@|\\[@]).*")
        && word.pieces().stream()
            .allMatch(piece -> piece.literal().isPresent() || piece.quote() != Quote.NONE);
  }

  static void rewrite(ShellCommand printf, String text, Script script) throws Uncertain {
    StringJoiner format = new StringJoiner("%s");
    StringBuilder arguments = new StringBuilder();
    for (Unknowns.Part part : script.unknowns().split(text, script)) {
      format.add(
          part.literal()
              .replace("\\", "\\\\")
              .replace("%", "%%")
              .replace("\n", "\\n")
              .replace("\t", "\\t"));
      part.expansion()
          .ifPresent(expansion -> arguments.append(" \"").append(expansion).append('"'));
    }
    String words = script.word(format.toString()) + arguments;
    List<Token> old = printf.arguments();
    // A redirection may stand among them.
    for (int i = 0; i < old.size(); i++) {
      int start = old.get(i).range().start();
      boolean followsBlank = i > 0 && script.raw().charAt(start - 1) == ' ';
      script
          .edits()
          .replace(followsBlank ? start - 1 : start, old.get(i).range().end(), i == 0 ? words : "");
    }
  }
}
