package org.qferry.dialects.torque.queue;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.torque.maui.MauiValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** What only Maui knew: its holds and priorities, the reservations of setres, and past use. */
final class MauiState {
  private static final Pattern ATTRIBUTE = Pattern.compile("(\\w+)=\"([^\"]*)\"");
  private static final Pattern ACCESS =
      Pattern.compile("(USER|GROUP|ACCT|CLASS|QOS)=%?=([^;]+?)[-+=*]?(?:;|$)");
  private static final Map<String, Key<Reservation, List<String>>> ACCESS_LISTS =
      Map.of(
          "USER",
          Reservation.USERS,
          "GROUP",
          Reservation.GROUPS,
          "ACCT",
          Reservation.ACCOUNTS,
          "CLASS",
          Reservation.QUEUES,
          "QOS",
          Reservation.QOS);
  private static final Map<String, Scope.Dimension> PARTIES =
      Map.of(
          "user",
          Scope.Dimension.USER,
          "group",
          Scope.Dimension.GROUP,
          "acct",
          Scope.Dimension.ACCOUNT,
          "qos",
          Scope.Dimension.QOS,
          "class",
          Scope.Dimension.QUEUE);

  /** The user's, the system's and the batch hold. A deferral would have passed by itself. */
  private static final int LASTING_HOLDS = 2 | 4 | 8;

  /** Maui's time for never, in 2037. */
  private static final long NEVER = 2_140_000_000L;

  private final Path directory;
  private final List<String> warnings;
  private final Set<JobId> held = new HashSet<>();
  private final Map<JobId, Long> priorities = new HashMap<>();
  private final List<SiteChange> reservations = new ArrayList<>();

  MauiState(Path directory, Site site, List<String> warnings) throws IOException {
    this.directory = directory;
    this.warnings = warnings;
    Path file = directory.resolve("maui.ck");
    StateFiles.forEachLine(
        file,
        (line, number) -> {
          String[] words = line.strip().split("\\s+", 4);
          if (!words[0].matches("JOB|RESERVATION")) {
            return;
          } else if (words.length < 4 || !words[3].endsWith(">")) {
            warnings.add(
                file
                    + ":"
                    + number
                    + " is damaged, so a hold or a reservation of Maui's may be missing");
            return;
          }
          Map<String, String> values = new HashMap<>();
          ATTRIBUTE
              .matcher(words[3])
              .results()
              .forEach(pair -> values.put(pair.group(1), pair.group(2)));
          JobFile entry = new JobFile(values, Optional.empty());
          if (words[0].equals("RESERVATION")) {
            reserve(words[1], entry, site);
          } else {
            JobFile.id(words[1]).ifPresent(id -> take(id, entry));
          }
        });
  }

  private void take(JobId id, JobFile entry) {
    if ((entry.number("Hold").orElse(0L) & LASTING_HOLDS) != 0) {
      held.add(id);
    }
    entry
        .number("SysPrio")
        .filter(priority -> priority > 0)
        .ifPresent(priority -> priorities.put(id, priority));
  }

  private void reserve(String name, JobFile entry, Site site) {
    String hosts = entry.text("HostExp").orElse("");
    List<String> nodes = nodes(hosts, site);
    if (nodes.isEmpty() || entry.time("starttime").isEmpty() || !name.matches("[\\w.+-]+")) {
      warnings.add(
          "reservation "
              + name
              + " is left out, since its hosts ("
              + hosts
              + ") name no node; make it again with setres");
      return;
    }
    Settings<Reservation> settings =
        Settings.of(Reservation.NODES, nodes, StateFiles.ORIGIN)
            .with(Reservation.FROM, entry.time("starttime").get(), StateFiles.ORIGIN);
    Optional<Instant> end = entry.time("endtime").filter(at -> at.getEpochSecond() < NEVER);
    if (end.isPresent()) {
      settings = settings.with(Reservation.UNTIL, end.get(), StateFiles.ORIGIN);
    }
    for (MatchResult access : ACCESS.matcher(entry.text("ACL").orElse("")).results().toList()) {
      Key<Reservation, List<String>> list = requireNonNull(ACCESS_LISTS.get(access.group(1)));
      settings =
          settings.with(
              list,
              Stream.concat(settings.list(list).stream(), Stream.of(access.group(2))).toList(),
              StateFiles.ORIGIN);
    }
    reservations.add(
        new SiteChange.Reserve(
            name, Optional.of(new Reservation(name, StateFiles.ORIGIN, settings))));
  }

  private static List<String> nodes(String expression, Site site) {
    try {
      return expression.isEmpty()
          ? List.of()
          : MauiValues.hosts(expression, site.nodes()).stream().map(Node::name).toList();
    } catch (BadValue unreadable) {
      return List.of();
    }
  }

  boolean holds(JobId id) {
    return held.contains(id);
  }

  OptionalLong priority(JobId id) {
    return priorities.containsKey(id) ? OptionalLong.of(priorities.get(id)) : OptionalLong.empty();
  }

  List<SiteChange> reservations() {
    return reservations;
  }

  /**
   * @param since Maui never deletes the files of windows that no longer count
   */
  List<PastUse> pastUse(Instant since) throws IOException {
    List<PastUse> use = new ArrayList<>();
    for (Path file : StateFiles.list(directory.resolve("stats"), "FS[.][0-9]{1,11}")) {
      Instant start =
          Instant.ofEpochSecond(
              Long.parseLong(String.valueOf(file.getFileName()).substring("FS.".length())));
      if (start.isBefore(since)) {
        continue;
      }
      StateFiles.forEachLine(
          file,
          (line, number) -> {
            String[] words = line.strip().split("\\s+", -1);
            String kind = words[0].toLowerCase(Locale.ROOT);
            if (words.length == 3
                && words[2].matches("[0-9]{1,20}([.][0-9]*)?")
                && (kind.equals("sched") || PARTIES.containsKey(kind))) {
              use.add(
                  new PastUse(
                      start,
                      kind.equals("sched")
                          ? new Scope(Map.of())
                          : Scope.of(requireNonNull(PARTIES.get(kind)), words[1]),
                      Double.parseDouble(words[2])));
            } else if (!line.isBlank() && !kind.startsWith("#")) {
              warnings.add(file + ":" + number + " is damaged, so some past use is left out");
            }
          });
    }
    return use;
  }
}
