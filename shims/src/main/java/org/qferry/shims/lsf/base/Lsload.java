package org.qferry.shims.lsf.base;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.HostChoice;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.text.Text;

/** {@code lsload}. */
public final class Lsload {
  public static final Shim COMMAND =
      new LsfCommand(
          "-E -I= -l -N -n= -R= -s -w",
          "-a -cname -gpu -gpuload -json -o=",
          "[HOST]... | -s [RESOURCE]...",
          Lsload::run);

  private Lsload() {}

  private static int run(LsfCall asked) throws Complaint, IOException {
    if (asked.has("-s")) {
      Lshosts.printPools(asked);
      return 0;
    }
    String most = asked.options().value("-n").orElse("0");
    if (!most.matches("[0-9]{1,9}")) {
      throw asked.misuse();
    }
    List<String> indexes = indexes(asked);
    List<LsfHost> hosts = HostChoice.of(asked);
    Load load = Load.measure(asked.call());
    print(asked, "HOST_NAME", "status", indexes, index -> index);
    for (LsfHost host :
        hosts.stream()
            .limit(Integer.parseInt(most) == 0 ? hosts.size() : Integer.parseInt(most))
            .toList()) {
      if (host.node().state() == Node.State.DOWN) {
        print(asked, host.name(), "unavail", List.of(), load::get);
      } else {
        print(
            asked,
            host.name(),
            host.status().equals("closed_Excl") ? "lockU" : "ok",
            indexes,
            load::get);
      }
    }
    return 0;
  }

  private static List<String> indexes(LsfCall asked) throws Complaint {
    List<String> named =
        asked.options().value("-I").map(list -> List.of(list.split(":", -1))).orElse(List.of());
    if (!Load.NAMES.containsAll(named)) {
      throw Lsf.failure("Bad load index name specified");
    }
    return named.isEmpty()
        ? Load.NAMES.stream().filter(index -> asked.has("-l") || !index.equals("io")).toList()
        : named;
  }

  private static void print(
      LsfCall asked,
      String host,
      String status,
      List<String> indexes,
      UnaryOperator<String> value) {
    String name =
        asked.options().hasAny("-l", "-w")
            ? Text.left(host, 23)
            : Text.left(Text.head(host, 14), 14);
    asked
        .out()
        .println(
            name
                + Text.right(status, 8)
                + indexes.stream()
                    .map(
                        index ->
                            " "
                                + Text.right(
                                    value.apply(index),
                                    index.equals("ut") ? 4 : index.equals("ls") ? 3 : 5))
                    .collect(joining()));
  }
}
