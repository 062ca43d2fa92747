package org.qferry.slurm.sharing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Row;

/** What squeue has lately told one account. */
public final class QueueAnswers {
  /** When so many jobs are asked for singly, one listing is the lighter way to answer all. */
  private static final int JOBS_WORTH_A_LISTING = 3;

  private final RecentAnswers<Question, List<Row>> answers = new RecentAnswers<>();
  private final Map<Long, Long> lastWanted = new ConcurrentHashMap<>();
  private final Query query;
  private volatile int length;

  /** Asks for one job or array, or for all. */
  public interface Query {
    List<Row> rows(Slurm slurm, OptionalLong number) throws IOException;
  }

  /** Two programs of that name may be two Slurms. */
  private record Question(Path squeue, OptionalLong number) {}

  public QueueAnswers(Query query) {
    this.query = query;
  }

  /** Of the last listing. */
  int length() {
    return length;
  }

  Dated<List<Row>> rows(Slurm slurm, OptionalLong number, long notBefore) throws IOException {
    Path squeue = slurm.program("squeue");
    Question all = new Question(squeue, OptionalLong.empty());
    if (number.isEmpty()) {
      return get(slurm, all, notBefore);
    }
    long wanted = number.getAsLong();
    Question one = new Question(squeue, number);
    boolean areManyWanted = noteWanted(wanted);
    // The later of the two, or a job that one caller has seen end would run again for the next.
    Optional<Dated<List<Row>>> known =
        Stream.of(all, one)
            .flatMap(question -> answers.peek(question, notBefore).stream())
            .reduce((first, second) -> first.isFrom(second.askedAt()) ? first : second);
    Dated<List<Row>> answer =
        known.isPresent() ? known.get() : get(slurm, areManyWanted ? all : one, notBefore);
    return new Dated<>(
        answer.value().stream()
            .filter(row -> row.number() == wanted || row.ownNumber() == wanted)
            .toList(),
        answer.askedAt(),
        answer.answeredAt());
  }

  /**
   * A listing must also be worth its length: a single job costs Slurm about as much as 300 of its
   * rows.
   */
  private boolean noteWanted(long number) {
    long now = System.nanoTime();
    lastWanted.put(number, now);
    lastWanted.values().removeIf(then -> now - then > RecentAnswers.OLDEST.toNanos());
    return lastWanted.size() >= JOBS_WORTH_A_LISTING + length / 300;
  }

  private Dated<List<Row>> get(Slurm slurm, Question question, long notBefore) throws IOException {
    return answers.get(
        question,
        notBefore,
        () -> {
          long now = System.nanoTime();
          List<Row> rows = query.rows(slurm, question.number());
          if (question.number().isEmpty()) {
            length = rows.size();
          }
          return new Dated<>(rows, now);
        });
  }
}
