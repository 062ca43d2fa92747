package org.qferry.model.quantity;

/** The permission bits that new files do not get. */
public record Umask(int bits) {
  public Umask {
    if ((bits & ~0777) != 0) {
      throw new IllegalArgumentException("not a umask: " + Integer.toOctalString(bits));
    }
  }

  @Override
  public String toString() {
    return String.format("%04o", bits);
  }
}
