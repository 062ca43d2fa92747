package org.qferry.dialects.site.reading;

/** A value that its setting cannot take. The message says what it should be. */
public final class BadValue extends Exception {
  private static final long serialVersionUID = 1L;

  public BadValue(String expectation) {
    super(expectation, null, false, false);
  }
}
