package org.qferry.local;

import java.time.Instant;
import java.util.Optional;

/** Calls back when a time has come. */
interface Alarm {
  /** Replaces the last call that was set. It may come early, but not never. */
  void set(Optional<Instant> when, Runnable call);
}
