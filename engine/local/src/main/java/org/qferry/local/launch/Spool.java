package org.qferry.local.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;
import org.qferry.model.user.Account;

/**
 * The directory through which the server, the supervisor and one start of a job talk.
 *
 * <p>The directory is the server's, and only some files in it are the job's. So a job can write
 * into those files but can put no link or other entry there, and root may read and remove it all.
 */
final class Spool {
  static final List<String> STREAMS = List.of("stdout", "stderr");

  /** The files that the wrapper writes to. */
  private static final List<String> BLANKS =
      List.of(
          "stdout", "stderr", "stdout.chunk", "stderr.chunk", "hosts", "gpus", "affinity", "ranks");

  /** It adds to these. Each gets a first byte, and so a block, in case the disk fills. */
  private static final List<String> LOGS = List.of("notes", "marks");

  private static final int LONGEST_NOTES = 16 << 10;
  static final int LONGEST_MARKS = 256 << 10;

  private final Path directory;

  /**
   * Its name is {@code 12.1}, or {@code 12_3.1} for an element: the last part counts the starts.
   */
  Spool(Path parent, JobId id, int start) {
    this.directory =
        parent.resolve(
            id.number()
                + (id.index().isPresent() ? "_" + id.index().getAsInt() : "")
                + "."
                + start);
  }

  String name() {
    return directory.getFileName().toString();
  }

  Path directory() {
    return directory;
  }

  /** The job's end is stored. Of this and {@link #unfollow}, the later removes the spool. */
  void retire() throws IOException {
    if (Files.exists(directory.resolve("followed"))) {
      Files.write(directory.resolve("retired"), new byte[0]);
    } else {
      remove(directory);
    }
  }

  /** Nobody is reading the job's output any more. */
  void unfollow() throws IOException {
    Files.deleteIfExists(directory.resolve("followed"));
    if (Files.exists(directory.resolve("retired"))) {
      remove(directory);
    }
  }

  /** {@code qferry run} comes back for the rest after a restart, unless it has gone meanwhile. */
  static boolean awaitsItsReader(Path spool) throws IOException {
    return Files.exists(spool.resolve("followed"))
        && Files.exists(spool.resolve("retired"))
        && Files.getLastModifiedTime(spool)
            .toInstant()
            .isAfter(Instant.now().minus(Duration.ofDays(1)));
  }

  boolean exists() {
    return Files.isDirectory(directory);
  }

  /**
   * Makes it whole or not at all.
   *
   * @param owner who gets the job's files, if that is not the server's own account
   */
  void create(Map<String, Bytes> jobFiles, Map<String, Bytes> serverFiles, Optional<Account> owner)
      throws IOException {
    Path draft = directory.resolveSibling(directory.getFileName() + ".new");
    remove(draft);
    Files.createDirectory(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Map<String, Bytes> all = new HashMap<>(jobFiles);
    BLANKS.forEach(name -> all.put(name, Bytes.EMPTY));
    LOGS.forEach(name -> all.put(name, Bytes.of("\n")));
    all.putAll(serverFiles);
    for (Map.Entry<String, Bytes> entry : all.entrySet()) {
      Path file = Files.write(draft.resolve(entry.getKey()), entry.getValue().toArray());
      Files.setPosixFilePermissions(
          file,
          PosixFilePermissions.fromString(
              entry.getKey().equals("script") ? "rwx------" : "rw-------"));
      if (owner.isPresent() && !serverFiles.containsKey(entry.getKey())) {
        Files.setAttribute(file, "unix:uid", (int) owner.get().uid());
      }
    }
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwx--x--x"));
    Files.move(draft, directory, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Adds orders, and wakes the supervisor. One that is yet to listen reads them when it does. */
  void order(List<String> lines) throws IOException {
    Files.write(directory.resolve("orders"), lines, StandardOpenOption.APPEND);
    // The name is part of the spool's format.
    Path wakeup = directory.resolve("doorbell");
    if (Files.exists(wakeup)) {
      // Opened for reading too, since opening a FIFO only to write would wait for a reader.
      try (FileChannel pipe =
          FileChannel.open(wakeup, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
        pipe.write(ByteBuffer.allocate(1));
      }
    }
  }

  /** All that have been given. */
  List<String> orders() throws IOException {
    return Files.readAllLines(directory.resolve("orders"));
  }

  /** Whether a supervisor, perhaps an earlier server's, is at work here. */
  boolean isSupervised() throws IOException {
    try (FileChannel lock = FileChannel.open(directory.resolve("lock"), StandardOpenOption.WRITE)) {
      return lock.tryLock() == null;
    }
  }

  /** Absent until the supervisor has seen the job through. */
  Optional<Ending> ending() throws IOException {
    Path status = directory.resolve("status");
    if (!Files.exists(status)) {
      return Optional.empty();
    }
    String[] words = Files.readString(status).strip().split(" ");
    int number = Integer.parseInt(words[2]);
    Optional<Ending.Exit> exit =
        switch (words[1]) {
          case "code" -> Optional.of(new Ending.Exit.WithCode(number));
          case "signal" -> Optional.of(new Ending.Exit.BySignal(new Signal(number)));
          default -> Optional.empty();
        };
    // The wrapper may know better than the supervisor why it has exited.
    String why =
        words[0].equals("by-itself")
            ? firstLines("marks", LONGEST_MARKS).stream()
                .filter(Set.of("not-ready", "setup-failed")::contains)
                .findFirst()
                .orElse(words[0])
            : words[0];
    Ending.Cause cause = Ending.Cause.valueOf(why.toUpperCase(Locale.ROOT).replace('-', '_'));
    return Optional.of(
        new Ending(
            cause,
            exit,
            usage(words[3], words[4]),
            Instant.ofEpochMilli(Long.parseLong(words[5])),
            notes(),
            processId()));
  }

  /** As last measured. */
  Ending.Usage usage() {
    try {
      String[] words = Files.readString(directory.resolve("usage")).strip().split(" ");
      return usage(words[0], words[1]);
    } catch (IOException notMeasuredYet) {
      return Ending.Usage.NONE;
    }
  }

  Optional<Long> processId() {
    try {
      return Optional.of(Long.parseLong(Files.readString(directory.resolve("pid"))));
    } catch (IOException notStartedYet) {
      return Optional.empty();
    }
  }

  private static Ending.Usage usage(String cpuMilliseconds, String kilobytes) {
    return new Ending.Usage(
        Duration.ofMillis(Long.parseLong(cpuMilliseconds)),
        Memory.ofKilobytes(Long.parseLong(kilobytes)));
  }

  List<String> notes() {
    return firstLines("notes", LONGEST_NOTES).stream().map(DiagnosticText::visible).toList();
  }

  /**
   * The streams that hold output which reached neither its file nor the mail. The wrapper of an
   * earlier release leaves all its output here, and marks what it has delivered.
   */
  List<String> undelivered() throws IOException {
    List<String> delivered = firstLines("marks", LONGEST_MARKS);
    List<String> streams = new ArrayList<>();
    for (String stream : STREAMS) {
      if (!delivered.contains(stream) && Files.size(directory.resolve(stream)) > 0) {
        streams.add(stream);
      }
    }
    return streams;
  }

  /** The job can make these files any size, or unreadable, and must not lose its status by that. */
  private List<String> firstLines(String name, int bytes) {
    try (InputStream file = Files.newInputStream(directory.resolve(name))) {
      return new String(file.readNBytes(bytes), UTF_8)
          .lines()
          .filter(line -> !line.isBlank())
          .toList();
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  static void remove(Path directory) throws IOException {
    if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    // First: a late supervisor that found no status but the rest in place would run the job again.
    Files.deleteIfExists(directory.resolve("orders"));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    }
    Files.deleteIfExists(directory);
  }
}
