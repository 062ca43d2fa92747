package org.qferry.model.site.policy;

import org.qferry.model.source.Origin;

/** How much of the cluster, or of a queue, some jobs should get in the long run. */
public record Share(Scope scope, double amount, Kind kind, Origin origin) {
  /** What the amount is. */
  public enum Kind {
    /** A percentage to steer towards. */
    TARGET,
    /** A percentage below which priority rises; it never falls. */
    FLOOR,
    /** A percentage above which priority falls; it never rises. */
    CEILING,
    /** So many parts, against the parts of the others. */
    PARTS
  }
}
