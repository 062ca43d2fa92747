package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/**
 * {@code showconfig}: the settings in force, with Maui's defaults for those that the site leaves
 * out.
 */
public final class Showconfig {
  public static final MauiSyntax SYNTAX = new MauiSyntax("[-v]", "-v", "", 0);

  private static final int NAME_WIDTH = 31;

  /** Maui has these for each partition, and prints them with an index. */
  private static final Pattern OF_A_PARTITION =
      Pattern.compile(
          ".*(WEIGHT|CAP)|BACKFILL.*|RESERVATION(POLICY|DEPTH)|NODEALLOCATIONPOLICY|JOBNODEMATCHPOLICY");

  private static final Set<String> TIMES = Set.of("RMPOLLINTERVAL", "DEFERTIME", "JOBMAXOVERRUN");

  private final Site site;
  private final PrintStream out;

  private Showconfig(Site site, PrintStream out) {
    this.site = site;
    this.out = out;
  }

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    MauiClient.require(MauiClient.maySeeAll(call, cluster), call);
    Teaching.show(call, "scontrol", "show", "config");
    Showconfig config = new Showconfig(cluster.site(), call.out());
    call.out().println("# Maui version 3.3.2\n# global policies\n");
    config
        .parameters(options.has("-v"))
        .forEach(
            (name, value) ->
                config.print(name, OF_A_PARTITION.matcher(name).matches() ? "0" : "", value));
    call.out().println();
    config.printCredentials();
    cluster.site().list(Policy.RESERVATIONS).stream()
        .filter(rule -> !rule.has(Reservation.FROM))
        .forEach(config::print);
    return 0;
  }

  private Map<String, String> parameters(boolean withZeroWeights) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("SERVERHOST", site.get(Site.SERVER_NAME).orElseThrow());
    values.put("SERVERMODE", "NORMAL");
    values.put(
        "ADMIN1", site.has(Site.MANAGERS) ? String.join(" ", site.list(Site.MANAGERS)) : "root");
    values.put("RMPOLLINTERVAL", "00:01:00");
    values.put("NODEACCESSPOLICY", "SHARED");
    values.put(
        "BACKFILLPOLICY",
        site.get(Placing.PASSING).equals(Optional.of(Placing.Passing.NEVER)) ? "NONE" : "FIRSTFIT");
    values.put("RESERVATIONPOLICY", "CURRENTHIGHEST");
    site.get(Placing.BACKFILL_DEPTH)
        .ifPresent(depth -> values.put("RESERVATIONDEPTH", depth.toString()));
    values.put("NODEALLOCATIONPOLICY", "MINRESOURCE");
    values.put("DEFERTIME", "1:00:00");
    values.put("DEFERCOUNT", "24");
    values.put("JOBMAXOVERRUN", "00:10:00");
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      String name = setting.name().toUpperCase(Locale.ROOT);
      // The clients' settings hold secret keys.
      if (setting.section().equals("maui.cfg") && !name.matches("CLIENTCFG|.*INCLUDE")) {
        values.put(
            name + (setting.subject().matches("0?") ? "" : "[" + setting.subject() + "]"),
            TIMES.contains(name) ? time(setting.value()) : setting.value());
      }
    }
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    for (Key<Weights, Long> component : PriorityTable.COMPONENTS) {
      values.put(MauiParameters.nameOf(component), weights.get(component).orElse(1L).toString());
      requireNonNull(Weights.COMPONENTS.get(component)).stream()
          .filter(factor -> factor != Weights.SIZE && (withZeroWeights || weights.has(factor)))
          .forEach(
              factor ->
                  values.put(
                      MauiParameters.nameOf(factor), weights.get(factor).orElse(0L).toString()));
    }
    values.put("FSPOLICY", Parties.fairsharePolicy(site));
    new TreeMap<>(Parties.fairshareWindows(site))
        .forEach(
            (name, value) ->
                values.put(name, name.equals("FSDECAY") ? Text.left(value, 6) : value));
    return values;
  }

  private void printCredentials() {
    Map<List<String>, StringJoiner> lines = new LinkedHashMap<>();
    site.list(Site.AS_WRITTEN).stream()
        .filter(setting -> setting.section().endsWith("CFG") && !setting.section().equals("SRCFG"))
        .forEach(
            setting ->
                lines
                    .computeIfAbsent(
                        List.of(setting.section(), setting.subject()),
                        unused -> new StringJoiner("  "))
                    .add(setting.name() + "=" + setting.value()));
    lines.forEach((key, line) -> print(key.get(0), key.get(1), line.toString()));
  }

  /** As it was understood, so a key that Maui would ignore is not among them. */
  private void print(Reservation rule) {
    StringBuilder line = new StringBuilder();
    rule.get(Reservation.NODE_COUNT).ifPresent(count -> line.append("TASKCOUNT=" + count + "  "));
    Booking.accessLists(rule)
        .forEach((kind, names) -> line.append(kind + "LIST=" + String.join(",", names) + "   "));
    rule.get(Reservation.NODES)
        .ifPresent(nodes -> line.append("HOSTLIST=" + String.join(",", nodes) + "  "));
    rule.get(Reservation.FEATURES)
        .ifPresent(features -> line.append("NODEFEATURES=" + String.join(",", features) + "  "));
    rule.get(Reservation.DAYS)
        .ifPresent(
            days ->
                line.append(
                    days.stream()
                        .map(day -> day.name().substring(0, 3))
                        .collect(joining(",", "DAYS=", "  "))));
    rule.get(Reservation.START)
        .ifPresent(time -> line.append("STARTTIME=" + MauiText.time(time) + "  "));
    rule.get(Reservation.END)
        .ifPresent(time -> line.append("ENDTIME=" + MauiText.time(time) + "  "));
    rule.get(Reservation.MAX_WALLTIME)
        .ifPresent(time -> line.append("MAXTIME=" + MauiText.time(time) + "  "));
    print("SRCFG", rule.name(), line.toString());
    print(
        "SRPERIOD",
        rule.name(),
        rule.period() == Reservation.Period.ALWAYS ? "INFINITY" : rule.period().name());
  }

  private void print(String name, String index, String value) {
    out.println(
        (index.isEmpty()
                ? Text.left(name, NAME_WIDTH)
                : Text.left(name + "[" + index + "]", NAME_WIDTH + 2))
            + " "
            + value);
  }

  private static String time(String written) {
    try {
      return MauiText.time(MauiValues.time(written));
    } catch (BadValue notATime) {
      return written;
    }
  }
}
