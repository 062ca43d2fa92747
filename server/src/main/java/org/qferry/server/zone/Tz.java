package org.qferry.server.zone;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/** The zone that a {@code TZ} variable names: a file if there is one, a POSIX rule, or else UTC. */
public final class Tz {
  /** Real ones have a few kilobytes. */
  private static final int LARGEST_FILE = 1 << 16;

  private Tz() {}

  /** Reads with the rights of whoever set the variable. */
  public interface FileReader {
    Bytes read(Bytes path, int limit) throws IOException;
  }

  /** The zone of a caller with these variables. */
  public static ZoneId of(Environment environment, FileReader files, ZoneId ifUnset) {
    return environment.get("TZ").isEmpty()
        ? ifUnset
        : zone(environment, files, AdHocZones.OF_CALLERS);
  }

  /** Has {@link ZoneId#systemDefault} follow the variable. */
  public static void setDefault(Environment environment) {
    if (environment.get("TZ").isPresent()) {
      TimeZone.setDefault(new OfThisProcess(environment));
    }
  }

  /** Read on first use, so that a bad value fails only a command that needs the time. */
  private static final class OfThisProcess extends SimpleTimeZone {
    private static final long serialVersionUID = 1L;

    private final transient Environment environment;

    /** Shared with the clones that Java hands out. */
    private final transient AtomicReference<@Nullable ZoneId> known = new AtomicReference<>();

    OfThisProcess(Environment environment) {
      super(0, "TZ");
      this.environment = environment;
    }

    @Override
    public ZoneId toZoneId() {
      ZoneId zone = known.get();
      if (zone == null) {
        zone = zone(environment, Tz::readOwn, AdHocZones.OF_THIS_PROCESS);
        known.set(zone);
      }
      return zone;
    }

    @Override
    public int getOffset(long millisecond) {
      return toZoneId().getRules().getOffset(Instant.ofEpochMilli(millisecond)).getTotalSeconds()
          * 1000;
    }
  }

  static Bytes readOwn(Bytes path, int limit) throws IOException {
    try (InputStream file = Files.newInputStream(Path.of(path.text()))) {
      return Bytes.of(file.readNBytes(limit));
    }
  }

  private static ZoneId zone(Environment environment, FileReader files, AdHocZones zones) {
    Bytes value = environment.bytes("TZ").orElseThrow();
    String name = value.raw().replaceFirst("^:", "");
    try {
      Optional<ZoneRules> rules = file(name, environment, files).map(Offsets::rules);
      // A host with no zone files still has Java's.
      if (rules.isEmpty()
          && ZoneId.getAvailableZoneIds().contains(name)
          && !name.startsWith("TZ/")) {
        return ZoneId.of(name);
      }
      return rules
          .or(() -> PosixZone.parse(name).map(Offsets::rules))
          .map(zones::of)
          .orElse(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw new UncheckedIOException(
          new IOException("TZ is '" + value + "', which cannot be used: " + e.getMessage(), e));
    }
  }

  private static Optional<Offsets> file(String name, Environment environment, FileReader files) {
    String folder =
        environment
            .bytes("TZDIR")
            .map(Bytes::raw)
            .filter(path -> !path.isEmpty())
            .orElse("/usr/share/zoneinfo");
    try {
      return ZoneFile.parse(
          files.read(Bytes.ofRaw(name.startsWith("/") ? name : folder + "/" + name), LARGEST_FILE));
    } catch (IOException noSuchZone) {
      return Optional.empty();
    }
  }
}
