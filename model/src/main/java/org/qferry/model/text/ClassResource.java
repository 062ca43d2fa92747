package org.qferry.model.text;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.qferry.model.Bytes;

/** Text that is kept beside a class. */
public final class ClassResource {
  private ClassResource() {}

  public static Bytes read(Class<?> owner, String name) {
    try (InputStream resource = requireNonNull(owner.getResourceAsStream(name), name)) {
      return Bytes.of(resource.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
