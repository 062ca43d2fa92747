package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand.Input;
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
  /** The words of these three sets may stand before a command's name. */
  private static final Set<String> TESTS = Set.of("if", "elif", "while", "until", "!");

  private static final Set<String> RUNNERS = Set.of("time", "exec", "command", "nohup");
  private static final Set<String> OPENERS = Set.of("then", "else", "do", "{");

  private static final Set<String> CLOSERS = Set.of("}", "done", "fi", "esac");
  private static final int MOST_LAUNCHERS = 4;
  private static final Pattern COMMENT_LINE = Pattern.compile("(?md)^[ \t]*+#.*");
  private static final Pattern REDIRECTION =
      Pattern.compile("([0-9]?)(<<<|<<-|<<|<[&>]?|&?>>?[&|!]?!?)");

  private static final Pattern ARRAY_NAME = Pattern.compile("[A-Za-z_]\\w*\\+?=");
  private static final ShellCommand.FromPipe UNKNOWN_INPUT =
      new ShellCommand.FromPipe(List.of(), false);

  private record Opening(int at, String terminator, boolean quoted, boolean stripsTabs) {}

  private final String raw;
  private final WordScanner words;
  private final Matcher redirection;
  private final Blocks blocks = new Blocks();
  private final List<Range> comments = new ArrayList<>();
  private final List<ShellCommand> commands = new ArrayList<>();
  private final List<HereDocument> hereDocuments = new ArrayList<>();
  private final List<VariableAssignment> assignments = new ArrayList<>();

  private final Map<String, FunctionBody> functions = new HashMap<>();
  private final Map<Integer, Integer> launchers = new HashMap<>();
  private final List<Opening> openings = new ArrayList<>();
  private int backticks;

  private ShellScanner(String raw, Language language) {
    this.raw = raw;
    this.words = new WordScanner(raw, language == Language.CSH);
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
    scanner.commands.sort(Comparator.comparingInt(ShellCommand::start));
    return new ShellSyntax(
        scanner.words.variables(),
        scanner.comments,
        scanner.commands,
        scanner.hereDocuments,
        scanner.assignments,
        scanner.functions,
        scanner.launchers);
  }

  /** The words of a stretch that has no command substitution. */
  public static List<Token> wordsIn(String raw, Range range) {
    return new WordScanner(raw, false).wordsIn(range);
  }

  private void define(Blocks.Definition function, int end, ShellCommand.FromPipe output) {
    int first = commands.size();
    while (first > 0 && commands.get(first - 1).start() > function.start()) {
      first--;
    }
    Range range = new Range(function.start(), end);
    functions.merge(
        function.function(),
        new FunctionBody(
            range,
            List.copyOf(commands.subList(first, commands.size())),
            output.startsWithFirst() ? output.writers() : List.of()),
        (one, other) -> new FunctionBody(range, List.of(), List.of()));
  }

  /** A simple command while its words are being gathered. */
  private final class Pending {
    final List<Token> tokens = new ArrayList<>();
    final Set<Position> position = EnumSet.noneOf(Position.class);
    Input input = new ShellCommand.Inherited();
    Output output = new ShellCommand.Inherited();
    OptionalInt ownBlock = OptionalInt.empty();
    final CommandGroups groups;

    /** The group that it closes, and whose output it may redirect. */
    Optional<CommandGroups.Group> closed = Optional.empty();

    ShellCommand.FromPipe printers = UNKNOWN_INPUT;

    Pending(CommandGroups groups) {
      this.groups = groups;
    }

    int block() {
      return ownBlock.orElse(blocks.current());
    }

    void add(Token word) {
      if (tokens.size() == 1 && startsWith("function")) {
        blocks.define(word.range().in(raw), tokens.remove(0).range().start());
        return;
      } else if (!tokens.isEmpty()) {
        tokens.add(word);
        return;
      }
      String text = word.range().in(raw);
      if (text.equals("}") || text.equals("done")) {
        close(text.equals("}") ? '}' : CommandGroups.LOOP, word.range().start());
      }
      blocks.see(words.isCsh() && text.equals("while") ? "do" : text);
      if (text.equals("{") || text.equals("do")) {
        groups.open(text.equals("{") ? '}' : CommandGroups.LOOP, blocks.current());
      }
      Optional<VariableAssignment> assignment = VariableAssignment.ofWord(word, raw, block());
      if (assignment.isPresent()) {
        assignments.add(assignment.get());
      } else if (TESTS.contains(text)) {
        position.add(Position.TESTED);
      } else if (RUNNERS.contains(text) && !words.isAt(" -v ")) {
        position.add(Position.PROGRAM_ONLY);
      } else if (!OPENERS.contains(text)) {
        tokens.add(word);
      }
    }

    private void close(char closer, int offset) {
      closed = groups.close(closer);
      Optional<Blocks.Definition> function = blocks.definition();
      if (function.isPresent()) {
        define(function.get(), offset, closed.map(groups::printersOf).orElse(UNKNOWN_INPUT));
        closed = Optional.empty();
      }
    }

    /** Takes off the first words if they only run the rest, and says whether they did. */
    private boolean unwrap() {
      Optional<ShellCommand> runner =
          Optional.ofNullable(functions.get(tokens.get(0).range().in(raw)))
              .flatMap(function -> function.receiverOfArguments(raw))
              .filter(only -> only.arguments().isEmpty() && tokens.size() > 1)
              .filter(only -> only.input() instanceof ShellCommand.Inherited && !only.isCaptured());
      if (runner.isPresent()) {
        position.addAll(runner.get().position());
        tokens.remove(0);
        return true;
      }
      Optional<Launchers.Launch> launch = Launchers.of(tokens, raw);
      if (launch.isPresent()) {
        int start = tokens.get(0).range().start();
        boolean isOutermost = position.add(Position.PROGRAM_ONLY);
        if (tokens.get(0).range().in(raw).endsWith("xargs")) {
          position.add(Position.IN_XARGS);
          input = new ShellCommand.Inherited();
        } else if (isOutermost || launchers.containsKey(start)) {
          launchers.put(
              launch.get().command().get(0).range().start(), launchers.getOrDefault(start, start));
        }
        launch
            .get()
            .own()
            .forEach(
                word -> VariableAssignment.ofWord(word, raw, block()).ifPresent(assignments::add));
        tokens.clear();
        tokens.addAll(launch.get().command());
      }
      return launch.isPresent();
    }

    boolean startsWith(String name) {
      return !tokens.isEmpty() && tokens.get(0).range().in(raw).equals(name);
    }

    /**
     * @param otherwise where its output goes unless it is redirected
     */
    void end(Output otherwise) {
      boolean isRedirected =
          !(output instanceof ShellCommand.Inherited) || otherwise instanceof ShellCommand.ToPipe;
      Output to = output instanceof ShellCommand.Inherited ? otherwise : output;
      if (closed.isPresent() && isRedirected) {
        groups.redirect(closed.get(), to);
        printers = groups.printersOf(closed.get());
        // The closing brace itself adds nothing to a file.
        to =
            to instanceof ShellCommand.ToFile && printers.startsWithFirst()
                ? new ShellCommand.ToPipe()
                : to;
      } else {
        closed.ifPresent(groups::add);
      }
      if (tokens.isEmpty()) {
        // What later commands print goes there.
        if (to instanceof ShellCommand.ToFile file && position.contains(Position.PROGRAM_ONLY)) {
          commands.add(
              new ShellCommand("exec", List.of(file.name()), input, to, block(), position));
        }
        return;
      }
      if (backticks > 0) {
        position.add(Position.IN_BACKTICKS);
      }
      for (int depth = 0; depth < MOST_LAUNCHERS && unwrap(); ) {
        depth++;
      }
      String path = tokens.get(0).literal().orElse("");
      ShellCommand command =
          new ShellCommand(
              path.substring(path.lastIndexOf('/') + 1),
              List.copyOf(tokens),
              input,
              to,
              block(),
              position);
      commands.add(command);
      VariableAssignment.ofCommand(command, raw).forEach(assignments::add);

      if (!isRedirected) {
        groups.addLatest();
      } else if (!CLOSERS.contains(command.name())) {
        printers = new ShellCommand.FromPipe(List.of(command), true);
      }
    }
  }

  /** Commands up to the closer, which is consumed. */
  private void list(int closer) {
    Output usual =
        closer == WordScanner.END
            ? new ShellCommand.Inherited()
            : new ShellCommand.ToSubstitution();
    backticks += closer == '`' ? 1 : 0;
    Pending command = new Pending(new CommandGroups(commands));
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
    backticks -= closer == '`' ? 1 : 0;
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
    assignments.add(VariableAssignment.ofArray(name, elements, words.position(), raw, block));
  }

  /** Ends a command at the operator under the cursor, and gives the next. */
  private Pending separate(Pending command, Output usual) {
    int c = words.peek();
    boolean chains = words.isAt("&&") || words.isAt("||");
    boolean pipes = c == '|' && !chains;
    boolean endsBranch = words.isAt(";;");
    boolean opensBody = c == '(' && !words.isAt("()") && blocks.awaitsBody();
    if (words.isAt("()") && command.tokens.size() == 1) {
      Range name = command.tokens.remove(0).range();
      blocks.define(name.in(raw), name.start());
    }
    words.skip(chains || endsBranch || words.isAt("|&") ? 2 : 1);
    if (chains) {
      command.position.add(Position.TESTED);
    }
    command.end(pipes ? new ShellCommand.ToPipe() : usual);
    Pending next = new Pending(command.groups);
    if (opensBody) {
      blocks.see("{");
      next.groups.open(CommandGroups.SUBSHELL_FUNCTION, blocks.current());
    } else if (c == '(') {
      next.groups.open(')', command.block());
    } else if (c == ')') {
      next.closed = next.groups.close(')');
      if (next.closed.isEmpty()
          && blocks.definition().isPresent()
          && next.groups.awaits(CommandGroups.SUBSHELL_FUNCTION)) {
        next.close(CommandGroups.SUBSHELL_FUNCTION, words.position());
        blocks.see("}");
      }
    }
    if (endsBranch) {
      blocks.see(";;");
    } else if (pipes) {
      next.input = command.printers;
      next.ownBlock = command.ownBlock;
    } else if (chains || (c == ')' && words.isCsh())) {
      next.ownBlock = OptionalInt.of(blocks.fresh());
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
              : UNKNOWN_INPUT;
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
