package org.qferry.cli.why;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.cli.script.ScriptInput;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.script.Context;
import org.qferry.local.ThisMachine;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    description = {
      "Say why a job waits or a script would be refused, and the smallest change that would make it run.",
      "Exits 0 if nothing is in its way, 1 if something is, and 2 if it cannot tell."
    })
public final class WhyCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "JOB|SCRIPT",
      description = "A job's id, a job script, or - for a script on standard input.")
  private String subject = "";

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description =
          "Try the script on this site, idle. The default is the site that qferry start was given, or else this machine.")
  private @Nullable Path siteDirectory;

  @Option(
      names = "--dialect",
      paramLabel = "pbs|lsf|slurm",
      description = "Read these directives, whichever the script has most of.")
  private @Nullable Dialect dialect;

  private final Console console;

  public WhyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Optional<Site> site = site();
    if (site.isEmpty()) {
      return 2;
    }
    try {
      return explain(ScriptInput.load(subject, console), site.get());
    } catch (IOException fault) {
      Diagnostic unreadable = ScriptFiles.unreadable(subject, fault);
      boolean likeAnId = subject.matches("[0-9].*");
      console.report(
          List.of(
              likeAnId
                  ? unreadable.withRemedy(
                      "To ask the server about a job, give its id alone, with no options.")
                  : unreadable));
      return 2;
    }
  }

  private Optional<Site> site() {
    return siteDirectory == null
        ? Optional.of(ThisMachine.site())
        : ScriptInput.site(siteDirectory, console);
  }

  private int explain(SourceFile script, Site site) {
    Context context =
        Context.toSubmit(
            console.environment(),
            ZonedDateTime.now(ZoneId.systemDefault()),
            Optional.of(site),
            ScriptFiles.directoriesUnder(Path.of("")));
    return ScriptTrial.run(script, Optional.ofNullable(dialect), context, console);
  }
}
