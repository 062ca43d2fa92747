package org.qferry.cli.protocol;

import static java.util.stream.Collectors.joining;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.qferry.model.Bytes;

/** Frames over one connection. Output is gathered, in order, and sent in few writes. */
public final class Wire implements AutoCloseable {
  private static final int SEND_AT = 1 << 16;

  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;

  /** Output of one stream that has yet to be framed. */
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

  private Frame pendingFor = Frame.STDOUT;

  /** The launcher has gone, or is not a launcher. */
  public static final class HungUpException extends IOException {
    private static final long serialVersionUID = 1L;

    HungUpException() {
      super("the command has gone");
    }
  }

  public Wire(SocketChannel channel) {
    this.channel = channel;
    this.in = new DataInputStream(Channels.newInputStream(channel));
    this.out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(channel), 2 * SEND_AT));
  }

  /** A stream whose bytes reach the caller's stdout or stderr. */
  OutputStream stream(Frame kind) {
    return new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += SEND_AT) {
          if (pendingFor != kind || pending.size() >= SEND_AT) {
            framePending();
          }
          pendingFor = kind;
          pending.write(bytes, offset + done, Math.min(SEND_AT, length - done));
        }
      }
    };
  }

  void send(Frame kind, Bytes payload) throws IOException {
    framePending();
    write(kind, payload.toArray());
    out.flush();
  }

  /** Sends a request and returns its answer, which may be {@code limit} bytes long. */
  Bytes ask(Frame request, List<Bytes> fields, int limit) throws IOException {
    send(request, Bytes.ofRaw(fields.stream().map(field -> field.raw() + "\0").collect(joining())));
    int letter = in.read();
    Bytes answer = payload(Math.max(limit, 1024));
    if (letter == Frame.FAILURE.letter) {
      throw new IOException(answer.text());
    } else if (letter != Frame.DATA.letter) {
      throw new HungUpException();
    }
    return answer;
  }

  Bytes receive(Frame expected, int limit) throws IOException {
    if (in.read() != expected.letter) {
      throw new HungUpException();
    }
    return payload(limit);
  }

  /** Sends what is pending. A launcher says nothing unasked, so anything to read is its end. */
  boolean isOpen() {
    try {
      framePending();
      out.flush();
      channel.configureBlocking(false);
      int read = channel.read(ByteBuffer.allocate(1));
      channel.configureBlocking(true);
      return read == 0;
    } catch (IOException gone) {
      return false;
    }
  }

  private Bytes payload(int limit) throws IOException {
    try {
      int size = in.readInt();
      // readNBytes takes memory as the bytes arrive, not on the sender's word.
      byte[] payload = size < 0 || size > limit ? null : in.readNBytes(size);
      if (payload == null || payload.length < size) {
        throw new HungUpException();
      }
      return Bytes.of(payload);
    } catch (EOFException e) {
      throw (IOException) new HungUpException().initCause(e);
    }
  }

  private void framePending() throws IOException {
    if (pending.size() > 0) {
      byte[] bytes = pending.toByteArray();
      pending.reset();
      write(pendingFor, bytes);
    }
  }

  private void write(Frame kind, byte[] payload) throws IOException {
    out.writeByte(kind.letter);
    out.writeInt(payload.length);
    out.write(payload);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
