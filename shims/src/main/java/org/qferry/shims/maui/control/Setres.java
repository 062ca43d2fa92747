package org.qferry.shims.maui.control;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.MauiText;

/** {@code setres}: sets nodes aside for one period. */
public record Setres(ShimCall call, Site site, ZonedDateTime now) {

  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:([0-9]{1,2})(?::([0-9]{1,2})(?::([0-9]{1,2}))?)?)?(?:_([0-9]{1,2})(?:/([0-9]{1,2})(?:/([0-9]{2}|[0-9]{4}))?)?)?");
  private static final Pattern TASKS = Pattern.compile("(?i)TASKS[=>]=([1-9][0-9]{0,8})");
  private static final List<Map.Entry<String, Key<Reservation, List<String>>>> ACCESS_LISTS =
      List.of(
          Map.entry("-u", Reservation.USERS),
          Map.entry("-g", Reservation.GROUPS),
          Map.entry("-a", Reservation.ACCOUNTS),
          Map.entry("-q", Reservation.QUEUES),
          Map.entry("-Q", Reservation.QOS));

  private static final Origin ORIGIN = new Origin.CommandLine("of setres");

  /** One at a time, so that two never take the same name. */
  public static synchronized int run(ShimCall call) throws Complaint {

    if (!call.isOperator()) {
      throw MauiText.failure(
          call, "user " + call.caller().user() + " is not authorized create reservation");
    }
    Setres command = new Setres(call, call.site(), call.now());
    try {
      List<Node> nodes = command.nodes(call.cluster().plans());
      Reservation made = new Reservation(command.name(), ORIGIN, command.settings(nodes));
      command.teach(made);
      SiteChange reserve = new SiteChange.Reserve(made.name(), Optional.of(made));
      call.amend(Stream.concat(command.expired(), Stream.of(reserve)).toList());
      call.printLine(
          "reservation created\n\n\nreservation '%s' created on %s (%d tasks)",
          made.name(),
          English.counted(nodes.size(), "node"),
          nodes.stream().mapToInt(Node::cpus).sum());
      nodes.forEach(node -> call.println(node.name() + ":1"));
      call.println("\n");
      return 0;
    } catch (BadValue | RefusedException e) {
      throw MauiText.failure(call, "ERROR:    " + e.getMessage());
    }
  }

  private Stream<SiteChange> expired() {
    return site.list(Policy.RESERVATIONS).stream()
        .filter(rule -> rule.get(Reservation.UNTIL).filter(now.toInstant()::isAfter).isPresent())
        .map(rule -> new SiteChange.Reserve(rule.name(), Optional.empty()));
  }

  private String name() throws BadValue {
    Optional<String> firstListed =
        ACCESS_LISTS.stream().flatMap(list -> names(list.getKey()).stream()).findFirst();
    String stem = call.value("-n").or(() -> firstListed).orElse("SYSTEM");
    if (!stem.matches("[\\w.+-]{1,64}")) {
      throw new BadValue("a name is made of letters, digits, dots, dashes and underscores");
    }
    Set<String> taken = Releaseres.all(call).map(Reservation::name).collect(Collectors.toSet());
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(n -> stem + "." + n)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  private Settings<Reservation> settings(List<Node> nodes) throws BadValue {
    Instant start = call.has("-s") ? moment(call.value("-s").orElseThrow()) : now.toInstant();
    Settings<Reservation> settings =
        Settings.of(Reservation.NODES, nodes.stream().map(Node::name).toList(), ORIGIN)
            .with(Reservation.FROM, start, ORIGIN);
    if (call.has("-e") || !call.value("-d").orElse("INFINITY").equals("INFINITY")) {
      Instant end =
          call.has("-e")
              ? moment(call.value("-e").orElseThrow())
              : start.plus(MauiValues.time(call.value("-d").orElseThrow()));
      if (!end.isAfter(start) || !end.isAfter(now.toInstant())) {
        throw new BadValue("the reservation would end before it starts, or in the past");
      }
      settings = settings.with(Reservation.UNTIL, end, ORIGIN);
    }
    for (Map.Entry<String, Key<Reservation, List<String>>> list : ACCESS_LISTS) {
      if (call.has(list.getKey())) {
        settings = settings.with(list.getValue(), names(list.getKey()), ORIGIN);
      }
    }
    return settings;
  }

  private List<String> names(String option) {
    return call.value(option).map(MauiValues::list).orElse(List.of());
  }

  private List<Node> nodes(Schedule schedule) throws BadValue {
    List<Node> candidates =
        site.nodes().stream()
            .filter(node -> node.cpus() > 0 && node.list(Node.FEATURES).containsAll(names("-f")))
            .toList();
    String expression = String.join("|", call.operands());
    Matcher tasks = TASKS.matcher(expression);
    if (tasks.matches()) {
      Set<String> reserved =
          schedule.reservations().stream()
              .flatMap(window -> window.nodes().stream())
              .collect(Collectors.toSet());
      int count = Integer.parseInt(tasks.group(1));
      List<Node> free =
          candidates.stream()
              .filter(node -> node.state() == Node.State.UP && !reserved.contains(node.name()))
              .limit(count)
              .toList();
      if (free.size() < count) {
        throw new BadValue("cannot select " + count + " tasks for reservation");
      }
      return free;
    }
    List<Node> matching = MauiValues.hosts(expression, candidates);
    if (matching.isEmpty()) {
      throw new BadValue("no node matches '" + expression + "'");
    }
    return matching;
  }

  /** {@code [HH[:MM[:SS]]][_MO[/DD[/YY]]]}, or {@code +DURATION} from now. */
  private Instant moment(String text) throws BadValue {
    if (text.startsWith("+")) {
      return now.toInstant().plus(MauiValues.time(text.substring(1)));
    }
    Matcher parts = MOMENT.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      throw new BadValue(
          "'" + text + "' is not a time: expected [HH[:MM[:SS]]][_MO[/DD[/YY]]] or +DURATION");
    }
    int year = OptionValues.field(parts, 6, now.getYear());
    try {
      return LocalDateTime.of(
              year < 100 ? 2000 + year : year,
              OptionValues.field(parts, 4, now.getMonthValue()),
              OptionValues.field(parts, 5, parts.group(4) == null ? now.getDayOfMonth() : 1),
              OptionValues.field(parts, 1, 0),
              OptionValues.field(parts, 2, 0),
              OptionValues.field(parts, 3, 0))
          .atZone(now.getZone())
          .toInstant();
    } catch (DateTimeException e) {
      throw new BadValue("there is no such time as " + text);
    }
  }

  private void teach(Reservation made) {
    Teaching teaching = call.teaching();
    Function<Key<Reservation, List<String>>, Optional<String>> list =
        key -> made.get(key).map(names -> String.join(",", names));
    boolean needsNoUsers =
        made.has(Reservation.GROUPS)
            || (made.has(Reservation.ACCOUNTS) && !made.has(Reservation.USERS));
    teaching.show(
        Stream.of(
            "ReservationName=" + made.name(),
            Teaching.field("StartTime", made.get(Reservation.FROM).map(teaching::moment)),
            made.get(Reservation.UNTIL)
                .map(end -> "EndTime=" + teaching.moment(end))
                .orElse("Duration=infinite"),
            "Nodes=" + HostLists.compress(made.list(Reservation.NODES)),
            Teaching.field("Groups", list.apply(Reservation.GROUPS)),
            Teaching.field("Accounts", list.apply(Reservation.ACCOUNTS)),
            needsNoUsers ? "" : "Users=" + list.apply(Reservation.USERS).orElse("root")));
  }
}
