package org.qferry.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.server.protocol.PerUserLimits;

class CallAcceptorTest {
  @TempDir Path directory;

  /** All that the server sends before it hangs up. */
  private String answerTo(String command) throws IOException {
    try (SocketChannel connection =
        SocketChannel.open(UnixDomainSocketAddress.of(new Home(directory).socket()))) {
      String call = String.join("\0", "build", "/", "18", "000", "1", command, "");
      DataOutputStream out = new DataOutputStream(Channels.newOutputStream(connection));
      out.writeByte('C');
      out.writeInt(call.length());
      out.writeBytes(call);
      return new String(Channels.newInputStream(connection).readAllBytes(), ISO_8859_1);
    }
  }

  @Test
  void aThreadThatDiesOfAnErrorTellsItsCallerAndTheNextIsServed()
      throws IOException, InterruptedException {
    try (Listener listener = Listener.claim(new Home(directory)).orElseThrow()) {
      listener.open(false);
      CallAcceptor.Answerer answerer =
          (call, build) -> {
            call.accept("builtin", false);
            if (call.command().equals("qsub")) {
              throw new NoClassDefFoundError("Qsub");
            }
            call.exit(0);
            return false;
          };
      new Thread(
              new CallAcceptor(listener, PerUserLimits.ofThisProcess(false), answerer)::takeCalls)
          .start();

      assertThat(answerTo("qsub"))
          .contains("qferry: internal error (java.lang.NoClassDefFoundError: Qsub)")
          .endsWith("X\0\0\0\2" + CallAcceptor.TROUBLE);
      assertThat(answerTo("qstat")).endsWith("X\0\0\0\1" + 0);
    }
  }
}
