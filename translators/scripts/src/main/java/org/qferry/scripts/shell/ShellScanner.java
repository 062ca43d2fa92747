package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.CommandCollector.Pending;
import org.qferry.scripts.shell.ShellCommand.Output;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * Finds the commands of a script, in one pass and without ever failing. It is written by hand, and
 * not as a grammar, because here-documents and quoting make the shell's tokens depend on context.
 */
public final class ShellScanner {
  private static final Pattern COMMENT_LINE = Pattern.compile("(?md)^[ \t]*+#.*");
  private static final Pattern REDIRECTION =
      Pattern.compile("([0-9]?)(<<<|<<-|<<|<[&>]?|&?>>?[&|!]?!?)");

  private static final Pattern ARRAY_NAME = Pattern.compile("[A-Za-z_]\\w*\\+?=");

  private record Opening(int at, String terminator, boolean quoted, boolean stripsTabs) {}

  private final String raw;
  private final WordScanner words;
  private final Matcher redirection;
  private final CommandCollector found;
  private final List<Range> comments = new ArrayList<>();
  private final List<HereDocument> hereDocuments = new ArrayList<>();

  private final List<Opening> openings = new ArrayList<>();

  private ShellScanner(String raw, Language language) {
    this.raw = raw;
    this.words = new WordScanner(raw, language == Language.CSH);
    this.found = new CommandCollector(raw, words);
    this.redirection = REDIRECTION.matcher(raw);
  }

  /** Of another language, only the lines that are comments are known. */
  public static ShellSyntax scan(String raw, Language language) {
    if (!language.isShell()) {
      List<Range> comments =
          COMMENT_LINE
              .matcher(raw)
              .results()
              .map(line -> new Range(line.start(), line.end()))
              .toList();
      return new ShellSyntax(
          List.of(), comments, List.of(), List.of(), List.of(), Map.of(), Map.of());
    }
    ShellScanner scanner = new ShellScanner(raw, language);
    scanner.words.onSubstitution(scanner::list);
    scanner.list(WordScanner.END);
    scanner.found.commands.sort(Comparator.comparingInt(ShellCommand::start));
    return new ShellSyntax(
        scanner.words.variables(),
        scanner.comments,
        scanner.found.commands,
        scanner.hereDocuments,
        scanner.found.assignments,
        scanner.found.functions,
        scanner.found.launchers);
  }

  /** The words of a stretch that has no command substitution. */
  public static List<Token> wordsIn(String raw, Range range) {
    return new WordScanner(raw, false).wordsIn(range);
  }

  /** Commands up to the closer, which is consumed. */
  private void list(int closer) {
    Output usual =
        closer == WordScanner.END
            ? new ShellCommand.Inherited()
            : new ShellCommand.ToSubstitution();
    found.backticks += closer == '`' ? 1 : 0;
    Pending command = found.new Pending(new CommandGroups(found.commands));
    int parentheses = 0;
    for (int c = words.peek();
        c != WordScanner.END && !(c == closer && (c == '`' || parentheses == 0));
        c = words.peek()) {
      int at = words.position();
      if (c == ' ' || c == '\t' || c == '\r' || (c == '\\' && words.isAt("\\\n"))) {
        words.skip(c == '\\' ? 2 : 1);
      } else if (c == '#') {
        comments.add(new Range(at, words.skipLine()));
      } else if (c == '\n'
          && command.tokens.isEmpty()
          && command.input instanceof ShellCommand.FromPipe) {
        words.skip(1);
        readHereDocuments(closer);
      } else if ("0123456789<>&".indexOf(c) >= 0
          && redirection.region(at, raw.length()).lookingAt()) {
        redirect(command, closer);
      } else if (c == '(' && words.isAt("((") && !words.isCsh()) {
        words.arithmetic();
      } else if ((c == '(' || c == ')')
          && words.isCsh()
          && (command.startsWith("foreach") || command.startsWith("set"))) {
        words.skip(1);
      } else if ("\n;&|()".indexOf(c) >= 0) {
        parentheses = Math.max(0, parentheses + (c == '(' ? 1 : c == ')' ? -1 : 0));
        command = separate(command, usual);
        if (c == '\n') {
          readHereDocuments(closer);
        }
      } else {
        Token word = words.word(closer);
        if (words.isAt("(")
            && !words.isCsh()
            && ARRAY_NAME.matcher(word.range().in(raw)).matches()) {
          array(word, command.block(), closer);
        } else {
          command.add(word);
        }
      }
    }
    command.end(usual);
    found.backticks -= closer == '`' ? 1 : 0;
    words.skip(1);
  }

  /** From the parenthesis under the cursor to the one that closes it. */
  private void array(Token name, int block, int closer) {
    List<Token> elements = new ArrayList<>();
    words.skip(1);
    for (int c = words.peek(); c != WordScanner.END && c != ')' && c != closer; c = words.peek()) {
      if (c == '#') {
        comments.add(new Range(words.position(), words.skipLine()));
      } else if (" \t\r\n;&|(<>".indexOf(c) >= 0 || words.isAt("\\\n")) {
        words.skip(1);
      } else {
        elements.add(words.word(closer));
      }
    }
    words.skip(words.peek() == ')' ? 1 : 0);
    found.assignments.add(VariableAssignment.ofArray(name, elements, words.position(), raw, block));
  }

  /** Ends a command at the operator under the cursor, and gives the next. */
  private Pending separate(Pending command, Output usual) {
    int c = words.peek();
    boolean chains = words.isAt("&&") || words.isAt("||");
    boolean pipes = c == '|' && !chains;
    boolean endsBranch = words.isAt(";;");
    boolean opensBody = c == '(' && !words.isAt("()") && found.blocks.awaitsBody();
    if (words.isAt("()") && command.tokens.size() == 1) {
      Range name = command.tokens.remove(0).range();
      found.blocks.define(name.in(raw), name.start());
    }
    words.skip(chains || endsBranch || words.isAt("|&") ? 2 : 1);
    if (chains) {
      command.position.add(Position.TESTED);
    }
    command.end(pipes ? new ShellCommand.ToPipe() : usual);
    Pending next = found.new Pending(command.groups);
    if (opensBody) {
      found.blocks.see("{");
      next.groups.open(CommandGroups.SUBSHELL_FUNCTION, found.blocks.current());
    } else if (c == '(') {
      next.groups.open(')', command.block());
    } else if (c == ')') {
      next.closed = next.groups.close(')');
      if (next.closed.isEmpty()
          && found.blocks.definition().isPresent()
          && next.groups.awaits(CommandGroups.SUBSHELL_FUNCTION)) {
        next.close(CommandGroups.SUBSHELL_FUNCTION, words.position());
        found.blocks.see("}");
      }
    }
    if (endsBranch) {
      found.blocks.see(";;");
    } else if (pipes) {
      next.input = command.printers;
      next.ownBlock = command.ownBlock;
    } else if (chains || (c == ')' && words.isCsh())) {
      next.ownBlock = OptionalInt.of(found.blocks.fresh());
    }
    return next;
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
    String written = target.range().in(raw);
    if (operator.equals("<<") || operator.equals("<<-")) {
      String terminator = target.literal().orElse(written);
      openings.add(
          new Opening(at, terminator, !terminator.equals(written), operator.endsWith("-")));
      command.input = new ShellCommand.FromHereDocument(at);
    } else if (operator.equals("<<<")) {
      command.input = new ShellCommand.FromHereString(target);
    } else if (operator.startsWith("<")) {
      command.input =
          operator.equals("<") && !written.isEmpty()
              ? new ShellCommand.FromFile(target)
              : CommandCollector.UNKNOWN_INPUT;
    } else if (!stream.equals("2")) {
      command.output =
          written.equals("/dev/null") || (operator.equals(">&") && written.equals("2"))
              ? new ShellCommand.Discarded()
              : operator.equals(">&") && written.matches("[0-9]")
                  ? new ShellCommand.ToPipe()
                  : new ShellCommand.ToFile(target, operator.contains(">>"));
    }
  }

  private void readHereDocuments(int closer) {
    List<Opening> due = List.copyOf(openings);
    openings.clear();
    for (Opening opening : due) {
      int start = words.position();
      int end = start;
      int terminator = 0;
      while (words.peek() != WordScanner.END
          && (terminator = terminatorLength(opening, end, closer)) == 0) {
        words.skipLine();
        words.skip(1);
        end = words.position();
      }
      words.skip(terminator);
      Range body = new Range(start, end);
      List<Range> expansions = opening.quoted ? List.of() : words.expansionsIn(body);
      hereDocuments.add(
          new HereDocument(
              opening.at, body, opening.quoted, opening.stripsTabs, terminator > 0, expansions));
    }
  }

  /**
   * With its line end; 0 if the line that starts there is no terminator. The end of a substitution
   * may follow one, and in csh it keeps its quotes.
   */
  private int terminatorLength(Opening opening, int start, int closer) {
    int end = raw.indexOf('\n', start);
    String line = raw.substring(start, end < 0 ? raw.length() : end);
    int closed = closer == WordScanner.END ? -1 : line.indexOf(closer);
    String text = closed < 0 ? line : line.substring(0, closed);
    text = opening.stripsTabs ? text.replaceFirst("^\t+", "") : text;
    if (!(words.isCsh() ? text.replaceAll("['\"\\\\]", "") : text).equals(opening.terminator)) {
      return 0;
    }
    return closed < 0 ? line.length() + 1 : closed;
  }
}
