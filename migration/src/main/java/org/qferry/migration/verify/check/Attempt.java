package org.qferry.migration.verify.check;

import java.util.List;
import java.util.Optional;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.model.source.Origin;

/**
 * One way of sending one probe.
 *
 * @param typed how the report shows it
 */
record Attempt(Probe probe, List<String> options, String typed) {
  Differences.Sighting sighting(
      Difference.Area area,
      String queue,
      List<Origin> rules,
      String before,
      String after,
      List<Citation> lines) {
    return new Differences.Sighting(
        area,
        "queue " + queue,
        rules,
        Optional.of(new Differences.Example(probe.user().user(), typed)),
        before,
        after,
        lines);
  }
}
