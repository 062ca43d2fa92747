package org.qferry.shims.lsf.base;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.HostSelection;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.SharedResource;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.Text;

/** {@code lshosts}. Hardware that the site does not give is shown as far as it is measured. */
public record Lshosts(ShimCall call, Function<String, Load> loads) {

  public static int run(ShimCall call) throws Complaint, IOException {
    if (call.has("-s")) {
      printPools(call);
    } else if (call.has("-l")) {
      new Lshosts(call, Load.byHost(call)).printLong(HostSelection.of(call));
    } else {
      new Lshosts(call, Load.byHost(call)).printTable(HostSelection.of(call));
    }
    return 0;
  }

  static void printPools(ShimCall call) throws Complaint {
    List<SharedResource> pools = SharedResource.named(call);
    Lsf.header(call, "RESOURCE                                VALUE       LOCATION");
    for (SharedResource pool : pools) {
      call.printLine("%-25s%20d       %s", pool.resource(), pool.total(), pool.location());
    }
  }

  private void printTable(List<LsfHost> hosts) {
    boolean wide = call.has("-w");
    String row = (wide ? "%-25s %10s %11s" : "%-11.11s %7.7s %8.8s") + " %5s %5s %6s %6s %6s %s";
    call.println(
        Text.header(row, "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES"));
    for (LsfHost host : hosts) {
      call.printLine(
          row,
          host.name(),
          type(host),
          model(host),
          "%.1f".formatted(host.speed()),
          processors(host),
          memory(host),
          loads.apply(host.name()).get("maxswp"),
          "Yes",
          features(host));
    }
  }

  private void printLong(List<LsfHost> hosts) {

    List<SharedResource> all = SharedResource.all(call.cluster());
    for (LsfHost host : hosts) {
      call.printLine(
          "%sHOST_NAME:  %s", host.name().equals(hosts.get(0).name()) ? "" : "\n", host.name());
      call.println("type             model  cpuf ncpus ndisks maxmem maxswp maxtmp rexpri server");
      call.printLine(
          "%-10s %11s %5.1f %5s      0 %6s %6s %6s      0    Yes",
          type(host),
          model(host),
          host.speed(),
          processors(host),
          memory(host),
          loads.apply(host.name()).get("maxswp"),
          host.node()
              .get(Node.TEMPORARY_DISK)
              .map(Load::total)
              .orElse(loads.apply(host.name()).get("maxtmp")));
      Map<String, Optional<SharedResource>> pools = SharedResource.seenFrom(host.name(), all);
      if (!pools.isEmpty()) {
        call.println("  " + String.join("  ", pools.keySet()));
        call.println(" " + SharedResource.row(pools, pool -> Long.toString(pool.total()), 1));
      }
      call.out()
          .printf(
              """

          RESOURCES: %s
          RUN_WINDOWS:  (always open)

          LOAD_THRESHOLDS:
            r15s   r1m  r15m   ut    pg    io   ls   it   tmp   swp   mem
               -     -     -    -     -     -    -    -     -     -     -
          """,
              features(host));
    }
  }

  static String type(LsfHost host) {
    return host.fact("type").or(() -> host.node().get(Node.ARCH)).orElse("linux");
  }

  static String model(LsfHost host) {
    return host.fact("model").orElse("DEFAULT");
  }

  /** A master that takes no jobs has no slots, but it has processors. */
  private String processors(LsfHost host) {
    return host.node().cpus() > 0
        ? Integer.toString(host.node().cpus())
        : loads.apply(host.name()).get("ncpus");
  }

  private String memory(LsfHost host) {
    return host.node()
        .get(Node.MEMORY)
        .map(Load::total)
        .orElse(loads.apply(host.name()).get("maxmem"));
  }

  private static String features(LsfHost host) {
    return "(" + String.join(" ", host.node().list(Node.FEATURES)) + ")";
  }
}
