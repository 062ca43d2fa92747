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
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Cluster;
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
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;

/** {@code setres}: sets nodes aside for one stretch of time. */
public final class Setres {
  private static final String SYNOPSIS =
      "[-a accounts] [-d duration | -e end] [-f features] [-g groups] [-n name] [-q classes] [-Q qos]\n"
          + "       [-s start] [-u users] {ALL | TASKS==COUNT | HOST_PATTERN...}";
  public static final MauiSyntax SYNTAX =
      new MauiSyntax(SYNOPSIS, "-a= -d= -e= -f= -g= -n= -q= -Q= -s= -u=", "-c= -E -p= -r= -x=", 1);

  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:([0-9]{1,2})(?::([0-9]{1,2})(?::([0-9]{1,2}))?)?)?(?:_([0-9]{1,2})(?:/([0-9]{1,2})(?:/([0-9]{2}|[0-9]{4}))?)?)?");
  private static final Pattern TASKS = Pattern.compile("(?i)TASKS[=>]=([1-9][0-9]{0,8})");
  private static final Origin ORIGIN = new Origin.CommandLine("of setres");
  private static final Map<String, Key<Reservation, List<String>>> ACCESS_LISTS =
      Map.of(
          "-u",
          Reservation.USERS,
          "-g",
          Reservation.GROUPS,
          "-a",
          Reservation.ACCOUNTS,
          "-q",
          Reservation.QUEUES,
          "-Q",
          Reservation.QOS);

  private final Options options;
  private final Site site;
  private final ZonedDateTime now;

  private Setres(Options options, Site site, ZonedDateTime now) {
    this.options = options;
    this.site = site;
    this.now = now;
  }

  /** One at a time, so that two never take the same name. */
  public static synchronized int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    if (!cluster.isOperator(call.caller())) {
      throw MauiText.failure(
          call, "user " + call.caller().user() + " is not authorized create reservation");
    }
    Setres command = new Setres(options, cluster.site(), call.now());
    try {
      List<Node> nodes = command.nodes(cluster.schedule());
      Reservation made = new Reservation(command.name(), ORIGIN, command.settings(nodes));
      command.teach(made, call);
      cluster.amend(
          call.caller(),
          Stream.concat(
                  command.expired(),
                  Stream.of(new SiteChange.Reserve(made.name(), Optional.of(made))))
              .toList());
      call.out()
          .println(
              "reservation created\n\n\nreservation '"
                  + made.name()
                  + "' created on "
                  + English.counted(nodes.size(), "node")
                  + " ("
                  + nodes.stream().mapToInt(Node::cpus).sum()
                  + " tasks)");
      nodes.forEach(node -> call.out().println(node.name() + ":1"));
      call.out().println("\n");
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
    String stem =
        options
            .value("-n")
            .or(
                () ->
                    Stream.of("-u", "-g", "-a", "-q", "-Q")
                        .flatMap(option -> names(option).stream())
                        .findFirst())
            .orElse("SYSTEM");
    if (!stem.matches("[\\w.+-]{1,64}")) {
      throw new BadValue("a name is made of letters, digits, dots, dashes and underscores");
    }
    Set<String> taken =
        site.list(Policy.RESERVATIONS).stream().map(Reservation::name).collect(Collectors.toSet());
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(n -> stem + "." + n)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  private Settings<Reservation> settings(List<Node> nodes) throws BadValue {
    Instant start = options.has("-s") ? moment(options.value("-s").orElseThrow()) : now.toInstant();
    Settings<Reservation> settings =
        Settings.of(Reservation.NODES, nodes.stream().map(Node::name).toList(), ORIGIN)
            .with(Reservation.FROM, start, ORIGIN);
    if (options.has("-e") || !options.value("-d").orElse("INFINITY").equals("INFINITY")) {
      Instant end =
          options.has("-e")
              ? moment(options.value("-e").orElseThrow())
              : start.plus(MauiValues.time(options.value("-d").orElseThrow()));
      if (!end.isAfter(start) || !end.isAfter(now.toInstant())) {
        throw new BadValue("the reservation would end before it starts, or in the past");
      }
      settings = settings.with(Reservation.UNTIL, end, ORIGIN);
    }
    for (Map.Entry<String, Key<Reservation, List<String>>> list : ACCESS_LISTS.entrySet()) {
      settings =
          options.has(list.getKey())
              ? settings.with(list.getValue(), names(list.getKey()), ORIGIN)
              : settings;
    }
    return settings;
  }

  private List<String> names(String option) {
    return options.value(option).map(MauiValues::list).orElse(List.of());
  }

  private List<Node> nodes(Schedule schedule) throws BadValue {
    List<Node> candidates =
        site.nodes().stream()
            .filter(node -> node.cpus() > 0 && node.list(Node.FEATURES).containsAll(names("-f")))
            .toList();
    String expression = String.join("|", options.operands());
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
    try {
      Pattern hosts =
          Pattern.compile(
              expression.equals("ALL") ? "" : expression.replaceAll(",(?![^\\[{]*[\\]}])", "|"),
              Pattern.CASE_INSENSITIVE);
      List<Node> matching =
          candidates.stream().filter(node -> hosts.matcher(node.name()).find()).toList();
      if (matching.isEmpty()) {
        throw new BadValue("no node matches '" + expression + "'");
      }
      return matching;
    } catch (PatternSyntaxException e) {
      throw new BadValue("'" + expression + "' is not a regular expression: " + e.getDescription());
    }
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
    int year = field(parts, 6, now.getYear());
    try {
      return LocalDateTime.of(
              year < 100 ? 2000 + year : year,
              field(parts, 4, now.getMonthValue()),
              field(parts, 5, parts.group(4) == null ? now.getDayOfMonth() : 1),
              field(parts, 1, 0),
              field(parts, 2, 0),
              field(parts, 3, 0))
          .atZone(now.getZone())
          .toInstant();
    } catch (DateTimeException e) {
      throw new BadValue("there is no such time as " + text);
    }
  }

  private static int field(Matcher parts, int group, int otherwise) {
    return parts.group(group) == null ? otherwise : Integer.parseInt(parts.group(group));
  }

  private void teach(Reservation made, Invocation call) {
    Function<Instant, String> time = instant -> SlurmValues.printMoment(instant, now.getZone());
    Function<Key<Reservation, List<String>>, Optional<String>> list =
        key -> made.get(key).map(names -> String.join(",", names));
    Teaching.show(
        call,
        "scontrol",
        "create",
        "reservation",
        "ReservationName=" + made.name(),
        Teaching.option("StartTime", made.get(Reservation.FROM).map(time)),
        made.get(Reservation.UNTIL)
            .map(end -> "EndTime=" + time.apply(end))
            .orElse("Duration=infinite"),
        "Nodes=" + HostLists.compress(made.list(Reservation.NODES)),
        Teaching.option("Groups", list.apply(Reservation.GROUPS)),
        Teaching.option("Accounts", list.apply(Reservation.ACCOUNTS)),
        made.has(Reservation.GROUPS)
                || (made.has(Reservation.ACCOUNTS) && !made.has(Reservation.USERS))
            ? ""
            : "Users=" + list.apply(Reservation.USERS).orElse("root"));
  }
}
