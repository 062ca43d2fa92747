package org.qferry.local.store;

import java.io.IOException;
import java.nio.file.Path;

/** The database cannot be used, or a change could not be stored. The message is fit for users. */
public final class StoreException extends IOException {
  private static final long serialVersionUID = 1L;

  StoreException(Path file, String cause) {
    super(file + ": " + cause);
  }

  StoreException(Path file, String doing, Exception cause) {
    super(file + ": " + doing + ": " + cause.getMessage(), cause);
  }
}
