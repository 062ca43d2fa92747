package org.qferry.dialects.lsf.accounting;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;

/**
 * One JOB_FINISH line of lsb.acct: a job, or an element of an array, that has ended.
 *
 * @param started absent if it never ran
 * @param slots a host for each slot
 * @param waitStatus as wait(2) gives it
 */
public record FinishRecord(
    JobId id,
    long uid,
    String user,
    String queue,
    Asked asked,
    Instant submitted,
    Optional<Instant> started,
    Instant ended,
    List<String> slots,
    boolean succeeded,
    int waitStatus,
    Ending.Usage usage) {

  /**
   * What the job was submitted with.
   *
   * @param directory relative to the owner's home, if it lies there
   * @param options bsub's, by their names; {@code -o} and {@code -e} stand for their kin
   */
  public record Asked(
      String name,
      String command,
      String project,
      String fromHost,
      String directory,
      Count slots,
      Optional<Instant> begin,
      Optional<Instant> deadline,
      Map<String, String> options) {
    public String option(String name) {
      return options.getOrDefault(name, "");
    }
  }

  /** Of a finished job, of any dialect. */
  public static FinishRecord of(Job job) {
    Ending ending = job.ending().orElseThrow();
    return new FinishRecord(
        job.id(),
        job.owner().uid(),
        job.owner().user(),
        job.queue(),
        asked(job),
        job.submission().submitted(),
        job.run().map(Run::started),
        ending.at(),
        job.run().stream()
            .flatMap(run -> run.allocation().nodes().stream())
            .flatMap(share -> Collections.nCopies(share.tasks(), share.node()).stream())
            .toList(),
        ending.succeeded(),
        // Openlava's own shell stood between the job and its daemon, so a signal shows as a code.
        ending.exit().map(exit -> exit.shellStatus() << 8).orElse(0),
        ending.usage());
  }

  private static Asked asked(Job job) {
    JobRequest request = job.request();
    Map<String, String> options =
        new HashMap<>(
            request.isWrittenFor(Dialect.LSF)
                ? request.attributes()
                : Map.of("-J", request.name()));
    request.attribute("-oo").ifPresent(path -> options.put("-o", path));
    request.attribute("-eo").ifPresent(path -> options.put("-e", path));
    String directory = job.submission().submitter().directory().text();
    String home = job.owner().home();
    int fewest = request.chunks().stream().mapToInt(Chunk::fewestTasks).sum();
    return new Asked(
        options.getOrDefault("-J", ""),
        options.getOrDefault("command", request.name()),
        request.get(Labels.ACCOUNT).orElse("default"),
        job.submission().submitter().host(),
        directory.equals(home)
            ? ""
            : directory.startsWith(home + "/") ? directory.substring(home.length() + 1) : directory,
        new Count(
            fewest,
            Math.max(fewest, request.chunks().get(0).get(Chunk.TASKS).map(Count::max).orElse(0))),
        request.get(Timing.BEGIN),
        request.get(Timing.DEADLINE),
        options);
  }
}
