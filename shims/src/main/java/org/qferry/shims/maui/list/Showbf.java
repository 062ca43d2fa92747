package org.qferry.shims.maui.list;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** {@code showbf}: how many processors a job could have at once, and for how long. */
public record Showbf(ShimCall call) {

  public int run() throws Complaint {

    Duration shortest;
    int fewest;
    try {
      shortest = MauiValues.time(call.value("-d").orElse("0"));
      fewest = SettingValues.count(call.value("-r").orElse("1"));
    } catch (BadValue e) {
      throw call.misuse(String.valueOf(e.getMessage()));
    }

    String user = call.value("-u").orElse(call.has("-A") ? "[ALL]" : call.caller().user());
    String group = call.value("-g").orElse(call.has("-A") ? "[ALL]" : call.caller().group());
    Map<String, List<String>> credentials =
        MauiReservation.credentials(
            user, group, call.items("-a"), call.items("-c"), call.items("-q"));
    Instant now = call.now().toInstant();
    List<MauiReservation> reservations =
        MauiReservation.all(call, now).stream()
            .filter(
                reservation ->
                    reservation.job().isPresent()
                        || (!call.has("-A") && reservation.keepsOut(credentials, MauiText.LONGEST)))
            .toList();

    NavigableMap<Instant, Integer> freeUntil = freeUntil(reservations);
    call.printLine(
        "backfill window (user: '%s' group: '%s' partition: ALL) %s\n",
        user, group, MauiText.date(now, call));
    print(freeUntil.tailMap(now.plus(shortest), false), fewest);
    return 0;
  }

  /** How many of the processors asked about are free until each time. */
  private NavigableMap<Instant, Integer> freeUntil(List<MauiReservation> reservations) {
    NavigableMap<Instant, Integer> freeUntil = new TreeMap<>();
    for (MauiNode node : MauiNode.all(call.cluster())) {
      if (node.node().list(Node.FEATURES).containsAll(call.items("-f"))
          && call.items("-c").stream()
              .allMatch(name -> call.site().queue(name).filter(node::serves).isPresent())) {
        addFree(node, reservations.stream().filter(each -> each.isOn(node)).toList(), freeUntil);
      }
    }
    return freeUntil;
  }

  /** A node's free processors are taken away as the reservations on it begin. */
  private static void addFree(
      MauiNode node, List<MauiReservation> reservations, Map<Instant, Integer> freeUntil) {
    int free = node.free();
    for (Instant time : reservations.stream().map(MauiReservation::start).sorted().toList()) {
      int reserved =
          reservations.stream()
              .filter(
                  each ->
                      !each.start().isAfter(time) && each.end().map(time::isBefore).orElse(true))
              .mapToInt(reservation -> reservation.processors().getOrDefault(node.name(), 0))
              .sum();
      int left = Math.max(0, Math.min(free, node.node().cpus() - reserved));
      if (left < free) {
        freeUntil.merge(time, free - left, Integer::sum);
      }
      free = left;
    }
    if (free > 0) {
      freeUntil.merge(Instant.MAX, free, Integer::sum);
    }
  }

  private void print(Map<Instant, Integer> freeUntil, int fewest) {
    int free = freeUntil.values().stream().mapToInt(Integer::intValue).sum();
    if (free < Math.max(1, fewest)) {
      call.println("no procs available");
    }
    for (Map.Entry<Instant, Integer> step : freeUntil.entrySet()) {
      if (free >= fewest) {
        Instant end = step.getKey();
        String time =
            end.equals(Instant.MAX)
                ? "with no timelimit"
                : "for   " + Text.right(MauiText.until(end, call), 11);
        call.printLine("%3d proc%s available %s", free, free == 1 ? "" : "s", time);
      }
      free -= step.getValue();
    }
    call.println("\n\n");
  }
}
