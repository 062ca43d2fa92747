package org.qferry.shims.lsf.batch;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.model.site.Node;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.HostSelection;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.SharedResource;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.report.ChosenFields;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.Text;

/** {@code bhosts}. */
public record Bhosts(ShimCall call) {

  public int run() throws Complaint, IOException {
    if (call.has("-s")) {
      List<SharedResource> pools = SharedResource.named(call);
      Lsf.header(call, "RESOURCE                 TOTAL       RESERVED       LOCATION");
      for (SharedResource pool : pools) {
        call.printLine(
            "%-20s%8d.0%13d.0       %s",
            pool.resource(), pool.free(), pool.reserved(), pool.location());
      }
      return 0;
    }
    List<LsfHost> hosts =
        HostSelection.of(call).stream().sorted(Comparator.comparing(LsfHost::name)).toList();
    if (ChosenFields.printIfAsked(call, "HOSTS", fields(), hosts)) {
      return 0;
    } else if (call.has("-l")) {
      Function<String, Load> loads = Load.byHost(call);
      List<SharedResource> pools = SharedResource.all(call.cluster());
      hosts.forEach(host -> printLong(host, loads.apply(host.name()), pools));
    } else {
      printTable(hosts);
    }
    return 0;
  }

  /** Those of {@code -o}, under IBM LSF's names. */
  private List<OutputField<LsfHost>> fields() {
    return new OutputField.Choices<LsfHost>()
        .add("HOST_NAME:20 hname", LsfHost::name)
        .add("STATUS:15 stat", LsfHost::status)
        .add("CPUF:10", host -> Text.format("%.2f", host.speed()))
        .add("JL_U:8 jlu", host -> perUser(host).replace("-", ""))
        .add("MAX:8", host -> host.node().cpus())
        .add("NJOBS:8", host -> host.slots().all())
        .add("RUN:8", host -> host.slots().running())
        .add("SSUSP:8", host -> 0)
        .add("USUSP:8", host -> host.slots().suspended())
        .add("RSV:8", host -> 0)
        .add("DISPATCH_WINDOW:50 dispwin", host -> "")
        .add("COMMENTS:128", host -> host.node().get(Node.NOTE).map(Text::plain))
        .all();
  }

  private void printTable(List<LsfHost> hosts) {
    boolean wide = call.has("-w");
    String layout = wide ? "%-18s %-15s%5s%s" : "%-18.18s %-12s%5s%s";
    Lsf.header(
        call,
        Text.format(
            layout, "HOST_NAME", "STATUS", "JL/U", "    MAX  NJOBS    RUN  SSUSP  USUSP    RSV "));
    for (LsfHost host : hosts) {
      String status = wide ? host.status() : host.status().replaceFirst("_.*", "");
      call.printLine(layout, host.name(), status, perUser(host), counters(host));
    }
  }

  private String perUser(LsfHost host) {
    return LsfSiteView.of(call)
        .slotLimit(
            Scope.of(Scope.Dimension.HOST, host.name()).and(Scope.Dimension.USER, Scope.EACH));
  }

  private static String counters(LsfHost host) {
    Slots slots = host.slots();
    return " %6d %6d %6d %6d %6d %6d"
        .formatted(host.node().cpus(), slots.all(), slots.running(), 0, slots.suspended(), 0);
  }

  private void printLong(LsfHost host, Load load, List<SharedResource> pools) {

    call.println("HOST  " + host.name());
    call.println(
        "STATUS           CPUF  JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV DISPATCH_WINDOW");
    call.printLine(
        "%-15s%6.2f%6s%s      -%n", host.status(), host.speed(), perUser(host), counters(host));
    call.println(" CURRENT LOAD USED FOR SCHEDULING:");
    printLoadRow("", Load.NAMES.stream());
    printLoadRow("Total", Load.NAMES.stream().map(load::get));
    String reserved = "0.0 0.0 0.0 0% 0.0 0 0 0 0M 0M " + Load.size(host.reservedMemory());
    printLoadRow("Reserved", Stream.of(reserved.split(" ")));
    printPools(SharedResource.seenFrom(host.name(), pools));
    call.out().print("\n\n LOAD THRESHOLD USED FOR SCHEDULING:\n" + Load.THRESHOLDS + "\n");
    host.node()
        .get(Node.NOTE)
        .filter(note -> !note.isEmpty())
        .ifPresent(note -> call.println(" ADMIN ACTION COMMENT: \"" + Text.plain(note) + "\""));
    call.println("");
  }

  private void printLoadRow(String title, Stream<String> cells) {
    call.printLine(
        " " + Text.left(title, 11) + "%6s%6s%6s%6s%6s%6s%5s%6s%6s%6s%6s", cells.toArray());
  }

  private void printPools(Map<String, Optional<SharedResource>> pools) {
    if (!pools.isEmpty()) {
      call.println("\n\n" + " ".repeat(13) + String.join(" ", pools.keySet()));
      printPoolRow("Total", pools, pool -> Long.toString(pool.free()));
      printPoolRow("Reserved", pools, pool -> pool.reserved() + ".0");
    }
  }

  private void printPoolRow(
      String title,
      Map<String, Optional<SharedResource>> pools,
      Function<SharedResource, String> amount) {
    call.println(" " + Text.left(title, 12) + SharedResource.row(pools, amount, 0));
  }
}
