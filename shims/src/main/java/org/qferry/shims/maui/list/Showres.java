package org.qferry.shims.maui.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.qferry.model.site.Node;
import org.qferry.model.text.English;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;

/** {@code showres}. */
public record Showres(ShimCall call) {
  public int run() {
    Predicate<MauiJob> visible = MauiRights.visible(call);
    List<MauiReservation> all = new ArrayList<>(MauiReservation.all(call));
    all.removeIf(each -> each.job().filter(visible.negate()).isPresent());
    if (call.has("-n")) {
      printByNode(all);
    } else {
      print(all.stream().filter(each -> isNamed(each.name())).toList(), call.has("-v"));
    }
    return 0;
  }

  private boolean isNamed(String name) {
    return call.selects(name)
        || call.operands().stream()
            .anyMatch(
                given ->
                    given.equals("ALL")
                        || name.startsWith(given + ".")
                        || given.startsWith(name + "."));
  }

  public void print(List<MauiReservation> reservations, boolean withAccessLists) {
    call.println(
        "Reservations\n\nReservationID       Type S       Start         End    Duration    N/P    StartTime\n");
    for (MauiReservation each : reservations) {
      call.printLine(
          "%-18s %5s %.1s %11s %11s %11s %4d/%-4d %s",
          each.name(),
          each.type(),
          each.job().map(MauiJob::state).orElse("-"),
          each.startsIn(call),
          each.endsIn(call),
          each.duration(),
          each.processors().size(),
          each.allProcessors(),
          MauiText.date(each.start(), call));
      if (withAccessLists && each.rule().isPresent()) {
        StringJoiner lists = new StringJoiner(" ");
        MauiReservation.accessLists(each.rule().get())
            .forEach((kind, names) -> lists.add(kind + "==" + String.join(":", names)));
        call.println("    ACL: " + lists);
        call.println("    HostList: " + String.join(",", each.processors().keySet()));
      }
    }
    call.println("\n" + English.counted(reservations.size(), "reservation") + " located\n");
  }

  private void printByNode(List<MauiReservation> reservations) {
    call.println("reservations on " + MauiText.date(call.now().toInstant(), call));
    call.println(
        "\n            NodeName       Type      ReservationID   JobState Task       Start    Duration  StartTime\n");
    Map<String, List<MauiReservation>> byNode = MauiReservation.byNode(reservations);
    byNode.forEach((node, own) -> own.removeIf(each -> !isNamed(node) && !isNamed(each.name())));
    byNode.values().removeIf(List::isEmpty);
    for (Node node : call.site().nodes()) {
      String label = node.name();
      for (MauiReservation each : byNode.getOrDefault(node.name(), List.of())) {
        call.printLine(
            "%20s %10s %18s %10s %4d %11s %11s  %s",
            label,
            each.type(),
            each.name(),
            each.job().map(MauiJob::state).orElse("N/A"),
            each.tasksOn(node.name()),
            each.startsIn(call),
            each.duration(),
            MauiText.date(each.start(), call));
        label = "";
      }
    }
    call.println(byNode.size() + " nodes reserved");
  }
}
