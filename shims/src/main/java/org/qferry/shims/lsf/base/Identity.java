package org.qferry.shims.lsf.base;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.Asked;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.Reconfiguration;
import org.qferry.shims.text.Text;

/** {@code lsid} and {@code lsadmin}. */
public final class Identity {
  public static final Shim LSID = new LsfCommand("", "", "", Identity::identify);
  public static final Shim LSADMIN =
      new LsfCommand(
          "-f -v", "", "showconf lim [HOST]... | ckconfig | reconfig", Identity::administer);

  private Identity() {}

  private static int identify(Asked asked) {
    asked
        .out()
        .printf(
            "%s%n%nMy cluster name is %s%nMy master name is %s%n",
            Lsf.VERSION, asked.view().clusterName(), asked.cluster().serverName());
    return 0;
  }

  private static int administer(Asked asked) throws Complaint {
    List<String> words = asked.operands();
    if (words.equals(List.of("reconfig")) || words.equals(List.of("ckconfig"))) {
      return Reconfiguration.run(asked, words.contains("reconfig"));
    } else if (words.size() < 2 || !words.subList(0, 2).equals(List.of("showconf", "lim"))) {
      throw asked.misuse();
    }
    List<String> hosts = new ArrayList<>();
    for (String name : words.subList(2, words.size())) {
      hosts.addAll(asked.view().hosts(name));
    }
    for (String host : hosts.isEmpty() ? List.of(asked.cluster().serverName()) : hosts) {
      showConfiguration(asked, "LIM configuration for host <" + host + ">");
    }
    return 0;
  }

  /** lsf.conf, always with the unit of limits, which is what workflow tools come for. */
  public static void showConfiguration(Asked asked, String heading) {
    Map<String, String> settings = new TreeMap<>(Map.of("LSF_UNIT_FOR_LIMITS", "KB"));
    asked
        .view()
        .written("lsf.conf")
        .forEach(setting -> settings.put(setting.name(), setting.value()));
    ZonedDateTime now = asked.call().now();
    asked.out().println(heading + " at " + Text.ctime(now.toInstant(), now.getZone()));
    settings.forEach((name, value) -> asked.out().println("\t" + name + "=" + value));
  }
}
