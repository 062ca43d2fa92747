package org.qferry.slurm.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RecentAnswersTest {
  /** So far ahead that no answer grows old, however slowly the test runs. */
  private final long now = System.nanoTime() + 3_600_000_000_000L;

  private final RecentAnswers<String, Integer> answers = new RecentAnswers<>();
  private final AtomicInteger asked = new AtomicInteger();

  private int get(String question, long notBefore) throws IOException {
    return answers
        .get(question, notBefore, () -> new Dated<>(asked.incrementAndGet(), notBefore))
        .value();
  }

  @Test
  void manyCallersAskOnce() throws InterruptedException, ExecutionException {
    ExecutorService callers = Executors.newFixedThreadPool(8);
    Callable<Integer> caller = () -> get("queue", now);
    for (Future<Integer> answer : callers.invokeAll(Collections.nCopies(200, caller))) {
      assertThat(answer.get()).isEqualTo(1);
    }
    callers.shutdown();
  }

  @Test
  void anAnswerServesOnlyItsQuestionAndNoCallerWhoNeedsALaterOne() throws IOException {
    assertThat(get("queue", now)).isEqualTo(1);
    assertThat(get("queue", now - 1)).isEqualTo(1);
    assertThat(get("job", now)).isEqualTo(2);
    assertThat(answers.peek("queue", now + 1)).isEmpty();
    assertThat(get("queue", now + 1)).isEqualTo(3);
  }

  @Test
  void thoseWhoWaitGetTheAnswerThatTheyWaitedFor() throws InterruptedException, ExecutionException {
    CompletableFuture<Void> isAsked = new CompletableFuture<>();
    CompletableFuture<Void> mayAnswer = new CompletableFuture<>();
    ExecutorService callers = Executors.newCachedThreadPool();
    callers.execute(
        new FutureTask<>(
            () ->
                answers.get(
                    "queue",
                    now,
                    () -> {
                      isAsked.complete(null);
                      mayAnswer.join();
                      return new Dated<>(0, now);
                    })));
    isAsked.join();
    FutureTask<Integer> needsLater = new FutureTask<>(() -> get("queue", now + 1));
    FutureTask<Integer> needsThis = new FutureTask<>(() -> get("queue", now));
    for (FutureTask<Integer> task : List.of(needsLater, needsThis)) {
      Thread thread = new Thread(task);
      thread.start();
      while (thread.getState() != Thread.State.TIMED_WAITING && !task.isDone()) {
        Thread.onSpinWait();
      }
    }
    mayAnswer.complete(null);

    assertThat(needsThis.get()).isZero();
    assertThat(needsLater.get()).isEqualTo(1);
    callers.shutdown();
  }

  @Test
  void aFailureIsNotKept() throws IOException {
    assertThatThrownBy(
            () ->
                answers.get(
                    "queue",
                    now,
                    () -> {
                      throw new IOException("silent");
                    }))
        .hasMessage("silent");
    assertThat(get("queue", now)).isEqualTo(1);
  }
}
