package org.qferry.shims.lsf.base;

import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code lsid}. */
public final class Lsid {

  private Lsid() {}

  public static int run(ShimCall call) {
    call.println(Lsf.VERSION + "\n\nMy cluster name is " + LsfSiteView.of(call).clusterName());
    call.println("My master name is " + call.cluster().serverName());
    return 0;
  }
}
