package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellSyntax.Command;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Input;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * Finds the commands of a script, in one pass and without ever failing. It is written by hand, and
 * not as a grammar, because here-documents and quoting make the shell's tokens depend on context.
 */
public final class ShellScanner {
  /** These may stand before a command's name. */
  private static final Set<String> PREFIXES =
      Set.of(
          "if", "then", "else", "elif", "do", "while", "until", "!", "{", "time", "exec", "command",
          "nohup");

  private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*\\+?=");
  private static final Pattern REDIRECTION =
      Pattern.compile("([0-9]?)(<<<|<<-|<<|<[&>]?|&?>>?[&|!]?)");

  private record Opening(int at, String terminator, boolean quoted, boolean stripsTabs) {}

  private final String raw;
  private final WordScanner words;
  private final Matcher assignment;
  private final Matcher redirection;
  private final List<Range> comments = new ArrayList<>();
  private final List<Command> commands = new ArrayList<>();
  private final List<HereDocument> hereDocuments = new ArrayList<>();
  private final List<Opening> openings = new ArrayList<>();

  private ShellScanner(String raw, Language language) {
    this.raw = raw;
    this.words = new WordScanner(raw, language == Language.CSH);
    this.assignment = ASSIGNMENT.matcher(raw);
    this.redirection = REDIRECTION.matcher(raw);
  }

  public static ShellSyntax scan(String raw, Language language) {
    ShellScanner scanner = new ShellScanner(raw, language);
    scanner.words.onSubstitution(scanner::list);
    scanner.list(WordScanner.END);
    scanner.commands.sort(
        Comparator.comparingInt(command -> command.words().get(0).range().start()));
    return new ShellSyntax(
        scanner.words.variables(), scanner.comments, scanner.commands, scanner.hereDocuments);
  }

  /** A simple command while its words are being gathered. */
  private final class Pending {
    final List<Token> tokens = new ArrayList<>();
    Input input = Input.INHERITED;
    boolean captured;
    boolean redirected;
    boolean unbroken = true;

    void add(Token word) {
      boolean leads =
          tokens.isEmpty()
              && (PREFIXES.contains(word.range().in(raw))
                  || assignment.region(word.range().start(), word.range().end()).lookingAt());
      if (!leads) {
        unbroken &= !redirected;
        tokens.add(word);
      }
    }

    Pending end(boolean feeds) {
      if (!tokens.isEmpty()) {
        commands.add(new Command(List.copyOf(tokens), input, captured || feeds, unbroken));
      }
      return new Pending();
    }
  }

  /** Commands up to the closer, which is consumed. */
  private void list(int closer) {
    boolean substituted = closer != WordScanner.END;
    Pending command = new Pending();
    int parentheses = 0;
    for (int c = words.peek();
        c != WordScanner.END && !(c == closer && (c == '`' || parentheses == 0));
        c = words.peek()) {
      int at = words.position();
      if (c == ' ' || c == '\t' || c == '\r' || (c == '\\' && words.isAt("\\\n"))) {
        words.skip(c == '\\' ? 2 : 1);
      } else if (c == '#') {
        comments.add(new Range(at, words.skipLine()));
      } else if (c == '\n' && command.tokens.isEmpty() && command.input == Input.COMPUTED) {
        words.skip(1);
        readHereDocuments();
      } else if ("0123456789<>&".indexOf(c) >= 0
          && redirection.region(at, raw.length()).lookingAt()) {
        redirect(command, closer);
      } else if (c == '(' && words.isAt("((") && !words.isCsh()) {
        words.arithmetic();
      } else if ("\n;&|()".indexOf(c) >= 0) {
        boolean pipe = c == '|' && !words.isAt("||");
        words.skip(words.isAt("||") || words.isAt("|&") ? 2 : 1);
        parentheses = Math.max(0, parentheses + (c == '(' ? 1 : c == ')' ? -1 : 0));
        command = command.end(pipe || substituted);
        command.input = pipe ? Input.COMPUTED : Input.INHERITED;
        if (c == '\n') {
          readHereDocuments();
        }
      } else {
        command.add(words.word(closer));
      }
    }
    command.end(substituted);
    words.skip(1);
  }

  private void redirect(Pending command, int closer) {
    int at = words.position();
    String stream = redirection.group(1);
    String operator = redirection.group(2);
    words.skip(redirection.end() - at);
    while (words.peek() == ' ' || words.peek() == '\t') {
      words.skip(1);
    }
    Token target = words.word(closer);
    command.redirected |= !command.tokens.isEmpty();
    if (operator.equals("<<") || operator.equals("<<-")) {
      String written = target.range().in(raw);
      String terminator = target.literal().orElse(written);
      openings.add(
          new Opening(at, terminator, !terminator.equals(written), operator.endsWith("-")));
      command.input = Input.HERE_DOCUMENT;
    } else if (operator.startsWith("<")) {
      command.input =
          operator.equals("<") && !target.pieces().isEmpty() ? Input.FILE : Input.COMPUTED;
    } else if (!stream.equals("2") && !target.literal().equals(Optional.of("/dev/null"))) {
      command.captured = true;
    }
  }

  private void readHereDocuments() {
    List<Opening> due = List.copyOf(openings);
    openings.clear();
    for (Opening opening : due) {
      int start = words.position();
      int end = start;
      while (words.peek() != WordScanner.END
          && !ends(opening, raw.substring(end, words.skipLine()))) {
        words.skip(1);
        end = words.position();
      }
      words.skip(1);
      Range body = new Range(start, end);
      List<Range> expansions = opening.quoted ? List.of() : words.expansionsIn(body);
      hereDocuments.add(
          new HereDocument(opening.at, body, opening.quoted, opening.stripsTabs, expansions));
    }
  }

  /** In csh the terminator keeps its quotes. */
  private boolean ends(Opening opening, String line) {
    String text = opening.stripsTabs ? line.replaceFirst("^\t+", "") : line;
    return (words.isCsh() ? text.replaceAll("['\"\\\\]", "") : text).equals(opening.terminator);
  }
}
