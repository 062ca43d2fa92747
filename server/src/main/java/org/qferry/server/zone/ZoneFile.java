package org.qferry.server.zone;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.model.Bytes;

/** A file such as {@code /etc/localtime}, in the TZif format. Leap seconds are not counted. */
final class ZoneFile {
  private static final int VERSION_AT = 4;
  private static final int COUNTS_AT = 20;
  private static final int TYPE_SIZE = 6;

  /** Some files start with a change at the Big Bang, which Java's dates do not reach. */
  private static final long EARLIEST = -(1L << 40);

  private ZoneFile() {}

  /** Absent if it is no such file, or a damaged one. */
  static Optional<Offsets> parse(Bytes file) {
    if (!file.raw().startsWith("TZif")) {
      return Optional.empty();
    }
    ByteBuffer data = ByteBuffer.wrap(file.toArray());
    try {
      Offsets short32 = block(data, Integer.BYTES);
      if (data.get(VERSION_AT) == 0) {
        return Optional.of(short32);
      }
      Offsets listed = block(data, Long.BYTES);
      // After the changes that are listed, a rule goes on.
      return Optional.of(
          PosixZone.parse(file.raw().substring(data.position()).strip())
              .map(rule -> continued(listed, rule))
              .orElse(listed));
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Offsets continued(Offsets listed, Offsets rule) {
    Map.Entry<Long, ZoneOffset> last = listed.changes().lastEntry();
    if (last == null) {
      return rule;
    }
    NavigableMap<Long, ZoneOffset> changes = new TreeMap<>(listed.changes());
    changes.putAll(rule.changes().tailMap(last.getKey(), false));
    return new Offsets(listed.first(), changes);
  }

  private static Offsets block(ByteBuffer data, int timeSize) {
    data.position(data.position() + COUNTS_AT);
    int flags = data.getInt() + data.getInt();
    int leaps = data.getInt();
    int times = data.getInt();
    int types = data.getInt();
    int nameBytes = data.getInt();
    int timesAt = data.position();
    int typeOfEachAt = timesAt + times * timeSize;
    int typesAt = typeOfEachAt + times;
    NavigableMap<Long, ZoneOffset> changes = new TreeMap<>();
    for (int n = 0; n < times; n++) {
      long time = timeSize == Long.BYTES ? data.getLong() : data.getInt();
      int type = Byte.toUnsignedInt(data.get(typeOfEachAt + n));
      changes.put(
          Math.max(time, EARLIEST),
          ZoneOffset.ofTotalSeconds(data.getInt(typesAt + type * TYPE_SIZE)));
    }
    data.position(
        typesAt + types * TYPE_SIZE + nameBytes + leaps * (timeSize + Integer.BYTES) + flags);
    return new Offsets(ZoneOffset.ofTotalSeconds(data.getInt(typesAt)), changes);
  }
}
