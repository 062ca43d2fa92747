package org.qferry.slurm.command;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.user.Account;

/** Slurm's commands, for one caller. They get argument lists: no shell comes between. */
public final class Slurm {
  private static final String PATIENCE_VARIABLE = "QFERRY_RETRY_SECONDS";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

  /**
   * Without slurmdbd, Slurm fails up to half of all changes of partition or account for a stale
   * errno. Waiting does not help there, so that many tries come at once.
   */
  private static final int QUICK_RETRIES = 50;

  /** Beyond the patience. sbatch tries by itself for two minutes while the queue is full. */
  private static final Duration FOR_ONE_CALL = Duration.ofMinutes(3);

  /** Any other variable might change what a command does or prints, as SQUEUE_STATES would. */
  private static final Set<String> NEEDED =
      Set.of(
          "SLURM_CONF",
          "SLURM_CONF_SERVER",
          "SLURM_JWT",
          "SLURM_SACK_SOCKET",
          "SLURM_SACK_KEY",
          "SLURM_SACK_JWKS",
          "LD_LIBRARY_PATH",
          "KRB5CCNAME");

  private static final Environment FOR_PARSING =
      Environment.of(Map.of("SLURM_TIME_FORMAT", "%s", "SLURM_BITSTR_LEN", "0", "TZ", "UTC"));

  private final Caller caller;
  private final String serversPath;
  private final Optional<Slurm> deputy;
  private final Map<String, Path> found = new HashMap<>();
  private final Set<List<String>> givenAhead = new HashSet<>();

  /**
   * @param serversPath searched after the caller's PATH, which cron and workflow tools cut short
   */
  public Slurm(Caller caller, String serversPath) {
    this(caller, serversPath, Optional.empty());
  }

  private Slurm(Caller caller, String serversPath, Optional<Slurm> deputy) {
    this.caller = caller;
    this.serversPath = serversPath;
    this.deputy = deputy;
  }

  /** One that asks and gives orders with another's rights. Jobs are still sent as the caller. */
  public Slurm askingThrough(Slurm other) {
    return new Slurm(caller, serversPath, Optional.of(other));
  }

  /** For root: one that sends jobs as their owner, and asks as before. */
  public Slurm sendingAs(Account owner) throws IOException {
    Slurm other = new Slurm(caller.as(owner), serversPath, Optional.of(this));
    other.found.putAll(found);
    return other;
  }

  public Caller caller() {
    return caller;
  }

  /** Whoever the questions are asked as, and so whose word the answers rest on. */
  public Caller asker() {
    return deputy.map(Slurm::caller).orElse(caller);
  }

  public static boolean isDryRun(Environment environment) {
    return environment
        .get("QFERRY_DRY_RUN")
        .filter(v -> !v.isEmpty() && !v.equals("0"))
        .isPresent();
  }

  public boolean isDryRun() {
    return isDryRun(caller.environment());
  }

  /** What any of Slurm's commands needs of the caller's variables to reach the cluster. */
  public Environment neededVariables() {
    return caller.environment().keeping(NEEDED::contains);
  }

  /** Slurm's own program, and never qferry's command of the same name. */
  public Path program(String name) throws IOException {
    Path known = found.get(name);
    if (known != null) {
      return known;
    }
    String folders =
        caller
            .environment()
            .get("QFERRY_SLURM_BIN")
            .orElseGet(
                () ->
                    caller.environment().get("PATH").orElse("") + ":" + serversPath + ":/usr/bin");
    for (String folder : folders.split(":", -1)) {
      Path file = Path.of(folder, name);
      if (folder.startsWith("/")
          && file.toFile().canExecute()
          && !file.toRealPath().endsWith("qferry-launcher")) {
        found.put(name, file);
        return file;
      }
    }
    throw new IOException(
        "cannot find Slurm's " + name + "; put its folder on PATH, or name it in QFERRY_SLURM_BIN");
  }

  /** Asks until Slurm answers, and fails unless the answer is a good one. */
  public String ask(String... words) throws IOException {
    Answer answer = tryAsking(List.of(words));
    if (!answer.succeeded()) {
      throw new IOException(answer.cause());
    }
    return answer.text();
  }

  /** Asks until Slurm answers, with a refusal or otherwise. */
  public Answer tryAsking(List<String> words) throws IOException {
    return answered(
        persist(
            () -> askOnce(words, FOR_ONE_CALL),
            answer -> answer.isSilence() || answer.asksForRetry()),
        "");
  }

  public Answer askOnce(List<String> words, Duration limit) throws IOException {
    if (deputy.isPresent()) {
      return deputy.get().askOnce(words, limit);
    }
    return call(
        List.of(),
        words.stream().map(Bytes::of).toList(),
        neededVariables()
            .overlaidWith(caller.environment().keeping(Set.of("PATH", "HOME", "USER")::contains))
            .overlaidWith(FOR_PARSING),
        Bytes.EMPTY,
        limit);
  }

  /**
   * Has something changed. It is sent again only if it never arrived, or if Slurm asks for that. A
   * dry run only shows it.
   */
  public Answer order(List<String> words) throws IOException {
    if (givenAhead.remove(words)) {
      return new Answer(words.get(0), new Caller.Result(0, "", ""));
    } else if (isDryRun()) {
      caller.show(commandLine(words.stream().map(Bytes::of).toList()));
      return new Answer(words.get(0), new Caller.Result(0, "", ""));
    }
    Answer answer = askOnce(words, FOR_ONE_CALL);
    for (int retry = 0;
        retry < QUICK_RETRIES
            && answer.says("Resource temporarily unavailable")
            && answer.asksForRetry();
        retry++) {
      answer = askOnce(words, FOR_ONE_CALL);
    }
    Predicate<Answer> notDone = last -> last.wasNeverSent() || last.asksForRetry();
    if (notDone.test(answer)) {
      answer = persist(() -> askOnce(words, FOR_ONE_CALL), notDone);
    }
    return answered(answer, answer.wasNeverSent() ? "" : "; the change may yet have been made");
  }

  /**
   * Gives one order for many jobs. If it succeeds, the {@link #order} for each of them is not sent.
   * If it does not, those find out which job it was.
   */
  public void orderAhead(List<String> command, List<String> jobs) throws IOException {
    Stream<String> names =
        command.get(0).equals("scontrol") ? Stream.of(String.join(",", jobs)) : jobs.stream();
    if (!isDryRun() && order(Stream.concat(command.stream(), names).toList()).succeeded()) {
      jobs.forEach(job -> givenAhead.add(Stream.concat(command.stream(), Stream.of(job)).toList()));
    }
  }

  /** As {@link #order}, but silence is left to the sender, who knows how to find out more. */
  public Answer send(List<Bytes> words, Environment environment, Bytes input) throws IOException {
    return sendThrough(List.of(), words, environment, input);
  }

  /** As {@link #send}, by way of a program that takes the command as its last arguments. */
  public Answer sendThrough(
      List<Bytes> helper, List<Bytes> words, Environment environment, Bytes input)
      throws IOException {
    return persist(
        () -> call(helper, words, environment, input, FOR_ONE_CALL), Answer::wasNeverSent);
  }

  /** As {@link #sendThrough}, but the answer is waited for later, and once. */
  public Attempt<Answer> startSending(
      List<Bytes> helper, List<Bytes> words, Environment environment, Bytes input)
      throws IOException {
    Caller.Running running =
        caller.start(arguments(helper, words), environment, input, FOR_ONE_CALL);
    return () -> {
      Answer answer = new Answer(words.get(0).text(), running.await());
      return answer.wasNeverSent() ? sendThrough(helper, words, environment, input) : answer;
    };
  }

  /** As it would be typed, with its line end. */
  public static Bytes commandLine(List<Bytes> words) {
    return Bytes.ofRaw(
        words.stream()
            .map(
                word ->
                    word.raw().matches("[\\w@%+=:,./-]+") ? word.raw() : ShellScript.quote(word))
            .collect(joining(" ", "", "\n")));
  }

  /** Says that nothing is known, so that nobody takes the silence for the end of a job. */
  public IOException unanswered(Answer answer, String outcome) throws IOException {
    return new NoAnswerException(
        "Slurm did not answer in %d s (%s); its jobs are not affected%s"
            .formatted(patience().toSeconds(), answer.cause(), outcome));
  }

  private Answer answered(Answer answer, String outcome) throws IOException {
    if (answer.isSilence() || answer.asksForRetry()) {
      throw unanswered(answer, outcome);
    }
    return answer;
  }

  /** One try. */
  public interface Attempt<T> {
    T make() throws IOException;
  }

  /** Tries, with growing pauses, until the caller's patience is up. Returns the last outcome. */
  public <T> T persist(Attempt<T> attempt, Predicate<T> callsForAnother) throws IOException {
    long end = System.nanoTime() + patience().toNanos();
    for (long pause = 250_000_000; ; pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
      T outcome = attempt.make();
      long left = end - System.nanoTime();
      if (left <= 0 || !callsForAnother.test(outcome)) {
        return outcome;
      }
      LockSupport.parkNanos(Math.min(pause, left));
    }
  }

  private Duration patience() throws IOException {
    Optional<String> seconds = caller.environment().get(PATIENCE_VARIABLE);
    if (seconds.isPresent() && !seconds.get().matches("[0-9]{1,6}")) {
      throw new IOException(
          PATIENCE_VARIABLE + " is '" + seconds.get() + "', and must be a number of seconds");
    }
    return seconds.map(Long::parseLong).map(Duration::ofSeconds).orElse(PATIENCE);
  }

  private Answer call(
      List<Bytes> helper, List<Bytes> words, Environment environment, Bytes input, Duration limit)
      throws IOException {
    return new Answer(
        words.get(0).text(), caller.run(arguments(helper, words), environment, input, limit));
  }

  private List<Bytes> arguments(List<Bytes> helper, List<Bytes> words) throws IOException {
    List<Bytes> arguments = new ArrayList<>(words);
    arguments.set(0, Bytes.of(program(words.get(0).text()).toString()));
    arguments.addAll(0, helper);
    return arguments;
  }
}
