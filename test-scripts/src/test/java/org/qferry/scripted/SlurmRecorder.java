package org.qferry.scripted;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;
import org.qferry.model.Bytes;
import org.qferry.scripted.Recording.Event;
import org.qferry.scripted.Recording.Kind;
import org.qferry.scripted.Recording.Reply;
import org.qferry.server.protocol.LauncherCaller;
import org.qferry.server.protocol.RemoteInvocation;

/**
 * Passes a site's calls on to the real Slurm, and notes them. Slurm's TaskProlog and TaskEpilog are
 * to call {@code task-hook start} and {@code task-hook end}.
 */
public final class SlurmRecorder {
  private static final Pattern FROM_SLURM =
      Pattern.compile("SLURM.*|CUDA_.*|GPU_.*|HOSTNAME|TMPDIR");

  private static final Duration FOR_JOBS_TO_END = Duration.ofMinutes(1);

  private final List<Event> events = new ArrayList<>();
  private final Set<String> running = new HashSet<>();
  private final Placeholders placeholders;

  /** Starts the site, on the Slurm in /usr/bin. Its commands must be run inside a test cluster. */
  public SlurmRecorder(EmbeddedSite site) throws IOException {
    placeholders = new Placeholders(site.root());
    site.startOnSlurm(SlurmCall.PROGRAMS, this::answer, true);
  }

  /** One call at a time, so that no job's start is noted before the call that caused it. */
  private synchronized int answer(RemoteInvocation invocation) throws IOException {
    SlurmCall call = SlurmCall.of(invocation);
    if (call.words().equals(List.of("task-hook", "start"))) {
      noteStart(call);
      return 0;
    } else if (call.words().equals(List.of("task-hook", "end"))) {
      noteEnd(call.job().orElseThrow());
      return 0;
    } else if (call.kind() == Kind.PHASE) {
      events.add(new Event(Kind.PHASE, "", Reply.NONE));
      return 0;
    }
    List<Bytes> words = new ArrayList<>(invocation.arguments());
    words.set(0, Bytes.of("/usr/bin/" + call.program()));
    Caller.Result result =
        new LauncherCaller(invocation)
            .run(words, call.environment(), call.script(), Duration.ofMinutes(3));
    Event event =
        new Event(
            call.kind(),
            placeholders.subject(call),
            new Reply(
                placeholders.hide(result.stdout(), call),
                placeholders.hide(result.stderr(), call),
                result.status()));
    if (call.environment().get("OFF_THE_RECORD").isEmpty()) {
      add(event);
    }
    if (call.kind() == Kind.JOB && call.program().equals("scancel") && call.words().size() == 2) {
      // A script's last act. The signal that follows may kill its TaskEpilog.
      noteEnd(call.job().orElseThrow());
    }
    invocation.out().print(result.stdout());
    invocation.err().print(result.stderr());
    return result.status();
  }

  private void noteStart(SlurmCall hook) {
    String variables =
        hook.environment().keeping(FROM_SLURM.asMatchPredicate()).entries().stream()
            .map(Bytes::text)
            .filter(entry -> !entry.contains("\n") && !entry.startsWith("SLURM_CONF="))
            .sorted()
            .collect(joining("\n"));
    String id = hook.job().orElseThrow();
    running.add(id);
    events.add(new Event(Kind.START, id, new Reply(placeholders.hide(variables, hook), "", 0)));
  }

  private void noteEnd(String id) {
    if (running.remove(id)) {
      events.add(new Event(Kind.END, id, Reply.NONE));
    }
  }

  /** Leaves out the answers that {@link ScriptedSlurm} would never give, or has already. */
  private void add(Event event) {
    boolean samePhase = true;
    for (int at = events.size() - 1; at >= 0 && !event.isStep(); at--) {
      Event earlier = events.get(at);
      samePhase &= !earlier.isStep();
      if (earlier.is(event.kind(), event.subject())) {
        if (earlier.equals(event)) {
          return;
        } else if (samePhase) {
          events.remove(at);
        }
        break;
      }
    }
    events.add(event);
  }

  /** What was asked before the case's first step goes into the file that all cases share. */
  public synchronized void save(Path folder, String cluster, String caseName, TestAccounts accounts)
      throws IOException, InterruptedException {
    // In a replay, a job may get further before the case is over, and make more calls.
    Instant giveUp = Instant.now().plus(FOR_JOBS_TO_END);
    while (!running.isEmpty()) {
      if (Instant.now().isAfter(giveUp)) {
        throw new IOException(caseName + " leaves a job running");
      }
      wait(100);
    }
    List<Event> idle = events.stream().takeWhile(event -> event.kind() == Kind.ASK).toList();
    new Recording(Instant.now(), accounts, events.subList(idle.size(), events.size()))
        .write(folder.resolve(caseName + ".txt"));
    synchronized (SlurmRecorder.class) {
      Path file = Recording.idleFile(folder, cluster);
      Map<String, Event> all = new TreeMap<>();
      Stream.concat(
              Files.exists(file) ? Recording.read(file).events().stream() : Stream.empty(),
              idle.stream())
          .forEach(event -> all.put(event.subject(), event));
      new Recording(Instant.now(), accounts, List.copyOf(all.values())).write(file);
    }
  }
}
