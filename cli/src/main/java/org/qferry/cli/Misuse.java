package org.qferry.cli;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Answers a wrong command line in a few lines: a whole page of help would bury the cause. */
final class Misuse {
  private Misuse() {}

  static int report(ParameterException fault, String[] arguments) {
    CommandLine command = fault.getCommandLine();
    PrintWriter err = command.getErr();
    String name = command.getCommandSpec().qualifiedName();
    if (arguments.length == 0) {
      command.usage(err);
    } else {
      err.println(name + ": " + cause(fault));
      UnmatchedArgumentException.printSuggestions(fault, err);
      err.print(command.getHelp().fullSynopsis());
      err.println("For more, run: " + name + " --help");
    }
    err.flush();
    return 2;
  }

  private static String cause(ParameterException fault) {
    if (fault instanceof UnmatchedArgumentException stray && !stray.isUnknownOption()) {
      String word = stray.getUnmatched().get(0);
      return fault.getCommandLine().getParent() == null
          ? "there is no command '" + word + "'"
          : "it does not take '" + word + "'";
    }
    return String.valueOf(fault.getMessage());
  }
}
