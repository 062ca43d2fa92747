package org.qferry.shims.maui.view;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** The arguments of a Maui command. See {@link OptionTable} for how options are written. */
public record MauiSyntax(String synopsis, String actedOn, String refused, int fewestOperands)
    implements OptionTable.Wording {
  public OptionTable table() {
    return new OptionTable(this, actedOn, refused);
  }

  public Options parse(Invocation call) throws Complaint {
    Options found = table().parse(call);
    if (found.operands().size() < fewestOperands) {
      throw usage(call.command(), "an argument is missing");
    }
    return found;
  }

  public Complaint usage(String command, String problem) {
    return new Complaint(status(), "ERROR:    " + problem + "\nUsage: " + command + " " + synopsis);
  }

  @Override
  public Complaint unknown(String command, String option) {
    return usage(command, "invalid option '" + option + "'");
  }

  @Override
  public Complaint lacksValue(String command, String option) {
    return usage(command, "option '" + option + "' needs a value");
  }

  @Override
  public int status() {
    return 1;
  }
}
