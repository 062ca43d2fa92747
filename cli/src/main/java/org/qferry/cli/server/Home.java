package org.qferry.cli.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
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
  /**
   * What {@code qferry start} was told. It lasts, so that a server started on first use is the
   * same.
   *
   * @param site absent if the site is this machine, or as Slurm has it
   */
  public record Choices(Optional<Path> site, boolean shared, BackendName backend) {
    public String siteName() {
      return site.isEmpty() && backend == BackendName.SLURM
          ? "as Slurm has it"
          : new SiteLoader(site).name();
    }

    /** As the file of settings has them, with no date, so that equal choices read the same. */
    String text() throws IOException {
      Properties saved = new Properties();
      site.ifPresent(directory -> saved.setProperty("site", directory.toString()));
      saved.setProperty("shared", Boolean.toString(shared));
      saved.setProperty("backend", backend.toString());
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

  private Path settings() {
    return directory.resolve("settings");
  }

  public Choices choices() throws IOException {
    Properties saved = new Properties();
    if (Files.exists(settings())) {
      try (Reader file = Files.newBufferedReader(settings())) {
        saved.load(file);
      }
    }
    return new Choices(
        Optional.ofNullable(saved.getProperty("site")).map(Path::of),
        Boolean.parseBoolean(saved.getProperty("shared")),
        BackendName.of(saved.getProperty("backend", "builtin")));
  }

  public void save(Choices choices) throws IOException {
    Path draft = Files.createTempFile(directory, "settings", ".new");
    Files.writeString(draft, "# Written by qferry start\n" + choices.text() + "\n");
    Files.move(draft, settings(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Makes the directory if it is missing, and checks that it is safe to serve from. */
  public void prepare(boolean shared) throws IOException {
    if (shared && Accounts.ownUid() != 0) {
      throw new IOException(
          "only root can run a shared server, since it starts each job as its submitter");
    }
    boolean isNew = !Files.exists(directory);
    Files.createDirectories(directory);
    if (isNew) {
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    if (Accounts.uidOf(directory) != Accounts.ownUid()) {
      throw new IOException(
          directory + " belongs to another account; set QFERRY_HOME to a directory of your own");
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
