package org.qferry.server;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.qferry.local.ThisMachine;
import org.qferry.model.diagnostic.Failures;
import org.qferry.server.protocol.Call;
import org.qferry.server.protocol.Connection;
import org.qferry.server.protocol.PerUserLimits;
import org.qferry.server.protocol.RemoteInvocation;

/** Takes calls, finds out whose they are, and gives each a thread within its account's limit. */
final class CallAcceptor {
  /** What the launcher exits with when qferry itself is in trouble: EX_TEMPFAIL. */
  static final int TROUBLE = 75;

  private static final System.Logger LOG = System.getLogger(CallAcceptor.class.getName());

  private final Listener listener;
  private final PerUserLimits userLimits;
  private final Answerer answerer;
  private final String host = ThisMachine.hostName();
  private final Clock clock = Clock.system(ZoneId.systemDefault());
  private final Accounts accounts = new Accounts(clock);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Kept from the garbage collector, which would close them before this process has ended. */
  private final List<SocketChannel> awaitingOurEnd =
      Collections.synchronizedList(new ArrayList<>());

  interface Answerer {
    /** Returns whether the caller has stopped the server, and is to be kept waiting for its end. */
    boolean answer(RemoteInvocation call, String callersBuild)
        throws IOException, InterruptedException;
  }

  CallAcceptor(Listener listener, PerUserLimits userLimits, Answerer answerer) throws IOException {
    this.listener = listener;
    this.userLimits = userLimits;
    this.answerer = answerer;
  }

  /** Until the listener stops. */
  void takeCalls() {
    while (true) {
      try {
        connect(listener.accept());
      } catch (ClosedChannelException stopped) {
        return;
      } catch (IOException e) {
        // Most likely out of descriptors, until some command ends.
        LOG.log(Level.WARNING, "cannot take a call: " + Failures.describe(e));
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      }
    }
  }

  /** Waits for nothing that the caller controls. */
  private void connect(SocketChannel connection) {
    try {
      Accounts.Peer peer = Accounts.Peer.of(connection);
      PerUserLimits.Ticket ticket = userLimits.admit(peer.uid());
      try {
        threads.execute(() -> serve(connection, peer, ticket));
      } catch (OutOfMemoryError noThread) {
        ticket.close();
        throw new IOException("the server can start no more threads; try again", noThread);
      }
    } catch (IOException e) {
      turnAway(connection, e);
      hangUp(connection);
    }
  }

  private void serve(SocketChannel connection, Accounts.Peer peer, PerUserLimits.Ticket ticket) {
    boolean keep = false;
    try (ticket) {
      Connection wire = new Connection(connection, ticket);
      Call call = Call.receive(wire);
      ticket.awaitTurn();
      keep =
          answerer.answer(
              new RemoteInvocation(wire, call, accounts.of(peer), host, clock), call.buildId());
    } catch (Connection.HungUpException | InterruptedException nobodyToTell) {
      // Nor is it logged, or a caller could fill the disk by hanging up.
    } catch (IOException e) {
      turnAway(connection, e);
    } catch (RuntimeException | Error e) {
      // Hanging up without a word would have the launcher send the command again.
      LOG.log(Level.ERROR, "a call failed", e);
      turnAway(connection, e);
    } finally {
      if (keep) {
        awaitingOurEnd.add(connection);
      } else {
        hangUp(connection);
      }
    }
  }

  private static void turnAway(SocketChannel connection, Throwable cause) {
    try {
      Connection.turnAway(connection, "qferry: " + Failures.describe(cause), TROUBLE);
    } catch (IOException gone) {
      // There is nobody to tell.
    }
  }

  private static void hangUp(SocketChannel connection) {
    try {
      connection.close();
    } catch (IOException e) {
      LOG.log(Level.WARNING, "cannot hang up: " + Failures.describe(e));
    }
  }
}
