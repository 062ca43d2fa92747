package org.qferry.scripted;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.scripted.Recording.Event;
import org.qferry.scripted.Recording.Kind;
import org.qferry.scripted.Recording.Reply;
import org.qferry.server.protocol.RemoteInvocation;

/**
 * Plays a {@link Recording} back. It knows no option of Slurm's, and makes up no answer: a call
 * that was not recorded fails the case.
 *
 * <p>Orders and phases must come as they were recorded. A question gets the last answer that it had
 * before the next of those, so it does not matter how often a case or a cache asks. Jobs start
 * where they did, and nothing that came after a job's end is played until its script has ended.
 */
public final class ScriptedSlurm {
  public static final Path RECORDINGS =
      EmbeddedSite.CHECKOUT.resolve("test-scripts/contract/recordings");
  private static final Pattern EPOCH_SECOND = Pattern.compile("(?<![\\d.])[12]\\d{9}(?!\\d)");

  private final List<Event> events = new ArrayList<>();
  private final TestAccounts accounts;
  private final List<String> faults = new CopyOnWriteArrayList<>();

  /** Added to each time, so that the case was over just now. Its past is then past at any speed. */
  private final long shift;

  private final Thread player = new Thread(this::play, "scripted-slurm");
  private Placeholders placeholders;
  private ScriptedJobs jobs;

  /** The first step that the case has yet to take. */
  private int nextStep;

  /** The first event that has yet to be played. */
  private int played;

  public ScriptedSlurm(String version, String cluster, String caseName) throws IOException {
    Path folder = RECORDINGS.resolve(version);
    Recording recording = Recording.read(folder.resolve(caseName + ".txt"));
    events.addAll(Recording.read(Recording.idleFile(folder, cluster)).events());
    events.addAll(recording.events());
    accounts = recording.accounts();
    shift = Duration.between(recording.ended(), Instant.now()).toSeconds();
    nextStep = stepFrom(0);
  }

  public TestAccounts accounts() {
    return accounts;
  }

  /** Starts the site, on this Slurm. */
  public void serve(EmbeddedSite site) throws IOException {
    placeholders = new Placeholders(site.root());
    jobs = new ScriptedJobs(site.root());
    site.startOnSlurm(SlurmCall.PROGRAMS, this::answer, false);
    player.start();
  }

  /** Ends the jobs, and tells where the case has left the recording. */
  public List<String> finish() throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(faults);
    synchronized (this) {
      if (all.isEmpty() && nextStep < events.size()) {
        all.add("recorded, but never came: " + events.get(nextStep));
      }
    }
    player.interrupt();
    player.join();
    jobs.endAll();
    return all;
  }

  private int answer(RemoteInvocation invocation) throws IOException, InterruptedException {
    SlurmCall call = SlurmCall.of(invocation);
    Event made = new Event(call.kind(), placeholders.subject(call), Reply.NONE);
    Optional<Reply> reply = made.isStep() ? step(made, call) : lookUp(made);
    if (reply.isEmpty()) {
      invocation.err().println("never recorded: " + made);
      return 1;
    }
    invocation.out().print(filled(reply.get().out(), call));
    invocation.err().print(filled(reply.get().err(), call));
    return reply.get().status();
  }

  private synchronized Optional<Reply> step(Event made, SlurmCall call)
      throws IOException, InterruptedException {
    int at = nextStep;
    if (at == events.size() || !events.get(at).is(made.kind(), made.subject())) {
      faults.add(
          "never recorded here: %s%n   recorded instead: %s"
              .formatted(made, at == events.size() ? "nothing more" : events.get(at)));
      return Optional.empty();
    }
    awaitPlayed(at);
    Reply reply = events.get(at).reply();
    if (reply.status() == 0) {
      jobs.obey(call, reply.out());
    }
    nextStep = stepFrom(at + 1);
    notifyAll();
    return Optional.of(reply);
  }

  private synchronized Optional<Reply> lookUp(Event made) throws InterruptedException {
    // A job's calls come whenever it gets to them.
    for (int at = (made.kind() == Kind.JOB ? events.size() : nextStep) - 1; at >= 0; at--) {
      if (events.get(at).is(made.kind(), made.subject())) {
        awaitPlayed(made.kind() == Kind.JOB ? 0 : at);
        return Optional.of(events.get(at).reply());
      }
    }
    faults.add("never recorded: " + made);
    return Optional.empty();
  }

  private void awaitPlayed(int upTo) throws InterruptedException {
    while (played < upTo) {
      wait();
    }
  }

  private int stepFrom(int from) {
    int at = from;
    while (at < events.size() && !events.get(at).isStep()) {
      at++;
    }
    return at;
  }

  private void play() {
    SlurmCall noCall =
        new SlurmCall(List.of("slurmd"), Environment.of(Map.of()), Path.of("/"), Bytes.EMPTY);
    try {
      for (Event event : events) {
        synchronized (this) {
          while (played == nextStep) {
            wait();
          }
        }
        if (event.kind() == Kind.START) {
          jobs.start(
              event.subject(),
              Environment.of(filled(event.reply().out(), noCall).lines().map(Bytes::of).toList()));
        } else if (event.kind() == Kind.END) {
          jobs.awaitEnd(event.subject());
        }
        synchronized (this) {
          played++;
          notifyAll();
        }
      }
    } catch (IOException | RuntimeException e) {
      faults.add("cannot start a job: " + e);
    } catch (InterruptedException over) {
      // The case is over.
    }
  }

  private String filled(String text, SlurmCall call) {
    return placeholders.fill(
        EPOCH_SECOND
            .matcher(text)
            .replaceAll(time -> Long.toString(Long.parseLong(time.group()) + shift)),
        call);
  }
}
