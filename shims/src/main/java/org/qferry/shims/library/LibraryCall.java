package org.qferry.shims.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.quantity.Memory;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;

/**
 * One request of a C library, which runs the launcher for it (see {@code library/request.c}). Its
 * fields are on stdin, each ended by NUL. So are those of the reply, on stdout: the results, a
 * message, a code, and how many results there were. That count shows a reply to be whole.
 */
public final class LibraryCall {
  private static final int LARGEST_REQUEST = 16 << 20;

  private final Invocation invocation;
  private final Cluster cluster;
  private final Iterator<Bytes> fields;
  private int results;

  /** The functions of one library. */
  public interface Library extends Shim {
    void answer(String function, LibraryCall call)
        throws IOException, InterruptedException, LibraryError;

    @Override
    default int run(Invocation invocation, Cluster cluster)
        throws IOException, InterruptedException {
      LibraryCall call = new LibraryCall(invocation, cluster);
      try {
        answer(call.text(), call);
        call.end("", 0);
      } catch (LibraryError error) {
        call.end(String.valueOf(error.getMessage()), error.code());
      }
      return 0;
    }
  }

  private LibraryCall(Invocation invocation, Cluster cluster) throws IOException {
    this.invocation = invocation;
    this.cluster = cluster;
    Bytes request = invocation.readStdin(LARGEST_REQUEST);
    if (request.length() > LARGEST_REQUEST) {
      throw new IOException("a request may be at most " + new Memory(LARGEST_REQUEST));
    }
    List<String> all = List.of(request.raw().split("\0", -1));
    this.fields = all.stream().limit(all.size() - 1L).map(Bytes::ofRaw).iterator();
  }

  public Cluster cluster() {
    return cluster;
  }

  public boolean hasMore() {
    return fields.hasNext();
  }

  public Bytes next() throws IOException {
    if (!fields.hasNext()) {
      throw new IOException("the library's request is cut short");
    }
    return fields.next();
  }

  public String text() throws IOException {
    return next().text();
  }

  public int number() throws IOException {
    String digits = text();
    if (!digits.matches("-?[0-9]{1,10}")) {
      throw new IOException("the library's request is damaged");
    }
    return (int) Long.parseLong(digits);
  }

  /** The fields that are left. */
  public List<String> rest() {
    List<String> rest = new ArrayList<>();
    fields.forEachRemaining(field -> rest.add(field.text()));
    return rest;
  }

  public void reply(Object... values) {
    for (Object value : values) {
      invocation.out().writeBytes((value.toString().replace('\0', '?') + '\0').getBytes(UTF_8));
      results++;
    }
  }

  public boolean isListening() {
    return invocation.isListening();
  }

  /**
   * An old command, as this caller would run it with these arguments. What it prints is kept from
   * the library's host.
   */
  public NestedCommand command(
      Map<String, DeclaredCommand> family, String name, List<Bytes> arguments) {
    return new NestedCommand(
        invocation, cluster, Objects.requireNonNull(family.get(name)), arguments);
  }

  public Invocation invocation() {
    return invocation;
  }

  private void end(String message, int code) {
    reply(message, code, results);
  }
}
