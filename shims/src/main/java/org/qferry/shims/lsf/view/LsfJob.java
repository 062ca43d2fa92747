package org.qferry.shims.lsf.view;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** A job as Openlava shows it. */
public record LsfJob(Job job) {
  /** The attribute that holds what bpost has posted: a line for each, with its time first. */
  public static final String MESSAGES = "-messages";

  public String status() {
    if (job.runsOnOldSystem()) {
      return "RUN";
    } else if (job.isWaiting()) {
      return job.holds().isEmpty() ? "PEND" : "PSUSP";
    } else if (job.isRunning()) {
      return isSuspended() ? "USUSP" : "RUN";
    }
    return job.ending().orElseThrow().succeeded() ? "DONE" : "EXIT";
  }

  public boolean isSuspended() {
    return JobFacts.isIn(job, JobState.Phase.SUSPENDED);
  }

  public String name() {
    OptionalInt index = job.id().index();
    return JobFacts.name(job) + (index.isPresent() ? "[" + index.getAsInt() + "]" : "");
  }

  /** False if its command stands in for a name. */
  public boolean isNamed() {
    return !job.request().isWrittenFor(Dialect.LSF) || option("-J").isPresent();
  }

  public String project() {
    return Text.plain(job.request().get(Labels.ACCOUNT).orElse("default"));
  }

  public String command() {
    return Text.plain(job.request().attribute("command").orElse(job.request().name()));
  }

  /** The value that bsub or bmod was given for the first of these that the job has. */
  public Optional<String> option(String... names) {
    return Stream.of(names)
        .flatMap(name -> job.request().attribute(name).stream())
        .findFirst()
        .map(Text::plain);
  }

  public Optional<String> jobGroup() {
    return job.request().get(Labels.JOB_GROUP).or(() -> option("-g"));
  }

  public String fromHost() {
    return job.submission().submitter().host();
  }

  /** Where it was submitted, or {@code -cwd}. */
  public String directory() {
    return job.request()
        .get(Launch.WORK_DIRECTORY)
        .map(this::filled)
        .orElseGet(() -> JobFacts.submitDirectory(job));
  }

  public String startDirectory() {
    return job.request().get(Launch.START_DIRECTORY).map(this::filled).orElseGet(this::directory);
  }

  private String filled(PathTemplate path) {
    return JobFacts.path(job, path, job.id().toString());
  }

  /** A path in the owner's home starts with {@code $HOME}. */
  public String fromHome(String path) {
    String home = job.owner().home();
    return (path + "/").startsWith(home + "/") ? "$HOME" + path.substring(home.length()) : path;
  }

  public boolean isExclusive() {
    return job.request().get(Resources.SHARING).equals(Optional.of(Resources.Sharing.EXCLUSIVE));
  }

  public Count slotsAsked() {
    return job.request()
        .chunks()
        .get(0)
        .get(Chunk.TASKS)
        .filter(range -> !range.isExact())
        .orElseGet(() -> Count.exactly(JobFacts.asked(job, Chunk::fewestTasks)));
  }

  /** A host for each slot. */
  public List<String> slots() {
    return job.isWaiting()
        ? List.of()
        : shares()
            .flatMap(share -> Collections.nCopies(share.tasks(), share.node()).stream())
            .toList();
  }

  /** {@code 2*n01:n02}. */
  public String countedHosts() {
    return shares()
        .map(share -> (share.tasks() > 1 ? share.tasks() + "*" : "") + share.node())
        .collect(joining(":"));
  }

  private Stream<Allocation.Share> shares() {
    return job.run().stream().flatMap(run -> run.allocation().nodes().stream());
  }

  public Optional<Integer> exitCode() {
    return JobFacts.exit(job).map(Ending.Exit::shellStatus).filter(code -> code != 0);
  }

  /** Why it is pending or suspended. */
  public Optional<String> reason() {
    return isSuspended()
        ? Optional.of("The job was suspended by user")
        : JobFacts.waitReason(job).map(reason -> PendingReasons.words(reason, job));
  }
}
