package org.qferry.migration.adoption;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.time.LocalDate;
import java.time.Period;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.cluster.usage.Usage;
import org.qferry.model.text.English;
import org.qferry.scripts.commands.Counterparts;

/**
 * The use of the old commands over some weeks, summed up in each way that the reports show.
 *
 * @param usages oldest first
 * @param servers those that counted them
 */
public record Adoption(List<Usage> usages, LocalDate thisWeek, Set<String> servers) {
  private static final Set<String> SUBMITTING = Set.of("qsub", "bsub");

  /**
   * The calls of one week, user or command.
   *
   * @param commands the most used first
   * @param lastWeek absent if there were no calls
   */
  public record Sum(
      String name,
      long users,
      long submitters,
      long calls,
      long submissions,
      List<String> commands,
      Optional<LocalDate> lastWeek) {
    public String last() {
      return lastWeek.map(LocalDate::toString).orElse("");
    }
  }

  /** One user's script, with its latest verdict. */
  public record Script(
      String user, String name, long sent, LocalDate lastWeek, String verdict, String reason) {}

  /** From the first with a call up to this one, also those with none. */
  public List<Sum> weeks() {
    Map<LocalDate, List<Usage>> byWeek = calls().collect(groupingBy(it -> it.key().week()));
    LocalDate first = byWeek.keySet().stream().min(Comparator.naturalOrder()).orElse(thisWeek);
    return first
        .datesUntil(thisWeek.plusDays(1), Period.ofWeeks(1))
        .map(week -> sum(week.toString(), byWeek.getOrDefault(week, List.of())))
        .toList();
  }

  public List<Sum> users() {
    return sums(Usage.Key::user);
  }

  public List<Sum> commands() {
    return sums(Usage.Key::command);
  }

  /** The latest first, and of those the busiest. */
  private List<Sum> sums(Function<Usage.Key, String> by) {
    return calls().collect(groupingBy(it -> by.apply(it.key()))).entrySet().stream()
        .map(group -> sum(group.getKey(), group.getValue()))
        .sorted(
            Comparator.comparing(Sum::last)
                .thenComparingLong(Sum::calls)
                .reversed()
                .thenComparing(Sum::name))
        .toList();
  }

  private Stream<Usage> calls() {
    return usages.stream().filter(usage -> !usage.isOfScript());
  }

  private static Sum sum(String name, List<Usage> calls) {
    List<Usage> submissions =
        calls.stream().filter(it -> SUBMITTING.contains(it.key().command())).toList();
    Map<String, Long> byCommand = new TreeMap<>();
    calls.forEach(it -> byCommand.merge(it.key().command(), it.calls(), Long::sum));
    return new Sum(
        name,
        calls.stream().map(it -> it.key().user()).distinct().count(),
        submissions.stream().map(it -> it.key().user()).distinct().count(),
        calls.stream().mapToLong(Usage::calls).sum(),
        submissions.stream().mapToLong(Usage::calls).sum(),
        byCommand.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList(),
        calls.stream().map(it -> it.key().week()).max(Comparator.naturalOrder()));
  }

  /** The latest first, and of those the most sent. */
  public List<Script> scripts() {
    Map<List<String>, Usage> total = new LinkedHashMap<>();
    Map<List<String>, LocalDate> last = new HashMap<>();
    for (Usage usage : usages) {
      if (usage.isOfScript()) {
        List<String> key = List.of(usage.key().user(), usage.key().script());
        total.merge(key, usage, Usage::plus);
        last.put(key, usage.key().week());
      }
    }
    return total.entrySet().stream()
        .map(
            script ->
                new Script(
                    script.getKey().get(0),
                    script.getKey().get(1),
                    script.getValue().calls(),
                    requireNonNull(last.get(script.getKey())),
                    verdictOf(script.getValue()),
                    script.getValue().reason()))
        .sorted(Comparator.comparing(Script::lastWeek).thenComparingLong(Script::sent).reversed())
        .toList();
  }

  static String verdictOf(Usage usage) {
    return switch (usage.verdict()) {
      case "already_slurm" -> "already Slurm";
      case "", "skipped" -> usage.isOfScript() ? "not rated" : "";
      default -> usage.verdict();
    };
  }

  /** Each user's own part. */
  public Map<String, Adoption> byUser() {
    Map<String, Adoption> parts = new TreeMap<>();
    usages.stream()
        .collect(groupingBy(it -> it.key().user()))
        .forEach((user, own) -> parts.put(user, new Adoption(own, thisWeek, servers)));
    return parts;
  }

  /** This week is not over, so the last one counts too. */
  public String headline() {
    LocalDate since = thisWeek.minusWeeks(1);
    List<Sum> users = users();
    long current =
        users.stream().filter(user -> !user.lastWeek().orElseThrow().isBefore(since)).count();
    return users.isEmpty()
        ? "No use of the old commands is recorded."
        : current == 0
            ? "Nobody has used an old command since the week of " + users.get(0).last() + "."
            : "%s used an old command this week or last, of %d since %s."
                .formatted(English.counted(current, "user"), users.size(), weeks().get(0).name());
  }

  public static String inSlurm(String command) {
    return Counterparts.BY_NAME.getOrDefault(command, "");
  }
}
