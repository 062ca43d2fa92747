package org.qferry.server;

import java.io.IOException;
import java.util.Optional;
import org.qferry.model.Environment;

/**
 * Which back end a home gets. Beside a real Slurm, the built-in engine would run jobs on the login
 * node, so there it takes none unless it is asked for by name.
 *
 * @param named by {@code --backend}, now or earlier, or by {@code QFERRY_DEFAULT_BACKEND}
 * @param slurm what says that a real Slurm is configured, if no back end is named
 */
public record BackendChoice(Optional<Home.BackendName> named, Optional<String> slurm) {
  public static BackendChoice of(Home home, Home.Choices choices, Environment environment)
      throws IOException {
    Optional<String> usual = environment.get("QFERRY_DEFAULT_BACKEND").filter(v -> !v.isEmpty());
    Optional<Home.BackendName> named = choices.backend();
    if (named.isEmpty() && usual.isPresent()) {
      try {
        named = Optional.of(Home.BackendName.of(usual.get()));
      } catch (IOException e) {
        throw new IOException("QFERRY_DEFAULT_BACKEND: " + e.getMessage(), e);
      }
    }
    return new BackendChoice(
        named, named.isPresent() ? Optional.empty() : slurm(home, environment));
  }

  static Optional<String> slurm(Home home, Environment environment) {
    return SlurmConf.find(environment)
        .or(() -> Optional.of("noted in " + home.slurmFound()).filter(note -> home.knowsOfSlurm()));
  }

  /** The one that new jobs are to go to. */
  public Home.BackendName forNewJobs() {
    return named.orElse(slurm.isPresent() ? Home.BackendName.SLURM : Home.BackendName.BUILTIN);
  }

  /** A built-in engine that nobody asked for still sees its unfinished jobs to their end. */
  ServedCluster open(Home home, Home.Choices choices, Environment environment) throws IOException {
    if (slurm.isPresent()) {
      home.rememberSlurm();
    }
    if (forNewJobs() == Home.BackendName.BUILTIN || (slurm.isPresent() && home.hasJobStore())) {
      ServedCluster builtIn = ServedBuiltIn.open(home, choices, environment, named.isPresent());
      if (slurm.isEmpty() || builtIn.isBusy()) {
        return builtIn;
      }
      builtIn.close();
    }
    return ServedSlurm.open(home, choices.on(Home.BackendName.SLURM), environment);
  }
}
