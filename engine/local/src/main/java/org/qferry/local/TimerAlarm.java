package org.qferry.local;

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

/** An alarm on the real clock. It costs nothing while it waits. */
final class TimerAlarm implements Alarm, AutoCloseable {
  /** A wait is measured by the monotonic clock, so a long one would miss a change of the date. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final Clock clock;
  private final ScheduledThreadPoolExecutor timer;
  private @Nullable ScheduledFuture<?> pending;

  TimerAlarm(Clock clock) {
    this.clock = clock;
    this.timer = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @Override
  public synchronized void set(Optional<Instant> when, Runnable call) {
    if (pending != null) {
      pending.cancel(false);
    }
    pending =
        when.map(time -> timer.schedule(call, millisecondsUntil(time) + 1, TimeUnit.MILLISECONDS))
            .orElse(null);
  }

  private long millisecondsUntil(Instant time) {
    Instant now = clock.instant();
    return time.isBefore(now)
        ? 0
        : Collections.min(List.of(Duration.between(now, time), LONGEST_WAIT)).toMillis();
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
