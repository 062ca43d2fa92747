package org.qferry.server.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.request.Launch;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.server.zone.Tz;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Invocation;

/** An {@link Invocation} whose caller is a launcher at the other end of a {@link Connection}. */
public final class RemoteInvocation implements Invocation {
  private static final int SHORT_ANSWER = 64;

  private final long receivedAt = System.nanoTime();
  private final Connection wire;
  private final Call call;
  private final Submitter submitter;
  private final Clock clock;
  private final PrintStream out;
  private final PrintStream err;
  private final SkippingStream stdout;
  private final SkippingStream stderr;
  private Optional<Checkpoint> checkpoint = Optional.empty();
  private String backend = "";
  private boolean mayStartNext;
  private Environment environment;
  private BiConsumer<String, Bytes> scriptObserver = (name, text) -> {};
  private @Nullable ZoneId zone;
  private Optional<String> whyNoJobs = Optional.empty();

  public RemoteInvocation(Connection wire, Call call, Account caller, String host, Clock clock) {
    this.wire = wire;
    this.call = call;
    this.environment = call.environment();
    this.submitter = new Submitter(caller, host, call.directory(), call.umask());
    this.clock = clock;
    this.stdout = new SkippingStream(wire.stream(Frame.STDOUT));
    this.stderr = new SkippingStream(wire.stream(Frame.STDERR));
    this.out = new PrintStream(stdout, false, UTF_8);
    this.err = new PrintStream(stderr, false, UTF_8);
  }

  long receivedAt() {
    return receivedAt;
  }

  /**
   * @param mayStartNext whether a launcher that waits for a job may start this server's successor
   */
  public void accept(String backend, boolean mayStartNext) throws IOException {
    this.backend = backend;
    this.mayStartNext = mayStartNext;
    wire.send(Frame.ACCEPTED, Bytes.EMPTY);
  }

  public Optional<Resumption> resumption() {
    return call.resumption();
  }

  @Override
  public Optional<Checkpoint> resumedAt() {
    return call.resumption().map(Resumption::checkpoint);
  }

  @Override
  public void checkpoint(Checkpoint point) {
    if (checkpoint.equals(Optional.of(point))) {
      return;
    }
    Resumption from =
        call.resumption()
            .filter(resumed -> checkpoint.isEmpty() && resumed.checkpoint().equals(point))
            .orElse(new Resumption(backend, point, 0, 0));
    checkpoint = Optional.of(point);
    stdout.skipNext(from.stdout());
    stderr.skipNext(from.stderr());
    List<Bytes> fields = new ArrayList<>(from.fields());
    fields.add(number(mayStartNext ? 1 : 0));
    try {
      wire.send(Frame.CHECKPOINT, fields);
    } catch (IOException gone) {
      // The command learns so from isListening, and may have a job to cancel.
    }
  }

  /** The command has failed, and what it says of that was not printed before. */
  public void skipNoMore() {
    stderr.skipNext(0);
  }

  public void exit(int status) throws IOException {
    wire.send(Frame.EXIT, number(status));
  }

  /** The launcher then returns only when this process has ended. */
  public void exitAfterServer() throws IOException {
    wire.send(Frame.FAREWELL, Bytes.EMPTY);
  }

  public void addVariables(Environment more) {
    environment = environment.overlaidWith(more);
  }

  /** The observer gets each job script that the command is given, with its whole path. */
  public void observeScripts(BiConsumer<String, Bytes> observer) {
    scriptObserver = observer;
  }

  @Override
  public void noteScript(Optional<Bytes> path, Bytes text) {
    scriptObserver.accept(
        path.map(Bytes::text)
            .map(name -> name.startsWith("/") ? name : call.directory().text() + "/" + name)
            .map(name -> name.replace("/./", "/").replace("//", "/"))
            .or(call::stdinFile)
            .orElse("(standard input)"),
        text);
  }

  /**
   * For a command that waits for others, which may need a turn of its account's in order to end.
   */
  public void giveUpTurn() {
    wire.pause();
  }

  public void refuseJobs(String why) {
    whyNoJobs = Optional.of(why);
  }

  @Override
  public Optional<String> whyNoJobs() {
    return whyNoJobs;
  }

  @Override
  public String command() {
    return call.command();
  }

  @Override
  public List<Bytes> arguments() {
    return call.arguments();
  }

  @Override
  public Submitter submitter() {
    return submitter;
  }

  @Override
  public Environment environment() {
    return environment;
  }

  @Override
  public PrintStream out() {
    return out;
  }

  @Override
  public PrintStream err() {
    return err;
  }

  @Override
  public boolean isTerminal(Channel channel) {
    int descriptor =
        switch (channel) {
          case STDIN -> 0;
          case STDOUT -> 1;
          case STDERR -> 2;
        };
    return call.terminals().startsWith("1", descriptor);
  }

  @Override
  public ZonedDateTime now() {
    if (zone == null) {
      zone = Tz.of(call.environment(), this::readFile, clock.getZone());
    }
    return clock.instant().atZone(zone);
  }

  @Override
  public Bytes readStdin(int limit) throws IOException {
    return wire.ask(Frame.READ_STDIN, List.of(number(limit)), limit + 1);
  }

  @Override
  public Bytes readFile(Bytes path, int limit) throws IOException {
    return wire.ask(Frame.READ_FILE, List.of(number(limit), path), limit + 1);
  }

  @Override
  public boolean isDirectory(Bytes path) {
    try {
      return !path.raw().contains("\0")
          && wire.ask(Frame.KIND_OF_FILE, List.of(path), SHORT_ANSWER).raw().equals("d");
    } catch (IOException notThere) {
      return false;
    }
  }

  @Override
  public Bytes readLine(int limit) throws IOException {
    return wire.ask(Frame.READ_LINE, List.of(number(limit)), limit + 1);
  }

  @Override
  public int run(List<Bytes> arguments, Environment environment) throws IOException {
    return status(wire.ask(Frame.RUN_PROGRAM, program(arguments, environment), SHORT_ANSWER));
  }

  @Override
  public Output readProgram(List<Bytes> arguments, Environment environment, int limit)
      throws IOException {
    List<Bytes> fields = program(arguments, environment);
    fields.add(0, number(limit));
    Bytes answer = wire.ask(Frame.READ_PROGRAM, fields, limit + 2);
    if (answer.isEmpty()) {
      throw new Connection.HungUpException();
    }
    return new Output(answer.slice(0, 1).raw().charAt(0), answer.slice(1, answer.length()));
  }

  /** See {@link LauncherCaller}. */
  Bytes operation(List<Bytes> fields, int limit) throws IOException {
    return wire.ask(Frame.OPERATION, fields, limit);
  }

  private static List<Bytes> program(List<Bytes> arguments, Environment environment) {
    List<Bytes> fields = new ArrayList<>(List.of(number(arguments.size())));
    fields.addAll(arguments);
    fields.addAll(environment.entries());
    return fields;
  }

  @Override
  public OptionalInt attach(String attachmentPoint, Launch.Interaction how) throws IOException {
    int status =
        status(
            wire.ask(
                Frame.ATTACH,
                List.of(
                    Bytes.of(attachmentPoint), number(how == Launch.Interaction.TERMINAL ? 1 : 0)),
                SHORT_ANSWER));
    return status < 0 ? OptionalInt.empty() : OptionalInt.of(status);
  }

  @Override
  public boolean isListening() {
    return wire.isOpen();
  }

  private static Bytes number(int value) {
    return Bytes.of(Integer.toString(value));
  }

  private static int status(Bytes answer) throws IOException {
    if (!answer.raw().matches("-1|[0-9]{1,3}")) {
      throw new Connection.HungUpException();
    }
    return Integer.parseInt(answer.raw());
  }
}
