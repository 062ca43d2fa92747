package org.qferry.shims.library;

/** A failure, as the library's own interface numbers it. */
public final class LibraryError extends Exception {
  private static final long serialVersionUID = 1L;
  private final int code;

  public LibraryError(int code, String text) {
    super(text, null, false, false);
    this.code = code;
  }

  public int code() {
    return code;
  }
}
