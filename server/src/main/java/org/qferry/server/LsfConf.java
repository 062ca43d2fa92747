package org.qferry.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.qferry.cluster.SiteSource;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.site.Site;
import org.qferry.shims.lsf.view.LsfSiteView;

/**
 * Keeps {@code lsf.conf} and {@code lsb.params} where workflow tools look for the unit of sizes and
 * the default queue. They are copies because users may not be able to read the site's own files.
 */
public record LsfConf(SiteSource source, Home home) implements SiteSource {
  /** What {@code LSF_ENVDIR} names. */
  public static Path folder(Home home) {
    return LsfSiteView.configurationFolder(home.directory());
  }

  /** Whether the home last served a site that was LSF's. */
  public static boolean isOfLsfSite(Home home) {
    return Files.exists(folder(home).resolve("lsf.shared"));
  }

  @Override
  public String name() {
    return source.name();
  }

  @Override
  public Site read(List<String> commands) throws IOException {
    Site site = source.read(commands);
    write(site, home);
    return site;
  }

  static synchronized void write(Site site, Home home) throws IOException {
    LsfSiteView view = new LsfSiteView(site);
    Map<String, String> parameters = new LinkedHashMap<>();
    view.written("Parameters")
        .forEach(
            setting -> parameters.put(setting.name().toUpperCase(Locale.ROOT), setting.value()));
    parameters.remove("DEFAULT_QUEUE");
    if (!site.list(Site.DEFAULT_QUEUES).isEmpty()) {
      parameters.put("DEFAULT_QUEUE", String.join(" ", site.list(Site.DEFAULT_QUEUES)));
    }
    try {
      keep(folder(home).resolve("lsf.conf"), lines(view.settings(home.directory()), "="));
      Path cluster =
          folder(home).resolve("lsbatch").resolve(view.clusterName().replaceAll("/|^\\.", "_"));
      keep(
          cluster.resolve("configdir/lsb.params"),
          "Begin Parameters\n" + lines(parameters, " = ") + "End Parameters\n");
      if (view.isLsfSite()) {
        keep(
            folder(home).resolve("lsf.shared"),
            "Begin Cluster\nClusterName\n" + view.clusterName() + "\nEnd Cluster\n");
      } else {
        Files.deleteIfExists(folder(home).resolve("lsf.shared"));
      }
    } catch (IOException e) {
      // A server must be able to start on a full disk, where jobs may be waiting to be cancelled.
      System.getLogger(LsfConf.class.getName())
          .log(System.Logger.Level.WARNING, Failures.describe(e));
    }
  }

  private static String lines(Map<String, String> settings, String between) {
    return settings.entrySet().stream()
        .map(each -> each.getKey() + between + each.getValue() + "\n")
        .collect(joining());
  }

  private static void keep(Path file, String lines) throws IOException {
    String text = "# qferry rewrites this from the site's files.\n" + lines;
    if (Files.exists(file) && Files.readString(file).equals(text)) {
      return;
    }
    Path draft =
        Files.writeString(
            Files.createTempFile(publicFolder(file.resolveSibling("")), "draft", ".new"), text);
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Path publicFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      publicFolder(folder.resolveSibling(""));
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    return folder;
  }
}
