package org.qferry.scripts.shell;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * A simple command.
 *
 * @param name without its directory; empty if it is computed
 * @param words from its name on, without keywords, assignments and redirections
 * @param block commands with the same number run together or not at all; 0 is the top level
 */
public record ShellCommand(
    String name, List<Token> words, Input input, Output output, int block, Set<Position> position) {

  /** Where a command's standard input comes from. */
  public sealed interface Input {}

  public record Inherited() implements Input, Output {}

  public record FromFile(Token name) implements Input {}

  /**
   * @param opening the offset of its {@code <<}
   */
  public record FromHereDocument(int opening) implements Input {}

  public record FromHereString(Token text) implements Input {}

  /**
   * @param writers one command, or those of a group or a loop that print
   * @param startsWithFirst the first of them is sure to run first, and once
   */
  public record FromPipe(List<ShellCommand> writers, boolean startsWithFirst) implements Input {}

  /** Where a command's standard output goes. */
  public sealed interface Output {}

  public record ToFile(Token name, boolean appends) implements Output {}

  public record ToPipe() implements Output {}

  public record ToSubstitution() implements Output {}

  public record Discarded() implements Output {}

  /** What stands round a command. */
  public enum Position {
    /** Its exit status decides what runs next. */
    TESTED,
    /** After a word such as exec or nohup, which cannot run a shell function. */
    PROGRAM_ONLY,
    /** Some of its words are filled in by xargs, after the shell has expanded the rest. */
    IN_XARGS,
    IN_BACKTICKS
  }

  public List<Token> arguments() {
    return words.subList(1, words.size());
  }

  /** Its words, and the name of the file that it reads. */
  public Stream<Token> wordsAndInput() {
    return Stream.concat(
        words.stream(), input instanceof FromFile file ? Stream.of(file.name) : Stream.of());
  }

  public Token lastWord() {
    return words.get(words.size() - 1);
  }

  public int start() {
    return words.get(0).range().start();
  }

  public int end() {
    return lastWord().range().end();
  }

  public boolean printsItsWords() {
    return name.equals("echo") || name.equals("printf");
  }

  /** Whether it prints text that only people read. */
  public boolean isMessage() {
    return !isCaptured()
        && (printsItsWords() || (name.equals("cat") && input instanceof FromHereDocument));
  }

  /** Whether the script may read what the command prints. */
  public boolean isCaptured() {
    return !(output instanceof Inherited || output instanceof Discarded);
  }
}
