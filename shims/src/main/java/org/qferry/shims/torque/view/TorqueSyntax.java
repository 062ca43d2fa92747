package org.qferry.shims.torque.view;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** The arguments of a Torque command that refuses no option. */
public record TorqueSyntax(String synopsis, String actedOn, int fewestOperands) {
  public OptionTable table() {
    return new OptionTable(Synopsis.wording(synopsis), actedOn, "");
  }

  public Options parse(Invocation call) throws Complaint {
    Options found = table().parse(call);
    if (found.operands().size() < fewestOperands) {
      throw Synopsis.usage(synopsis, "");
    }
    return found;
  }
}
