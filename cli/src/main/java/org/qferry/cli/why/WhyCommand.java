package org.qferry.cli.why;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.cli.script.ScriptInput;
import org.qferry.engine.builtin.ThisMachine;
import org.qferry.engine.scheduler.Scheduler;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.why.Explanation;
import org.qferry.translators.script.Context;
import org.qferry.translators.script.JobReaders;
import org.qferry.translators.script.Mistake;
import org.qferry.translators.script.Reading;
import org.qferry.translators.script.ScriptFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    description = {
      "Say why a job waits or a script would be refused, and the smallest change that would make it run.",
      "Exits 0 if nothing is in its way, 1 if something is, and 2 if it cannot tell."
    })
final class WhyCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "JOB|SCRIPT",
      description = "A job's id, a job script, or - for a script on standard input.")
  private String subject = "";

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description = "Try the script on this site, idle, rather than on this machine.")
  private @Nullable Path siteDirectory;

  @Option(
      names = "--dialect",
      paramLabel = "pbs|lsf|slurm",
      description = "Read these directives, whichever the script has most of.")
  private @Nullable Dialect dialect;

  private final Console console;

  WhyCommand(Console console) {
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
    Optional<Dialect> found =
        Optional.ofNullable(dialect).or(() -> JobReaders.guess(script)).or(site::dialect);
    if (found.isEmpty()) {
      console.report(
          List.of(
              ScriptFiles.noDirectives(script)
                  .withRemedy("Say which command would submit it, with --dialect.")));
      return 2;
    }
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    Context context =
        Context.toSubmit(
            console.environment(),
            now,
            Optional.of(site),
            ScriptFiles.directoriesUnder(Path.of("")));
    Reading reading = JobReaders.of(found.get()).read(script, context);
    console.report(reading.diagnostics());
    Explanation explanation =
        reading.mistakes().isEmpty()
            ? new Scheduler(site, 1, List.of())
                .explain(reading.request(), Optional.empty(), now.toInstant())
            : unreadable(reading);
    PrintWriter out = console.out();
    out.print(ExplanationText.of(subject, explanation, now.getZone()));
    out.flush();
    return ExplanationText.exitStatus(explanation);
  }

  /** The submit command would stop before it asked the site. */
  private static Explanation unreadable(Reading reading) {
    List<Explanation.Cause> causes =
        reading.mistakes().stream()
            .map(Mistake::diagnostic)
            .map(
                error ->
                    Explanation.Cause.of(
                        "the script has a mistake: " + error.message(), List.of(error.place())))
            .toList();
    return new Explanation(
        Explanation.Outlook.REFUSED, causes, List.of(), Optional.empty(), List.of());
  }
}
