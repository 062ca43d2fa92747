package org.qferry.server;

import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.cluster.CheckedCluster;
import org.qferry.local.EngineSetup;
import org.qferry.local.LocalBackend;
import org.qferry.local.ThisMachine;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.server.protocol.LauncherCaller;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.shims.CommandFamily;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.slurm.command.Slurm;

/**
 * The built-in engine. Every caller sees the same jobs, less what is private to others.
 *
 * @param askedFor by name, and so it takes jobs even beside a real Slurm
 * @param environment the server's own
 */
record ServedBuiltIn(
    LocalBackend cluster, Home home, boolean askedFor, boolean shared, Environment environment)
    implements ServedCluster {
  static ServedCluster open(
      Home home, Home.Choices choices, Environment environment, boolean askedFor)
      throws IOException {
    Installation installation = Installation.current();
    Map<String, String> forSupervisors = new HashMap<>();
    for (String name :
        List.of(
            "QFERRY_HOME",
            "PATH",
            "JAVA_HOME",
            "QFERRY_JAVA_OPTIONS",
            "QFERRY_IDLE_SECONDS",
            "QFERRY_DEFAULT_BACKEND")) {
      environment.get(name).ifPresent(value -> forSupervisors.put(name, value));
    }
    LaunchSetup setup =
        new LaunchSetup(
            home.directory(),
            installation.supervisor(),
            installation::pathForJobs,
            forSupervisors,
            Accounts.ownUid() == 0,
            choices.site().isEmpty() ? Optional.of(ThisMachine.cpuIds()) : Optional.empty());
    return new ServedBuiltIn(
        LocalBackend.open(
            new EngineSetup(
                new LsfConf(new SiteLoader(choices.site()), home),
                setup,
                choices.shared(),
                List.copyOf(CommandFamily.logs(home.directory())),
                Clock.systemUTC())),
        home,
        askedFor,
        choices.shared(),
        environment);
  }

  @Override
  public Home.BackendName name() {
    return Home.BackendName.BUILTIN;
  }

  /**
   * Slurm may have come since the server started, or with a module that its owner has loaded. A
   * shared server looks at no path that a user names.
   */
  @Override
  public void meet(RemoteInvocation call) throws IOException {
    Optional<String> slurm =
        askedFor
            ? Optional.empty()
            : BackendChoice.slurm(home, shared ? environment : call.environment());
    if (slurm.isPresent()) {
      home.rememberSlurm();
      call.refuseJobs(whyNoJobs(slurm.get()));
    }
  }

  @Override
  public boolean yieldsToSlurm() {
    return !askedFor && home.knowsOfSlurm() && !isBusy();
  }

  @Override
  public Cluster clusterFor(RemoteInvocation call) {
    return new CheckedCluster(cluster, new LauncherCaller(call), shared);
  }

  private String whyNoJobs(String slurm) {
    return "Slurm is configured here (%s), so the built-in engine, which runs jobs on this host, only finishes those that it has. %s qferry start --backend slurm to send jobs to Slurm, or qferry start --backend builtin to go on running them here"
        .formatted(slurm, shared ? "Root must run" : "Run");
  }

  @Override
  public boolean isBusy() {
    return cluster.hasUnfinishedJobs();
  }

  /** Whoever asks for a dry run must not get a real one. */
  @Override
  public int run(Shim command, RemoteInvocation call)
      throws IOException, InterruptedException, Complaint {
    if (Slurm.isDryRun(call.environment())) {
      throw new Complaint(
          2,
          call.command()
              + ": QFERRY_DRY_RUN is set, and only the Slurm back end has dry runs; unset it, or run qferry start --backend slurm");
    }
    return command.run(call, clusterFor(call));
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }
}
