package org.qferry.migration.verify.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.LocalCaller;

/** The accounts of this host, as getent gives them. */
public final class UserDatabase {
  private static final long FIRST_LOGIN_UID = 500;
  private static final long NOBODY = 65534;

  private UserDatabase() {}

  /**
   * Everyone who can log in, and those of the named users and of the members of the named groups
   * that exist. Directories often answer for a name that they do not list.
   */
  public static List<Account> read(LocalCaller host, Set<String> users, Set<String> groups)
      throws IOException {
    Map<Long, String> groupNames = new HashMap<>();
    Map<String, Set<String>> memberships = new HashMap<>();
    Set<String> wanted = new TreeSet<>(users);
    for (String[] group : entries(host, "group", groups, 4)) {
      groupNames.putIfAbsent(Long.parseLong(group[2]), group[0]);
      for (String member : group[3].split(",", -1)) {
        memberships.computeIfAbsent(member, name -> new TreeSet<>()).add(group[0]);
        if (groups.contains(group[0]) && !member.isEmpty()) {
          wanted.add(member);
        }
      }
    }
    Map<String, Account> accounts = new TreeMap<>();
    for (String[] user : entries(host, "passwd", wanted, 7)) {
      long uid = Long.parseLong(user[2]);
      long gid = Long.parseLong(user[3]);
      boolean logsIn =
          uid >= FIRST_LOGIN_UID && uid != NOBODY && !user[6].matches(".*/(nologin|false)");
      if (uid != 0 && (logsIn || wanted.contains(user[0]))) {
        if (!groupNames.containsKey(gid)) {
          String found = host.output("getent", "group", user[3]).split(":", -1)[0];
          groupNames.put(gid, found.isEmpty() ? user[3] : found);
        }
        String own = requireNonNull(groupNames.get(gid));
        Set<String> all = new LinkedHashSet<>(List.of(own));
        all.addAll(memberships.getOrDefault(user[0], Set.of()));
        accounts.putIfAbsent(
            user[0], new Account(user[0], uid, own, gid, List.copyOf(all), user[5], user[6]));
      }
    }
    return List.copyOf(accounts.values());
  }

  /** The fields of all that a database lists, and of the names that it leaves out. */
  public static List<String[]> entries(
      LocalCaller host, String database, Set<String> names, int fields) throws IOException {
    String listed = host.output("getent", database);
    Set<String> missing = new TreeSet<>(names);
    listed.lines().forEach(line -> missing.remove(line.split(":", -1)[0]));
    String asked =
        missing.isEmpty()
            ? ""
            : host.output(
                Stream.concat(Stream.of("getent", "--", database), missing.stream())
                    .toArray(String[]::new));
    return (listed + asked)
        .lines()
        .map(line -> line.split(":", -1))
        .filter(entry -> entry.length == fields && entry[2].matches("[0-9]+"))
        .toList();
  }
}
