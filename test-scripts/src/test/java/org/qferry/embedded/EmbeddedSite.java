package org.qferry.embedded;

import static java.util.stream.Collectors.joining;

import com.sun.security.auth.module.UnixSystem;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.cluster.CheckedCluster;
import org.qferry.cluster.SiteSource;
import org.qferry.local.EngineSetup;
import org.qferry.local.LocalBackend;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.user.Account;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.server.LsfConf;
import org.qferry.server.SiteLoader;
import org.qferry.server.protocol.LauncherCaller;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.shims.CommandFamily;
import org.qferry.shims.call.Complaint;
import org.qferry.slurm.SlurmService;
import org.qferry.slurm.SlurmSetup;
import org.qferry.slurm.submit.JobHome;

/**
 * A shared site that needs no root and starts no JVM. The commands are the built package's, and
 * their server runs in this JVM. It takes each caller for the account that {@code $USER} names,
 * though every process has the rights of whoever runs the tests.
 */
public final class EmbeddedSite implements Closeable {
  public static final Path CHECKOUT = Path.of(System.getProperty("qferry.root"));
  public static final Installation PACKAGE =
      new Installation(CHECKOUT.resolve("cli/target/qferry"));

  /** Only a hang takes this long. */
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Path root = Files.createTempDirectory("qferry-site").toRealPath();
  private final Path home = root.resolve("qferry");
  private final Path homes = root.resolve("home");
  private final Path bin = root.resolve("bin");
  private final TestAccounts accounts;
  private final SiteSource site;
  private EmbeddedServer server;
  private LocalBackend builtIn;

  /** How a script ended, and what it printed on both streams. */
  public record Outcome(int status, Bytes output) {}

  public EmbeddedSite(Path siteFiles, TestAccounts accounts) throws IOException {
    this.accounts = accounts;
    this.site = new LsfConf(new SiteLoader(Optional.of(siteFiles)), new Home(home));
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    for (Path folder : List.of(home, bin, directory(), homeOf("root"))) {
      Files.createDirectories(folder);
    }
    for (String user : TestAccounts.USERS) {
      Files.createDirectory(homeOf(user));
    }
    Files.copy(EmbeddedSite.class.getResourceAsStream("pretend.sh"), pretence());
  }

  /** Holds all the rest. */
  public Path root() {
    return root;
  }

  /** Where the server looks for the test cluster's /etc/slurm. */
  public Path slurmFolder() throws IOException {
    return Files.createDirectories(root.resolve("etc")).resolve("slurm");
  }

  /** Where scripts start. */
  public Path directory() {
    return root.resolve("work");
  }

  public Path homeOf(String user) {
    return homes.resolve(user);
  }

  /** The shell functions that stand in for a change of account. */
  public Path pretence() {
    return root.resolve("pretend.sh");
  }

  public void startOnBuiltInEngine() throws IOException {
    Path supervisor = PACKAGE.root().resolve("libexec/qferry-supervisor");
    if (new UnixSystem().getUid() == 0) {
      // With root's rights, it must first be told as whom to run the job. The server may be adding
      // to the orders meanwhile, so their first line is moved to make room.
      supervisor =
          program(
              "supervisor",
              """
              read -r first <"$1/orders" && echo "$first" >>"$1/orders"
              printf '%%-*s' ${#first} 'user 0 0 root' 1<>"$1/orders"
              exec '%s' "$1"
              """
                  .formatted(supervisor));
    }
    builtIn =
        LocalBackend.open(
            new EngineSetup(
                site,
                new LaunchSetup(
                    home,
                    supervisor,
                    dialect -> commandPath(dialect, List.of(CommandFamily.values())),
                    Map.of("QFERRY_HOME", home.toString(), "PATH", "/usr/bin:/bin"),
                    false,
                    Optional.empty()),
                true,
                List.copyOf(CommandFamily.logs(home)),
                Clock.systemUTC()));
    serve(call -> runShim(call, new CheckedCluster(builtIn, withOwnRights(call), true)));
  }

  /**
   * @param programs those that {@code slurm} answers for. They come first on PATH.
   * @param slurm gets their calls, with the program's name as the first argument
   * @param realAccounts whether the callers really are who they say
   */
  public void startOnSlurm(
      List<String> programs, EmbeddedServer.Handler slurm, boolean realAccounts)
      throws IOException {
    for (String name : programs) {
      // Slurm sends SIGTERM to all of a job that cancels itself, and the answer is still wanted.
      program(
          name,
          "trap '' TERM\nQFERRY_HOME='%s' exec '%s' --no-start slurm %s \"$@\""
              .formatted(home, PACKAGE.launcher(), name));
    }
    List<CommandFamily> old = List.of(CommandFamily.TORQUE, CommandFamily.MAUI, CommandFamily.LSF);
    SlurmService service =
        new SlurmService(
            new SlurmSetup(
                Optional.of(site),
                new JobHome(home, "", dialect -> commandPath(dialect, old)),
                bin.toString(),
                owner -> accounts.named(owner.user(), homes),
                true,
                Optional.empty(),
                root,
                Clock.systemUTC(),
                // A recording must get the same questions at each replay, however fast that goes.
                false));
    Function<RemoteInvocation, Caller> callers =
        realAccounts ? LauncherCaller::new : EmbeddedSite::withOwnRights;
    serve(
        call -> {
          if (call.command().equals("qferry") && call.words().equals(List.of("write-logs"))) {
            service.writeLogs(callers.apply(call), CommandFamily.logs(home));
            return 0;
          }
          return call.command().equals("slurm")
              ? slurm.run(call)
              : runShim(call, service.clusterFor(callers.apply(call)));
        });
  }

  private void serve(EmbeddedServer.Handler handler) throws IOException {
    Function<Environment, Account> callers =
        environment ->
            accounts
                .named(environment.get("USER").orElse(""), homes)
                .orElseGet(() -> accounts.named("user1", homes).orElseThrow());
    server = new EmbeddedServer(home.resolve("socket"), callers, handler);
  }

  private static int runShim(RemoteInvocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    return CommandFamily.command(call.command())
        .orElseThrow(() -> new Complaint(127, "an embedded site has no " + call.command()))
        .run(call, cluster);
  }

  /** A launcher that root runs would take on an owner's uid, and be shut out of root's files. */
  private static Caller withOwnRights(RemoteInvocation call) {
    Caller launcher = new LauncherCaller(call);
    Account nobodyElse = new Account("root", 0, "root", 0, List.of("root"), "/", "/bin/sh");
    return (Caller)
        Proxy.newProxyInstance(
            Caller.class.getClassLoader(),
            new Class<?>[] {Caller.class},
            (proxy, method, arguments) -> {
              if (arguments != null && arguments[0] instanceof Account) {
                arguments[0] = method.getName().equals("runAs") ? call.caller() : nobodyElse;
              }
              try {
                return method.invoke(launcher, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static String commandPath(Dialect first, List<CommandFamily> families) {
    return families.stream()
        .sorted(Comparator.comparing(family -> family.dialect() != first))
        .map(family -> PACKAGE.commands(family).toString())
        .collect(joining(":"));
  }

  /** Writes a bash script into the folder that is first on PATH. */
  public Path program(String name, String lines) throws IOException {
    // Another thread's child may hold a file that this JVM has written open, and so unrunnable.
    Path draft = Files.writeString(root.resolve("draft"), "#!/bin/bash -p\n" + lines + "\n");
    execute("install", "-m", "755", draft.toString(), bin.resolve(name).toString());
    return bin.resolve(name);
  }

  /** Runs a program as this account, with the old commands on PATH and these further variables. */
  public Outcome run(String user, Map<String, String> variables, List<String> command)
      throws IOException, InterruptedException {
    Path output = root.resolve("output");
    // A build in the background hands SIGINT down ignored, and jobs are cancelled with it.
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of("/usr/bin/env", "--default-signal"), command.stream())
                    .toList())
            .directory(directory().toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    String commands = commandPath(Dialect.PBS, List.of(CommandFamily.values()));
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH",
                bin + ":" + commands + ":/usr/sbin:/usr/bin:/bin",
                "QFERRY_HOME",
                home.toString(),
                "LSF_ENVDIR",
                LsfConf.folder(new Home(home)).toString(),
                "USER",
                user,
                "LOGNAME",
                user,
                "HOME",
                homeOf(user).toString(),
                "HOMES",
                homes.toString(),
                "LC_ALL",
                "C",
                "TZ",
                "UTC"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().waitFor();
    }
    Outcome outcome = new Outcome(process.exitValue(), Bytes.of(Files.readAllBytes(output)));
    if (!server.crashes().isEmpty()) {
      Throwable first = server.crashes().get(0);
      throw new AssertionError(first + "\n" + outcome.output().text(), first);
    }
    return outcome;
  }

  /** Ends the built-in engine's jobs, and removes the site's files. */
  @Override
  public void close() throws IOException {
    try {
      if (builtIn != null) {
        cancelAll();
        builtIn.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (server != null) {
        server.close();
      }
      execute("rm", "-rf", root.toString());
    }
  }

  private void cancelAll() throws InterruptedException {
    for (Job job : builtIn.unfinishedJobs()) {
      try {
        builtIn.change("root", job.id(), new Change.Cancel());
      } catch (RefusedException ended) {
        // It has ended meanwhile.
      }
    }
    for (Job job : builtIn.unfinishedJobs()) {
      builtIn.await(job.id(), jobs -> jobs.stream().allMatch(Job::isFinished), PATIENCE);
    }
  }

  private static void execute(String... command) throws IOException {
    new ProcessBuilder(command).start().onExit().join();
  }
}
