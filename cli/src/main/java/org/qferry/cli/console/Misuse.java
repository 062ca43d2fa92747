package org.qferry.cli.console;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Answers a wrong command line in a few lines: a whole page of help would bury the cause. */
public final class Misuse {
  private Misuse() {}

  /** With no line end after the last line. */
  public static String describe(ParameterException fault) {
    CommandLine command = fault.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    StringWriter suggestions = new StringWriter();
    UnmatchedArgumentException.printSuggestions(fault, new PrintWriter(suggestions));
    return "%s: %s\n%s%sFor more, run: %s --help"
        .formatted(name, cause(fault), suggestions, command.getHelp().fullSynopsis(), name);
  }

  private static String cause(ParameterException fault) {
    if (fault instanceof UnmatchedArgumentException stray && !stray.isUnknownOption()) {
      String word = stray.getUnmatched().get(0);
      return fault.getCommandLine().getParent() == null
          ? noSuchCommand(word)
          : "it does not take '" + word + "'";
    }
    return String.valueOf(fault.getMessage());
  }

  private static String noSuchCommand(String word) {
    return Stream.of(CommandFamily.values())
        .filter(family -> family.commands().containsKey(word) || family.scripts().containsKey(word))
        .findFirst()
        .map(
            family ->
                "%s is a command of its own. To put it on PATH: eval \"$(qferry env %s)\""
                    .formatted(word, family))
        .orElse("there is no command '" + word + "'");
  }
}
