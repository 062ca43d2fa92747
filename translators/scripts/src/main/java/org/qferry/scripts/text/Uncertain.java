package org.qferry.scripts.text;

/** Says why something cannot be translated with the same results. */
public final class Uncertain extends Exception {
  private static final long serialVersionUID = 1L;

  public Uncertain(String cause) {
    super(cause, null, false, false);
  }

  public static void unless(boolean condition, String cause) throws Uncertain {
    if (!condition) {
      throw new Uncertain(cause);
    }
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
