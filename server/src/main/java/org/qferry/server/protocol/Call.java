package org.qferry.server.protocol;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.quantity.Umask;

/**
 * How a launcher was called, by its own account. Who called it is the kernel's to say.
 *
 * @param terminals a 1 or a 0 for each of stdin, stdout and stderr; then stdin's path, if it is a
 *     file
 */
public record Call(
    String buildId,
    Bytes directory,
    Umask umask,
    String terminals,
    Optional<Resumption> resumption,
    String command,
    List<Bytes> arguments,
    Environment environment) {
  /** Linux allows a program at most 6 MB of arguments and variables. */
  private static final int LARGEST = 8 << 20;

  private static final int FIXED_FIELDS = 5;

  Optional<String> stdinFile() {
    int start = terminals.indexOf('/');
    return start < 0 ? Optional.empty() : Optional.of(terminals.substring(start));
  }

  public static Call receive(Connection wire) throws IOException {
    List<Bytes> fields =
        Stream.of(wire.receiveCall(LARGEST).raw().split("\0", -1)).map(Bytes::ofRaw).toList();
    try {
      int end = FIXED_FIELDS + Integer.parseInt(fields.get(4).raw());
      boolean isResumed = fields.get(FIXED_FIELDS).text().equals(Resumption.OPTION);
      int name = isResumed ? FIXED_FIELDS + 1 + Resumption.FIELDS : FIXED_FIELDS;
      return new Call(
          fields.get(0).text(),
          fields.get(1),
          new Umask(Integer.parseInt(fields.get(2).raw())),
          fields.get(3).text(),
          isResumed
              ? Optional.of(Resumption.of(fields.subList(FIXED_FIELDS + 1, name)))
              : Optional.empty(),
          fields.get(name).text(),
          fields.subList(name + 1, end),
          Environment.of(fields.subList(end, fields.size())));
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new Connection.HungUpException(e);
    }
  }
}
