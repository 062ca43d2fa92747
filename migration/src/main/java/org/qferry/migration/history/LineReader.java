package org.qferry.migration.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.qferry.grammars.SyntaxException;

/**
 * The lines of a plain or gzipped file. Unlike a {@link BufferedReader}, it bounds a line's length.
 */
final class LineReader implements Closeable {
  /** A job on 200,000 slots has a line of a quarter of this. */
  static final int LONGEST = 16 << 20;

  private static final int BLOCK = 1 << 16;

  private final InputStream in;
  private final byte[] block = new byte[BLOCK];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private int at;
  private int filled;

  LineReader(Path file) throws IOException {
    PushbackInputStream raw = new PushbackInputStream(Files.newInputStream(file), 2);
    try {
      byte[] magic = raw.readNBytes(2);
      raw.unread(magic);
      in =
          Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b})
              ? new GZIPInputStream(raw, BLOCK)
              : raw;
    } catch (IOException fault) {
      raw.close();
      throw fault;
    }
  }

  /** Null after the last. */
  @Nullable String next() throws IOException, SyntaxException {
    line.reset();
    long length = 0;
    boolean ended = false;
    while (!ended && fill()) {
      int from = at;
      while (at < filled && block[at] != '\n') {
        at++;
      }
      length += at - from;
      if (length <= LONGEST) {
        line.write(block, from, at - from);
      }
      ended = at++ < filled;
    }
    if (length > LONGEST) {
      throw new SyntaxException("the line is longer than " + (LONGEST >> 20) + " MB", 0, 0);
    }
    return ended || length > 0 ? line.toString(UTF_8) : null;
  }

  private boolean fill() throws IOException {
    if (at >= filled) {
      at = 0;
      filled = in.read(block);
    }
    return filled > 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
