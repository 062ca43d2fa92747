package org.qferry.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.Environment;

/**
 * Whether this host is set up for a real Slurm. Its commands being installed do not make it so, and
 * none of them is run: with no configuration, they would ask DNS.
 */
final class SlurmConf {
  private static final List<String> VARIABLES = List.of("SLURM_CONF", "SLURM_CONF_SERVER");

  /** Of distributions' packages, a configless slurmd, a build from source, and cluster managers. */
  private static final List<String> USUAL_PLACES =
      List.of(
          "/etc/slurm/slurm.conf",
          "/etc/slurm-llnl/slurm.conf",
          "/etc/slurm.conf",
          "/run/slurm/conf/slurm.conf",
          "/usr/local/etc/slurm.conf",
          "/opt/slurm/etc/slurm.conf",
          "/cm/shared/apps/slurm/var/etc/slurm/slurm.conf");

  private static final List<String> BESIDE_BIN =
      List.of("../etc/slurm.conf", "../etc/slurm/slurm.conf");

  private SlurmConf() {}

  /** Those of a server's variables that lead to its Slurm, and that a caller has no word on. */
  static Environment lackedBy(Environment caller, Environment server) {
    boolean namesACluster = VARIABLES.stream().anyMatch(name -> caller.get(name).isPresent());
    return server.keeping(
        name ->
            VARIABLES.contains(name)
                ? !namesACluster
                : name.equals("QFERRY_SLURM_BIN") && caller.get(name).isEmpty());
  }

  /** The variable or the file that says so. */
  static Optional<String> find(Environment environment) {
    return VARIABLES.stream()
        .flatMap(
            name ->
                environment
                    .get(name)
                    .filter(value -> !value.isEmpty())
                    .map(value -> name + "=" + value)
                    .stream())
        .findFirst()
        .or(
            () ->
                Stream.concat(besideSbatch(environment), USUAL_PLACES.stream().map(Path::of))
                    .filter(Files::exists)
                    .map(Path::toString)
                    .findFirst());
  }

  private static Stream<Path> besideSbatch(Environment environment) {
    return Stream.of("QFERRY_SLURM_BIN", "PATH")
        .flatMap(name -> environment.get(name).stream())
        .flatMap(folders -> Stream.of(folders.split(":", -1)))
        .filter(folder -> folder.startsWith("/"))
        .flatMap(SlurmConf::sbatchIn)
        .flatMap(sbatch -> BESIDE_BIN.stream().map(sbatch::resolveSibling))
        .map(Path::normalize);
  }

  /** Both the link and its target, since either may be in the folder that Slurm was built for. */
  private static Stream<Path> sbatchIn(String folder) {
    try {
      Path sbatch = Path.of(folder, "sbatch");
      return sbatch.toFile().exists() ? Stream.of(sbatch, sbatch.toRealPath()) : Stream.empty();
    } catch (IOException | InvalidPathException notThere) {
      return Stream.empty();
    }
  }
}
