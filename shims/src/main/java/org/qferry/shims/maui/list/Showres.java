package org.qferry.shims.maui.list;

import static java.util.stream.Collectors.joining;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Node;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;

/** {@code showres}. */
public final class Showres {
  public static final MauiSyntax SYNTAX =
      new MauiSyntax("[-n] [-v] [RESERVATION | JOBID | NODE]", "-g -n -r -v", "-o -s", 0);

  private Showres() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    Teaching.show(call, "scontrol", "show", "reservation");
    boolean seesAll = MauiClient.maySeeAll(call, cluster);
    List<Booking> bookings =
        Booking.all(cluster, call.now().toInstant()).stream()
            .filter(
                booking ->
                    seesAll
                        || booking
                            .job()
                            .map(job -> cluster.maySee(call.caller(), job.job()))
                            .orElse(true))
            .toList();
    Predicate<String> isNamed =
        name ->
            options.operands().isEmpty()
                || options.operands().contains("ALL")
                || options.operands().stream()
                    .anyMatch(
                        asked ->
                            name.equals(asked)
                                || name.startsWith(asked + ".")
                                || asked.startsWith(name + "."));
    if (options.has("-n")) {
      printByNode(bookings, isNamed, call, cluster);
    } else {
      print(
          bookings.stream().filter(booking -> isNamed.test(booking.name())).toList(),
          options.has("-v"),
          call);
    }
    return 0;
  }

  public static void print(List<Booking> bookings, boolean withAccessLists, Invocation call) {
    PrintStream out = call.out();
    out.println(
        "Reservations\n\nReservationID       Type S       Start         End    Duration    N/P    StartTime\n");
    for (Booking booking : bookings) {
      out.println(
          format(
              "%-18s %5s %.1s %11s %11s %11s %4d/%-4d %s",
              booking.name(),
              booking.type(),
              booking.job().map(MauiJob::state).orElse("-"),
              MauiText.until(booking.start(), call),
              booking.endsIn(call),
              booking.duration(),
              booking.processors().size(),
              booking.allProcessors(),
              MauiText.date(booking.start(), call)));
      booking
          .rule()
          .filter(rule -> withAccessLists)
          .ifPresent(
              rule ->
                  out.println(
                      "    ACL: "
                          + Booking.accessLists(rule).entrySet().stream()
                              .map(list -> list.getKey() + "==" + String.join(":", list.getValue()))
                              .collect(joining(" "))
                          + "\n    HostList: "
                          + String.join(",", booking.processors().keySet())));
    }
    out.println("\n" + English.counted(bookings.size(), "reservation") + " located\n");
  }

  private static void printByNode(
      List<Booking> bookings, Predicate<String> isNamed, Invocation call, Cluster cluster) {
    PrintStream out = call.out();
    out.println("reservations on " + MauiText.date(call.now().toInstant(), call));
    out.println(
        "\n            NodeName       Type      ReservationID   JobState Task       Start    Duration  StartTime\n");
    Map<String, List<Booking>> byNode = new HashMap<>();
    bookings.forEach(
        booking ->
            booking.processors().keySet().stream()
                .filter(node -> isNamed.test(node) || isNamed.test(booking.name()))
                .forEach(
                    node ->
                        byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(booking)));
    for (Node node : cluster.site().nodes()) {
      String label = node.name();
      for (Booking booking : byNode.getOrDefault(node.name(), List.of())) {
        out.println(
            format(
                "%20s %10s %18s %10s %4d %11s %11s  %s",
                label,
                booking.type(),
                booking.name(),
                booking.job().map(MauiJob::state).orElse("N/A"),
                booking.job().isPresent() ? booking.processors().getOrDefault(node.name(), 0) : 1,
                MauiText.until(booking.start(), call),
                booking.duration(),
                MauiText.date(booking.start(), call)));
        label = "";
      }
    }
    out.println(byNode.size() + " nodes reserved");
  }
}
