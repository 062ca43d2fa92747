package org.qferry.engine.placement;

import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Manner;
import org.qferry.engine.demand.Part;
import org.qferry.engine.demand.Size;

/** One part of one user's job, at one site. */
record Ask(SiteIndex site, Demand demand, Part part, String user) {
  Manner manner() {
    return demand.manner();
  }

  Size size() {
    return part.size();
  }
}
