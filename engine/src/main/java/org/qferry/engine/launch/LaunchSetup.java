package org.qferry.engine.launch;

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

  public Path undelivered() {
    return home.resolve("undelivered");
  }
}
