package org.qferry.slurm.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.user.Account;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.Row;

/**
 * Random lives of jobs, seen at random times through a controller that forgets and a late slurmdbd.
 */
class LogUpdateTest {
  private static final Account OWNER =
      new Account("ann", 1001, "chem", 1001, List.of("chem"), "", "");
  private static final long BEGINNING = 1_800_000_000;
  private static final int MIN_JOB_AGE = 300;
  private static final int CLEAN_UP = 20;

  /**
   * One run. The accounting has its state from its end on, and the job's next run is submitted
   * after the clean-up.
   */
  private record Life(
      long number,
      int restarts,
      long submitted,
      long start,
      long end,
      String state,
      boolean isLast) {
    AccountedRun as(String shown, int count) {
      boolean waits = shown.equals("PENDING");
      return new AccountedRun(
          new Row(
              number,
              "",
              number,
              shown,
              "",
              OWNER,
              "short",
              at(submitted),
              Optional.empty(),
              Optional.of(at(start)).filter(time -> !waits),
              Optional.of(at(end)).filter(time -> !waits),
              Optional.empty(),
              1,
              1,
              1,
              Memory.ZERO,
              0,
              waits ? "" : "n01",
              new Ending.Exit.WithCode(0),
              count,
              1,
              0,
              "",
              new Row.Labels("job", "", "", "", "", "")),
          "",
          "",
          Ending.Usage.NONE,
          OptionalLong.empty());
    }

    Optional<AccountedRun> inController(long now) {
      if (now < submitted || now >= end + CLEAN_UP + (isLast ? MIN_JOB_AGE : 0)) {
        return Optional.empty();
      }
      return Optional.of(
          as(
              now < start
                  ? "PENDING"
                  : now < end ? "RUNNING" : now < end + CLEAN_UP ? "COMPLETING" : state,
              restarts));
    }
  }

  private static Instant at(long second) {
    return Instant.ofEpochSecond(BEGINNING + second);
  }

  private static List<Life> lives(Random random) {
    List<Life> lives = new ArrayList<>();
    for (long number = 1; number <= 30; number++) {
      long submitted = random.nextInt(20_000);
      for (int run = 0, runs = 1 + random.nextInt(3); run < runs; run++) {
        long start = submitted + random.nextInt(2000);
        long end = start + random.nextInt(random.nextBoolean() ? 5 : 5000);
        boolean isLast = run == runs - 1;
        List<String> states =
            isLast
                ? List.of("COMPLETED", "CANCELLED", "NODE_FAIL", "PREEMPTED")
                : List.of("REQUEUED", "NODE_FAIL", "PREEMPTED");
        lives.add(
            new Life(
                number,
                run,
                submitted,
                start,
                end,
                states.get(random.nextInt(states.size())),
                isLast));
        submitted = end + CLEAN_UP;
      }
    }
    return lives;
  }

  /**
   * Each job's records, by their first letters. The state must have shrunk to nothing in the end.
   */
  private static Map<Long, String> logged(List<Life> lives, Random random, boolean hasAccounting) {
    LogState state = new LogState(at(0), at(0), Map.of(), Optional.empty());
    Map<Long, String> logged = new TreeMap<>();
    long sentUpTo = 0;
    for (long now = 0; now < 80_000; ) {
      long time = now;
      // The controller sends slurmdbd nothing for some hours.
      sentUpTo = now > 9000 && now < 25_000 ? sentUpTo : now;
      long sent = sentUpTo;
      Instant since = state.since();
      List<AccountedRun> accounted =
          lives.stream()
              .filter(life -> life.end <= sent && !at(life.end).isBefore(since))
              .map(life -> life.as(life.state, Row.RESTARTS_UNKNOWN))
              .toList();
      Snapshot snapshot =
          new Snapshot(
              at(now),
              lives.stream().flatMap(life -> life.inController(time).stream()).toList(),
              Optional.of(accounted).filter(runs -> hasAccounting),
              !hasAccounting || sent == now);
      LogUpdate update = new LogUpdate(state, snapshot, (run, id) -> Optional.empty());
      update
          .steps()
          .forEach(
              step ->
                  logged.merge(
                      step.id().number(), step.kind().name().substring(0, 1), String::concat));
      state = update.state();
      boolean isDown = hasAccounting && now < 40_000 && random.nextInt(40) == 0;
      now += 1 + random.nextInt(isDown ? 10_000 : MIN_JOB_AGE);
    }
    assertThat(state.jobs()).isEmpty();
    return logged;
  }

  @Test
  void withSlurmdbdEveryRunIsLoggedOnceWhateverWasDown() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<Life> lives = lives(random);
      Map<Long, String> logged = logged(lives, random, true);
      for (Life last : lives.stream().filter(Life::isLast).toList()) {
        assertThat(logged.getOrDefault(last.number, "").split(""))
            .as("job %d of seed %d", last.number, seed)
            .containsExactlyInAnyOrder(("Q" + "SR".repeat(last.restarts) + "SE").split(""));
      }
    }
  }

  @Test
  void withoutItEveryJobEndsOnce() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      assertThat(logged(lives(random), random, false).values())
          .as("seed %d", seed)
          .hasSize(30)
          .allMatch(records -> records.matches("Q(SR)*SE"));
    }
  }
}
