package org.qferry.migration.rehearse.figures;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.qferry.scheduler.replay.Outcomes;

/**
 * How long jobs waited. Only jobs that ran in the log and in both replays count, so that like is
 * compared with like.
 *
 * @param byQueue like {@code byUser}, with the most jobs first
 * @param startedWithin for each of {@code steps}, the percentage of jobs that waited no longer
 */
public record WaitTimes(
    Group overall,
    List<Group> byQueue,
    List<Group> byUser,
    List<Group> bySize,
    List<Long> steps,
    LoggedOldNew<List<Double>> startedWithin) {
  private static final List<Long> STEPS =
      List.of(
          0L,
          10L,
          60L,
          300L,
          900L,
          3600L,
          3 * 3600L,
          8 * 3600L,
          86_400L,
          3 * 86_400L,
          7 * 86_400L,
          30 * 86_400L);

  /** Some jobs' waits. */
  public record Group(String name, int jobs, LoggedOldNew<Spread> seconds) {
    /** By how many seconds the new policy's mean is above the old one's. */
    public long change() {
      return seconds.slurm().mean() - seconds.old().mean();
    }
  }

  /**
   * @param p90 nine jobs in ten waited no longer
   */
  public record Spread(long mean, long median, long p90) {
    static Spread of(LongStream waits) {
      long[] sorted = waits.sorted().toArray();
      return sorted.length == 0
          ? new Spread(0, 0, 0)
          : new Spread(
              Math.round(Arrays.stream(sorted).average().orElseThrow()),
              sorted[(sorted.length - 1) / 2],
              sorted[(int) ((sorted.length * 9L + 9) / 10 - 1)]);
    }
  }

  static WaitTimes of(Rehearsal rehearsal) {
    List<Rehearsal.Course> courses = rehearsal.courses().inOrder();
    int[] jobs =
        IntStream.range(0, rehearsal.jobs().size())
            .filter(
                job ->
                    courses.stream()
                        .allMatch(course -> course.start().applyAsLong(job) != Outcomes.NEVER))
            .toArray();
    Comparator<Group> mostJobs = Comparator.comparing(group -> -group.jobs());
    return new WaitTimes(
        group("all", jobs, rehearsal),
        groups(jobs, rehearsal, job -> queueOf(job, rehearsal), queue -> queue)
            .sorted(mostJobs)
            .toList(),
        groups(jobs, rehearsal, job -> rehearsal.jobs().get(job).owner().user(), user -> user)
            .sorted(mostJobs)
            .toList(),
        groups(
                jobs,
                rehearsal,
                job -> sizeClass(rehearsal.jobs().get(job).cpus()),
                WaitTimes::sizeName)
            .toList(),
        STEPS,
        rehearsal
            .courses()
            .map(
                course ->
                    STEPS.stream()
                        .map(
                            step ->
                                Summary.percent(
                                    (double)
                                        Arrays.stream(jobs)
                                            .filter(job -> rehearsal.waitOf(job, course) <= step)
                                            .count(),
                                    jobs.length))
                        .toList()));
  }

  private static String queueOf(int job, Rehearsal rehearsal) {
    String logged = rehearsal.jobs().get(job).ask().queue();
    return logged.isEmpty() ? rehearsal.old().outcomes().queue(job).orElse("") : logged;
  }

  /** The power of four that it does not exceed. */
  private static long sizeClass(int cpus) {
    long most = 1;
    while (most < cpus) {
      most *= 4;
    }
    return most;
  }

  private static String sizeName(long most) {
    return most == 1 ? "1 CPU" : (most / 4 + 1) + "-" + most + " CPUs";
  }

  private static <K extends Comparable<K>> Stream<Group> groups(
      int[] jobs, Rehearsal rehearsal, IntFunction<K> key, Function<K, String> name) {
    Map<K, IntStream.Builder> members = new HashMap<>();
    for (int job : jobs) {
      members.computeIfAbsent(key.apply(job), first -> IntStream.builder()).add(job);
    }
    return new TreeMap<>(members)
        .entrySet().stream()
            .map(
                group ->
                    group(
                        name.apply(group.getKey()), group.getValue().build().toArray(), rehearsal));
  }

  private static Group group(String name, int[] jobs, Rehearsal rehearsal) {
    return new Group(
        name,
        jobs.length,
        rehearsal
            .courses()
            .map(
                course ->
                    Spread.of(
                        Arrays.stream(jobs).mapToLong(job -> rehearsal.waitOf(job, course)))));
  }
}
