package org.qferry.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.user.Account;
import org.qferry.server.protocol.Call;
import org.qferry.server.protocol.Connection;
import org.qferry.server.protocol.PerUserLimits;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.shims.call.Complaint;
import org.qferry.slurm.submit.DryRunException;

/** Takes the calls of the package's launcher in this JVM, as those of a host named head. */
public final class EmbeddedServer implements Closeable {
  private static final int TROUBLE = 75;

  private final ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
  private final PerUserLimits limits = PerUserLimits.ofThisProcess(false);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Throwable> crashes = new CopyOnWriteArrayList<>();
  private final Function<Environment, Account> callers;
  private final Handler handler;

  /** Runs one command, and returns its status. */
  public interface Handler {
    int run(RemoteInvocation call) throws IOException, InterruptedException, Complaint;
  }

  EmbeddedServer(Path path, Function<Environment, Account> callers, Handler handler)
      throws IOException {
    this.callers = callers;
    this.handler = handler;
    socket.bind(UnixDomainSocketAddress.of(path));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
    threads.execute(this::takeCalls);
  }

  /** What the commands have thrown, but for the failures that they may tell a user of. */
  List<Throwable> crashes() {
    return crashes;
  }

  private void takeCalls() {
    try {
      while (true) {
        SocketChannel connection = socket.accept();
        threads.execute(() -> serve(connection));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(SocketChannel connection) {
    try (connection;
        PerUserLimits.Ticket ticket = limits.admit(0)) {
      Connection wire = new Connection(connection, ticket);
      Call call = Call.receive(wire);
      RemoteInvocation invocation =
          new RemoteInvocation(
              wire, call, callers.apply(call.environment()), "head", Clock.systemUTC());
      invocation.accept("embedded", false);
      invocation.exit(run(invocation));
    } catch (IOException | InterruptedException gone) {
      // The command was killed, or the test is over.
    }
  }

  private int run(RemoteInvocation call) throws InterruptedException {
    try {
      return handler.run(call);
    } catch (DryRunException shown) {
      return 0;
    } catch (Complaint complaint) {
      return complaint.tell(call);
    } catch (IOException | RuntimeException | Error e) {
      if (!(e instanceof IOException || e instanceof UncheckedIOException)) {
        crashes.add(e);
      }
      call.err().println(call.command() + ": " + Failures.describe(e));
      return TROUBLE;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
    threads.shutdownNow();
  }
}
