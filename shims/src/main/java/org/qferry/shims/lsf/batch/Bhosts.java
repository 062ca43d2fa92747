package org.qferry.shims.lsf.batch;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.Node;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.HostChoice;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.Pool;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.text.Text;

/** {@code bhosts}. */
public final class Bhosts {
  public static final Shim COMMAND =
      new LsfCommand(
          "-a -l -noheader -R= -s -w -X",
          "-aff -alloc -e -gpu -json -o= -x",
          "[HOST | GROUP]... | -s [RESOURCE]...",
          Bhosts::run);

  private Bhosts() {}

  private static int run(LsfCall asked) throws Complaint, IOException {
    if (asked.has("-s")) {
      List<Pool> pools = Pool.named(asked);
      asked.header("RESOURCE                 TOTAL       RESERVED       LOCATION");
      pools.forEach(
          pool ->
              asked
                  .out()
                  .printf(
                      "%-20s%10.1f%15.1f       %s%n",
                      pool.resource(),
                      (double) pool.free(),
                      (double) pool.reserved(),
                      pool.location()));
      return 0;
    }
    List<LsfHost> hosts =
        HostChoice.of(asked).stream().sorted(Comparator.comparing(LsfHost::name)).toList();
    if (asked.has("-l")) {
      Load load = Load.measure(asked.call());
      List<Pool> pools = Pool.all(asked.cluster());
      hosts.forEach(host -> printLong(asked, host, load, pools));
    } else {
      printTable(asked, hosts);
    }
    return 0;
  }

  private static void printTable(LsfCall asked, List<LsfHost> hosts) {
    boolean wide = asked.has("-w");
    int statusWidth = wide ? 15 : 12;
    asked.header(
        "HOST_NAME          "
            + Text.left("STATUS", statusWidth)
            + " JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV ");
    for (LsfHost host : hosts) {
      asked
          .out()
          .println(
              Text.left(wide ? host.name() : Text.head(host.name(), 18), 18)
                  + " "
                  + Text.left(
                      wide ? host.status() : host.status().replaceFirst("_.*", ""), statusWidth)
                  + Text.right(perUser(asked, host), 5)
                  + counters(host));
    }
  }

  private static String perUser(LsfCall asked, LsfHost host) {
    return asked
        .view()
        .slotLimit(
            Scope.of(Scope.Dimension.HOST, host.name()).and(Scope.Dimension.USER, Scope.EACH));
  }

  private static String counters(LsfHost host) {
    Slots slots = host.slots();
    return " %6d %6d %6d %6d %6d %6d"
        .formatted(host.node().cpus(), slots.all(), slots.running(), 0, slots.suspended(), 0);
  }

  private static void printLong(LsfCall asked, LsfHost host, Load load, List<Pool> pools) {
    PrintStream out = asked.out();
    out.println("HOST  " + host.name());
    out.println(
        "STATUS           CPUF  JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV DISPATCH_WINDOW");
    out.printf(
        "%-15s%6.2f%6s%s      -%n%n",
        host.status(), host.speed(), perUser(asked, host), counters(host));
    out.println(" CURRENT LOAD USED FOR SCHEDULING:");
    printLoadRow(out, "", Load.NAMES.stream());
    printLoadRow(out, "Total", Load.NAMES.stream().map(load::get));
    printLoadRow(
        out,
        "Reserved",
        Stream.of(
            "0.0",
            "0.0",
            "0.0",
            "0%",
            "0.0",
            "0",
            "0",
            "0",
            "0M",
            "0M",
            Load.size(host.reservedMemory())));
    printPools(out, Pool.seenFrom(host.name(), pools));
    out.print("\n\n LOAD THRESHOLD USED FOR SCHEDULING:\n" + Load.THRESHOLDS + "\n");
    host.node()
        .get(Node.NOTE)
        .filter(note -> !note.isEmpty())
        .ifPresent(note -> out.println(" ADMIN ACTION COMMENT: \"" + Text.plain(note) + "\""));
    out.println();
  }

  private static void printLoadRow(PrintStream out, String title, Stream<String> cells) {
    Iterator<String> names = Load.NAMES.iterator();
    out.println(
        cells
            .map(cell -> Text.right(cell, names.next().equals("ls") ? 5 : 6))
            .collect(joining("", " " + Text.left(title, 11), "")));
  }

  private static void printPools(PrintStream out, Map<String, Optional<Pool>> pools) {
    if (pools.isEmpty()) {
      return;
    }
    StringBuilder names = new StringBuilder(" ".repeat(12));
    StringBuilder free = new StringBuilder(" Total      ");
    StringBuilder reserved = new StringBuilder(" Reserved   ");
    pools.forEach(
        (name, pool) -> {
          names.append(' ').append(name);
          free.append(' ')
              .append(
                  Text.right(
                      pool.map(known -> Long.toString(known.free())).orElse("-"), name.length()));
          reserved
              .append(' ')
              .append(
                  Text.right(
                      pool.map(known -> known.reserved() + ".0").orElse("-"), name.length()));
        });
    out.printf("%n%n%s%n%s%n%s%n", names, free, reserved);
  }
}
