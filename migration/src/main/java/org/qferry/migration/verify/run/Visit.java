package org.qferry.migration.verify.run;

import java.util.List;
import java.util.Map;

/**
 * A job that has looked around its node, and has ended.
 *
 * @param facts what it found; none if it did not run, or if its node does not have the home
 * @param notes what a converted site's hooks have noted of it
 */
record Visit(
    PinnedJob job, long number, JobStatus end, Map<String, String> facts, List<String> notes) {
  /** Empty if the job did not note it. */
  String fact(String name) {
    return facts.getOrDefault(name, "");
  }
}
