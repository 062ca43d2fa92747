package org.qferry.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.qferry.cluster.Caller;
import org.qferry.local.ThisMachine;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.user.Account;
import org.qferry.server.protocol.Connection;
import org.qferry.server.protocol.LauncherCaller;
import org.qferry.server.protocol.PerUserLimits;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.server.usage.UsageCounter;
import org.qferry.shims.CommandFamily;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.slurm.submit.DryRunException;

/** Takes calls from launchers, each on a thread of its own, and runs them on one Cluster. */
public final class Server {
  /** In place of an exit status: the command has stopped the server. */
  public static final int STOPPED = -1;

  private static final System.Logger LOG = System.getLogger(Server.class.getName());
  private static final Duration FOR_LAST_ANSWERS = Duration.ofSeconds(2);

  private final Home home;
  private final Home.Choices choices;
  private final Listener listener;
  private final ServedCluster backend;
  private final OwnCommands ownCommands;
  private final UpgradePolicy succession;

  private final UsageCounter usage;
  private final long ownUid = Accounts.ownUid();

  private final ActiveCalls activity = new ActiveCalls();
  private final ListingTurns listings = new ListingTurns();
  private final CountDownLatch gone = new CountDownLatch(1);

  /** A launcher started this server, and so one may start the next. A service manager's is not. */
  private volatile boolean startsOnDemand;

  /** The subcommands of {@code qferry} that run here. */
  public interface OwnCommands {
    /** Returns the exit status. */
    int run(Invocation call, Server server) throws IOException, InterruptedException, Complaint;
  }

  private Server(
      Home home,
      Home.Choices choices,
      Listener listener,
      ServedCluster backend,
      OwnCommands ownCommands,
      UpgradePolicy succession)
      throws IOException {
    this.home = home;
    this.choices = choices;
    this.listener = listener;
    this.backend = backend;
    this.ownCommands = ownCommands;
    this.succession = succession;
    this.usage =
        new UsageCounter(
            home.directory(), ThisMachine.hostName(), Clock.system(ZoneId.systemDefault()));
  }

  /** Absent if the home has a server already. */
  public static Optional<Server> open(
      Home home, Home.Choices choices, Environment environment, OwnCommands ownCommands)
      throws IOException, InterruptedException {
    Installation installation = Installation.current();
    UpgradePolicy succession =
        new UpgradePolicy(installation, installation.buildId(), choices.shared());
    Optional<Listener> listener = Listener.claim(home);
    if (listener.isEmpty()) {
      return Optional.empty();
    }
    ServedCluster backend =
        BackendChoice.of(home, choices, environment).open(home, choices, environment);
    return Optional.of(new Server(home, choices, listener.get(), backend, ownCommands, succession));
  }

  /**
   * Serves until it is stopped, or sent SIGTERM or SIGINT.
   *
   * @param idleLimit how long to stay with no command and no unfinished job; absent unless it is a
   *     personal server that a launcher started
   */
  public void serve(Optional<Duration> idleLimit) throws IOException, InterruptedException {
    startsOnDemand = idleLimit.isPresent();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndWait));
    try (listener;
        backend;
        usage) {
      usage.start();
      listener.open(choices.shared());
      LOG.log(
          Level.INFO,
          "serving " + home.directory() + " as process " + ProcessHandle.current().pid());
      new Thread(
              new CallAcceptor(
                      listener, PerUserLimits.ofThisProcess(choices.shared()), this::answer)
                  ::takeCalls,
              "listener")
          .start();
      backend.begin(succession);
      activity.awaitIdle(
          idleLimit.orElse(Duration.ofDays(1)), () -> idleLimit.isEmpty() || backend.isBusy());
      listener.stopListening();
      activity.awaitQuiet(FOR_LAST_ANSWERS);
    } finally {
      gone.countDown();
    }
  }

  /** Takes no more calls. Jobs go on. */
  public void stop() throws IOException {
    listener.stopListening();
    activity.close();
  }

  /** As a call that this server has taken sees it. */
  public Cluster cluster(Invocation call) {
    return backend.clusterFor((RemoteInvocation) call);
  }

  /** For a call from the account that runs the server. */
  public void writeLogs(Invocation call) throws IOException, Complaint {
    backend.writeLogs((RemoteInvocation) call);
  }

  /** The process that made a call which this server has taken. */
  public Caller caller(Invocation call) {
    return new LauncherCaller((RemoteInvocation) call);
  }

  public UsageCounter usage() {
    return usage;
  }

  public Home home() {
    return home;
  }

  public Home.Choices choices() {
    return choices;
  }

  public Home.BackendName backend() {
    return backend.name();
  }

  public boolean isRunBy(Account account) {
    return account.uid() == ownUid;
  }

  private void stopAndWait() {
    activity.close();
    try {
      gone.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether the caller has stopped this server, and is to be kept waiting for its end. */
  private boolean answer(RemoteInvocation call, String callersBuild)
      throws IOException, InterruptedException {
    if (!choices.shared() && !isRunBy(call.caller())) {
      return turnAway(
          call,
          "this is another account's personal server; set QFERRY_HOME to a directory of your own");
    }
    backend.meet(call);
    if (!callersBuild.equals(succession.buildId())) {
      if (!isRunBy(call.caller()) || !succession.yieldsTo(call)) {
        return handToOwnBuild(call);
      }
      LOG.log(Level.INFO, "making way for another build");
      stop();
    } else if (startsOnDemand && call.resumedAt().isEmpty() && backend.yieldsToSlurm()) {
      LOG.log(Level.INFO, "making way for the Slurm back end");
      stop();
    }
    if (call.resumption()
        .filter(from -> !from.backend().equals(backend().toString()))
        .isPresent()) {
      return turnAway(
          call,
          "the server's back end is now %s, so job %s cannot be waited for; it is not cancelled"
              .formatted(backend(), call.resumedAt().orElseThrow().job()));
    }
    if (!activity.begin()) {
      return false;
    }
    try {
      call.accept(backend().toString(), startsOnDemand);
      int status = run(call);
      if (status == STOPPED) {
        call.exitAfterServer();
      } else {
        call.exit(status);
      }
      return status == STOPPED;
    } finally {
      activity.end();
    }
  }

  private boolean handToOwnBuild(RemoteInvocation call) throws IOException {
    if (succession.isReplaced()) {
      return turnAway(
          call, "qferry has been upgraded under the shared server, which root must now restart");
    }
    call.accept(backend().toString(), startsOnDemand);
    call.exit(call.run(succession.ownCommand(call), call.environment()));
    return false;
  }

  private static boolean turnAway(RemoteInvocation call, String why) throws IOException {
    call.err().println(call.command() + ": " + why);
    call.exit(CallAcceptor.TROUBLE);
    return false;
  }

  /** A call that goes on after a restart has been counted. */
  private void count(RemoteInvocation call) {
    String user = call.caller().user();
    for (CommandFamily family : CommandFamily.values()) {
      if (family != CommandFamily.SLURM
          && call.resumedAt().isEmpty()
          && family.has(call.command())) {
        usage.countCall(user, call.command());
        call.observeScripts(
            (name, text) -> usage.countScript(user, call.command(), name, text, family.dialect()));
        return;
      }
    }
  }

  private int runListing(Shim command, RemoteInvocation call)
      throws IOException, InterruptedException, Complaint {
    call.giveUpTurn();
    listings.begin(call.caller().uid());
    try {
      return backend.run(command, call);
    } finally {
      listings.end();
    }
  }

  private int run(RemoteInvocation call) throws Connection.HungUpException, InterruptedException {
    try {
      if (call.command().equals("qferry")) {
        return ownCommands.run(call, this);
      }
      count(call);
      Shim command =
          CommandFamily.command(call.command())
              .orElseThrow(
                  () -> new Complaint(127, call.command() + ": qferry has no such command"));
      return command.listsJobs() ? runListing(command, call) : backend.run(command, call);
    } catch (DryRunException shown) {
      return 0;
    } catch (Complaint complaint) {
      call.skipNoMore();
      return complaint.tell(call);
    } catch (Connection.HungUpException e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      if (!(e instanceof IOException || e instanceof UncheckedIOException)) {
        LOG.log(Level.ERROR, call.command() + " failed", e);
      }
      call.skipNoMore();
      call.err().println(call.command() + ": " + Failures.describe(e));
      return CallAcceptor.TROUBLE;
    }
  }
}
