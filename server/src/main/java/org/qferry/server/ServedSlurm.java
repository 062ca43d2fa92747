package org.qferry.server;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.user.Account;
import org.qferry.server.protocol.LauncherCaller;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.shims.CommandFamily;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.slurm.SlurmService;
import org.qferry.slurm.SlurmSetup;
import org.qferry.slurm.command.LocalCaller;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.submit.JobHome;

/**
 * A real Slurm. Its jobs need no server, so this one is never busy and has nothing to close.
 *
 * @param admins the variables of a shared server. A personal one's are only its first command's.
 * @param timer absent on a personal server, which writes no logs
 */
record ServedSlurm(
    SlurmService slurm, Environment admins, List<JobLog> logs, Optional<LogTimer> timer)
    implements ServedCluster {
  private static final Pattern X11_OPTION = Pattern.compile("--(spank)?x11(=.*)?");

  static ServedCluster open(Home home, Home.Choices choices, Environment environment)
      throws IOException {
    Installation installation = Installation.current();
    Accounts accounts = new Accounts(Clock.systemUTC());
    return new ServedSlurm(
        new SlurmService(
            new SlurmSetup(
                choices.site().map(site -> new LsfConf(new SiteLoader(Optional.of(site)), home)),
                new JobHome(
                    home.directory(),
                    new Home.Choices(choices.site(), false, choices.backend()).text(),
                    installation::pathForJobsOnSlurm),
                environment.get("PATH").orElse(""),
                owner -> lookUp(accounts, owner),
                choices.shared(),
                choices.shared() ? Optional.of(new LocalCaller(environment)) : Optional.empty(),
                Path.of("/"),
                Clock.systemUTC(),
                true)),
        choices.shared() ? environment : Environment.EMPTY,
        CommandFamily.logs(home.directory()),
        choices.shared() ? Optional.of(new LogTimer(installation, home)) : Optional.empty());
  }

  @Override
  public void begin(UpgradePolicy succession) {
    timer.ifPresent(its -> its.start(succession::isReplaced));
  }

  @Override
  public void writeLogs(RemoteInvocation call) throws IOException, Complaint {
    LogTimer own =
        timer.orElseThrow(
            () ->
                new Complaint(2, "qferry: on Slurm, only a shared server writes accounting logs"));
    own.setPause(slurm.writeLogs(new LauncherCaller(call), logs));
  }

  /** cron's commands have not loaded the module that says where Slurm is. */
  @Override
  public void meet(RemoteInvocation call) {
    call.addVariables(SlurmConf.lackedBy(call.environment(), admins));
  }

  private static Optional<Account> lookUp(Accounts accounts, Account owner) {
    try {
      return Optional.of(
          accounts.of(new Accounts.Peer(owner.user(), owner.uid(), owner.group(), owner.gid())));
    } catch (IOException unknownHere) {
      return Optional.empty();
    }
  }

  @Override
  public Cluster clusterFor(RemoteInvocation call) {
    return slurm.clusterFor(new LauncherCaller(call));
  }

  @Override
  public Home.BackendName name() {
    return Home.BackendName.SLURM;
  }

  @Override
  public boolean isBusy() {
    return false;
  }

  /** Slurm's own commands are not imitated where they are at hand. */
  @Override
  public int run(Shim command, RemoteInvocation call)
      throws IOException, InterruptedException, Complaint {
    if (slurm.setup().site().isEmpty() && Set.of("lsclusters", "lsid").contains(call.command())) {
      // A tool has now learned the cluster's name, and may look for its files. No caller may choose
      // what root writes there.
      LsfConf.write(
          slurm.clusterFor(slurm.setup().server().orElse(new LauncherCaller(call))).site(),
          new Home(slurm.setup().home().directory()));
    }
    if (!CommandFamily.SLURM.commands().containsKey(call.command())) {
      return command.run(call, clusterFor(call));
    }
    Path program = slurm.program(new LauncherCaller(call), call.command());
    boolean wantsX11 = call.words().stream().anyMatch(X11_OPTION.asMatchPredicate());
    boolean hasX11 = wantsX11 && slurm.forwardsX11(new LauncherCaller(call));
    // Rocks has that name for a plugin's option. Where Slurm cannot forward, the plugin may yet.
    Stream<Bytes> arguments =
        call.arguments().stream()
            .map(
                word ->
                    hasX11
                        ? Bytes.ofRaw(word.raw().replaceFirst("^--spankx11(?==|$)", "--x11"))
                        : word);
    int status =
        call.run(
            Stream.concat(Stream.of(Bytes.of(program.toString())), arguments).toList(),
            call.environment());
    slurm.noteChange();
    if (status != 0 && wantsX11 && !hasX11) {
      call.err().println("qferry: " + Config.NO_X11);
    }
    return status;
  }

  @Override
  public void close() {}
}
