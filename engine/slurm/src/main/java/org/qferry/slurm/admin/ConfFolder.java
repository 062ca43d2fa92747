package org.qferry.slurm.admin;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.qferry.model.Bytes;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.site.TableQuery;

/**
 * This host's folder of the name that slurmctld's own has. While it is open, no other qferry that
 * shares the folder changes Slurm.
 */
public final class ConfFolder implements Closeable {
  /** A lock on a file keeps only other processes out. */
  private static final ReentrantLock IN_THIS_SERVER = new ReentrantLock();

  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path root;
  private final Config config;
  private final Path conf;
  private final Optional<FileChannel> lock;

  /**
   * @param root the folder that Slurm's paths start from
   */
  public ConfFolder(Path root, Config config) throws IOException {
    this.root = root;
    this.config = config;
    this.conf = here(config.file());
    IN_THIS_SERVER.lock();
    try {
      lock =
          Files.isWritable(conf) && Files.isWritable(file("."))
              ? Optional.of(locked(file(".qferry.lock")))
              : Optional.empty();
    } catch (IOException | RuntimeException e) {
      IN_THIS_SERVER.unlock();
      throw e;
    }
  }

  /** Only its owner may open it, or any user could hold it. */
  private static FileChannel locked(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      channel.lock();
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private Path here(Path path) {
    return root.resolve(path.toString().replaceFirst("^/+", ""));
  }

  Path file(String name) {
    return conf.resolveSibling(name);
  }

  boolean hasConf() {
    return Files.isReadable(conf);
  }

  /** One char for each byte. */
  static String read(Path file) throws IOException {
    return Bytes.of(Files.readAllBytes(file)).raw();
  }

  /** Empty if it cannot be read. */
  String readIfThere(String name) {
    try {
      return read(file(name));
    } catch (IOException e) {
      return "";
    }
  }

  ConfFiles load() throws IOException {
    return new ConfFiles(
        conf,
        new ConfFiles.Loader() {
          @Override
          public String read(Path file) throws IOException {
            return ConfFolder.read(file);
          }

          @Override
          public List<Path> included(String pattern) throws IOException {
            String name = pattern.replace("%c", config.clusterName());
            Path path = name.startsWith("/") ? here(Path.of(name)) : file(name);
            if (!name.contains("*")) {
              return List.of(path);
            }
            List<Path> found = new ArrayList<>();
            try (DirectoryStream<Path> all =
                Files.newDirectoryStream(
                    path.resolveSibling("."), String.valueOf(path.getFileName()))) {
              all.forEach(found::add);
            }
            return found.stream().sorted().toList();
          }
        });
  }

  /** Why an edit here would not reach slurmctld, if it would not. */
  Optional<String> whyNotControllers(Slurm slurm) throws IOException {
    if (!hasConf()) {
      return Optional.of("this host has no " + config.file());
    } else if (lock.isEmpty()) {
      return Optional.of("this server may not write " + config.file());
    }
    String marker = HexFormat.of().toHexDigits(RANDOM.nextLong());
    Path made = Files.createFile(file(TableQuery.MARKER + marker));
    try {
      Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-r--r--"));
      Optional<Boolean> seen = TableQuery.ask(slurm, config, marker).seesMarker();
      if (seen.isPresent()) {
        return seen.filter(it -> !it)
            .map(unseen -> "this host has only a copy of " + config.file());
      }
    } finally {
      Files.delete(made);
    }
    String host =
        Files.readString(Path.of("/proc/sys/kernel/hostname")).strip().split("\\.", -1)[0];
    return host.equals(config.controller()) || config.controller().equals("localhost")
        ? Optional.empty()
        : Optional.of("this host may have only a copy of " + config.file());
  }

  /**
   * A reader sees the old text or the new. The file keeps its owner, its mode and the links to it.
   */
  void write(Path file, String raw) throws IOException {
    Path real = Files.exists(file) ? file.toRealPath() : file;
    PosixFileAttributes old =
        Files.readAttributes(Files.exists(real) ? real : conf, PosixFileAttributes.class);
    Path draft = Files.createTempFile(real.resolveSibling("."), ".qferry", ".new");
    try {
      Files.write(
          draft, Bytes.ofRaw(raw).toArray(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      PosixFileAttributeView attributes =
          Files.getFileAttributeView(draft, PosixFileAttributeView.class);
      attributes.setOwner(old.owner());
      attributes.setGroup(old.group());
      attributes.setPermissions(old.permissions());
      if (file.endsWith(SiteTable.FILE)) {
        Files.setLastModifiedTime(
            draft, FileTime.from(nextSecond(old.lastModifiedTime().toInstant())));
      }
      Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /**
   * slurmctld loads the script again only if it is of a later second. That is waited for, since a
   * time in the future would hide the admin's next edit.
   */
  private static Instant nextSecond(Instant last) {
    Instant next = last.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    LockSupport.parkNanos(
        Math.min(1000, Duration.between(Instant.now(), next).toMillis()) * 1_000_000);
    return Collections.max(List.of(next, Instant.now()));
  }

  @Override
  public void close() throws IOException {
    try {
      if (lock.isPresent()) {
        lock.get().close();
      }
    } finally {
      IN_THIS_SERVER.unlock();
    }
  }
}
