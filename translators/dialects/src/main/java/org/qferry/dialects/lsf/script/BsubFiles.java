package org.qferry.dialects.lsf.script;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.model.source.Span;

/** Where an LSF job starts, and where its streams go. */
final class BsubFiles {
  private static final Pattern GAP = Pattern.compile("%[JI]");

  private BsubFiles() {}

  static void resolve(RequestDraft job) {
    Optional<GivenOption> cwd = job.given("-cwd");
    PathTemplate start =
        cwd.map(given -> path(job, Paths.SUBMIT_DIRECTORY, given)).orElse(Paths.SUBMIT_DIRECTORY);
    job.set(Launch.START_DIRECTORY, start, cwd.map(GivenOption::origin).orElse(job.byDefault()));
    cwd.ifPresent(given -> job.set(Launch.WORK_DIRECTORY, start, given));
    job.lastOf("-o", "-oo")
        .ifPresent(given -> job.set(Launch.STDOUT, file(job, start, given, ".out"), given));
    job.lastOf("-e", "-eo")
        .ifPresent(given -> job.set(Launch.STDERR, file(job, start, given, ".err"), given));
    Optional<PathTemplate> stdout = job.settings().get(Launch.STDOUT).map(OutputFile::path);
    if (stdout.equals(job.settings().get(Launch.STDERR).map(OutputFile::path))) {
      job.unset(Launch.STDERR);
    }
    job.given("-i").ifPresent(given -> job.set(Launch.STDIN, path(job, start, given), given));
  }

  private static OutputFile file(
      RequestDraft job, PathTemplate start, GivenOption given, String ending) {
    PathTemplate path = path(job, start, given);
    if (given.text().endsWith("/") || Paths.isDirectory(path, job.context())) {
      path = Paths.under(path, parts((job.settings().has(Timing.ARRAY) ? "%J.%I" : "%J") + ending));
    }
    return new OutputFile(path, given.name().length() == 2);
  }

  private static PathTemplate path(RequestDraft job, PathTemplate start, GivenOption given) {
    if (given.origin() instanceof Span
        && (given.text().contains("$") || given.text().startsWith("~"))) {
      job.warn(
          ScriptCode.SUSPICIOUS_VALUE,
          given.originAt(0),
          "LSF expands no variable and no ~ in a directive, so %s is taken as it stands"
              .formatted(given.text()),
          "Write the path out, or give it on the command line.");
    }
    return Paths.under(start, parts(given.text()));
  }

  private static List<Part> parts(String text) {
    return Paths.split(
        text, GAP, gap -> List.of(new Gap(gap.group().equals("%J") ? Field.NUMBER : Field.INDEX)));
  }
}
