package org.qferry.shims.maui.list;

import static org.qferry.shims.maui.view.MauiText.format;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;

/** {@code showbf}: how many processors a job could have at once, and for how long. */
public final class Showbf {
  private static final String SYNOPSIS =
      "[-A] [-a account] [-c class] [-d duration] [-f feature] [-g group] [-q qos] [-r procs] [-u user]";
  public static final MauiSyntax SYNTAX =
      new MauiSyntax(SYNOPSIS, "-A -a= -c= -d= -f= -g= -q= -r= -u= -v", "-m= -M= -n= -p= -S", 0);

  private Showbf() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    Duration shortest;
    int fewest;
    try {
      shortest = MauiValues.time(options.value("-d").orElse("0"));
      fewest = SettingValues.count(options.value("-r").orElse("1"));
    } catch (BadValue e) {
      throw SYNTAX.usage(call.command(), String.valueOf(e.getMessage()));
    }
    Teaching.show(call, "sinfo", "--format=%P %C");
    String user = options.value("-u").orElse(options.has("-A") ? "[ALL]" : call.caller().user());
    String group = options.value("-g").orElse(options.has("-A") ? "[ALL]" : call.caller().group());
    Map<String, List<String>> credentials =
        Map.of(
            "USER",
            List.of(user),
            "GROUP",
            List.of(group),
            "ACCOUNT",
            options.items("-a"),
            "CLASS",
            options.items("-c"),
            "QOS",
            options.items("-q"));
    Instant now = call.now().toInstant();
    List<Booking> bookings =
        Booking.all(cluster, now).stream()
            .filter(
                booking ->
                    booking.job().isPresent()
                        || (!options.has("-A") && booking.keepsOut(credentials, MauiText.LONGEST)))
            .toList();

    NavigableMap<Instant, Integer> freeUntil = freeUntil(options, bookings, cluster);
    call.out()
        .println(
            format(
                "backfill window (user: '%s' group: '%s' partition: ALL) %s\n",
                user, group, MauiText.date(now, call)));
    print(freeUntil.tailMap(now.plus(shortest), false), fewest, call);
    return 0;
  }

  /** How many of the processors asked about are free until each time. */
  private static NavigableMap<Instant, Integer> freeUntil(
      Options options, List<Booking> bookings, Cluster cluster) {
    NavigableMap<Instant, Integer> freeUntil = new TreeMap<>();
    for (MauiNode node : MauiNode.all(cluster)) {
      if (node.node().list(Node.FEATURES).containsAll(options.items("-f"))
          && options.items("-c").stream()
              .allMatch(name -> cluster.site().queue(name).filter(node::serves).isPresent())) {
        addFree(
            node,
            bookings.stream()
                .filter(booking -> booking.processors().containsKey(node.name()))
                .toList(),
            freeUntil);
      }
    }
    return freeUntil;
  }

  /** A node's free processors are taken away as the bookings on it begin. */
  private static void addFree(
      MauiNode node, List<Booking> bookings, Map<Instant, Integer> freeUntil) {
    int free = node.free();
    for (Instant time : bookings.stream().map(Booking::start).sorted().toList()) {
      int booked =
          bookings.stream()
              .filter(
                  booking ->
                      !booking.start().isAfter(time)
                          && booking.end().map(time::isBefore).orElse(true))
              .mapToInt(booking -> booking.processors().getOrDefault(node.name(), 0))
              .sum();
      int left = Math.max(0, Math.min(free, node.node().cpus() - booked));
      if (left < free) {
        freeUntil.merge(time, free - left, Integer::sum);
      }
      free = left;
    }
    if (free > 0) {
      freeUntil.merge(Instant.MAX, free, Integer::sum);
    }
  }

  private static void print(Map<Instant, Integer> freeUntil, int fewest, Invocation call) {
    int free = freeUntil.values().stream().mapToInt(Integer::intValue).sum();
    if (free < Math.max(1, fewest)) {
      call.out().println("no procs available");
    }
    for (Map.Entry<Instant, Integer> step : freeUntil.entrySet()) {
      if (free >= fewest) {
        call.out()
            .println(
                format(
                    "%3d proc%s available %s",
                    free,
                    free == 1 ? "" : "s",
                    step.getKey().equals(Instant.MAX)
                        ? "with no timelimit"
                        : format("for   %11s", MauiText.until(step.getKey(), call))));
      }
      free -= step.getValue();
    }
    call.out().println("\n\n");
  }
}
