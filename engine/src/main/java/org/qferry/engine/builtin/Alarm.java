package org.qferry.engine.builtin;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Calls back at the scheduler's next time of interest. It costs nothing while it waits. */
final class Alarm implements AutoCloseable {
  /** A wait is measured by the monotonic clock, so a long one would miss a change of the date. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final Clock clock;
  private final ScheduledThreadPoolExecutor timer;
  private @Nullable ScheduledFuture<?> pending;

  Alarm(Clock clock) {
    this.clock = clock;
    this.timer = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Replaces the last call set this way. */
  synchronized void set(Optional<Instant> when, Runnable call) {
    if (pending != null) {
      pending.cancel(false);
    }
    pending =
        when.map(
                time ->
                    Collections.min(List.of(Duration.between(clock.instant(), time), LONGEST_WAIT)))
            .map(wait -> timer.schedule(call, wait.toMillis() + 1, TimeUnit.MILLISECONDS))
            .orElse(null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // nothing waits for it or cancels it
  void after(Duration wait, Runnable call) {
    timer.schedule(call, wait.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
