package org.qferry.shims.lsf.view;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** What all of Openlava's commands have in common. */
public final class Lsf {
  /** The status of every failure. */
  public static final int FAILED = 255;

  public static final String VERSION = "OpenLava 4.0.0, as provided by qferry";

  private Lsf() {}

  public static Complaint failure(String words) {
    return new Complaint(FAILED, words);
  }

  /** A table's titles, unless {@code -noheader} is given. */
  public static void header(ShimCall call, String line) {
    if (!call.has("-noheader")) {
      call.println(line);
    }
  }

  /** With {@code -w}, no text is cut to its column. */
  public static String layout(ShimCall call, String narrow) {
    return call.has("-w") ? narrow.replaceAll("\\.[0-9]+s", "s") : narrow;
  }
}
