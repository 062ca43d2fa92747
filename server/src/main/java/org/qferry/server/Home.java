package org.qferry.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.qferry.model.Environment;

/** A site's {@code QFERRY_HOME}: its settings, state and socket. */
public record Home(Path directory) {
  /** Without this, {@code backend=builtin} is only the default that an earlier release wrote. */
  private static final String ASKED_FOR = "asked-for";

  /**
   * What {@code qferry start} was told. It lasts, so that a server started on first use is the
   * same.
   *
   * @param site absent if the site is this machine, or as Slurm has it
   * @param backend absent until one is named
   */
  public record Choices(Optional<Path> site, boolean shared, Optional<BackendName> backend) {
    Choices on(BackendName chosen) {
      return new Choices(site, shared, Optional.of(chosen));
    }

    /** As the file of settings has them, with no date, so that equal choices read the same. */
    public String text() throws IOException {
      Properties saved = new Properties();
      site.ifPresent(directory -> saved.setProperty("site", directory.toString()));
      saved.setProperty("shared", Boolean.toString(shared));
      backend.ifPresent(name -> saved.setProperty("backend", name.toString()));
      if (backend.equals(Optional.of(BackendName.BUILTIN))) {
        saved.setProperty(ASKED_FOR, "true");
      }
      StringWriter text = new StringWriter();
      saved.store(text, null);
      return text.toString().lines().skip(1).sorted().collect(joining("\n"));
    }
  }

  /** What runs the jobs. */
  public enum BackendName {
    BUILTIN,
    SLURM;

    public static BackendName of(String name) throws IOException {
      for (BackendName backend : values()) {
        if (backend.toString().equalsIgnoreCase(name)) {
          return backend;
        }
      }
      throw new IOException("there is no back end called '" + name + "': choose builtin or slurm");
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** As {@code bin/qferry} sets it. */
  public static Home of(Environment environment) throws IOException {
    return new Home(
        Path.of(
            environment
                .get("QFERRY_HOME")
                .orElseThrow(
                    () -> new IOException("QFERRY_HOME is not set: run this as bin/qferry"))));
  }

  Path socket() {
    return directory.resolve("socket");
  }

  Path lock() {
    return directory.resolve("server.lock");
  }

  /** Whether the built-in engine has ever run here. */
  public boolean hasJobStore() {
    return Files.exists(directory.resolve("jobs.db"));
  }

  /** Whether a command has found a real Slurm. cron's may lack the variables that showed it. */
  public boolean knowsOfSlurm() {
    return Files.exists(slurmFound());
  }

  void rememberSlurm() throws IOException {
    Files.write(slurmFound(), new byte[0]);
  }

  Path slurmFound() {
    return directory.resolve("slurm-found");
  }

  private Path settings() {
    return directory.resolve("settings");
  }

  public Choices choices() throws IOException {
    Properties saved = new Properties();
    if (Files.exists(settings())) {
      try (Reader file = Files.newBufferedReader(settings())) {
        saved.load(file);
      } catch (AccessDeniedException e) {
        throw (IOException) anothers().initCause(e);
      }
    }
    BackendName backend = BackendName.of(saved.getProperty("backend", "builtin"));
    return new Choices(
        Optional.ofNullable(saved.getProperty("site")).map(Path::of),
        Boolean.parseBoolean(saved.getProperty("shared")),
        Optional.of(backend)
            .filter(name -> name != BackendName.BUILTIN || saved.containsKey(ASKED_FOR)));
  }

  /** Writes only what has changed, since a server must be able to start on a full disk. */
  public void save(Choices choices) throws IOException {
    if (!choices.equals(choices())) {
      write(choices);
    }
    // Every account's launcher reads whether the home is shared.
    if (Files.exists(settings())) {
      Files.setPosixFilePermissions(settings(), PosixFilePermissions.fromString("rw-r--r--"));
    }
  }

  private void write(Choices choices) throws IOException {
    Path draft = Files.createTempFile(directory, "settings", ".new");
    Files.writeString(draft, "# Written by qferry start\n" + choices.text() + "\n");
    Files.move(draft, settings(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Makes the directory if it is missing, and checks that it is safe to serve from. */
  public void prepare(boolean shared) throws IOException {
    if (Files.exists(directory) && Accounts.uidOf(directory) != Accounts.ownUid()) {
      throw anothers();
    } else if (shared && Accounts.ownUid() != 0) {
      throw new IOException(
          "only root can run a shared server, since it starts each job as its submitter");
    }
    boolean isNew = !Files.exists(directory);
    Files.createDirectories(directory);
    if (isNew) {
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    if (Accounts.uidOf(directory) != Accounts.ownUid()) {
      throw anothers();
    }
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(directory);
    if (mode.contains(PosixFilePermission.OTHERS_WRITE)
        || (shared && mode.contains(PosixFilePermission.GROUP_WRITE))) {
      throw new IOException(
          "other accounts can write to "
              + directory
              + ", and so could forge jobs; run chmod go-w on it");
    }
    if (shared) {
      checkTheWayTo(directory.toAbsolutePath());
      checkTheWayTo(directory.toRealPath());
    }
  }

  private IOException anothers() {
    return new IOException(
        directory + " belongs to another account; set QFERRY_HOME to a directory of your own");
  }

  /** Whoever can rename a directory above the home can put one of their own in its place. */
  private static void checkTheWayTo(Path home) throws IOException {
    final int othersWrite = 02;
    final int sticky = 01000;
    for (Path step = home.getParent(); step != null; step = step.getParent()) {
      int mode = (Integer) Files.getAttribute(step, "unix:mode");
      if (Accounts.uidOf(step) != 0 || (mode & (othersWrite | sticky)) == othersWrite) {
        throw new IOException(
            "an account other than root can write to "
                + step
                + ", and so could forge jobs; set QFERRY_HOME to a directory such as /var/lib/qferry");
      }
    }
  }

  /** The directory on the way here, if there is one, that other accounts cannot pass. */
  public Optional<Path> barrier() throws IOException {
    for (Path step = directory.toRealPath(); step != null; step = step.getParent()) {
      if (!Files.getPosixFilePermissions(step).contains(PosixFilePermission.OTHERS_EXECUTE)) {
        return Optional.of(step);
      }
    }
    return Optional.empty();
  }
}
