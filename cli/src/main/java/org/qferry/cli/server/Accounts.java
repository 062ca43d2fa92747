package org.qferry.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.PumpStreamHandler;
import org.qferry.model.user.Account;

/**
 * Finds out who is calling. The kernel gives a user and a group; the rest comes from the system's
 * own lookup, so that LDAP and NIS accounts work.
 */
final class Accounts {
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Clock clock;
  private final Map<List<String>, Remembered> known = new ConcurrentHashMap<>();

  private record Remembered(Account account, Instant until) {}

  Accounts(Clock clock) {
    this.clock = clock;
  }

  static long ownUid() throws IOException {
    return uidOf(Path.of("/proc/self"));
  }

  static long uidOf(Path file) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid"));
  }

  Account callerOf(SocketChannel connection) throws IOException {
    UnixDomainPrincipal peer = connection.getOption(ExtendedSocketOptions.SO_PEERCRED);
    List<String> names = List.of(peer.user().getName(), peer.group().getName());
    Remembered remembered = known.get(names);
    if (remembered == null || remembered.until().isBefore(clock.instant())) {
      remembered =
          new Remembered(lookUp(names.get(0), names.get(1)), clock.instant().plus(REMEMBERED_FOR));
      known.put(names, remembered);
    }
    return remembered.account();
  }

  /** An id with no name, as containers have, comes as its digits. */
  private static Account lookUp(String user, String group) throws IOException {
    String[] passwd = output("getent", "--", "passwd", user).split(":", -1);
    String[] groupEntry = output("getent", "--", "group", group).split(":", -1);
    Set<String> groups = new LinkedHashSet<>(List.of(group));
    Stream.of(output("id", "-Gnz", "--", user).split("\0"))
        .filter(name -> !name.isEmpty())
        .forEach(groups::add);
    boolean listed = passwd.length == 7;
    return new Account(
        user,
        id(listed ? passwd[2] : user, "account " + user),
        group,
        id(groupEntry.length == 4 ? groupEntry[2] : group, "group " + group),
        List.copyOf(groups),
        listed ? passwd[5] : "/tmp",
        listed ? passwd[6] : "/bin/sh");
  }

  private static long id(String digits, String of) throws IOException {
    if (!digits.matches("[0-9]{1,10}")) {
      throw new IOException("cannot look up the " + of);
    }
    return Long.parseLong(digits);
  }

  private static String output(String program, String... arguments) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    DefaultExecutor executor =
        DefaultExecutor.builder()
            .setExecuteStreamHandler(new PumpStreamHandler(output, OutputStream.nullOutputStream()))
            .get();
    executor.setExitValues(null);
    executor.setWatchdog(ExecuteWatchdog.builder().setTimeout(PATIENCE).get());
    // Never found through PATH, which is that of whoever happened to start the server.
    executor.execute(new CommandLine("/usr/bin/" + program).addArguments(arguments, false));
    return output.toString(UTF_8).replaceFirst("\n$", "");
  }
}
