package org.qferry.shims.lsf.base;

import java.util.List;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** {@code lsclusters}. */
public final class Lsclusters {
  private Lsclusters() {}

  public static int run(ShimCall call) throws Complaint {
    String name = LsfSiteView.of(call).clusterName();
    if (!call.selects(name)) {
      throw Lsf.failure("ls_clusterinfo: Bad cluster name");
    }
    List<String> managers =
        call.site().list(Site.MANAGERS).isEmpty()
            ? List.of("root")
            : call.site().list(Site.MANAGERS);
    // Tools make a path of the name, so it is never cut.
    String layout = "%-14s %-8s %-15s %15s %8s %8s";
    int hosts = call.site().nodes().size();
    call.println(Text.header(layout, "CLUSTER_NAME STATUS MASTER_HOST ADMIN HOSTS SERVERS"));
    call.printLine(layout, name, "ok", call.cluster().serverName(), managers.get(0), hosts, hosts);
    if (call.has("-l")) {
      call.println("OpenLava administrators: " + String.join(" ", managers));
    }
    return 0;
  }
}
