package org.qferry.slurm.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.cluster.Caller;
import org.qferry.model.Environment;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.Config;

class SharedQueueTest {
  private static final Account ROOT = account("root", 0);
  private static final Account ANN = account("ann", 1001);
  private static final Account BOB = account("bob", 1002);

  @TempDir Path bin;
  private final List<String> questions = new ArrayList<>();
  private final QueueAnswers annsOwn = new QueueAnswers(this::squeue);
  private String privateData = "none";
  private SharedQueue queue;

  @BeforeEach
  void installSlurm() throws IOException {
    for (String program : List.of("squeue", "scontrol")) {
      assertThat(Files.createFile(bin.resolve(program)).toFile().setExecutable(true)).isTrue();
    }
    queue = new SharedQueue(Optional.of(caller(ROOT, "slurm.conf")), "", this::squeue);
  }

  @Test
  void theServerAsksForAllWithItsOwnRights() throws IOException {
    assertThat(annSees("slurm.conf", OptionalLong.empty())).containsExactly(1L, 2L);
    assertThat(annSees("slurm.conf", OptionalLong.of(2))).containsExactly(2L);
    assertThat(questions).containsExactly("root all", "root 2");
  }

  @Test
  void jobsAreHiddenEvenFromACallerWhoseSettingsSayOtherwise() throws IOException {
    privateData = "jobs";
    assertThat(annSees("slurm.conf", OptionalLong.empty())).containsExactly(1L);
    assertThat(annSees("slurm.conf", OptionalLong.of(2))).isEmpty();
  }

  @Test
  void aCallerOfAnotherSlurmAsksThatOne() throws IOException {
    annSees("other.conf", OptionalLong.empty());
    assertThat(questions).containsExactly("ann all");
  }

  @Test
  void noAnswerFromBeforeAChangeIsGoodEnough() {
    long longAgo = System.nanoTime() - 10 * RecentAnswers.OLDEST.toNanos();
    long before = System.nanoTime();
    assertThat(
            queue.notBefore(System.nanoTime(), before, annsOwn, SharedQueue.Look.WAITING_ON)
                - before)
        .isNotNegative();
    queue.noteChange();
    assertThat(
            queue.notBefore(System.nanoTime(), longAgo, annsOwn, SharedQueue.Look.TO_SHOW) - before)
        .isNotNegative();
    assertThat(
            before
                - queue.notBefore(
                    System.nanoTime(), longAgo, annsOwn, SharedQueue.Look.STARTING_TO_WAIT))
        .isLessThan(2_000_000_000L);
  }

  private List<Long> annSees(String conf, OptionalLong number) throws IOException {
    Slurm anns = new Slurm(caller(ANN, conf), "");
    return queue
        .rows(anns, new Config(Map.of()), annsOwn, number, System.nanoTime())
        .value()
        .stream()
        .map(Row::number)
        .toList();
  }

  private List<Row> squeue(Slurm slurm, OptionalLong number) {
    Account asker = slurm.asker().account();
    questions.add(asker.user() + " " + (number.isPresent() ? number.getAsLong() : "all"));
    return Stream.of(row(1, ANN), row(2, BOB))
        .filter(row -> row.number() == number.orElse(row.number()))
        .filter(row -> asker.isRoot() || row.owner().equals(asker) || privateData.equals("none"))
        .toList();
  }

  /** The only program that it runs is {@code scontrol show config}. */
  private Caller caller(Account account, String conf) {
    return (Caller)
        Proxy.newProxyInstance(
            Caller.class.getClassLoader(),
            new Class<?>[] {Caller.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "account" -> account;
                  case "environment" ->
                      Environment.of(
                          Map.of("QFERRY_SLURM_BIN", bin.toString(), "SLURM_CONF", conf));
                  default ->
                      new Caller.Result(
                          0,
                          "ClusterName = c\nSLURM_VERSION = 26.05\nKillWait = 30\nMinJobAge = 300\n"
                              + "MaxArraySize = 1001\nNEXT_JOB_ID = 3\nPrivateData = "
                              + privateData,
                          "");
                });
  }

  private static Account account(String name, int uid) {
    return new Account(name, uid, name, uid, List.of(name), "/", "/bin/sh");
  }

  private static Row row(long number, Account owner) {
    return new Row(
        number,
        "",
        number,
        "PENDING",
        "None",
        owner,
        "short",
        Instant.EPOCH,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        1,
        1,
        1,
        Memory.ZERO,
        0,
        "",
        new Ending.Exit.WithCode(0),
        0,
        1,
        0,
        "",
        new Row.Labels("job", "", "", "", "/", ""));
  }
}
