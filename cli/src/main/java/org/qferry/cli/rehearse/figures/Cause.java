package org.qferry.cli.rehearse.figures;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.replay.Setback;
import org.qferry.translators.accounting.LoggedJob;

/**
 * The jobs that one setting harms in one way.
 *
 * @param alsoUnderOld how many of them the old site's files harm as well
 * @param users those with most jobs first
 */
public record Cause(
    Setback.Kind kind,
    String cause,
    @Nullable Place setting,
    int jobs,
    int alsoUnderOld,
    List<String> users,
    List<Example> examples) {
  private static final int EXAMPLES = 10;

  /** One of the jobs. jobs.csv has them all. */
  public record Example(String job, String user, String detail) {}

  /** The worst kind first, and within it the most jobs. */
  static List<Cause> of(Rehearsal rehearsal, IntFunction<Optional<Setback>> setbacks) {
    Map<Setback, List<Integer>> byCause = new LinkedHashMap<>();
    for (int job = 0; job < rehearsal.jobs().size(); job++) {
      Setback own = setbacks.apply(job).orElse(null);
      if (own != null) {
        byCause
            .computeIfAbsent(
                new Setback(own.kind(), own.cause(), "", own.setting()), key -> new ArrayList<>())
            .add(job);
      }
    }
    return byCause.entrySet().stream()
        .map(group -> of(group.getKey(), group.getValue(), rehearsal, setbacks))
        .sorted(Comparator.comparing(Cause::kind).thenComparing(cause -> -cause.jobs()))
        .toList();
  }

  private static Cause of(
      Setback common,
      List<Integer> places,
      Rehearsal rehearsal,
      IntFunction<Optional<Setback>> setbacks) {
    List<LoggedJob> jobs = rehearsal.jobs();
    Map<String, Integer> byUser = new TreeMap<>();
    places.forEach(job -> byUser.merge(jobs.get(job).owner().user(), 1, Integer::sum));
    return new Cause(
        common.kind(),
        common.cause(),
        Place.of(common.setting()),
        places.size(),
        (int)
            places.stream()
                .filter(job -> rehearsal.old().outcomes().setback(job).isPresent())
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
                        setbacks.apply(job).orElseThrow().detail()))
            .toList());
  }
}
