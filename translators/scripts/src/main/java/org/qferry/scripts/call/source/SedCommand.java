package org.qferry.scripts.call.source;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * One of sed's {@code s} commands, as far as a template's edits need.
 *
 * @param word the argument of sed that has it, perhaps with others
 * @param text as it is written there
 */
public record SedCommand(
    Script script,
    Token word,
    String text,
    char delimiter,
    Pattern pattern,
    String replacement,
    boolean global) {
  public static final Pattern FORM =
      Pattern.compile(
          "\\bs([/|#%,:@!+?])((?:(?!\\1)[^\\\\\n]|\\\\.){1,200}+)\\1((?:(?!\\1)[^\\\\\n]|\\\\.){0,400}+)\\1(g?)");

  /** Of a call of sed, and the files that it names. */
  record Use(List<SedCommand> commands, List<Token> files, boolean inPlace) {}

  static Use read(Script script, ShellCommand sed) throws Uncertain {
    List<SedCommand> commands = new ArrayList<>();
    List<Token> rest = new ArrayList<>();
    boolean inPlace = false;
    for (Iterator<Token> words = sed.arguments().iterator(); words.hasNext(); ) {
      Token word = words.next();
      String text = script.value(word);
      if (text.equals("-e") && words.hasNext()) {
        commands.addAll(in(script, words.next()));
      } else if (text.equals("-i")) {
        inPlace = true;
      } else {
        Uncertain.unless(!text.startsWith("-"), "its script is edited by sed " + text);
        rest.add(word);
      }
    }
    if (commands.isEmpty() && !rest.isEmpty()) {
      commands.addAll(in(script, rest.remove(0)));
    }
    return new Use(commands, rest, inPlace);
  }

  private static List<SedCommand> in(Script script, Token word) throws Uncertain {
    String all = script.value(word);
    Uncertain.unless(
        FORM.matcher(all).replaceAll("").matches("[\\s;]*"),
        "its script is edited by sed in more ways than s///");
    List<SedCommand> commands = new ArrayList<>();
    for (MatchResult each : FORM.matcher(all).results().toList()) {
      Uncertain.unless(
          !script.unknowns().occurIn(each.group(2))
              && !each.group(2).matches(".*(\\\\[\\w(){}<>+?|]|\\[[:\\]^]).*")
              && !each.group(3).matches(".*(\\\\\\w|(?<!\\\\)&).*"),
          "what " + each.group() + " does to its script cannot be told");
      // In sed these are plain characters.
      String pattern =
          each.group(2)
              .replaceAll("[(){}+?|]|\\$(?!$)|(?<!^)\\^", "\\\\$0")
              .replace("\\\\$", "\\$");
      try {
        commands.add(
            new SedCommand(
                script,
                word,
                each.group(),
                each.group(1).charAt(0),
                Pattern.compile(pattern),
                each.group(3).replaceAll("\\\\(.)", "$1"),
                !each.group(4).isEmpty()));
      } catch (PatternSyntaxException unlike) {
        throw new Uncertain("what " + each.group() + " does to its script cannot be told");
      }
    }
    return commands;
  }

  boolean matches(String line) {
    return pattern.matcher(line).find();
  }

  String apply(String line) {
    String literal = Matcher.quoteReplacement(replacement);
    return global
        ? pattern.matcher(line).replaceAll(literal)
        : pattern.matcher(line).replaceFirst(literal);
  }
}
