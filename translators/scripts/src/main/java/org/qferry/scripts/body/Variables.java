package org.qferry.scripts.body;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.source.Span;
import org.qferry.scripts.body.OldVariables.Listing;
import org.qferry.scripts.body.OldVariables.Meaning;
import org.qferry.scripts.body.OldVariables.Same;
import org.qferry.scripts.body.OldVariables.Value;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;
import org.qferry.scripts.shell.ShellSyntax.Range;

/**
 * Renames an old variable where Slurm has its equal, and defines it wherever its name still stands
 * afterwards: in single quotes, say, that another shell will expand.
 */
public final class Variables {
  private static final Pattern INDEX = Pattern.compile("PBS_ARRAYID|PBS_ARRAY_INDEX|LSB_JOBINDEX");
  private static final Pattern SETTER =
      Pattern.compile("(?:\\b(?:setenv|unsetenv|set|unset|read|for)|@)[ \t]+\\z");
  private static final Pattern ASSIGNER =
      Pattern.compile(
          "(?:[\n;&|({)]|\\b(?:export|local|readonly|declare|typeset|env|set|then|else|do|let)| -\\w+)[ \t]*\\z");
  private static final Pattern CUT_AT_DOT = Pattern.compile("%%\\.\\*}|/\\.\\*/?}");
  private static final Set<String> COUNTING =
      Set.of(
          "PBS_NP",
          "PBS_NODEFILE",
          "LSB_HOSTS",
          "LSB_MCPU_HOSTS",
          "LSB_DJOB_HOSTFILE",
          "LSB_DJOB_NUMPROC",
          "LSB_MAX_NUM_PROCESSORS");
  private static final int LONGEST_SETTER = 80;

  private final Body body;
  private final SbatchHeader job;
  private final TranslateOptions choices;
  private final Map<String, List<Range>> mentions = new LinkedHashMap<>();
  private final Set<Range> live;
  private final Set<Range> renamed = new HashSet<>();
  private final Map<String, Meaning> meanings;

  public Variables(Body body, SbatchHeader job, TranslateOptions choices) {
    this.body = body;
    this.job = job;
    this.choices = choices;
    this.live = new HashSet<>(body.syntax.variables());
    for (Range mention :
        body.words(Profiles.of(job.request()).names().variables().asMatchPredicate())) {
      mentions.computeIfAbsent(body.text(mention), name -> new ArrayList<>()).add(mention);
    }
    boolean mayBeArray = mentions.keySet().stream().anyMatch(name -> INDEX.matcher(name).matches());
    this.meanings =
        mentions.isEmpty() && !choices.keepBody()
            ? Map.of()
            : new OldVariables(job, choices, mayBeArray).all();
  }

  /** The first live use of a variable that either old system sets. */
  public static Optional<Span> firstUse(Body body) {
    return body.syntax.variables().stream()
        .filter(name -> body.text(name).matches("(PBS|LSB)_[A-Z_]+|LS_SUBCWD"))
        .findFirst()
        .map(body::place);
  }

  /** The first pass, which must come before anything copies stretches of the body. */
  public void rename() {
    if (choices.keepBody() || !body.language.isShell()) {
      return;
    }
    mentions.forEach(
        (name, places) -> {
          Meaning meaning = meanings.get(name);
          if (meaning != null && !isSet(places)) {
            places.stream()
                .filter(place -> live.contains(place) && rename(name, meaning, place))
                .forEach(renamed::add);
          }
        });
  }

  /**
   * The second pass: the lines that define what is left.
   *
   * @param nested what these mention is their own affair, unless this script's shell expands it
   */
  public List<String> definitions(NestedScripts nested) {
    if (!body.language.isShell()) {
      reportUses();
      return List.of();
    }
    Set<String> wanted = new HashSet<>();
    mentions.forEach(
        (name, places) -> {
          if (!meanings.containsKey(name)) {
            reportUnknown(name, places);
          } else if (places.stream()
              .anyMatch(
                  place ->
                      live.contains(place)
                          ? !renamed.contains(place)
                          : !nested.isTranslated(place.start()))) {
            wanted.add(name);
          }
        });
    if (choices.keepBody()) {
      // An MPI built for Torque takes PBS_ENVIRONMENT for a sign that it should start its ranks
      // through it.
      meanings.keySet().stream()
          .filter(
              name ->
                  !name.equals("PBS_ENVIRONMENT")
                      && (!name.equals("PBS_GPUFILE") || job.has("--gres")))
          .forEach(wanted::add);
    }
    warnOfDifferences(wanted);
    return definitions(wanted);
  }

  /**
   * Whether the script will ask Slurm how many tasks it has, which Slurm tells only if it was told.
   */
  public boolean countsTasks() {
    return choices.keepBody() || mentions.keySet().stream().anyMatch(COUNTING::contains);
  }

  private boolean rename(String name, Meaning meaning, Range place) {
    String raw = body.script.raw();
    if (meaning instanceof Same same) {
      body.edits.replace(place.start(), place.end(), same.name());
      return true;
    }
    Matcher cut = CUT_AT_DOT.matcher(raw).region(place.end(), raw.length());
    if (name.equals("PBS_JOBID")
        && !job.request().has(Timing.ARRAY)
        && raw.startsWith("${", place.start() - 2)
        && cut.lookingAt()) {
      body.edits.replace(place.start(), cut.end(), "SLURM_JOB_ID}");
      return true;
    }
    return false;
  }

  /** A script that sets a variable itself must not come to set Slurm's. */
  private boolean isSet(List<Range> places) {
    String raw = body.script.raw();
    for (Range place : places) {
      Pattern setter = raw.startsWith("=", place.end()) ? ASSIGNER : SETTER;
      Matcher before =
          setter.matcher(raw).region(Math.max(0, place.start() - LONGEST_SETTER), place.start());
      if ((!live.contains(place) && before.find()) || raw.startsWith(":=", place.end())) {
        return true;
      }
    }
    return false;
  }

  private List<String> definitions(Set<String> wanted) {
    for (String name : List.copyOf(wanted)) {
      if (meanings.get(name) instanceof Value value) {
        value.needs().ifPresent(wanted::add);
      }
    }
    List<String> lines = new ArrayList<>();
    List<String> files = new ArrayList<>();
    meanings.forEach(
        (name, meaning) -> {
          if (!wanted.contains(name)) {
            return;
          } else if (meaning instanceof Listing listing) {
            lines.add(export(name, "\"$(mktemp)\""));
            lines.add(listing.command() + " >> \"$" + name + "\"");
            files.add("\"$" + name + "\"");
          } else if (meaning instanceof Same same) {
            lines.add(
                export(
                    name,
                    same.name().contains("ARRAY") && !job.request().has(Timing.ARRAY)
                        ? "\"${" + same.name() + ":-}\""
                        : Quoting.variable(same.name())));
          } else {
            lines.add(export(name, ((Value) meaning).word()));
          }
        });
    if (!files.isEmpty() && body.language != Language.CSH) {
      lines.add("trap 'rm -f " + String.join(" ", files) + "' EXIT");
    }
    return lines;
  }

  private String export(String name, String word) {
    if (body.language != Language.CSH) {
      return "export " + name + "=" + word;
    }
    String csh =
        word.replaceFirst("^\"\\$\\{(\\w+):-(.*)}\"$", "\"`printenv $1 || echo $2`\"")
            .replaceFirst("^\"\\$\\((.*)\\)( ?)\"$", "\"`$1`$2\"");
    return "setenv " + name + " " + csh;
  }

  private void reportUnknown(String name, List<Range> places) {
    if (!isSet(places) && !name.equals("NCPUS")) {
      places.stream()
          .filter(live::contains)
          .findFirst()
          .ifPresent(
              place ->
                  body.report(
                      TranslateCode.VARIABLE_NOT_TRANSLATED.warning(
                          body.place(place),
                          "Slurm has no equal for " + name + ", so it will be unset")));
    }
  }

  private void reportUses() {
    mentions.forEach(
        (name, places) -> {
          Diagnostic finding =
              TranslateCode.VARIABLE_NOT_TRANSLATED.warning(
                  body.place(places.get(0)),
                  name + " is not set under Slurm, and only shell scripts are rewritten");
          if (meanings.get(name) instanceof Same same) {
            body.report(finding.withRemedy("Read " + same.name() + " instead."));
          } else if (meanings.containsKey(name) || !name.equals("NCPUS")) {
            body.report(
                name.endsWith("JOBID")
                    ? finding.withRemedy("Read SLURM_JOB_ID, which is the bare number.")
                    : finding);
          }
        });
  }

  private void warnOfDifferences(Set<String> defined) {
    boolean namesFile =
        Stream.of(Launch.STDOUT, Launch.STDERR)
            .flatMap(key -> job.request().get(key).stream())
            .anyMatch(
                file ->
                    file.path().parts().contains(new PathTemplate.Gap(PathTemplate.Field.FULL_ID)));
    differs(
        "PBS_JOBID",
        namesFile && defined.contains("PBS_JOBID") && choices.site().isEmpty(),
        "has a server suffix here, and none in the name of the output file");
    differs(
        "PBS_GPUFILE",
        job.request().chunks().stream().mapToInt(Chunk::fewestNodes).sum() > 1,
        "lists only the first node's GPUs");
    differs(
        "PBS_O_PATH",
        !job.request().get(Launch.EXPORT).orElse(Export.NONE).all(),
        "is a login's PATH, and not the submitter's");
    differs(
        "LSB_JOBINDEX_END",
        job.request().get(Timing.ARRAY).filter(array -> array.ranges().size() > 1).isPresent(),
        "is the end of the whole array, and not of the element's own range");
    body.words(word -> word.startsWith("SLURM_")).stream()
        .findFirst()
        .filter(use -> !mentions.isEmpty())
        .ifPresent(
            use ->
                body.report(
                    TranslateCode.PORTABLE_SCRIPT.warning(
                        body.place(use),
                        "the script also reads Slurm's variables; if it tells the systems apart by theirs, it will now find both")));
  }

  private void differs(String name, boolean applies, String how) {
    List<Range> places = mentions.get(name);
    if (applies && places != null) {
      body.report(TranslateCode.APPROXIMATED.warning(body.place(places.get(0)), name + " " + how));
    }
  }
}
