package org.qferry.cli.why;

import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.qferry.cli.console.Console;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.queue.Scheduler;

/** Tries a script on an idle site, and prints the verdict. */
public final class ScriptTrial {
  private ScriptTrial() {}

  /**
   * Returns the exit status.
   *
   * @param context has the site
   */
  public static int run(
      SourceFile script, Optional<Dialect> dialect, Context context, Console console) {
    Site site = context.site().orElseThrow();
    Optional<Dialect> found = dialect.or(() -> JobReaders.guess(script)).or(site::dialect);
    if (found.isEmpty()) {
      console.report(
          List.of(
              ScriptFiles.noDirectives(script)
                  .withRemedy("Say which command would submit it, with --dialect.")));
      return 2;
    }
    Reading reading = JobReaders.of(found.get()).read(script, context);
    console.report(reading.diagnostics());
    Explanation explanation =
        reading.mistakes().isEmpty()
            ? new Scheduler(site, 1, List.of())
                .explain(reading.request(), Optional.empty(), context.now().toInstant())
            : unreadable(reading);
    PrintWriter out = console.out();
    out.print(ExplanationText.of(script.path(), explanation, context.now().getZone()));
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
