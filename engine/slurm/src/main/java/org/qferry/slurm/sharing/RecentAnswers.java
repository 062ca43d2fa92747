package org.qferry.slurm.sharing;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.qferry.slurm.command.Slurm;

/** Keeps each answer for a moment. Of many who need a new one, one asks while the others wait. */
public final class RecentAnswers<K, V> {
  /** No command gets an answer from longer before its start. */
  public static final Duration OLDEST = Duration.ofMillis(1500);

  /** The one who asks may be stopped at its terminal, or have more patience with a silent Slurm. */
  private static final Duration FOR_ANOTHER_TO_ASK = Duration.ofSeconds(10);

  /** One of those who wait then takes its place. After this long, each asks for itself. */
  private static final Duration FOR_ALL_OTHERS = Duration.ofSeconds(30);

  private static final Executor LATER =
      CompletableFuture.delayedExecutor(OLDEST.toMillis(), TimeUnit.MILLISECONDS, Runnable::run);

  private final Map<K, Slot<V>> slots = new ConcurrentHashMap<>();

  private static final class Slot<V> {
    /** The question that is out, if any. It ends with no answer if its asker fails. */
    final AtomicReference<@Nullable CompletableFuture<Optional<Dated<V>>>> pending =
        new AtomicReference<>();

    volatile SoftReference<Dated<V>> last = new SoftReference<>(null);

    final AtomicBoolean isWatched = new AtomicBoolean();
    volatile long wantedAt = System.nanoTime();

    Optional<Dated<V>> from(long notBefore) {
      return Optional.ofNullable(last.get()).filter(answer -> answer.isFrom(notBefore));
    }
  }

  public Optional<Dated<V>> peek(K question, long notBefore) {
    Optional<Slot<V>> slot = Optional.ofNullable(slots.get(question));
    Optional<Dated<V>> answer = slot.flatMap(its -> its.from(notBefore));
    answer.ifPresent(used -> slot.orElseThrow().wantedAt = System.nanoTime());
    return answer;
  }

  /**
   * All who wait get the answer at once, however long it took. If they stood in line for it, a slow
   * listing would be too old for whoever came next, and the others would wait for that one's too.
   */
  public Dated<V> get(K question, long notBefore, Slurm.Attempt<Dated<V>> ask) throws IOException {
    long giveUp = System.nanoTime() + FOR_ALL_OTHERS.toNanos();
    CompletableFuture<Optional<Dated<V>>> overdue = null;
    while (System.nanoTime() - giveUp < 0) {
      Slot<V> slot = slots.computeIfAbsent(question, its -> new Slot<>());
      slot.wantedAt = System.nanoTime();
      CompletableFuture<Optional<Dated<V>>> others = slot.pending.get();
      Optional<Dated<V>> known = slot.from(notBefore);
      if (known.isEmpty() && others != null && others != overdue) {
        known = await(others).filter(answer -> answer.isFrom(notBefore));
        overdue = others;
      } else if (known.isEmpty()) {
        CompletableFuture<Optional<Dated<V>>> own = new CompletableFuture<>();
        if (slot.pending.compareAndSet(others, own)) {
          return askForAll(question, slot, own, notBefore, ask);
        }
      }
      if (known.isPresent()) {
        return known.get();
      }
    }
    return ask.make();
  }

  private Dated<V> askForAll(
      K question,
      Slot<V> slot,
      CompletableFuture<Optional<Dated<V>>> own,
      long notBefore,
      Slurm.Attempt<Dated<V>> ask)
      throws IOException {
    // Another may have asked, and been answered, since the caller looked.
    Optional<Dated<V>> answer = slot.from(notBefore);
    try {
      if (answer.isEmpty()) {
        slot.last.clear();
        answer = Optional.of(ask.make());
        slot.last = new SoftReference<>(answer.get());
      }
      return answer.get();
    } finally {
      slot.pending.compareAndSet(own, null);
      own.complete(answer);
      LATER.execute(() -> forgetIfUnwanted(question, slot));
    }
  }

  /** Callers that are waiting for their turns may yet use an old one. */
  private void forgetIfUnwanted(K question, Slot<V> slot) {
    if (slot.pending.get() == null && System.nanoTime() - slot.wantedAt > OLDEST.toNanos()) {
      slots.remove(question, slot);
    } else if (slot.isWatched.compareAndSet(false, true)) {
      LATER.execute(
          () -> {
            slot.isWatched.set(false);
            forgetIfUnwanted(question, slot);
          });
    }
  }

  private static <V> Optional<Dated<V>> await(CompletableFuture<Optional<Dated<V>>> pending)
      throws IOException {
    try {
      return pending.get(FOR_ANOTHER_TO_ASK.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException unanswered) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the server is stopping", e);
    }
  }
}
