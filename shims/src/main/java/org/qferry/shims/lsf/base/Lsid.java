package org.qferry.shims.lsf.base;

import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;

/** {@code lsid}. */
public final class Lsid {
  public static final Shim COMMAND = new LsfCommand("", "", "", Lsid::run);

  private Lsid() {}

  private static int run(LsfCall asked) {
    asked
        .out()
        .printf(
            "%s%n%nMy cluster name is %s%nMy master name is %s%n",
            Lsf.VERSION, asked.view().clusterName(), asked.cluster().serverName());
    return 0;
  }
}
