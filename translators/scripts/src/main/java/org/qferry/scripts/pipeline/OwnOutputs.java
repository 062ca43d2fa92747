package org.qferry.scripts.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.job.KnownDirectories;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;

/**
 * Finds the commands with which a job touches its own output files, or their directory. The old
 * systems deliver these files at the job's end, and Slurm opens them before its start.
 */
final class OwnOutputs {
  // In a path, these stand for the job's number, index and name, and for any other unknown value.
  private static final String NUMBER = "\u0002";
  private static final String INDEX = "\u0003";
  private static final String NAME = "\u0004";
  private static final String OTHER = "\u0005";

  private static final String HERE = ".";
  private static final Pattern SLURM_PATTERN = Pattern.compile("%\\d*([A-Za-z%])");
  private static final Pattern CHARACTER_CLASS = Pattern.compile("\\[[^]/]{1,20}]");
  private static final Set<String> REMOVERS = Set.of("rm", "mv");
  private static final Set<String> DIRECTORY_COMMANDS = Set.of("cd", "pushd", "mkdir", "rm", "mv");

  /** The last two parts of a path, which is all that is compared. */
  private record Place(String directory, String name) {
    static Place of(String path, String workingDirectory) {
      List<String> parts = partsOf(path);
      return new Place(
          parts.size() < 2 ? workingDirectory : parts.get(parts.size() - 2),
          parts.isEmpty() ? HERE : parts.get(parts.size() - 1));
    }
  }

  private record Use(Script script, ShellCommand command, String path, String workingDirectory) {}

  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final Map<Script, Set<String>> directoriesMade = new HashMap<>();
  private final List<Script> drivers;

  OwnOutputs(PipelineScripts pipeline, CallGraph graph) {
    this.pipeline = pipeline;
    this.graph = graph;
    this.drivers =
        graph.scripts().stream()
            .filter(script -> !graph.jobs().containsKey(script.host()))
            .filter(script -> !graph.uses().isRunByAJob(script.host()))
            .filter(script -> script.raw().contains("mkdir"))
            .toList();
  }

  /** A warning at the first such command of the script, or of a program that it runs. */
  Optional<Diagnostic> firstUse(Script script, List<TranslatedJob> jobs) {
    for (TranslatedJob job : jobs) {
      String name = withMarks(job.request().name());
      for (String output : outputsOf(job).map(path -> path.replace(NAME, name)).toList()) {
        Optional<Diagnostic> found =
            Stream.concat(Stream.of(script), graph.uses().programsOf(script).stream())
                .flatMap(each -> usesIn(each, word -> mayEndLike(output, word)).stream())
                .flatMap(use -> conflict(script, use, name, output).stream())
                .findFirst();
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Diagnostic> conflict(Script job, Use use, String jobName, String output) {
    String path = use.path.replace(NAME, jobName);
    Place used = Place.of(path, use.workingDirectory);
    Place file = Place.of(output, HERE);
    String command = use.command.name();
    if (command.equals("mkdir")) {
      return partsOf(path).contains(file.directory) && !existsBefore(job, output)
          ? warning(
              use,
              "the job makes the directory of its own output, and Slurm 22.05 fails it before that",
              "Make the directory before the job is submitted.")
          : Optional.empty();
    }
    boolean isBeside =
        used.directory.equals(file.directory)
            || (used.directory.equals(HERE) && output.startsWith("/"));
    boolean isRemoved =
        REMOVERS.contains(command)
            && !(command.equals("mv") && use.path.equals(target(use)))
            && ((isBeside && used.name.equals("*"))
                || (used.name.equals(file.directory) && !Set.of(HERE, OTHER).contains(used.name)));
    boolean isNamed =
        isBeside && !used.name.equals(OTHER) && FileNames.mayBeSame(used.name, file.name);
    return isRemoved || isNamed
        ? warning(
            use,
            "the job names its own output file, which Slurm makes at its start and not at its end",
            "Give the output another name or directory.")
        : Optional.empty();
  }

  private String target(Use use) {
    return pathsOf(use.script.value(use.command.lastWord())).findFirst().orElse("");
  }

  private static Optional<Diagnostic> warning(Use use, String message, String remedy) {
    return Optional.of(
        TranslateCode.APPROXIMATED
            .warning(use.script.place(use.command.start(), use.command.end()), message)
            .withRemedy(remedy));
  }

  private boolean existsBefore(Script job, String output) {
    String name = Place.of(output, HERE).directory;
    List<Script> callers =
        graph.submittersOf(job).stream().map(submission -> submission.call().script()).toList();
    String directory = output.substring(0, output.lastIndexOf('/'));
    return Stream.concat(drivers.stream(), callers.stream())
            .anyMatch(each -> directoriesMade.computeIfAbsent(each, this::madeBy).contains(name))
        || (callers.isEmpty() ? List.of(job) : callers)
            .stream().allMatch(each -> pipeline.fileOf(each).isDirectory(directory));
  }

  private Set<String> madeBy(Script script) {
    return usesIn(script, word -> false).stream()
        .filter(use -> use.command.name().equals("mkdir"))
        .flatMap(use -> partsOf(use.path).stream())
        .collect(Collectors.toSet());
  }

  private Stream<String> outputsOf(TranslatedJob job) {
    return job.outputPaths()
        .filter(path -> !path.startsWith("/dev/"))
        .flatMap(this::pathsOf)
        .map(path -> SLURM_PATTERN.matcher(path).replaceAll(field -> markOf(field.group(1))));
  }

  private static String markOf(String field) {
    return switch (field) {
      case "j", "A" -> NUMBER;
      case "a" -> INDEX;
      case "x" -> NAME;
      case "%" -> "%";
      default -> OTHER;
    };
  }

  /** Spares most words the work of tracing their variables. */
  private boolean mayEndLike(String output, Token word) {
    String end =
        word.pieces().isEmpty()
            ? ""
            : word.pieces().get(word.pieces().size() - 1).literal().orElse("");
    int start = end.length();
    while (start > 0 && "/*?]".indexOf(end.charAt(start - 1)) < 0) {
      start--;
    }
    return pipeline.unknowns().occurIn(end) || output.endsWith(end.substring(start));
  }

  /** All words of the commands that act on directories, and the chosen words of the others. */
  private List<Use> usesIn(Script script, Predicate<Token> isChosen) {
    List<Use> found = new ArrayList<>();
    String directory = HERE;
    for (ShellCommand command : script.syntax().commands()) {
      if (command.isMessage() || graph.isUnderstood(command)) {
        continue;
      }
      List<Token> words = new ArrayList<>(command.arguments());
      words.removeIf(word -> command.printsItsWords() && !word.patterned());
      if (command.input() instanceof ShellCommand.FromFile file) {
        words.add(file.name());
      }
      if (command.output() instanceof ShellCommand.ToFile file) {
        words.add(file.name());
      }
      if (!DIRECTORY_COMMANDS.contains(command.name())) {
        words.removeIf(isChosen.negate());
        if (words.isEmpty()) {
          continue;
        }
      }
      List<String> paths =
          words.stream()
              .map(script::value)
              .filter(word -> !word.startsWith("-"))
              .flatMap(this::pathsOf)
              .map(path -> CHARACTER_CLASS.matcher(path).replaceAll("*"))
              .toList();
      if (command.name().equals("cd") || command.name().equals("pushd")) {
        String last = paths.isEmpty() ? HERE : Place.of(paths.get(0), HERE).name;
        directory = last.equals("..") ? HERE : last;
      } else {
        for (String path : paths) {
          found.add(
              new Use(script, command, path, path.startsWith(HERE + "//") ? HERE : directory));
        }
      }
    }
    return found;
  }

  private Stream<String> pathsOf(String text) {
    return pipeline.unknowns().occurIn(text)
        ? pipeline.values().of(text).stream().map(this::withMarks)
        : Stream.of(text);
  }

  private String withMarks(String text) {
    return pipeline
        .unknowns()
        .replace(text, word -> markOfExpansion(pipeline.unknowns().asWritten(word)));
  }

  private static String markOfExpansion(String written) {
    if (KnownDirectories.isWorkingDirectory(written)) {
      // The second slash tells it from a path that starts in the working directory.
      return HERE + "/";
    } else if (written.contains("_JOBID")) {
      return written.endsWith("PBS_JOBID") || written.endsWith("PBS_JOBID}")
          ? NUMBER + "*"
          : NUMBER;
    } else if (written.contains("_JOBNAME")) {
      return NAME;
    }
    return Stream.of("ARRAYID", "ARRAY_INDEX", "JOBINDEX").anyMatch(written::contains)
        ? INDEX
        : OTHER;
  }

  private static List<String> partsOf(String path) {
    return Stream.of(path.split("/"))
        .filter(part -> !part.isEmpty() && !part.equals(HERE))
        .toList();
  }
}
