package org.qferry.slurm.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.cluster.format.StoredFormat;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.text.ClassResource;
import org.qferry.slurm.record.Entry;

/**
 * One log's folder, locked. Its {@link LogState} lies within it, so servers that share the folder
 * share that too, and take turns.
 *
 * <p>New lines are saved with the state first, and appended then. Whoever opens the folder next
 * finishes an append that was cut short.
 */
final class LogFolder implements Closeable {
  private static final StoredFormat FORMAT =
      new StoredFormat(
          ClassResource.read(Entry.class, "stored.txt").text()
              + ClassResource.read(LogFolder.class, "stored.txt").text());

  private final Path folder;
  private final Path stateFile;
  private final FileChannel lock;

  /** Waits for its turn. Readers of logs pass a hidden folder over. */
  LogFolder(Path folder) throws IOException {
    this.folder = folder;
    Path own = folder.resolve(".qferry");
    Files.createDirectories(
        own, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    this.stateFile = own.resolve("state");
    this.lock =
        FileChannel.open(own.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      lock.lock();
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  /** Absent for a new log. The log has all of it by the time that this returns. */
  Optional<LogState> state() throws IOException {
    if (!Files.exists(stateFile)) {
      return Optional.empty();
    }
    try {
      return Optional.of(finish(FORMAT.read(LogState.class, Files.readString(stateFile))));
    } catch (JsonProcessingException e) {
      throw new IOException(
          stateFile
              + " cannot be read ("
              + e.getOriginalMessage()
              + "); remove it to go on, and jobs that are running or have just ended will be logged again",
          e);
    }
  }

  void commit(LogState state, Path file, String lines) throws IOException {
    finish(promise(state, file, lines));
  }

  /** From here on, the lines count as written. */
  LogState promise(LogState state, Path file, String lines) throws IOException {
    LogState promised = state;
    if (!lines.isEmpty()) {
      try (FileChannel log =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        promised =
            state.with(
                Optional.of(
                    new LogState.Append(
                        file.getFileName().toString(), inode(file), log.size(), lines)));
      }
    }
    save(promised);
    return promised;
  }

  private LogState finish(LogState state) throws IOException {
    LogState.Append append = state.append().orElse(null);
    if (append == null) {
      return state;
    }
    byte[] text = append.text().getBytes(UTF_8);
    Path file = find(append);
    int done = written(file, append.offset(), text);
    try (FileChannel log =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      Channels.newOutputStream(log).write(text, done, text.length - done);
      log.force(true);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + Failures.cause(e), e);
    }
    LogState finished = state.with(Optional.empty());
    save(finished);
    return finished;
  }

  /** A log is rotated by moving it. */
  private Path find(LogState.Append append) throws IOException {
    Path named = folder.resolve(append.file());
    if (!Files.exists(named) || inode(named) != append.inode()) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (inode(file) == append.inode()) {
            return file;
          }
        }
      }
    }
    return named;
  }

  /** How many of the text's bytes are in their place. */
  private static int written(Path file, long offset, byte[] text) throws IOException {
    if (!Files.exists(file)) {
      return 0;
    }
    try (FileChannel log = FileChannel.open(file)) {
      byte[] there = Channels.newInputStream(log.position(offset)).readNBytes(text.length);
      return Arrays.equals(there, 0, there.length, text, 0, there.length) ? there.length : 0;
    }
  }

  private static long inode(Path file) throws IOException {
    return (Long) Files.getAttribute(file, "unix:ino");
  }

  private void save(LogState state) throws IOException {
    Path draft = stateFile.resolveSibling("draft");
    try (FileChannel file =
        FileChannel.open(
            draft,
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE,
            StandardOpenOption.TRUNCATE_EXISTING)) {
      Channels.newOutputStream(file).write(FORMAT.write(LogState.class, state).getBytes(UTF_8));
      file.force(true);
    } catch (IOException e) {
      throw new IOException("cannot write " + draft + ": " + Failures.cause(e), e);
    }
    Files.move(draft, stateFile, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel directory = FileChannel.open(stateFile.getParent())) {
      directory.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
