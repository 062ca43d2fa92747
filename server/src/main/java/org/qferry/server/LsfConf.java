package org.qferry.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.qferry.cluster.SiteSource;
import org.qferry.model.site.Site;

/**
 * Keeps a copy of the site's {@code lsf.conf} where workflow tools look for the unit of sizes. It
 * is a copy because users may not be able to read the site's own files.
 */
public record LsfConf(SiteSource source, Home home) implements SiteSource {
  /** What {@code LSF_ENVDIR} names. */
  public static Path folder(Home home) {
    return home.directory().resolve("etc");
  }

  @Override
  public String name() {
    return source.name();
  }

  @Override
  public Site read(List<String> commands) throws IOException {
    Site site = source.read(commands);
    Path copy = folder(home).resolve("lsf.conf");
    // A server must be able to start on a full disk, where jobs may be waiting to be cancelled.
    if (Files.exists(copy) && Files.readString(copy).equals(text(site))) {
      return site;
    }
    Path folder = Files.createDirectories(folder(home));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path draft = Files.writeString(Files.createTempFile(folder, "lsf.conf", ".new"), text(site));
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
    return site;
  }

  private static String text(Site site) {
    return site.list(Site.AS_WRITTEN).stream()
        .filter(setting -> setting.section().equals("lsf.conf"))
        .map(setting -> setting.name() + "=" + setting.value() + "\n")
        .collect(joining("", "# qferry rewrites this from the site's files.\n", ""));
  }
}
