package org.qferry.cli.control;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.cli.console.Console;
import org.qferry.model.Bytes;
import picocli.CommandLine.Option;

/**
 * The files that qferry has put among the system's. Each is listed before it is touched, and is
 * known again by its content, so a run that was cut short can be repeated or undone.
 */
record Activation(Path root, Console console) {
  static final String KEPT = ".before-qferry";

  private static final Path LIST = Path.of("/etc/qferry-activated");
  private static final Bytes FIRST_LINE =
      Bytes.of("# Written by qferry activate. qferry deactivate removes it.\n");
  private static final Pattern OWN_TARGET =
      Pattern.compile("(?s).*/commands/(torque|maui|lsf)/[a-z]+");

  static final class Root {
    @Option(
        names = "--root",
        paramLabel = "DIR",
        description =
            "Work on the system under DIR, such as a node's image. qferry must have the same path there.")
    private Path path = Path.of("/");

    Path path() {
      return path.toAbsolutePath();
    }
  }

  sealed interface Content {}

  record Text(Bytes text) implements Content {}

  record Link(Path target) implements Content {}

  /** Makes these the only such files. */
  void change(Map<Path, Content> asked) throws IOException {
    Path list = inRoot(LIST);
    if (!Files.isWritable(
        Files.exists(list.resolveSibling(".")) ? list.resolveSibling(".") : root)) {
      throw new IOException(
          "this must be run as root, since it writes to " + inRoot(Path.of("/etc")));
    }
    Map<Path, Content> wanted = new LinkedHashMap<>();
    for (Map.Entry<Path, Content> each : asked.entrySet()) {
      wanted.put(checked(each.getKey()), each.getValue());
    }
    Set<Path> all =
        new LinkedHashSet<>(
            Files.exists(list)
                ? Files.readAllLines(list).stream().map(Path::of).toList()
                : List.of());
    all.addAll(wanted.keySet());
    writeList(all);
    for (Path path : all) {
      Content content = wanted.get(path);
      if (content == null) {
        takeAway(inRoot(path));
      } else {
        put(inRoot(path), content);
      }
    }
    if (wanted.isEmpty()) {
      Files.delete(list);
    } else {
      writeList(wanted.keySet());
    }
  }

  /** By its folder's real name, since /bin may be /usr/bin. */
  private Path checked(Path path) throws IOException {
    Path file = inRoot(path);
    Path folder = file.resolveSibling(".").normalize();
    if (Files.isDirectory(folder)) {
      folder = folder.toRealPath();
    }
    Path realRoot = root.toRealPath();
    if (!(Files.exists(folder) ? folder.startsWith(realRoot) : folder.startsWith(root))
        || path.toString().contains("\n")) {
      throw new IOException(
          file
              + " cannot be used, since its folder leads out of "
              + root
              + " or its name has a line end");
    } else if (Files.exists(folder.resolve("../../libexec/qferry-launcher"))) {
      throw new IOException(folder + " is qferry's own; name the old system's folder");
    } else if (isForeign(file) && Files.exists(kept(file), NOFOLLOW_LINKS)) {
      throw new IOException(
          "both " + file + " and " + kept(file) + " are there; move one of them away");
    }
    return Path.of("/")
        .resolve((folder.startsWith(realRoot) ? realRoot : root).relativize(folder))
        .resolve(path.getFileName());
  }

  private void put(Path file, Content content) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + ".qferry-new");
    makeFolder(file.resolveSibling(".").normalize());
    Files.deleteIfExists(draft);
    if (content instanceof Link link) {
      Files.createSymbolicLink(draft, link.target());
    } else {
      Files.setPosixFilePermissions(
          Files.write(draft, FIRST_LINE.plus(((Text) content).text()).toArray()),
          PosixFilePermissions.fromString("rw-r--r--"));
    }
    if (isForeign(file)) {
      Files.move(file, kept(file));
      console.out().println("kept " + file + " as " + kept(file).getFileName());
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private void takeAway(Path file) throws IOException {
    boolean hasKept = Files.exists(kept(file), NOFOLLOW_LINKS);
    if (isForeign(file)) {
      console
          .err()
          .println(
              "qferry: note: "
                  + file
                  + " has been replaced since, and stays"
                  + (hasKept ? ", as does " + kept(file).getFileName() : ""));
    } else if (hasKept) {
      Files.move(kept(file), file, StandardCopyOption.ATOMIC_MOVE);
      console.out().println("put " + file + " back");
    } else {
      Files.deleteIfExists(file);
    }
  }

  private static boolean isForeign(Path file) throws IOException {
    if (Files.isSymbolicLink(file)) {
      return !OWN_TARGET.matcher(Files.readSymbolicLink(file).toString()).matches();
    } else if (!Files.isRegularFile(file)) {
      return Files.exists(file);
    }
    try (InputStream start = Files.newInputStream(file)) {
      return !Bytes.of(start.readNBytes(FIRST_LINE.length())).equals(FIRST_LINE);
    }
  }

  /** Outside profile.d's and login.d's patterns, or a login would still read it. */
  private static Path kept(Path file) {
    return file.resolveSibling(
        (file.resolveSibling(".").normalize().endsWith("login.d") ? "." : "")
            + file.getFileName()
            + KEPT);
  }

  private void writeList(Collection<Path> paths) throws IOException {
    Path list = inRoot(LIST);
    makeFolder(list.resolveSibling(".").normalize());
    Path draft =
        Files.write(
            list.resolveSibling("qferry-activated.new"),
            paths.stream().map(Path::toString).toList());
    Files.move(draft, list, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Root's umask may close a folder to the users. */
  private static void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(folder.resolve("..").normalize());
      Files.setPosixFilePermissions(
          Files.createDirectory(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  private Path inRoot(Path path) {
    return root.resolve(Path.of("/").relativize(path.normalize()));
  }
}
