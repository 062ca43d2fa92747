package org.qferry.model.report;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.qferry.model.site.policy.Scope;

/**
 * Who has had how much of the cluster lately.
 *
 * @param halfLife in which past use comes to count half; absent if it does not fade
 * @param steersPriority false if use is only recorded
 */
public record FairShare(
    Optional<Duration> halfLife, boolean steersPriority, Map<Scope, Standing> parties) {
  /**
   * In percent of the whole cluster.
   *
   * @param target absent if the party has no share of its own, or the caller may not see all that
   *     it follows from
   */
  public record Standing(double used, OptionalDouble target) {}
}
