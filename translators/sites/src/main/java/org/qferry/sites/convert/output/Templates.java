package org.qferry.sites.convert.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The parts of the new files that are the same for every site. */
public final class Templates {
  private Templates() {}

  public static String text(String name) {
    try (InputStream text = requireNonNull(Templates.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
