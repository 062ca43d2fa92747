package org.qferry.dialects.queue;

import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Origin;

/**
 * A job or an array, as its old server had it.
 *
 * @param group the Unix group to run under, if that was written down
 * @param directory where it was submitted from. One that is not absolute lies in the owner's home.
 * @param elements one, or those of an array in the order of their indexes
 * @param obstacle why it cannot move, if its files alone show that
 * @param notes what its owner should know
 */
public record SavedJob(
    long number,
    String user,
    Optional<String> group,
    String host,
    Bytes directory,
    Umask umask,
    Instant submitted,
    String firstQueue,
    List<Element> elements,
    PayloadSource payload,
    Optional<String> obstacle,
    List<String> notes) {

  /** Scripts and variables are read one job at a time, since a queue's may not fit into memory. */
  public interface PayloadSource {
    Payload read() throws IOException;
  }

  /**
   * What a job asks for now. Its script's directives are stale, and play no part.
   *
   * @param options of its submit command
   * @param rest what those cannot say exactly, and which overrides them
   */
  public record Request(String queue, List<GivenOption> options, JobRequest rest) {}

  /**
   * @param rank lower is sooner
   * @param isRerunnable whether it may start again, if it has started
   * @param isInDoubt its state cannot be read, and is a guess
   */
  public record Element(
      JobId id,
      Request request,
      JobState state,
      Set<Job.Hold> holds,
      long rank,
      boolean isRerunnable,
      boolean isInDoubt,
      OptionalLong priority) {
    public boolean isFinished() {
      return state instanceof JobState.Finished;
    }
  }

  public boolean isFinished() {
    return elements.stream().allMatch(Element::isFinished);
  }

  /** Of its first element in line. */
  public long rank() {
    return elements.stream()
        .filter(each -> !each.isFinished())
        .mapToLong(Element::rank)
        .min()
        .orElse(Long.MIN_VALUE);
  }

  public static GivenOption option(String name, String value) {
    return option(name, Bytes.of(value));
  }

  public static GivenOption option(String name, Bytes value) {
    return new GivenOption(
        name, Optional.of(value), new Origin.CommandLine(name + " " + value.text()));
  }

  public static GivenOption flag(String name) {
    return new GivenOption(name, Optional.empty(), new Origin.CommandLine(name));
  }

  /**
   * @param slots a host for each CPU that it held
   */
  public static Run run(long number, String queue, List<String> slots, Instant started) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    (slots.isEmpty() ? List.of("unknown") : slots)
        .forEach(host -> counts.merge(host, 1, Integer::sum));
    List<Allocation.Share> shares =
        counts.entrySet().stream()
            .map(
                host ->
                    new Allocation.Share(
                        host.getKey(),
                        host.getValue(),
                        IntStream.range(0, host.getValue()).boxed().toList(),
                        host.getValue(),
                        Memory.ZERO,
                        List.of(),
                        Map.of()))
            .toList();
    return new Run(number, queue, new Allocation(shares, Map.of()), started, Optional.empty());
  }
}
