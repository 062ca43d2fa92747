package org.qferry.cli.script;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show the job that a script asks for, and where each value comes from.")
public final class InspectCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "SCRIPT",
      description = "A job script, or - for standard input.")
  private List<String> scripts = List.of();

  @Option(names = "--json", description = "Print one JSON document for each script.")
  private boolean json;

  @Option(
      names = "--dialect",
      paramLabel = "pbs|lsf|slurm",
      description = "Read these directives, whichever the script has most of.")
  private @Nullable Dialect dialect;

  @Option(names = "--site", paramLabel = "DIR", description = "Read the script as this site would.")
  private @Nullable Path siteDirectory;

  private final Console console;

  public InspectCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Optional<Site> site =
        Optional.ofNullable(siteDirectory)
            .flatMap(directory -> ScriptInput.site(directory, console));
    if (siteDirectory != null && site.isEmpty()) {
      return 2;
    }
    Context context =
        Context.toExamine(
            console.environment(),
            ZonedDateTime.now(ZoneId.systemDefault()),
            site,
            ScriptFiles.directoriesUnder(Path.of("")));
    int status = 0;
    for (String path : scripts) {
      List<Diagnostic> findings = inspect(path, context);
      console.report(findings);
      status = Math.max(status, Diagnostic.exitStatus(findings));
    }
    return status;
  }

  private List<Diagnostic> inspect(String path, Context context) {
    try {
      SourceFile script = ScriptInput.load(path, console);
      Optional<Dialect> found = Optional.ofNullable(dialect).or(() -> JobReaders.guess(script));
      if (found.isEmpty()) {
        return List.of(
            ScriptFiles.noDirectives(script)
                .withRemedy("To see a command's defaults for it, give --dialect."));
      }
      Reading reading = JobReaders.of(found.get()).read(script, context);
      console
          .out()
          .println(
              json
                  ? new ObjectMapper()
                      .writerWithDefaultPrettyPrinter()
                      .writeValueAsString(RequestJson.of(path, reading))
                  : RequestText.of(path, reading.request()));
      return reading.diagnostics();
    } catch (IOException fault) {
      return List.of(ScriptFiles.unreadable(path, fault));
    }
  }
}
