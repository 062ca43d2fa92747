package org.qferry.shims.lsf.control;

import java.util.List;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code lsadmin}. */
public final class Lsadmin {

  private Lsadmin() {}

  public static int run(ShimCall call) throws Complaint {
    List<String> words = call.operands();
    if (words.equals(List.of("reconfig")) || words.equals(List.of("ckconfig"))) {
      return ConfigurationCommands.check(call, words.contains("reconfig"));
    } else if (words.size() < 2 || !words.subList(0, 2).equals(List.of("showconf", "lim"))) {
      throw call.misuse("");
    }
    List<String> hosts = LsfSiteView.of(call).hosts(call.operandsAfter(2));
    for (String host : hosts.isEmpty() ? List.of(call.cluster().serverName()) : hosts) {
      ConfigurationCommands.show(call, "LIM configuration for host <" + host + ">");
    }
    return 0;
  }
}
