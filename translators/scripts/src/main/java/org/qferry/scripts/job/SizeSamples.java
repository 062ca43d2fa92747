package org.qferry.scripts.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SetupStep;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/**
 * Works out how Slurm's counts and sizes follow from unknown ones. The job is translated with
 * several sets of numbers, and each number that varies is given the simplest formula that fits them
 * all. So the rules for sizes are written once, for known and unknown ones alike.
 */
final class SizeSamples {
  private static final Pattern SIZE_OPTION = Pattern.compile("qsub -[lL]|bsub -(n|nnodes|R|M|gpu)");

  /**
   * Large, small, and each a multiple of the next: a rule that rounds or divides treats them apart.
   */
  private static final List<List<Long>> SAMPLES =
      List.of(
          List.of(30_011L, 3_001L, 5_003L, 7_001L),
          List.of(7L, 11L, 13L, 17L),
          List.of(48L, 24L, 12L, 6L),
          List.of(3L, 20_011L, 2L, 5L));

  private static final Pattern NUMBER = Pattern.compile("[0-9]+");
  private static final Pattern SIZE = Pattern.compile("([0-9]+)([KMGT])");

  /**
   * The product of the first unknowns and a number, over that of the others and a number, rounded
   * up.
   */
  private record Ratio(List<Integer> above, long times, List<Integer> below, long over) {
    long at(List<Long> sample) {
      long divisor = product(below, over, sample);
      return (product(above, times, sample) + divisor - 1) / divisor;
    }

    private static long product(List<Integer> unknowns, long factor, List<Long> sample) {
      return unknowns.stream().mapToLong(sample::get).reduce(factor, (a, b) -> a * b);
    }

    int length() {
      return 2 * (above.size() + below.size()) + (times > 1 ? 1 : 0) + (over > 1 ? 1 : 0);
    }
  }

  private final String command;
  private final List<GivenOption> options;
  private final PipelineFacts facts;
  private final Unknowns unknowns;
  private final List<String> counts = new ArrayList<>();

  SizeSamples(Dialect dialect, List<GivenOption> options, PipelineFacts facts) throws Uncertain {
    this.command = Profiles.of(dialect).names().submitCommand();
    this.options = options;
    this.facts = facts;
    this.unknowns = facts.unknowns();
    for (GivenOption given : options) {
      for (String word : isSize(given) ? unknowns.in(given.text()) : List.<String>of()) {
        if (isCount(word, given) && !counts.contains(word)) {
          counts.add(word);
        }
      }
    }
    Uncertain.unless(
        counts.size() <= SAMPLES.get(0).size(), "too much of its size is known only when it runs");
  }

  private boolean isSize(GivenOption given) {
    return SIZE_OPTION.matcher(command + " " + given.name()).matches();
  }

  /** Otherwise it is a name, such as a host's or a feature's. */
  private boolean isCount(String word, GivenOption given) throws Uncertain {
    List<String> values = facts.values().of(word);
    if (values.stream()
        .allMatch(value -> value.matches("[A-Za-z][\\w.-]*") && !unknowns.occurIn(value))) {
      return false;
    }
    String before = given.text().substring(0, given.text().indexOf(word));
    boolean standsForNumber =
        before.matches(".*[=>(]\\s*")
            || (before.isEmpty() && given.name().matches("-(n|nnodes|M)"));
    Uncertain.unless(
        standsForNumber
            && values.stream()
                .allMatch(value -> unknowns.replace(value, any -> "").matches("[0-9]*")),
        word + " may hold more than a number");
    return true;
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  TranslatedJob fit(Function<List<GivenOption>, TranslatedJob> translation) throws Uncertain {
    if (isEmpty()) {
      return translation.apply(options);
    }
    List<TranslatedJob> jobs = SAMPLES.stream().map(this::optionsAt).map(translation).toList();
    TranslatedJob first = jobs.get(0);
    List<Diagnostic> obstacles = named(jobs, job -> job.header().obstacles());
    if (!obstacles.isEmpty()) {
      throw new Uncertain(obstacles.get(0).message());
    }
    String cause = "how its size is asked for depends on " + String.join(" and ", counts);
    Uncertain.unless(
        jobs.stream()
                    .map(job -> job.options().stream().map(SbatchOption::name).toList())
                    .distinct()
                    .count()
                == 1
            && jobs.stream()
                    .map(job -> job.header().setup().stream().map(SetupStep::lines).toList())
                    .distinct()
                    .count()
                == 1,
        cause);
    List<SbatchOption> fitted = new ArrayList<>();
    for (SbatchOption option : first.options()) {
      int at = fitted.size();
      List<String> values = jobs.stream().map(job -> job.options().get(at).value()).toList();
      Optional<String> value = option.name().matches("--(mem.*|tmp)") ? size(values) : text(values);
      fitted.add(
          new SbatchOption(
              option.name(), value.orElseThrow(() -> new Uncertain(cause)), option.origin()));
    }
    Map<String, String> constants = new HashMap<>();
    for (String name : first.constants().keySet()) {
      text(jobs.stream().map(job -> job.constants().getOrDefault(name, "")).toList())
          .ifPresent(value -> constants.put(name, value));
    }
    return new TranslatedJob(first.reading(), first.header(), constants)
        .with(fitted, named(jobs, TranslatedJob::findings), List.of());
  }

  private List<GivenOption> optionsAt(List<Long> sample) {
    UnaryOperator<String> number =
        word -> counts.contains(word) ? sample.get(counts.indexOf(word)).toString() : word;
    return options.stream()
        .map(
            given ->
                isSize(given)
                    ? GivenOption.of(
                        given.name(), unknowns.replace(given.text(), number), given.origin())
                    : given)
        .toList();
  }

  /** One finding of each kind, which names the unknowns and not the first sample's numbers. */
  private List<Diagnostic> named(
      List<TranslatedJob> jobs, Function<TranslatedJob, List<Diagnostic>> some) {
    Map<String, Diagnostic> byKind = new LinkedHashMap<>();
    for (Diagnostic finding : jobs.stream().flatMap(job -> some.apply(job).stream()).toList()) {
      String message = finding.message();
      for (int i = 0; i < counts.size(); i++) {
        message = message.replace(SAMPLES.get(0).get(i).toString(), counts.get(i));
      }
      byKind.putIfAbsent(
          finding.code() + finding.message().replaceFirst("(?s)[0-9;].*", ""),
          new Diagnostic(
              finding.code(), finding.severity(), finding.place(), message, finding.remedy()));
    }
    return List.copyOf(byKind.values());
  }

  private Optional<String> size(List<String> values) {
    List<Long> megabytes = new ArrayList<>();
    for (String value : values) {
      Matcher size = SIZE.matcher(value);
      if (!size.matches() || values.stream().allMatch(value::equals)) {
        return text(values);
      }
      megabytes.add(
          ((Long.parseLong(size.group(1)) << (10 * "KMGT".indexOf(size.group(2)))) + 1023) >> 10);
    }
    return ratio(megabytes)
        .map(
            ratio ->
                ratio.times == 1024 && ratio.length() == 3
                    ? counts.get(ratio.above.get(0)) + "G"
                    : written(ratio) + "M");
  }

  /** A text that comes to each of these, with formulas for the numbers in which they differ. */
  private Optional<String> text(List<String> values) {
    if (values.stream().map(value -> NUMBER.matcher(value).replaceAll("0")).distinct().count()
        > 1) {
      return Optional.empty();
    }
    List<Matcher> numbers = values.stream().map(NUMBER::matcher).toList();
    StringBuilder text = new StringBuilder();
    while (numbers.stream().filter(Matcher::find).count() > 0) {
      List<String> found = numbers.stream().map(Matcher::group).toList();
      Optional<String> formula =
          found.stream().distinct().count() == 1
              ? Optional.of(found.get(0))
              : ratio(found.stream().map(Long::valueOf).toList()).map(this::written);
      if (formula.isEmpty()) {
        return Optional.empty();
      }
      numbers.get(0).appendReplacement(text, formula.get());
    }
    return Optional.of(numbers.get(0).appendTail(text).toString());
  }

  private Optional<Ratio> ratio(List<Long> results) {
    Set<Long> factors = new TreeSet<>(Set.of(1L, 1024L));
    List<Long> written =
        options.stream()
            .filter(this::isSize)
            .flatMap(given -> NUMBER.matcher(unknowns.replace(given.text(), any -> "1")).results())
            .filter(number -> number.group().matches("[1-9][0-9]{0,6}"))
            .map(number -> Long.valueOf(number.group()))
            .distinct()
            .limit(8)
            .toList();
    written.forEach(
        a ->
            Stream.concat(written.stream(), Stream.of(1L, 1024L)).forEach(b -> factors.add(a * b)));
    List<Ratio> candidates = new ArrayList<>();
    // Each unknown is absent, above or below: a digit in base 3.
    for (int choice = 1; choice < Math.pow(3, counts.size()); choice++) {
      List<List<Integer>> sides = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (int i = 0, rest = choice; i < counts.size(); i++, rest /= 3) {
        sides.get(rest % 3).add(i);
      }
      for (long factor : factors) {
        candidates.add(new Ratio(sides.get(1), factor, sides.get(2), 1));
        candidates.add(new Ratio(sides.get(1), 1, sides.get(2), factor));
        candidates.add(new Ratio(sides.get(1), 1024, sides.get(2), factor));
      }
    }
    return candidates.stream()
        .filter(ratio -> SAMPLES.stream().map(ratio::at).toList().equals(results))
        .min(Comparator.comparingInt(Ratio::length));
  }

  /** A stand-in for the shell's arithmetic. */
  private String written(Ratio ratio) {
    String above = product(ratio.above, ratio.times);
    String below = product(ratio.below, ratio.over);
    if (below.equals("1") && counts.contains(above)) {
      return above;
    }
    String formula =
        below.equals("1")
            ? above
            : "(%s + %s - 1) / %s"
                .formatted(above, below, below.contains(" ") ? "(" + below + ")" : below);
    Script owner = unknowns.innermostOwner(formula);
    return unknowns.added(
        owner,
        "$((" + formula + "))",
        () -> {
          Uncertain.unless(
              owner.language() != Language.CSH && !owner.hasPlaceholders(),
              "its size must be worked out as it runs, which only sh can do in a word");
          return "$((" + owner.words(formula) + "))";
        });
  }

  private String product(List<Integer> which, long factor) {
    return Stream.concat(
            which.stream().map(counts::get),
            Stream.of(Long.toString(factor)).filter(any -> factor > 1 || which.isEmpty()))
        .collect(joining(" * "));
  }
}
