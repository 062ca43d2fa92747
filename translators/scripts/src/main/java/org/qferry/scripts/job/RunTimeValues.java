package org.qferry.scripts.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/**
 * Deals with times, paths, indexes and dependencies that hold unknowns. The reader is given a
 * harmless value in place of each, and the Slurm option then gets the real one: as it stands where
 * Slurm writes it alike, and otherwise through a shell function.
 */
final class RunTimeValues {
  private static final Pattern WALLTIME = Pattern.compile("(?<=walltime=)[^,]+");
  private static final Pattern MEMORY = Pattern.compile("(?<=mem=)[^,:+]+");
  private static final Pattern DEPEND = Pattern.compile("(?<=depend=).+?(?=,\\w+=|$)");
  private static final Pattern INDEXES = Pattern.compile("(?<=\\[).*");
  private static final Pattern ITEM = Pattern.compile("[^,]+");
  private static final Pattern WHOLE = Pattern.compile("(?s).+");

  private interface Settling {
    String of(String value, GivenOption given) throws Uncertain;
  }

  private final Dialect dialect;
  private final List<GivenOption> options;
  private final Optional<Script> script;
  private final Optional<CallSite> submitter;
  private final PipelineFacts facts;
  private final Unknowns unknowns;
  private final Map<String, SbatchOption> real = new HashMap<>();

  /** By the stand-in for its megabytes, a size that has its unit with it. */
  private final Map<String, String> sizes = new HashMap<>();

  private final List<Diagnostic> findings = new ArrayList<>();

  RunTimeValues(
      Dialect dialect,
      List<GivenOption> options,
      Optional<Script> script,
      Optional<CallSite> submitter,
      PipelineFacts facts) {
    this.dialect = dialect;
    this.options = options;
    this.script = script;
    this.submitter = submitter;
    this.facts = facts;
    this.unknowns = facts.unknowns();
  }

  boolean hasTime() {
    return real.containsKey("--time");
  }

  List<GivenOption> settled() throws Uncertain {
    List<GivenOption> settled = new ArrayList<>();
    for (GivenOption given : options) {
      Uncertain.unless(
          !given.name().equals("-q") || !hides(given.text(), "@ "),
          "a variable may hold more than a queue's name");
      settled.add(
          switch (dialect) {
            case PBS -> ofQsub(given);
            case LSF -> ofBsub(given);
            case SLURM -> given;
          });
    }
    return settled;
  }

  private GivenOption ofQsub(GivenOption given) throws Uncertain {
    return switch (given.name()) {
      case "-l" ->
          settle(settle(withResourceNames(given), WALLTIME, this::walltime), MEMORY, this::memory);
      case "-W" -> settle(withResourceNames(given), DEPEND, this::pbsDependency);
      case "-t", "-J" -> settle(given, WHOLE, this::array);
      case "-o", "-e" -> settle(given, WHOLE, this::pbsOutput);
      case "-d", "-w" -> settle(given, WHOLE, this::directory);
      default -> given;
    };
  }

  private GivenOption withResourceNames(GivenOption given) throws Uncertain {
    return unknowns.occurIn(given.text())
        ? settle(given, ITEM, (item, any) -> facts.values().splitAtResourceName(item).orElse(item))
        : given;
  }

  private GivenOption ofBsub(GivenOption given) throws Uncertain {
    return switch (given.name()) {
      case "-W" -> settle(given, WHOLE, this::runLimit);
      case "-w" -> settle(given, WHOLE, this::lsfDependency);
      case "-J" -> {
        Uncertain.unless(!hides(given.text(), "["), "its name may make it an array");
        yield settle(given, INDEXES, this::array);
      }
      case "-o", "-oo", "-e", "-eo" -> settle(given, WHOLE, this::lsfOutput);
      case "-cwd", "-outdir" -> settle(given, WHOLE, this::directory);
      default -> given;
    };
  }

  private static GivenOption settle(GivenOption given, Pattern part, Settling settling)
      throws Uncertain {
    StringBuilder text = new StringBuilder();
    Matcher value = part.matcher(given.text());
    while (value.find()) {
      value.appendReplacement(text, Matcher.quoteReplacement(settling.of(value.group(), given)));
    }
    value.appendTail(text);
    return given.text().contentEquals(text)
        ? given
        : GivenOption.of(given.name(), text.toString(), given.origin());
  }

  /** Without what was found about the harmless values. */
  TranslatedJob withoutFindingsOfSamples(TranslatedJob job) {
    Predicate<Diagnostic> holds =
        finding -> !(finding.is(TranslateCode.OLD_JOB_ID) && real.containsKey("--dependency"));
    return job.with(
        job.options(),
        job.findings().stream().filter(holds).toList(),
        job.header().obstacles().stream().filter(holds).toList());
  }

  /** The job with the real values in its options. */
  TranslatedJob restored(TranslatedJob job) {
    List<SbatchOption> restored = new ArrayList<>();
    for (SbatchOption option : job.options()) {
      restored.add(
          real.getOrDefault(
              option.name(),
              new SbatchOption(
                  option.name(),
                  sizes.getOrDefault(option.value(), option.value()),
                  option.origin())));
    }

    Map<String, String> constants = new HashMap<>(job.constants());
    if (hasTime()) {
      constants.remove("PBS_WALLTIME");
    }
    return new TranslatedJob(job.reading(), job.header(), constants)
        .with(
            restored,
            Stream.concat(job.findings().stream(), findings.stream()).toList(),
            job.header().obstacles());
  }

  private String walltime(String time, GivenOption given) {
    if (!unknowns.occurIn(time)) {
      real.remove("--time");
      return time;
    }
    boolean isAlike = traced(time).allMatch(value -> value.matches("[^:]+:[^:]+:[^:]+"));
    give(
        "--time",
        isAlike ? time : converted(ShellFunction.WALLTIME_MINUTES, time, given),
        given.origin());
    return "60";
  }

  private String runLimit(String time, GivenOption given) {
    if (!unknowns.occurIn(time)) {
      return time;
    } else if (traced(time).allMatch(value -> value.matches("[^:]+:[^:]+"))) {
      give("--time", time + ":00", given.origin());
    } else {
      boolean isAlike = traced(time).allMatch(value -> value.matches("[0-9]+"));
      give(
          "--time",
          isAlike ? time : converted(ShellFunction.RUN_LIMIT_MINUTES, time, given),
          given.origin());
    }
    return "1";
  }

  /** Slurm reads a size with its unit as Torque does, unless it has to be divided. */
  private String memory(String size, GivenOption given) {
    if (unknowns.get(size).isEmpty()) {
      return size;
    }
    String megabytes = owner(size).call(ShellFunction.MEGABYTES, size);
    if (traced(size)
        .allMatch(
            value -> value.matches("(?i)[0-9]+[kmgt]b?") || unknowns.get(value).isPresent())) {
      sizes.put(megabytes + "M", size);
    }
    return megabytes + "mb";
  }

  private String array(String indexes, GivenOption given) {
    if (!unknowns.occurIn(indexes)) {
      return indexes;
    }
    give("--array", indexes.replace("]", ""), given.origin());
    return indexes.contains("]") ? "1-2]" : "1-2";
  }

  private String directory(String path, GivenOption given) throws Uncertain {
    Uncertain.unless(!hides(path, "%"), "a variable may hold a pattern for its directory");
    Uncertain.unless(
        !given.name().equals("-cwd")
            || submitter.isEmpty()
            || path.matches("/.*|.*%.*")
            || unknowns.occurIn(path)
            || facts.directories().contains(path),
        "nothing is seen to make its directory, which Slurm does not do");
    Matcher first = unknowns.pattern().matcher(path);
    if (!first.lookingAt() || owner(path).hasPlaceholders()) {
      return path;
    }
    return facts.values().isAbsolute(first.group())
        ? unknowns.absolute(first.group()) + path.substring(first.end())
        : unknowns.absolute(owner(path).call(ShellFunction.ABSOLUTE_PATH, raw(path)));
  }

  private String pbsOutput(String path, GivenOption given) throws Uncertain {
    Uncertain.unless(!hides(path, "$%~"), "a variable may hold a pattern for its output");
    if (path.endsWith("/") || !mayBeDirectory(path, given)) {
      return path;
    }
    String name = "%x." + given.name().charAt(1) + (has("-J") ? "%A.%a" : has("-t") ? "%A" : "%j");
    return chosen(path, given, ShellFunction.OUTPUT_FILE, name);
  }

  private String lsfOutput(String path, GivenOption given) throws Uncertain {
    if (!hides(path, "%") && !mayBeDirectory(path, given)) {
      return path;
    }
    boolean isArray =
        options.stream().anyMatch(each -> each.name().equals("-J") && each.text().contains("["));
    String name = (isArray ? "%A.%a" : "%j") + (given.name().startsWith("-o") ? ".out" : ".err");
    return chosen(path, given, ShellFunction.LSF_OUTPUT_FILE, name, isArray ? "%a" : "0");
  }

  /** Whether only a look at run time can tell. A name with a dot is taken for a file's. */
  private boolean mayBeDirectory(String path, GivenOption given) throws Uncertain {
    boolean isPlain =
        traced(path).noneMatch(value -> unknowns.occurIn(value) || value.matches("/.*|.*/"));
    boolean isCertain =
        (facts.directories().contains(path)
                && (!startsElsewhere() || facts.values().isAbsolute(path)))
            || path.startsWith("/dev/")
            || path.matches(".*[$~].*")
            || (isPlain && !facts.directories().mayContain(path));
    boolean canLook =
        unknowns.occurIn(path)
            ? !owner(path).hasPlaceholders()
            : submitter.isPresent() && given.origin() instanceof Origin.CommandLine;
    boolean isOpen =
        !isCertain && traced(path).anyMatch(value -> !value.matches(".*(\\.|%[JI])[^/]*"));
    Uncertain.unless(
        canLook || !isOpen || !isPlain || submitter.isEmpty(), "its output may go to a directory");
    return canLook && isOpen;
  }

  private String chosen(String path, GivenOption given, ShellFunction function, String... rest)
      throws Uncertain {
    Optional<String> start = Optional.empty();
    if (startsElsewhere() && !facts.values().isAbsolute(path)) {
      List<GivenOption> moves =
          options.stream().filter(option -> option.name().matches("-d|-cwd|-outdir")).toList();
      GivenOption move = moves.get(0);
      Uncertain.unless(
          moves.size() == 1
              && !move.name().equals("-outdir")
              && !move.text().matches(".*[%$~].*")
              && facts.directories().contains(move.text()),
          "its output may go to a directory under the one that it starts in");
      start = Optional.of(raw(move.text()));
    }
    String[] arguments =
        Stream.concat(Stream.of(raw(path)), Stream.of(rest)).toArray(String[]::new);
    return looker(given).callIn(start, function, arguments);
  }

  private String pbsDependency(String text, GivenOption given) throws Uncertain {
    if (!unknowns.occurIn(text) && given.origin() instanceof Span) {
      return text;
    }
    give(
        "--dependency",
        new RunTimeDependencies(facts).ofQsub(raw(text), looker(given)),
        given.origin());
    return "afterok:1";
  }

  private String lsfDependency(String text, GivenOption given) throws Uncertain {
    if (submitter.isEmpty() && !unknowns.occurIn(text)) {
      return text;
    }
    RunTimeDependencies dependencies = new RunTimeDependencies(facts);
    // Names are looked up as the job is submitted, so the call is the place for that.
    Optional<Script> caller =
        submitter
            .filter(
                call ->
                    call.makesScriptAtCall()
                        || !(given.origin() instanceof Span && unknowns.occurIn(text)))
            .map(CallSite::script);
    give(
        "--dependency",
        dependencies.ofBsub(raw(text), caller),
        caller.isPresent() ? new Origin.CommandLine(given.toString()) : given.origin());
    return "done(1)";
  }

  /** The script that is to work out an option's value: the one that writes the option. */
  private Script looker(GivenOption given) {
    return given.origin() instanceof Span
        ? script.flatMap(Script::maker).orElseGet(() -> owner(given.text()))
        : submitter.orElseThrow().script();
  }

  /** A template has no way to convert a value, so whoever fills it in is told. */
  private String converted(ShellFunction function, String value, GivenOption given) {
    if (owner(value).hasPlaceholders() && traced(value).allMatch(value::equals)) {
      findings.add(
          TranslateCode.PLACEHOLDER.warning(
              given.origin(),
              "Slurm reads " + value + " as minutes, minutes:seconds or hours:minutes:seconds"));
      return value;
    }
    return owner(value).call(function, raw(value));
  }

  private Script owner(String text) {
    return unknowns.innermostOwner(text);
  }

  private Stream<String> traced(String text) {
    return facts.values().of(text).stream();
  }

  /** Whether a variable in the text may bring one of these characters. */
  private boolean hides(String text, String characters) {
    return unknowns.in(text).stream()
        .flatMap(this::traced)
        .flatMapToInt(String::chars)
        .anyMatch(c -> characters.indexOf(c) >= 0);
  }

  private boolean startsElsewhere() {
    return has("-d") || has("-cwd") || has("-outdir");
  }

  private boolean has(String name) {
    return options.stream().anyMatch(option -> option.name().equals(name));
  }

  private void give(String option, String value, Origin origin) {
    real.put(option, new SbatchOption(option, value, origin));
  }

  private static String raw(String text) {
    return Bytes.of(text).raw();
  }
}
