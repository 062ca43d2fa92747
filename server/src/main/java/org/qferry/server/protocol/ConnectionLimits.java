package org.qferry.server.protocol;

import java.io.IOException;

/** What one connection may use of the server. */
public interface ConnectionLimits {
  /** Waits until the connection may hold so many bytes in all. Fails with words for the caller. */
  void hold(long bytes) throws IOException;

  /** The command is about to wait, and needs no processor. */
  void pause();

  void resume();
}
