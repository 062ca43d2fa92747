package org.qferry.scripts.header;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.options.Paths;
import org.qferry.model.Environment;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.TranslateCode;

/** The start directory and the three streams. */
final class FileOptions {
  private static final String USUAL_HOME = "/home/%u";
  private static final Set<String> INDEXES =
      Set.of("PBS_ARRAYID", "PBS_ARRAY_INDEX", "^array_index^");
  private static final String SUBMIT = Paths.SUBMIT_DIRECTORY.toString();

  private final SbatchDraft header;
  private final boolean isArray;

  /** What Slurm takes a relative path to be relative to. */
  private PathTemplate base = Paths.SUBMIT_DIRECTORY;

  /** A directory that the job makes, so that Slurm cannot open files in it. */
  private Optional<String> made = Optional.empty();

  FileOptions(SbatchDraft header) {
    this.header = header;
    this.isArray = header.request.has(Timing.ARRAY);
  }

  void write() {
    // The variables that tell a job of this are defined along with the others.
    header.take(Launch.WORK_DIRECTORY);
    Optional<Sourced<OutputFile>> stdout = header.take(Launch.STDOUT);
    Optional<Sourced<OutputFile>> stderr = header.take(Launch.STDERR);
    Optional<Sourced<PathTemplate>> stdin = header.take(Launch.STDIN);
    List<Sourced<OutputFile>> files = Stream.concat(stdout.stream(), stderr.stream()).toList();
    List<PathTemplate> paths =
        Stream.concat(
                files.stream().map(file -> file.value().path()), stdin.stream().map(Sourced::value))
            .toList();
    header.take(Launch.START_DIRECTORY).ifPresent(start -> startDirectory(start, paths));

    stdout.ifPresent(file -> output("--output", file, "%s" + (stderr.isEmpty() ? " 2>&1" : "")));
    stderr.ifPresent(file -> output("--error", file, "2%s"));
    stdin.ifPresent(path -> stream("--input", path, "<", "%s"));
    if (stdout.isEmpty() && !header.request.has(Launch.INTERACTIVE)) {
      header.approximated(
          header.unsaid, "with no -o the output was mailed; Slurm writes it to slurm-JOBID.out");
    }
    files.stream()
        .filter(file -> file.value().append())
        .findFirst()
        .ifPresent(file -> append(file.origin(), files));
  }

  private void startDirectory(Sourced<PathTemplate> start, List<PathTemplate> paths) {
    PathTemplate path = start.value();
    if (path.equals(Paths.SUBMIT_DIRECTORY)) {
      return;
    }
    boolean isPlain =
        path.parts().stream()
            .allMatch(
                part -> part instanceof Literal || part.equals(new Gap(Field.SUBMIT_DIRECTORY)));
    String text = path.toString();
    if (isPlain
        && paths.stream()
            .map(PathTemplate::toString)
            .allMatch(file -> !file.startsWith(SUBMIT) || file.startsWith(withSlash(text)))) {
      header.add(
          "--chdir",
          text.startsWith(SUBMIT) ? text.substring(SUBMIT.length() + 1) : text,
          start.origin());
      base = path;
    } else {
      String word = ShellPaths.word(path, header.request);
      // IBM's LSF makes a directory whose name has a pattern.
      made = Optional.of(withSlash(text)).filter(any -> header.written("-cwd").contains("%"));
      String command = (made.isPresent() ? "mkdir -p " + word + " && " : "") + "cd " + word;
      String purpose =
          path.equals(Paths.HOME) ? "starting in the home directory" : "starting in " + text;
      header.moveWith(SetupStep.inShells(purpose, start.origin(), command + " || exit", command));
    }
  }

  private void output(String option, Sourced<OutputFile> file, String redirection) {
    stream(option, file.map(OutputFile::path), file.value().append() ? ">>" : ">", redirection);
  }

  private void stream(
      String option, Sourced<PathTemplate> written, String operator, String redirection) {
    PathTemplate path = withKnownVariables(written.value());
    Origin origin = written.origin();

    String command =
        "exec " + redirection.formatted(operator + ShellPaths.word(path, header.request));
    if (made.filter(path.toString()::startsWith).isPresent()) {
      header.first(SetupStep.inSh("the file " + path, origin, command));
      header.add(option, "/dev/null", origin);
      return;
    }
    // A backslash would turn Slurm's patterns off.
    if (path.parts().stream()
        .anyMatch(
            part -> part instanceof PathTemplate.Variable || part.toString().contains("\\"))) {
      header.first(SetupStep.inSh("the file " + path, origin, command));
      header.report(
          TranslateCode.APPROXIMATED
              .warning(
                  origin,
                  "no #SBATCH line can name "
                      + path
                      + ", so the script opens it itself; Slurm's own messages go to its usual file")
              .withRemedy("Pass the variables with sbatch --export."));
      return;
    }
    String pattern = pattern(path, origin);
    header.add(option, pattern, origin);
    if (option.equals("--output") && pattern.contains("/") && !pattern.equals("/dev/null")) {
      header.report(
          TranslateCode.OUTPUT_DIRECTORY.note(
              origin,
              "Slurm 22.05 fails the job unless "
                  + pattern.substring(0, pattern.lastIndexOf('/') + 1)
                  + " exists when it starts; later releases make it"));
    }
  }

  /** Puts in the values that the job's own directives give. */
  private PathTemplate withKnownVariables(PathTemplate path) {
    Environment given =
        header.request.get(Launch.EXPORT).orElse(Export.NONE).from(Environment.EMPTY);
    return Paths.joined(
        path.parts().stream()
            .map(
                part ->
                    part instanceof PathTemplate.Variable variable ? known(variable, given) : part)
            .toList());
  }

  /** A script that names an index is meant to be made an array by its command line. */
  private static Part known(PathTemplate.Variable variable, Environment given) {
    return INDEXES.contains(variable.name())
        ? new Gap(Field.INDEX)
        : given.get(variable.name()).<Part>map(Literal::new).orElse(variable);
  }

  private String pattern(PathTemplate path, Origin origin) {
    String pattern = path.parts().stream().map(part -> piece(part, origin)).collect(joining());
    String prefix =
        withSlash(base.parts().stream().map(part -> piece(part, origin)).collect(joining()));
    return pattern.startsWith(prefix) ? pattern.substring(prefix.length()) : pattern;
  }

  private String piece(Part part, Origin origin) {
    if (!(part instanceof Gap gap)) {
      return part.toString().replace("%", "%%");
    }
    return switch (gap.field()) {
      case SUBMIT_DIRECTORY -> SUBMIT;
      case HOME -> home(origin);
      case USER -> "%u";
      case NAME -> "%x";
      case NUMBER -> isArray ? "%A" : "%j";
      case OWN_NUMBER -> "%j";
      case FULL_ID -> (isArray ? "%A[%a]" : "%j") + serverSuffix(origin);
      case INDEX -> isArray ? "%a" : index(origin);
      case INDEX_DIGIT -> "%b";
      case RESTARTS -> "%r";
      case NODE -> "%N";
    };
  }

  private String index(Origin origin) {
    if (!Profiles.of(header.request).has(Trait.SUBMITS_COMMANDS)) {
      header.report(
          TranslateCode.NO_ARRAY.warning(
              origin, "this name has an index, so submit the script with --array"));
      return "%a";
    }
    if (origin instanceof Span) {
      header.report(
          TranslateCode.NO_ARRAY.warning(
              origin,
              "%I becomes 0, since the script is no array; write %a if it is submitted as one"));
    }
    return "0";
  }

  private String home(Origin origin) {
    if (header.choices.home().isEmpty()) {
      header.report(
          TranslateCode.ASSUMED_HOME
              .warning(
                  origin,
                  "this file lies under the home directory, which is assumed to be /home/USER")
              .withRemedy("Say where homes are with --home, as in --home /users/%u."));
    }
    return header.choices.home().orElse(USUAL_HOME);
  }

  private String serverSuffix(Origin origin) {
    Optional<String> server = header.choices.site().flatMap(site -> site.get(Site.SERVER_NAME));
    if (server.isEmpty()) {
      header.report(
          TranslateCode.ASSUMED
              .note(origin, "the job id in this name loses its server suffix")
              .withRemedy(SbatchDraft.GIVE_SITE));
    }
    return server.map(name -> "." + name).orElse("");
  }

  /** One mode serves both files, so one that was to be replaced is emptied by the script. */
  private void append(Origin origin, List<Sourced<OutputFile>> files) {
    header.add("--open-mode", "append", origin);
    for (Sourced<OutputFile> file : files) {
      PathTemplate path = file.value().path();
      if (!file.value().append() && !path.parts().contains(new Gap(Field.NUMBER))) {
        String word = ShellPaths.word(path, header.request);
        header.first(
            SetupStep.inShells(
                "replacing " + path, file.origin(), ": >|" + word, "true >! " + word));
      }
    }
  }

  private static String withSlash(String directory) {
    return directory.endsWith("/") ? directory : directory + "/";
  }
}
