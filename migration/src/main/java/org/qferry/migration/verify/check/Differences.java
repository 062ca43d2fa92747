package org.qferry.migration.verify.check;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.sites.convert.Conversion;

/** Gathers what the checks find. Many jobs that show one thing make one difference. */
public final class Differences {
  private static final int MOST_LINES = 3;
  private static final int MOST_NAMES_SHOWN = 10;

  private final SiteReading old;
  private final SiteReading slurm;
  private final Ledger conversion;
  private final Map<List<Object>, Difference> found = new LinkedHashMap<>();
  private final Map<List<Object>, Set<String>> users = new HashMap<>();
  private final Set<String> untried = new LinkedHashSet<>();

  /**
   * What a check has seen.
   *
   * @param rules the old settings that decide the old outcome
   * @param job absent if it takes none to show
   */
  public record Sighting(
      Difference.Area area,
      String subject,
      List<Origin> rules,
      Optional<Example> job,
      String oldOutcome,
      String slurmOutcome,
      List<Citation> slurmLines) {}

  /** One job, or several together, as they would be typed. */
  public record Example(String user, String text) {}

  /**
   * @param slurm the files of the live Slurm, for their lines
   */
  public Differences(SiteReading old, SiteReading slurm) {
    this.old = old;
    this.slurm = slurm;
    conversion = Conversion.of(old).ledger();
  }

  public void add(Sighting seen) {
    add(
        seen,
        switch (seen.area()) {
          case NODES -> Outcome.NODES;
          case ADMISSION, ROUTES -> Outcome.ADMISSION;
          case DEFAULTS -> Outcome.DEFAULTS;
          case PLACEMENT -> Outcome.PLACEMENT;
          case LIMITS -> Outcome.LIMITS;
          default -> Outcome.OTHER;
        });
  }

  /** A warning of one outcome is no excuse for a difference in another. */
  public void add(Sighting seen, Outcome outcome) {
    List<Origin> rules = new ArrayList<>(seen.rules());
    rules.sort(Comparator.comparing(rule -> announcement(rule, outcome).isEmpty()));
    List<Citation> lines =
        rules.stream()
            .flatMap(rule -> Citation.of(rule, old).stream())
            .distinct()
            .limit(MOST_LINES)
            .toList();
    List<Object> kind = List.of(seen.area(), lines, seen.slurmOutcome());
    found.putIfAbsent(
        kind,
        new Difference(
            seen.area(),
            seen.subject(),
            lines,
            seen.job().map(Example::text).orElse(""),
            seen.oldOutcome(),
            seen.slurmOutcome(),
            seen.slurmLines().stream().distinct().limit(MOST_LINES).toList(),
            List.of(),
            rules.stream().findFirst().flatMap(rule -> announcement(rule, outcome))));
    Set<String> shownBy = users.computeIfAbsent(kind, unused -> new TreeSet<>());
    seen.job().ifPresent(job -> shownBy.add(job.user()));
  }

  private Optional<String> announcement(Origin rule, Outcome outcome) {
    return Optional.of(rule)
        .filter(Span.class::isInstance)
        .map(place -> conversion.verdict(new Written("", "", "", "", (Span) place)))
        .filter(verdict -> verdict.changes().contains(outcome))
        .map(verdict -> verdict.fate().words() + ": " + verdict.text());
  }

  /** Says what this run cannot vouch for. */
  public void untried(String what) {
    untried.add(what);
  }

  /** The same, of the things named, if there are any. */
  public void untried(String what, Stream<String> names) {
    List<String> all = names.toList();
    if (!all.isEmpty()) {
      untried(
          all.stream()
              .limit(MOST_NAMES_SHOWN)
              .collect(
                  joining(
                      ", ",
                      what + ": ",
                      all.size() > MOST_NAMES_SHOWN
                          ? " and " + (all.size() - MOST_NAMES_SHOWN) + " more."
                          : ".")));
    }
  }

  public List<String> untried() {
    return List.copyOf(untried);
  }

  /** How many settings convert warns of. */
  public long settingsAnnounced() {
    return conversion.settings().stream()
        .map(it -> conversion.verdict(it).fate())
        .filter(fate -> fate == Fate.APPROXIMATED || fate == Fate.DROPPED)
        .count();
  }

  /** Those that nobody announced come first. */
  public List<Difference> all() {
    List<Difference> all = new ArrayList<>();
    found.forEach(
        (kind, it) ->
            all.add(
                new Difference(
                    it.area(),
                    it.subject(),
                    it.oldLines(),
                    it.job(),
                    it.oldOutcome(),
                    it.slurmOutcome(),
                    it.slurmLines(),
                    List.copyOf(users.getOrDefault(kind, Set.of())),
                    it.announcement())));
    all.sort(
        Comparator.comparing((Difference it) -> it.announcement().isPresent())
            .thenComparing(Difference::area));
    return all;
  }

  /** The live Slurm as its files have it, job_submit.lua's table included. */
  Site slurmFiles() {
    return slurm.site();
  }

  /** The lines of a partition's settings of some kind, and then its own. */
  public List<Citation> ofPartition(String name, Function<Queue, Stream<Origin>> settings) {
    return cited(
        slurm.site().queue(name).stream()
            .flatMap(queue -> Stream.concat(settings.apply(queue), Stream.of(queue.origin()))),
        "PartitionName=" + name);
  }

  public List<Citation> ofNode(String name) {
    return cited(slurm.site().node(name).stream().map(Node::origin), "NodeName=" + name);
  }

  /** The line that sets a key of slurm.conf, or of a reservation. */
  public List<Citation> ofSetting(String key) {
    return cited(
        slurm.ledger().settings().stream()
            .filter(it -> it.name().equalsIgnoreCase(key))
            .map(Written::place),
        key + "=");
  }

  private List<Citation> cited(Stream<? extends Origin> origins, String lacking) {
    List<Citation> lines = origins.flatMap(origin -> Citation.of(origin, slurm).stream()).toList();
    return lines.isEmpty() ? List.of(new Citation("slurm.conf", "has no line " + lacking)) : lines;
  }
}
