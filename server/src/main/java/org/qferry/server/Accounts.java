package org.qferry.server;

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
import org.jspecify.annotations.Nullable;
import org.qferry.model.user.Account;

/**
 * Finds out who is calling. The kernel gives a user and a group; the rest comes from the system's
 * own lookup, so that LDAP and NIS accounts work.
 */
final class Accounts {
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Clock clock;
  private final Map<Peer, Remembered> known = new ConcurrentHashMap<>();

  /**
   * The other end of a connection. An id with no name, as containers have, has its digits for one.
   */
  record Peer(String user, long uid, String group, long gid) {
    static Peer of(SocketChannel connection) throws IOException {
      UnixDomainPrincipal peer = connection.getOption(ExtendedSocketOptions.SO_PEERCRED);
      // Java gives the ids only as hash codes. Names will not do: an account may be called 0.
      return new Peer(
          peer.user().getName(), Integer.toUnsignedLong(peer.user().hashCode()),
          peer.group().getName(), Integer.toUnsignedLong(peer.group().hashCode()));
    }
  }

  /** With a lock of its own, so that a slow lookup is made once and holds up no other account. */
  private final class Remembered {
    private @Nullable Account account;
    private Instant until = Instant.MIN;

    synchronized Account of(Peer peer) throws IOException {
      if (account == null || until.isBefore(clock.instant())) {
        account = lookUp(peer);
        until = clock.instant().plus(REMEMBERED_FOR);
      }
      return account;
    }
  }

  Accounts(Clock clock) {
    this.clock = clock;
  }

  static long ownUid() throws IOException {
    return uidOf(Path.of("/proc/self"));
  }

  static long uidOf(Path file) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid"));
  }

  Account of(Peer peer) throws IOException {
    return known.computeIfAbsent(peer, unused -> new Remembered()).of(peer);
  }

  private static Account lookUp(Peer peer) throws IOException {
    String uid = Long.toString(peer.uid());
    String[] passwd = output("getent", "passwd", uid).split(":", -1);
    boolean listed = passwd.length == 7;
    if (!peer.user().equals(listed ? passwd[0] : uid)) {
      throw new IOException("cannot look up the account " + peer.user());
    }
    Set<String> groups = new LinkedHashSet<>(List.of(peer.group()));
    if (listed) {
      Stream.of(output("id", "-Gnz", "--", peer.user()).split("\0"))
          .filter(name -> !name.isEmpty())
          .forEach(groups::add);
    }
    return new Account(
        peer.user(),
        peer.uid(),
        peer.group(),
        peer.gid(),
        List.copyOf(groups),
        listed ? passwd[5] : "/tmp",
        listed ? passwd[6] : "/bin/sh");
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
