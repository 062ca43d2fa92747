package org.qferry.shims.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.request.Launch;
import org.qferry.model.user.Submitter;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;

/** An old command that runs for a library's request, so that a rule is written once for both. */
public final class NestedCommand implements Invocation {
  private static final Pattern USAGE = Pattern.compile("(?s)\\s*\\b[Uu]sage: .*?(?=\n\n|$)");

  private final Invocation outer;
  private final Cluster cluster;
  private final DeclaredCommand command;
  private final List<Bytes> arguments;
  private final ByteArrayOutputStream said = new ByteArrayOutputStream();
  private final PrintStream err = new PrintStream(said, false, UTF_8);
  private final PrintStream out = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);

  NestedCommand(Invocation outer, Cluster cluster, DeclaredCommand command, List<Bytes> arguments) {
    this.outer = outer;
    this.cluster = cluster;
    this.command = command;
    this.arguments = arguments;
  }

  /** Its options, read but not yet judged. */
  public ShimCall call() {
    return command.call(this, cluster);
  }

  /** Fails with what it said, unless its status is 0. */
  public void execute() throws IOException, InterruptedException, Complaint {
    int status = command.run(this, cluster);
    if (status != 0) {
      throw new Complaint(status, said.toString(UTF_8));
    }
  }

  /** Without the usage text, which tells a program's user nothing. */
  public static String cause(Complaint complaint) {
    return USAGE.matcher(complaint.text()).replaceAll("").strip();
  }

  @Override
  public String command() {
    return command.declaration().name();
  }

  @Override
  public List<Bytes> arguments() {
    return arguments;
  }

  @Override
  public Submitter submitter() {
    return outer.submitter();
  }

  @Override
  public Environment environment() {
    return outer.environment().keeping(name -> !name.equals("QFERRY_TEACH"));
  }

  @Override
  public PrintStream out() {
    return out;
  }

  @Override
  public PrintStream err() {
    return err;
  }

  /** A library's message is for a person, so it gets the whole cause. */
  @Override
  public boolean isTerminal(Channel channel) {
    return channel == Channel.STDERR;
  }

  /** In a zone where no hour comes twice, since times are handed over as options. */
  @Override
  public ZonedDateTime now() {
    return outer.now().withZoneSameInstant(ZoneOffset.UTC);
  }

  @Override
  public Bytes readStdin(int limit) {
    return Bytes.EMPTY;
  }

  @Override
  public Bytes readLine(int limit) {
    return Bytes.EMPTY;
  }

  @Override
  public Bytes readFile(Bytes path, int limit) throws IOException {
    return outer.readFile(path, limit);
  }

  @Override
  public boolean isDirectory(Bytes path) {
    return outer.isDirectory(path);
  }

  @Override
  public int run(List<Bytes> program, Environment environment) throws IOException {
    return readProgram(program, environment, Submitting.LARGEST_SCRIPT).status();
  }

  @Override
  public Output readProgram(List<Bytes> program, Environment environment, int limit)
      throws IOException {
    return outer.readProgram(program, environment, limit);
  }

  @Override
  public OptionalInt attach(String attachmentPoint, Launch.Interaction how) throws IOException {
    throw new IOException("a library cannot run an interactive job");
  }

  @Override
  public boolean isListening() {
    return outer.isListening();
  }

  /** A library tells its host of a lost server, and does not wait for the next. */
  @Override
  public void checkpoint(Checkpoint point) {}

  @Override
  public Optional<Checkpoint> resumedAt() {
    return Optional.empty();
  }

  @Override
  public Optional<String> whyNoJobs() {
    return outer.whyNoJobs();
  }
}
