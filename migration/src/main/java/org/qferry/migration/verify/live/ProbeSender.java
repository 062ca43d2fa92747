package org.qferry.migration.verify.live;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;

/** Shows jobs to Slurm, as their users, so that none of them can start. */
public final class ProbeSender implements Closeable {
  private static final Pattern FORECAST = Pattern.compile(" to start at .* in partition (\\S+)");
  private static final Pattern NUMBER = Pattern.compile("(?m)^(\\d+)(;.*)?$");

  /**
   * A held job gets no priority and is not tried on the nodes; one with a late start is. That far
   * ahead, no running job or reservation of today changes Slurm's answer.
   */
  private static final String LATE_START = "--begin=now+1000days";

  /**
   * A user can read the variables of a process that runs as them, and Slurm would take it for
   * root's.
   */
  private static final Set<String> ROOTS_CREDENTIALS = Set.of("SLURM_JWT", "KRB5CCNAME");

  private final Slurm slurm;
  private final String name = "--job-name=qferry-verify-" + UUID.randomUUID();
  private final Cleanup cleanup;
  private int sent;

  public ProbeSender(Slurm slurm) throws IOException {
    this.slurm = slurm;
    cleanup =
        new Cleanup(
            slurm.neededVariables().with("PATH", "/usr/bin:/bin"),
            "exec \"$@\"",
            slurm.program("scancel").toString(),
            name.replace("--job-name", "--name"));
  }

  /** How many jobs Slurm has been shown. */
  public int sent() {
    return sent;
  }

  /** Asks where a job would run. Slurm keeps no record of it. */
  public Reply forecast(Account user, List<String> options, boolean interactive)
      throws IOException {
    Answer answer =
        interactive
            ? send(user, "srun", options, "--test-only", "true")
            : send(user, "sbatch", options, "--test-only", "--wrap=true");
    Matcher forecast = FORECAST.matcher(answer.result().stderr());
    if (forecast.find()) {
      return new Reply.Taken(forecast.group(1), Optional.empty());
    } else if (answer.succeeded()) {
      throw Table.unreadable(answer.cause());
    }
    return refusal(answer);
  }

  /** Queues a job, reads what Slurm has made of it, and cancels it. */
  public Reply queue(Account user, List<String> options) throws IOException {
    return cleanup.before(
        () -> {
          Answer answer = send(user, "sbatch", options, "--parsable", "--wrap=true");
          Matcher number = NUMBER.matcher(answer.text());
          if (!number.find()) {
            return refusal(answer);
          }
          String shown = slurm.ask("scontrol", "--oneliner", "show", "job", number.group(1));
          slurm.ask("scancel", number.group(1));
          QueuedJob job = new QueuedJob(user.user(), SlurmFields.pairs(shown, "\\s"));
          return new Reply.Taken(job.partition(), Optional.of(job));
        });
  }

  private static Reply refusal(Answer answer) throws IOException {
    if (answer.result().status() > 125 && answer.result().status() != 255) {
      throw new IOException(answer.cause());
    }
    return new Reply.Refused(
        answer
            .cause()
            .replaceAll("^\\w+: |allocation failure: |Batch job submission failed: ", "")
            .replace("; Unspecified error", ""));
  }

  private Answer send(Account user, String program, List<String> options, String... last)
      throws IOException {
    return send(
        user,
        Stream.of(List.of(program, name, LATE_START, "--output=/dev/null"), options, List.of(last))
            .flatMap(List::stream)
            .toList(),
        Environment.EMPTY,
        Bytes.EMPTY);
  }

  /** Runs sbatch or srun as a user. Whoever calls this sees to the job's end. */
  public Answer send(Account user, List<String> command, Environment more, Bytes script)
      throws IOException {
    sent++;
    Answer answer =
        slurm.sendThrough(
            Caller.becoming(user).stream().map(Bytes::of).toList(),
            command.stream().map(Bytes::of).toList(),
            slurm
                .neededVariables()
                .keeping(name -> !ROOTS_CREDENTIALS.contains(name))
                .with("PATH", "/usr/bin:/bin")
                .with("USER", user.user())
                .overlaidWith(more),
            script);
    if (answer.isSilence()) {
      throw slurm.unanswered(answer, "");
    }
    return answer;
  }

  @Override
  public void close() {
    cleanup.close();
  }
}
