package org.qferry.scripts.body;

/** Says why a call cannot be rewritten. */
final class Uncertain extends Exception {
  private static final long serialVersionUID = 1L;

  Uncertain(String cause) {
    super(cause, null, false, false);
  }
}
