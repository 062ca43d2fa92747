package org.qferry.server;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A home's socket, and the lock that makes its holder the only server there. */
final class Listener implements AutoCloseable {
  private static final Duration FOR_THE_LAST_SERVER_TO_GO = Duration.ofSeconds(60);
  private static final int BACKLOG = 4096;

  private final Home home;
  private final FileChannel lock;
  private final ServerSocketChannel socket;

  private Listener(Home home, FileChannel lock) throws IOException {
    this.home = home;
    this.lock = lock;
    this.socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  }

  /** Absent if another server is serving there. One that is on its way out is waited for. */
  static Optional<Listener> claim(Home home) throws IOException, InterruptedException {
    FileChannel lock =
        FileChannel.open(
            home.lock(),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    long giveUp = System.nanoTime() + FOR_THE_LAST_SERVER_TO_GO.toNanos();
    while (lock.tryLock() == null) {
      if (Files.exists(home.socket()) || System.nanoTime() - giveUp > 0) {
        lock.close();
        return Optional.empty();
      }
      Thread.sleep(20);
    }
    // Left by a server that was killed.
    Files.deleteIfExists(home.socket());
    return Optional.of(new Listener(home, lock));
  }

  void open(boolean shared) throws IOException {
    // A socket's path must be short and the home's need not be, so it is bound through a link.
    Path scratch = Files.createTempDirectory("qferry");
    Path link = scratch.resolve("home");
    Path draft = home.directory().resolve("socket.new");
    try {
      Files.createSymbolicLink(link, home.directory());
      Files.deleteIfExists(draft);
      socket.bind(UnixDomainSocketAddress.of(link.resolve(draft.getFileName())), BACKLOG);
    } finally {
      Files.deleteIfExists(link);
      Files.delete(scratch);
    }
    Files.setPosixFilePermissions(
        draft, PosixFilePermissions.fromString(shared ? "rw-rw-rw-" : "rw-------"));
    Files.move(draft, home.socket(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Throws {@link ClosedChannelException} once {@link #stopListening} has been called. */
  SocketChannel accept() throws IOException {
    return socket.accept();
  }

  synchronized void stopListening() throws IOException {
    if (socket.isOpen()) {
      Files.deleteIfExists(home.socket());
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    stopListening();
    lock.close();
  }
}
