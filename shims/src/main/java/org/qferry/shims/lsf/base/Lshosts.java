package org.qferry.shims.lsf.base;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.HostChoice;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.Pool;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.text.Text;

/**
 * {@code lshosts}. Hardware that the site's files do not give is that of the machine standing in.
 */
public final class Lshosts {
  public static final Shim COMMAND =
      new LsfCommand(
          "-l -R= -s -w",
          "-a -cname -gpu -json -o= -T",
          "[HOST]... | -s [RESOURCE]...",
          Lshosts::run);

  private final LsfCall asked;
  private final Load machine;

  private Lshosts(LsfCall asked) throws IOException {
    this.asked = asked;
    this.machine = Load.measure(asked.call());
  }

  private static int run(LsfCall asked) throws Complaint, IOException {
    if (asked.has("-s")) {
      printPools(asked);
    } else if (asked.has("-l")) {
      new Lshosts(asked).printLong(HostChoice.of(asked));
    } else {
      new Lshosts(asked).printTable(HostChoice.of(asked));
    }
    return 0;
  }

  static void printPools(LsfCall asked) throws Complaint {
    List<Pool> pools = Pool.named(asked);
    asked.header("RESOURCE                                VALUE       LOCATION");
    pools.forEach(
        pool ->
            asked
                .out()
                .printf("%-25s%20d       %s%n", pool.resource(), pool.total(), pool.location()));
  }

  private void printTable(List<LsfHost> hosts) {
    boolean wide = asked.has("-w");
    String row = (wide ? "%-25s %10s %11s" : "%-11.11s %7.7s %8.8s") + " %5s %5s %6s %6s %6s %s%n";
    asked
        .out()
        .printf(
            row,
            "HOST_NAME",
            "type",
            "model",
            "cpuf",
            "ncpus",
            "maxmem",
            "maxswp",
            "server",
            "RESOURCES");
    for (LsfHost host : hosts) {
      asked
          .out()
          .printf(
              row,
              host.name(),
              type(host),
              model(host),
              "%.1f".formatted(host.speed()),
              processors(host),
              memory(host),
              machine.get("maxswp"),
              "Yes",
              features(host));
    }
  }

  private void printLong(List<LsfHost> hosts) {
    PrintStream out = asked.out();
    List<Pool> all = Pool.all(asked.cluster());
    for (LsfHost host : hosts) {
      out.printf(
          "%sHOST_NAME:  %s%n", host.name().equals(hosts.get(0).name()) ? "" : "\n", host.name());
      out.println("type             model  cpuf ncpus ndisks maxmem maxswp maxtmp rexpri server");
      out.printf(
          "%-10s %11s %5.1f %5s %6d %6s %6s %6s %6d %6s%n",
          type(host),
          model(host),
          host.speed(),
          processors(host),
          0,
          memory(host),
          machine.get("maxswp"),
          host.node().get(Node.TEMPORARY_DISK).map(Load::total).orElse(machine.get("maxtmp")),
          0,
          "Yes");
      Map<String, Optional<Pool>> pools = Pool.seenFrom(host.name(), all);
      if (!pools.isEmpty()) {
        out.println(pools.keySet().stream().map(name -> "  " + name).collect(joining()));
        out.println(
            pools.entrySet().stream()
                .map(
                    pool ->
                        Text.right(
                            pool.getValue().map(known -> " " + known.total()).orElse("-"),
                            pool.getKey().length() + 2))
                .collect(joining()));
      }
      out.printf(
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
    return host.node().cpus() > 0 ? Integer.toString(host.node().cpus()) : machine.get("ncpus");
  }

  private String memory(LsfHost host) {
    return host.node().get(Node.MEMORY).map(Load::total).orElse(machine.get("maxmem"));
  }

  private static String features(LsfHost host) {
    return "(" + String.join(" ", host.node().list(Node.FEATURES)) + ")";
  }
}
