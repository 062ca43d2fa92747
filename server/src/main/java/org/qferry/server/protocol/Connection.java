package org.qferry.server.protocol;

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.qferry.model.Bytes;

/** Frames over one connection. Output is gathered, in order, and sent in few writes. */
public final class Connection implements AutoCloseable {
  private static final int SEND_AT = 1 << 16;
  private static final int HEADER = 5;
  private static final int COST_OF_A_FIELD = 32;

  /** Of a failure's words, whatever the answer's own limit. */
  private static final int LONGEST_FAILURE = 1024;

  private final SocketChannel channel;
  private final ConnectionLimits allowance;

  /** Output of one stream that has yet to be framed. */
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private Frame pendingFor = Frame.STDOUT;

  /** A command keeps its call to the end, but is done with most answers before it asks again. */
  private int callSize;

  /** The launcher has gone, or is not a launcher. */
  public static final class HungUpException extends IOException {
    private static final long serialVersionUID = 1L;

    HungUpException() {
      super("the command has gone");
    }

    HungUpException(Exception cause) {
      super("the command has gone", cause);
    }
  }

  private record Received(int letter, Bytes payload) {}

  public Connection(SocketChannel channel, ConnectionLimits allowance) {
    this.channel = channel;
    this.allowance = allowance;
  }

  /** Has a launcher print a line and exit, whether or not its call has been read. */
  public static void turnAway(SocketChannel channel, String line, int status) throws IOException {
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    frame(Frame.STDERR, Bytes.of(line + "\n").toArray(), frames);
    frame(Frame.EXIT, Bytes.of(Integer.toString(status)).toArray(), frames);
    write(frames, channel);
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
          if (unsent.size() >= SEND_AT) {
            Connection.write(unsent, channel);
          }
          pendingFor = kind;
          pending.write(bytes, offset + done, Math.min(SEND_AT, length - done));
        }
      }
    };
  }

  void send(Frame kind, Bytes payload) throws IOException {
    framePending();
    frame(kind, payload.toArray(), unsent);
    write(unsent, channel);
  }

  void send(Frame kind, List<Bytes> fields) throws IOException {
    send(kind, Bytes.ofRaw(fields.stream().map(field -> field.raw() + "\0").collect(joining())));
  }

  /** Sends a request and returns its answer, which may be {@code limit} bytes long. */
  Bytes ask(Frame request, List<Bytes> fields, int limit) throws IOException {
    allowance.pause();
    Received answer;
    try {
      send(request, fields);
      answer = receive(Math.max(limit, LONGEST_FAILURE));
    } finally {
      allowance.resume();
    }
    if (answer.letter() == Frame.FAILURE.letter) {
      throw new IOException(answer.payload().text());
    } else if (answer.letter() != Frame.DATA.letter || answer.payload().length() > limit) {
      throw new HungUpException();
    }
    return answer.payload();
  }

  Bytes receiveCall(int limit) throws IOException {
    Received call = receive(limit);
    if (call.letter() != Frame.CALL.letter) {
      throw new HungUpException();
    }
    // Each field becomes objects, so a call of short ones costs far more than its bytes.
    callSize =
        call.payload().length()
            + COST_OF_A_FIELD * (int) call.payload().raw().chars().filter(c -> c == 0).count();
    allowance.hold(callSize);
    return call.payload();
  }

  /** Sends what is pending. A launcher says nothing unasked, so anything to read is its end. */
  boolean isOpen() {
    // Only a command that is waiting for a job asks this.
    allowance.pause();
    try {
      framePending();
      write(unsent, channel);
      channel.configureBlocking(false);
      int read = channel.read(ByteBuffer.allocate(1));
      channel.configureBlocking(true);
      return read == 0;
    } catch (IOException gone) {
      return false;
    }
  }

  void pause() {
    allowance.pause();
  }

  private Received receive(int limit) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(read(HEADER));
    int letter = header.get();
    int size = header.getInt();
    if (size < 0 || size > limit) {
      throw new HungUpException();
    }
    try {
      allowance.hold((long) callSize + size);
    } catch (IOException noRoom) {
      // The launcher reads nothing until it has sent it all.
      for (int left = size; left > 0; left -= SEND_AT) {
        read(Math.min(left, SEND_AT));
      }
      throw noRoom;
    }
    return new Received(letter, Bytes.of(read(size)));
  }

  private byte[] read(int size) throws HungUpException {
    byte[] bytes = new byte[size];
    try {
      // In pieces, since each read goes through a native buffer of its size that the thread keeps.
      for (int done = 0; done < size; ) {
        int count = channel.read(ByteBuffer.wrap(bytes, done, Math.min(SEND_AT, size - done)));
        if (count < 0) {
          throw new EOFException();
        }
        done += count;
      }
    } catch (IOException e) {
      throw new HungUpException(e);
    }
    return bytes;
  }

  private void framePending() {
    if (pending.size() > 0) {
      frame(pendingFor, pending.toByteArray(), unsent);
      pending.reset();
    }
  }

  private static void frame(Frame kind, byte[] payload, ByteArrayOutputStream into) {
    into.writeBytes(
        ByteBuffer.allocate(HEADER).put((byte) kind.letter).putInt(payload.length).array());
    into.writeBytes(payload);
  }

  private static void write(ByteArrayOutputStream frames, SocketChannel to) throws HungUpException {
    try {
      frames.writeTo(Channels.newOutputStream(to));
    } catch (IOException e) {
      throw new HungUpException(e);
    } finally {
      frames.reset();
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
