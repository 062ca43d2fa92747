package org.qferry.slurm.admin;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.slurm.policy.AccountingDatabase;

/**
 * A limit on each user or account, as sacctmgr.sh has it for those that it enrols.
 *
 * @param kind {@code user} or {@code account}
 */
record NewcomersLimit(String kind, AccountingDatabase.Column column, Optional<Long> most) {
  static final String SCRIPT = "sacctmgr.sh";

  String line() {
    return "every " + kind + " " + column.assignment(most);
  }

  /** The script with it in place of the old one, or else at its end. */
  String into(String script) {
    Matcher old =
        Pattern.compile(
                "(?m)^(every "
                    + kind
                    + "[^#\n]* "
                    + column.name()
                    + "=(?:\\S*,)?"
                    + column.resource()
                    + ")-?[0-9]+")
            .matcher(script);
    String assignment = column.assignment(most);
    if (old.find()) {
      return old.replaceAll("$1" + assignment.substring(assignment.lastIndexOf('=') + 1));
    }
    return most.isEmpty() ? script : script.stripTrailing() + "\n" + line() + "\n";
  }
}
