package org.qferry.scheduler.dependency;

import java.time.Instant;
import java.util.Optional;
import org.qferry.model.request.value.Dependency;

/**
 * Whether a condition holds.
 *
 * @param settled that can no longer change
 * @param cause if it does not hold, the part of it that is to blame
 * @param recheck when the mere passing of time will change it
 */
public record DependencyState(
    boolean holds, boolean settled, Dependency cause, Optional<Instant> recheck) {
  static DependencyState of(Dependency condition, boolean holds, boolean settled) {
    return new DependencyState(holds, settled, condition, Optional.empty());
  }

  public boolean isUnmeetable() {
    return settled && !holds;
  }
}
