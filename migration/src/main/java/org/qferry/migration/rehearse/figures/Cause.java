package org.qferry.migration.rehearse.figures;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.qferry.migration.history.LoggedJob;
import org.qferry.scheduler.replay.JobProblem;

/**
 * The jobs that one setting harms in one way.
 *
 * @param alsoUnderOld how many of them the old site's files harm as well
 * @param users those with most jobs first
 */
public record Cause(
    JobProblem.Kind kind,
    String cause,
    @Nullable SourceLine setting,
    int jobs,
    int alsoUnderOld,
    List<String> users,
    List<Example> examples) {
  private static final int EXAMPLES = 10;

  /** One of the jobs. jobs.csv has them all. */
  public record Example(String job, String user, String detail) {}

  /** The worst kind first, and within it the most jobs. */
  static List<Cause> of(Rehearsal rehearsal, IntFunction<Optional<JobProblem>> problems) {
    Map<JobProblem, List<Integer>> byCause = new LinkedHashMap<>();
    for (int job = 0; job < rehearsal.jobs().size(); job++) {
      JobProblem own = problems.apply(job).orElse(null);
      if (own != null) {
        byCause
            .computeIfAbsent(
                new JobProblem(own.kind(), own.cause(), "", own.setting()),
                key -> new ArrayList<>())
            .add(job);
      }
    }
    return byCause.entrySet().stream()
        .map(group -> of(group.getKey(), group.getValue(), rehearsal, problems))
        .sorted(Comparator.comparing(Cause::kind).thenComparing(cause -> -cause.jobs()))
        .toList();
  }

  private static Cause of(
      JobProblem common,
      List<Integer> places,
      Rehearsal rehearsal,
      IntFunction<Optional<JobProblem>> problems) {
    List<LoggedJob> jobs = rehearsal.jobs();
    Map<String, Integer> byUser = new TreeMap<>();
    places.forEach(job -> byUser.merge(jobs.get(job).owner().user(), 1, Integer::sum));
    return new Cause(
        common.kind(),
        common.cause(),
        SourceLine.of(common.setting()),
        places.size(),
        (int)
            places.stream()
                .filter(job -> rehearsal.old().outcomes().problem(job).isPresent())
                .count(),
        byUser.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList(),
        places.stream()
            .limit(EXAMPLES)
            .map(
                job ->
                    new Example(
                        jobs.get(job).id(),
                        jobs.get(job).owner().user(),
                        problems.apply(job).orElseThrow().detail()))
            .toList());
  }
}
