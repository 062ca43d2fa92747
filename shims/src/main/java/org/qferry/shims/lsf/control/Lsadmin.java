package org.qferry.shims.lsf.control;

import java.util.ArrayList;
import java.util.List;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;

/** {@code lsadmin}. */
public final class Lsadmin {
  public static final Shim COMMAND =
      new LsfCommand("-f -v", "", "showconf lim [HOST]... | ckconfig | reconfig", Lsadmin::run);

  private Lsadmin() {}

  private static int run(LsfCall asked) throws Complaint {
    List<String> words = asked.operands();
    if (words.equals(List.of("reconfig")) || words.equals(List.of("ckconfig"))) {
      return ConfigurationCommands.check(asked, words.contains("reconfig"));
    } else if (words.size() < 2 || !words.subList(0, 2).equals(List.of("showconf", "lim"))) {
      throw asked.misuse();
    }
    List<String> hosts = new ArrayList<>();
    for (String name : words.subList(2, words.size())) {
      hosts.addAll(asked.view().hosts(name));
    }
    for (String host : hosts.isEmpty() ? List.of(asked.cluster().serverName()) : hosts) {
      ConfigurationCommands.show(asked, "LIM configuration for host <" + host + ">");
    }
    return 0;
  }
}
