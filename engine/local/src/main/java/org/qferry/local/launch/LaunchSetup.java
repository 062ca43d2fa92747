package org.qferry.local.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.Dialect;

/**
 * What jobs need of the installation and the machine.
 *
 * @param home the site's {@code QFERRY_HOME}
 * @param commandPath the folders of qferry's commands, by the dialect of the job that gets them
 * @param serverEnvironment for supervisors, which may have to start a server
 * @param ownCpus the system's id for each CPU of the site's one node, if the site is this machine
 */
public record LaunchSetup(
    Path home,
    Path supervisor,
    Function<Dialect, String> commandPath,
    Map<String, String> serverEnvironment,
    boolean isRoot,
    Optional<List<Integer>> ownCpus) {
  public Path spools() {
    return home.resolve("spool");
  }

  /** On the home's disk. Some file systems do not say, and are taken to have room. */
  public long freeBytes() {
    File disk = home.toFile();
    long free = disk.getUsableSpace();
    return free == 0 && disk.getTotalSpace() == 0 ? Long.MAX_VALUE : free;
  }

  public Path undelivered() {
    return home.resolve("undelivered");
  }
}
