package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.DayOfWeek;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.Text;

/**
 * {@code showconfig}: the settings in force, with Maui's defaults for those that the site leaves
 * out.
 */
public record Showconfig(ShimCall call, Site site) {

  private static final int NAME_WIDTH = 31;

  /** Maui has these for each partition, and prints them with an index. */
  private static final Pattern OF_A_PARTITION =
      Pattern.compile(
          ".*(WEIGHT|CAP)|BACKFILL.*|RESERVATION(POLICY|DEPTH)|NODEALLOCATIONPOLICY|JOBNODEMATCHPOLICY");

  private static final Set<String> TIMES = Set.of("RMPOLLINTERVAL", "DEFERTIME", "JOBMAXOVERRUN");

  public Showconfig(ShimCall call) {
    this(call, call.site());
  }

  public int run() throws Complaint {
    MauiRights.require(MauiRights.maySeeAll(call), call);
    call.println("# Maui version 3.3.2\n# global policies\n");
    parameters(call.has("-v"))
        .forEach(
            (name, value) -> print(name, OF_A_PARTITION.matcher(name).matches() ? "0" : "", value));
    call.println("");
    printCredentials();
    site.list(Policy.RESERVATIONS).stream()
        .filter(rule -> !rule.has(Reservation.FROM))
        .forEach(this::print);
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
    for (Key<Weights, Long> component : WeightedPriorities.COMPONENTS) {
      values.put(MauiParameters.nameOf(component), weights.get(component).orElse(1L).toString());
      for (Key<Weights, Long> factor : requireNonNull(Weights.COMPONENTS.get(component))) {
        if (factor != Weights.SIZE && (withZeroWeights || weights.has(factor))) {
          values.put(MauiParameters.nameOf(factor), weights.get(factor).orElse(0L).toString());
        }
      }
    }
    values.put("FSPOLICY", CredentialTables.fairsharePolicy(site));
    new TreeMap<>(CredentialTables.fairshareWindows(site))
        .forEach(
            (name, value) ->
                values.put(name, name.equals("FSDECAY") ? Text.left(value, 6) : value));
    return values;
  }

  private void printCredentials() {
    List<Written> settings =
        site.list(Site.AS_WRITTEN).stream()
            .filter(
                setting -> setting.section().endsWith("CFG") && !setting.section().equals("SRCFG"))
            .toList();
    for (List<Written> own :
        Grouping.inOrder(settings, each -> List.of(each.section(), each.subject())).values()) {
      String line =
          own.stream().map(each -> each.name() + "=" + each.value()).collect(joining("  "));
      print(own.get(0).section(), own.get(0).subject(), line);
    }
  }

  /** As it was understood, so a key that Maui would ignore is not among them. */
  private void print(Reservation rule) {
    StringBuilder line =
        new StringBuilder(Text.ifAny("TASKCOUNT=%s  ", rule.get(Reservation.NODE_COUNT)));
    MauiReservation.accessLists(rule)
        .forEach((kind, names) -> line.append(kind + "LIST=" + String.join(",", names) + "   "));
    Function<DayOfWeek, String> day = each -> each.name().substring(0, 3);
    new Attributes()
        .put("HOSTLIST", rule.get(Reservation.NODES).map(nodes -> String.join(",", nodes)))
        .put("NODEFEATURES", rule.get(Reservation.FEATURES).map(all -> String.join(",", all)))
        .put(
            "DAYS",
            rule.get(Reservation.DAYS).map(all -> all.stream().map(day).collect(joining(","))))
        .put("STARTTIME", rule.get(Reservation.START).map(MauiText::time))
        .put("ENDTIME", rule.get(Reservation.END).map(MauiText::time))
        .put("MAXTIME", rule.get(Reservation.MAX_WALLTIME).map(MauiText::time))
        .map()
        .forEach((name, value) -> line.append(name + "=" + value + "  "));
    print("SRCFG", rule.name(), line.toString());
    print(
        "SRPERIOD",
        rule.name(),
        rule.period() == Reservation.Period.ALWAYS ? "INFINITY" : rule.period().name());
  }

  private void print(String name, String index, String value) {
    String label = index.isEmpty() ? name : name + "[" + index + "]";
    call.println(Text.left(label, NAME_WIDTH + (index.isEmpty() ? 0 : 2)) + " " + value);
  }

  private static String time(String written) {
    try {
      return MauiText.time(MauiValues.time(written));
    } catch (BadValue notATime) {
      return written;
    }
  }
}
