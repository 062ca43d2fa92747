package org.qferry.scripts.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.job.VariableMeaning.ByArray;
import org.qferry.scripts.job.VariableMeaning.Given;
import org.qferry.scripts.job.VariableMeaning.Same;
import org.qferry.scripts.job.VariableMeaning.Unset;
import org.qferry.scripts.job.VariableMeaning.Value;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * The old variables of one script, in all the jobs that run it. One is renamed where Slurm has its
 * equal, and is defined if its name still stands afterwards, or stands in a program that the script
 * runs. One that differs from job to job comes from the calls.
 */
public final class JobVariables {
  /** Any variable that an old system may set, or the start of such a name. */
  public static final LinePattern NAME =
      LinePattern.of(
          "\\b(?:(?:PBS|LSB)_[A-Z0-9_]*+|LS_SUBCWD|NCPUS|TMPDIR)(?![a-z])",
          "PBS_",
          "LSB_",
          "LS_SUBCWD",
          "NCPUS",
          "TMPDIR");

  private static final Set<String> INDEXES =
      Set.of("PBS_ARRAYID", "PBS_ARRAY_INDEX", "LSB_JOBINDEX");
  private static final Set<String> COUNTING =
      Set.of(
          "PBS_NP",
          "PBS_NODEFILE",
          "LSB_HOSTS",
          "LSB_MCPU_HOSTS",
          "LSB_DJOB_HOSTFILE",
          "LSB_DJOB_NUMPROC",
          "LSB_MAX_NUM_PROCESSORS");
  private static final Map<String, String> NEEDS =
      Map.of(
          "LSB_HOSTS",
          "LSB_DJOB_HOSTFILE",
          "LSB_MCPU_HOSTS",
          "LSB_DJOB_HOSTFILE",
          "PBS_JOBFS",
          "TMPDIR");
  private static final Pattern CUT_AT_DOT = Pattern.compile("%%\\.\\*}|/\\.\\*/?}");
  private static final LinePattern SLURM_VARIABLE = LinePattern.of("\\bSLURM_", "SLURM_");
  private static final LinePattern SETTER =
      LinePattern.of("\\b(?:unsetenv|unset)[ \t]+(\\w++)|\\{(\\w++):?=", "unset", "{PBS", "{LS");

  private final Script script;

  /** Whoever runs it as a plain script may give it these. */
  private final Set<String> setByRunner;

  private final TranslateOptions choices;
  private final OldVariables alone;
  private final List<OldVariables> jobs = new ArrayList<>();
  private final Map<String, List<Range>> mentions = new LinkedHashMap<>();
  private final Set<Range> live;
  private final Set<String> setByScript = new HashSet<>();

  /** Those that are defined whether or not the script's text has them. */
  private final Set<String> wanted = new TreeSet<>();

  private final Map<String, VariableMeaning> meanings = new LinkedHashMap<>();
  private final List<Diagnostic> findings = new ArrayList<>();
  private final List<Diagnostic> obstacles = new ArrayList<>();

  /**
   * @param alone the script with no options, for those who submit it by hand
   * @param submitted the jobs of the pipeline's calls
   */
  JobVariables(
      Script script,
      TranslatedJob alone,
      List<TranslatedJob> submitted,
      Surroundings around,
      TranslateOptions choices) {
    this.script = script;
    this.choices = choices;
    this.live = new HashSet<>(script.syntax().variables());
    Predicate<String> isOwn =
        Profiles.of(alone.request()).names().variables().asMatchPredicate().or("TMPDIR"::equals);
    script
        .find(NAME)
        .filter(place -> live.contains(place) || !around.innerScripts().test(place.start()))
        .filter(place -> isOwn.test(place.in(script.raw())))
        .forEach(
            place ->
                mentions
                    .computeIfAbsent(place.in(script.raw()), any -> new ArrayList<>())
                    .add(place));
    around.readByOthers().stream().filter(isOwn).forEach(wanted::add);
    this.setByRunner = around.isRunDirectly() ? around.readByOthers() : Set.of();
    script.syntax().assignments().forEach(each -> setByScript.add(each.name()));
    if (!mentions.isEmpty()) {
      SETTER
          .in(script.raw())
          .forEach(set -> setByScript.add(Objects.toString(set.group(1), set.group(2))));
    }
    this.alone = new OldVariables(alone, alone.isArray(), choices);
    submitted.forEach(job -> jobs.add(new OldVariables(job, job.isArray(), choices)));
    if (submitted.isEmpty()) {
      jobs.add(this.alone);
      // A script that reads an index may be made an array by its command line.
      if (!alone.isArray() && used().anyMatch(INDEXES::contains)) {
        jobs.add(new OldVariables(alone, true, choices));
      }
    }
    if (choices.keepBody()) {
      // An MPI built for Torque takes PBS_ENVIRONMENT for a sign to start its ranks through it.
      jobs.get(0).all().keySet().stream()
          .filter(isOwn)
          .filter(
              name ->
                  !name.equals("PBS_ENVIRONMENT")
                      && (!name.equals("PBS_GPUFILE") || alone.header().has("--gres")))
          .forEach(wanted::add);
    }
    // OpenMP reads it unasked.
    if (jobs.get(0).all().containsKey("OMP_NUM_THREADS") && script.language().isShell()) {
      wanted.add("OMP_NUM_THREADS");
    }
    used().flatMap(name -> Stream.ofNullable(NEEDS.get(name))).toList().forEach(wanted::add);
    used().forEach(this::settle);
    warnOfDifferences();
  }

  private Stream<String> used() {
    return Stream.concat(mentions.keySet().stream(), wanted.stream()).distinct();
  }

  List<Diagnostic> findings() {
    return findings;
  }

  List<Diagnostic> obstacles() {
    return obstacles;
  }

  /**
   * Whether the script will ask Slurm how many tasks it has, which Slurm tells only if it was told.
   */
  boolean countsTasks() {
    return used().anyMatch(COUNTING::contains);
  }

  boolean readsArrayVariables() {
    return meanings.values().stream().anyMatch(ByArray.class::isInstance)
        || script.raw().contains("SLURM_ARRAY");
  }

  /** Has the variable defined, though the script does not name it. */
  void require(String name) {
    wanted.add(name);
    settle(name);
  }

  private void settle(String name) {
    if (name.endsWith("_") && !setByScript.contains(name)) {
      obstacle(
          TranslateCode.VARIABLE_NOT_TRANSLATED,
          name,
          "which " + name + " variables the job reads is known only when it runs");
      return;
    }
    if (jobs.stream().anyMatch(job -> !job.all().containsKey(name))) {
      boolean isRead = mentions.getOrDefault(name, List.of()).stream().anyMatch(live::contains);
      if (!setByScript.contains(name)
          && (isRead || (wanted.contains(name) && !name.equals("TMPDIR")))) {
        obstacle(
            TranslateCode.VARIABLE_NOT_TRANSLATED,
            name,
            "Slurm has no equal for " + name + ", so it will be unset");
      }
      return;
    }
    Optional<VariableMeaning> outside = shared(name, job -> !job.isArray());
    Optional<VariableMeaning> inside = shared(name, OldVariables::isArray);
    VariableMeaning meaning =
        shared(name, job -> true)
            .or(() -> outside.flatMap(plain -> inside.map(element -> new ByArray(plain, element))))
            .orElseGet(() -> new Given(fallback(name)));
    meanings.put(name, meaning);
    if (!script.language().isShell() && !(meaning instanceof Unset)) {
      obstacle(
          TranslateCode.VARIABLE_NOT_TRANSLATED,
          name,
          name + " is not set under Slurm, and only shell scripts are rewritten");
      Optional<String> remedy =
          equal(meaning)
              .map(other -> "Read " + other + " instead.")
              .or(
                  () ->
                      Optional.of("Read SLURM_JOB_ID, which is the bare number.")
                          .filter(any -> name.endsWith("JOBID")));
      remedy.ifPresent(
          advice -> findings.add(findings.remove(findings.size() - 1).withRemedy(advice)));
    }
  }

  /** The one meaning that it has in all of these jobs, if the script can be told it. */
  private Optional<VariableMeaning> shared(String name, Predicate<OldVariables> which) {
    List<VariableMeaning> all =
        jobs.stream().filter(which).map(job -> meaningIn(job, name)).distinct().toList();
    if (all.stream().allMatch(Unset.class::isInstance) && all.contains(new Unset(true))) {
      return Optional.of(new Unset(true));
    }
    return all.stream()
        .findFirst()
        .filter(only -> all.size() == 1 && script.canHold(only.toString()));
  }

  /** What the script takes if it is submitted by hand. */
  private VariableMeaning fallback(String name) {
    VariableMeaning own = meaningIn(alone, name);
    boolean isAlwaysSet = jobs.stream().noneMatch(job -> meaningIn(job, name) instanceof Unset);
    return isAlwaysSet
            && (own instanceof Same || own instanceof Value)
            && script.canHold(own.toString())
        ? own
        : new Unset(false);
  }

  private static VariableMeaning meaningIn(OldVariables job, String name) {
    return job.all().getOrDefault(name, new Unset(false));
  }

  /** The variables that a call must give this job, by name. */
  Map<String, String> givenBy(Script caller, TranslatedJob submitted) throws Uncertain {
    OldVariables job = new OldVariables(submitted, submitted.isArray(), choices);
    Map<String, String> given = new TreeMap<>();
    for (Map.Entry<String, VariableMeaning> each : meanings.entrySet()) {
      VariableMeaning own = meaningIn(job, each.getKey());
      // A job that gets its submitter's variables may get this one from the job before it.
      if (each.getValue() instanceof Given from
          && !(own instanceof Unset || own.equals(from))
          && (submitted.exportsAll() || !own.equals(from.otherwise()))) {
        given.put(
            each.getKey(),
            job.valueAtCall(each.getKey(), caller)
                .orElseThrow(
                    () ->
                        new Uncertain(each.getKey() + " differs between the jobs of its script")));
      }
    }
    return given;
  }

  /** Must come before anything copies stretches of the script. */
  void rename() {
    if (choices.keepBody() || !script.language().isShell()) {
      return;
    }
    mentions.forEach(
        (name, places) -> {
          // A script that sets a variable itself must not come to set Slurm's.
          if (meanings.containsKey(name)
              && !setByScript.contains(name)
              && !setByRunner.contains(name)) {
            places.stream().filter(live::contains).forEach(place -> rename(name, place));
          }
        });
  }

  private void rename(String name, Range place) {
    Matcher cut = CUT_AT_DOT.matcher(script.raw()).region(place.end(), script.raw().length());
    Optional<String> other = equal(requireNonNull(meanings.get(name)));
    if (other.isPresent()) {
      script.edits().replace(place.start(), place.end(), other.get());
    } else if (name.equals("PBS_JOBID")
        && jobs.stream().noneMatch(OldVariables::isArray)
        && script.raw().startsWith("${", place.start() - 2)
        && cut.lookingAt()) {
      script.edits().replace(place.start(), cut.end(), "SLURM_JOB_ID}");
    }
  }

  private static Optional<String> equal(VariableMeaning meaning) {
    if (meaning instanceof ByArray either && either.outside() instanceof Unset) {
      return equal(either.inside());
    }
    return meaning instanceof Same same ? Optional.of(same.name()) : Optional.empty();
  }

  /** For those that are still needed, now that the script's text has its edits. */
  List<String> definitions() {
    if (!script.language().isShell() || meanings.isEmpty()) {
      return List.of();
    }
    // A call may have been rewritten without it.
    String edited = script.edits().result();
    Set<String> standing = NAME.in(edited).map(MatchResult::group).collect(Collectors.toSet());
    Definitions definitions = new Definitions(script.language());
    List<String> lines = new ArrayList<>();
    for (String name : jobs.get(0).all().keySet()) {
      VariableMeaning meaning = meanings.get(name);
      if (meaning != null
          && (wanted.contains(name) || (standing.contains(name) && !isRenamedEverywhere(name)))) {
        lines.addAll(definitions.of(name, meaning));
      }
    }
    definitions.cleanUp().ifPresent(lines::add);
    return lines;
  }

  private boolean isRenamedEverywhere(String name) {
    return mentions.getOrDefault(name, List.of()).stream()
        .noneMatch(place -> script.edits().textOf(place.start(), place.end()).equals(name));
  }

  private void warnOfDifferences() {
    for (OldVariables each : jobs) {
      JobRequest request = each.job().request();
      boolean namesFile =
          Stream.of(Launch.STDOUT, Launch.STDERR)
              .flatMap(key -> request.get(key).stream())
              .anyMatch(
                  file ->
                      file.path()
                          .parts()
                          .contains(new PathTemplate.Gap(PathTemplate.Field.FULL_ID)));
      differs(
          "PBS_JOBID",
          namesFile && choices.site().isEmpty(),
          "has a server suffix here, and none in the name of the output file");
      differs(
          "PBS_GPUFILE",
          request.chunks().stream().mapToInt(Chunk::fewestNodes).sum() > 1,
          "lists only the first node's GPUs");
      differs("PBS_O_PATH", !each.job().exportsAll(), "is a login's PATH, and not the submitter's");
      differs(
          "LSB_JOBINDEX_END",
          request.get(Timing.ARRAY).filter(array -> array.ranges().size() > 1).isPresent(),
          "is the end of the whole array, and not of the element's own range");
    }
    script
        .find(SLURM_VARIABLE)
        .findFirst()
        .filter(use -> mentions.keySet().stream().anyMatch(name -> name.contains("_")))
        .ifPresent(
            use ->
                findings.add(
                    TranslateCode.PORTABLE_SCRIPT.warning(
                        script.source().span(use.start(), use.end()),
                        "the script also reads Slurm's variables; if it tells the systems apart by theirs, it will now find both")));
  }

  private void differs(String name, boolean applies, String how) {
    if (applies && (mentions.containsKey(name) || (wanted.contains(name) && !choices.keepBody()))) {
      obstacle(TranslateCode.APPROXIMATED, name, name + " " + how);
    }
  }

  private void obstacle(TranslateCode code, String name, String message) {
    Range place = mentions.getOrDefault(name, List.of(new Range(0, 0))).get(0);
    Diagnostic finding = code.warning(script.source().span(place.start(), place.end()), message);
    findings.add(finding);
    obstacles.add(finding);
  }
}
