package org.qferry.shims.lsf.base;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.HostSelection;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.Text;

/** {@code lsload}. */
public final class Lsload {

  private Lsload() {}

  public static int run(ShimCall call) throws Complaint, IOException {
    if (call.has("-s")) {
      Lshosts.printPools(call);
      return 0;
    }
    String most = call.value("-n").orElse("0");
    if (!most.matches("[0-9]{1,9}")) {
      throw call.misuse("");
    }
    List<String> indexes = indexes(call);
    List<LsfHost> hosts = HostSelection.of(call);
    Function<String, Load> loads = Load.byHost(call);
    print(call, "HOST_NAME", "status", indexes, index -> index);
    int limit = Integer.parseInt(most);
    for (LsfHost host : hosts.stream().limit(limit == 0 ? hosts.size() : limit).toList()) {
      boolean isDown = host.node().state() == Node.State.DOWN;
      String status = isDown ? "unavail" : host.status().equals("closed_Excl") ? "lockU" : "ok";
      print(call, host.name(), status, isDown ? List.of() : indexes, loads.apply(host.name())::get);
    }
    return 0;
  }

  private static List<String> indexes(ShimCall call) throws Complaint {
    List<String> named =
        call.value("-I").map(list -> List.of(list.split(":", -1))).orElse(List.of());
    if (!Load.NAMES.containsAll(named)) {
      throw Lsf.failure("Bad load index name specified");
    }
    return named.isEmpty()
        ? Load.NAMES.stream().filter(index -> call.has("-l") || !index.equals("io")).toList()
        : named;
  }

  private static void print(
      ShimCall call,
      String host,
      String status,
      List<String> indexes,
      UnaryOperator<String> value) {
    StringBuilder row =
        new StringBuilder(
            Text.format(call.hasAny("-l", "-w") ? "%-23s%8s" : "%-14.14s%8s", host, status));
    for (String index : indexes) {
      int width = index.equals("ut") ? 4 : index.equals("ls") ? 3 : 5;
      row.append(' ').append(Text.right(value.apply(index), width));
    }
    call.println(row.toString());
  }
}
