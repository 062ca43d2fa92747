package org.qferry.slurm.sharing;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.qferry.slurm.command.Slurm;

/** Keeps each answer for a moment. Of many who need a new one, one asks while the others wait. */
public final class RecentAnswers<K, V> {
  /** No answer is used for longer. The rest of two seconds is for printing it. */
  public static final Duration OLDEST = Duration.ofMillis(1500);

  /** The one who asks may be stopped at its terminal, or have more patience with a silent Slurm. */
  private static final Duration FOR_ANOTHER_TO_ASK = Duration.ofSeconds(10);

  private static final Executor LATER =
      CompletableFuture.delayedExecutor(OLDEST.toMillis(), TimeUnit.MILLISECONDS, Runnable::run);

  private final Map<K, Slot<V>> slots = new ConcurrentHashMap<>();

  private static final class Slot<V> {
    final ReentrantLock asking = new ReentrantLock();
    volatile SoftReference<Dated<V>> last = new SoftReference<>(null);

    Optional<Dated<V>> from(long notBefore) {
      return Optional.ofNullable(last.get()).filter(answer -> answer.isFrom(notBefore));
    }
  }

  public Optional<Dated<V>> peek(K question, long notBefore) {
    return Optional.ofNullable(slots.get(question)).flatMap(slot -> slot.from(notBefore));
  }

  public Dated<V> get(K question, long notBefore, Slurm.Attempt<Dated<V>> ask) throws IOException {
    Slot<V> slot = slots.computeIfAbsent(question, its -> new Slot<>());
    Optional<Dated<V>> known = slot.from(notBefore);
    if (known.isPresent()) {
      return known.get();
    } else if (!takeTurn(slot)) {
      return ask.make();
    }
    try {
      known = slot.from(notBefore);
      if (known.isPresent()) {
        return known.get();
      }
      slot.last.clear();
      Dated<V> answer = ask.make();
      slot.last = new SoftReference<>(answer);
      return answer;
    } finally {
      slot.asking.unlock();
      LATER.execute(() -> forgetIfOld(question, slot));
    }
  }

  private void forgetIfOld(K question, Slot<V> slot) {
    if (!slot.asking.isLocked() && slot.from(System.nanoTime() - OLDEST.toNanos()).isEmpty()) {
      slots.remove(question, slot);
    }
  }

  private static boolean takeTurn(Slot<?> slot) throws IOException {
    try {
      return slot.asking.tryLock(FOR_ANOTHER_TO_ASK.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the server is stopping", e);
    }
  }
}
