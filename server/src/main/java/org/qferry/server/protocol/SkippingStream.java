package org.qferry.server.protocol;

import java.io.IOException;
import java.io.OutputStream;

/** Leaves out the bytes that a resumed command's caller has had from the last server. */
final class SkippingStream extends OutputStream {
  private final OutputStream target;
  private long toSkip;

  SkippingStream(OutputStream target) {
    this.target = target;
  }

  void skipNext(long bytes) {
    toSkip = bytes;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int skipped = (int) Math.min(toSkip, length);
    toSkip -= skipped;
    target.write(bytes, offset + skipped, length - skipped);
  }
}
