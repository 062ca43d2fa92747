package org.qferry.cli.script;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Places;
import org.qferry.scripts.CommandTranslator;
import org.qferry.scripts.Translator;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.tree.Destination;
import org.qferry.scripts.tree.FileResult;
import org.qferry.scripts.tree.InputListing;
import org.qferry.scripts.tree.OutputTree;
import org.qferry.scripts.tree.ReportFiles;
import org.qferry.scripts.tree.TreeRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "translate",
    sortOptions = false,
    description = {
      "Turn PBS and LSF job scripts and pipelines into Slurm ones, and say where they differ.",
      "Exits 0 if all are exact, 1 if any is approximate or left, and 2 if any is refused."
    })
public final class TranslateCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      description =
          "Scripts or directories; - or nothing for standard input. One script alone is printed.")
  private List<Path> paths = List.of();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Write the whole tree here, under the same relative names.")
  private @Nullable Path output;

  @Option(
      names = "--in-place",
      description =
          "Replace each script, and keep the old one as NAME" + Destination.BACKUP_SUFFIX + ".")
  private boolean inPlace;

  @Option(
      names = {"-f", "--force"},
      description =
          "Replace files that translate did not write, or that were edited; never an input.")
  private boolean force;

  @Option(names = "--diff", description = "Print the changes as a patch.")
  private boolean diff;

  @Option(
      names = "--check",
      description = "Write nothing, and warn of each script that still needs translating.")
  private boolean check;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an audit: JSON if FILE ends in .json, otherwise HTML.")
  private List<Path> reports = List.of();

  @Option(
      names = "--command",
      paramLabel = "LINE",
      description = "Print the Slurm command for a qsub or bsub command line.")
  private @Nullable String command;

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description = "The old site's configuration: its units, defaults and policy.")
  private @Nullable Path siteDirectory;

  @Option(
      names = "--keep-body",
      description = "Change nothing below the header, and define the old variables instead.")
  private boolean keepBody;

  @Option(
      names = "--home",
      paramLabel = "PATTERN",
      description = "Where home directories are, as in /users/%%u.")
  private @Nullable String home;

  @Option(
      names = "--lsf-unit",
      paramLabel = "KB|MB|GB|TB",
      description = "What LSF's sizes without a suffix mean.")
  private @Nullable Unit lsfUnit;

  @Option(
      names = "--dialect",
      paramLabel = "pbs|lsf",
      description =
          "Take shell scripts that read old variables, and that nothing runs, for jobs of this kind.")
  private @Nullable Dialect dialect;

  @Option(
      names = {"-q", "--quiet"},
      description = "Leave out notes.")
  private boolean quiet;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print the notes of several scripts too.")
  private boolean verbose;

  @Spec private @Nullable CommandSpec spec;

  private final Console console;

  private enum Unit {
    KB,
    MB,
    GB,
    TB;

    Memory size() {
      return switch (this) {
        case KB -> Memory.ofKilobytes(1);
        case MB -> Memory.ofMegabytes(1);
        case GB -> Memory.ofGigabytes(1);
        case TB -> Memory.ofGigabytes(1024);
      };
    }
  }

  public TranslateCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    checkUsage();
    Optional<SiteReading> reading = Optional.ofNullable(siteDirectory).map(SiteReader::read);
    Optional<Site> site = reading.flatMap(files -> ScriptInput.site(files, console));
    if (siteDirectory != null && site.isEmpty()) {
      return 2;
    }
    TranslateOptions choices =
        new TranslateOptions(
            site,
            Optional.ofNullable(home),
            Optional.ofNullable(lsfUnit).map(unit -> unit.size()),
            Optional.ofNullable(dialect),
            keepBody,
            ZonedDateTime.now(ZoneId.systemDefault()));
    if (command != null) {
      return translateCommand(command, choices);
    }
    Inputs inputs = new Inputs();
    if (reading.isPresent()) {
      inputs.addSite(
          reading.get().files(),
          Stream.concat(Stream.ofNullable(output), reports.stream()).toList());
    }
    return translateFiles(choices, inputs);
  }

  private int translateFiles(TranslateOptions choices, Inputs inputs) throws IOException {
    if (readsStandardInput()) {
      inputs.add(Path.of("/dev/stdin"));
    }
    InputListing survey =
        InputListing.of(
            readsStandardInput() ? List.of() : paths, Optional.ofNullable(output), reports, inputs);
    Outputs outputs = new Outputs(inputs, force);
    try (ReportFiles audit = new ReportFiles(outputs)) {
      for (Path file : reports) {
        audit.open(file, !inPlace);
      }
      boolean printsScript = output == null && !inPlace && !diff && !check && isOneScript();
      RunOutput results =
          new RunOutput(
              console,
              new RunOutput.Wanted(printsScript, diff, check, !quiet && (verbose || isOneScript())),
              audit);
      if (readsStandardInput()) {
        SourceFile script = ScriptInput.load(ScriptInput.STANDARD_INPUT, console);
        results.add(
            new FileResult(
                script.path(),
                script.bytes(),
                new Translator(choices)
                    .translate(script, ScriptFiles.directoriesUnder(Path.of("")))));
      } else {
        survey.findings().forEach(results::fail);
        results.expect(survey.files().size() + survey.namesakes().size());
        TreeRun run = new TreeRun(choices, destination(outputs), isOneScript());
        run.run(survey.files(), results);
        run.run(survey.namesakes(), results);
      }
      return results.finish(!isOneScript());
    }
  }

  private Destination destination(Outputs outputs) throws IOException {
    if (output == null) {
      return inPlace ? Destination.inPlace(outputs) : Destination.NOWHERE;
    }
    Files.createDirectories(Places.ofDirectory(output));
    return new OutputTree(output, outputs);
  }

  private void checkUsage() {
    require(
        (output == null ? 0 : 1) + (inPlace ? 1 : 0) + (check ? 1 : 0) <= 1,
        "Give only one of -o, --in-place and --check.");
    require(
        command == null
            || (paths.isEmpty()
                && output == null
                && !inPlace
                && !diff
                && !check
                && reports.isEmpty()),
        "--command takes no scripts, and writes no files.");
    require(
        command != null || !readsStandardInput() || (output == null && !inPlace),
        "A script on standard input goes to standard output.");
    require(
        isOneScript() || output != null || inPlace || diff || check || !reports.isEmpty(),
        "For a directory or several scripts, give -o DIR, --in-place, --diff, --check or --report FILE.");
    require(
        home == null || home.startsWith("/"),
        "--home takes an absolute path, with %u for the user.");
    require(dialect == null || Profiles.of(dialect).has(Trait.LEGACY), "--dialect is pbs or lsf.");
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(requireNonNull(spec).commandLine(), otherwise);
    }
  }

  private boolean readsStandardInput() {
    return paths.isEmpty() || paths.equals(List.of(Path.of(ScriptInput.STANDARD_INPUT)));
  }

  private boolean isOneScript() {
    return readsStandardInput() || (paths.size() == 1 && !Files.isDirectory(paths.get(0)));
  }

  private int translateCommand(String line, TranslateOptions choices) {
    Translation translation =
        new CommandTranslator(choices, TranslateCommand::scriptIfThere).translate(line);
    console.report(
        translation.diagnostics().stream()
            .filter(finding -> !quiet || finding.severity() != Severity.NOTE)
            .toList());
    translation.result().ifPresent(result -> console.out().println(result.text()));
    return Diagnostic.exitStatus(translation.diagnostics());
  }

  private static Optional<SourceFile> scriptIfThere(String path) {
    try {
      return Files.isRegularFile(Path.of(path))
          ? Optional.of(ScriptFiles.read(Path.of(path)))
          : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
