package org.qferry.dialects.slurm.script;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;

/** Where a Slurm job starts, and where its streams go. */
final class SbatchFiles {
  private static final Pattern GAP = Pattern.compile("%([0-9]{0,2})([%AabJjNnrSstux])");
  private static final int WIDEST = 10;

  private SbatchFiles() {}

  static void resolve(RequestDraft job) {
    Optional<GivenOption> chdir = job.given("--chdir");
    PathTemplate start = Paths.under(Paths.SUBMIT_DIRECTORY, job.text("--chdir"));
    job.set(Launch.START_DIRECTORY, start, chdir.map(GivenOption::origin).orElse(job.byDefault()));

    Optional<GivenOption> mode = job.given("--open-mode");
    String initial = mode.map(given -> given.text().toLowerCase(Locale.ROOT)).orElse("t");
    boolean append = initial.startsWith("a");
    if (!append && !initial.startsWith("t")) {
      String message =
          RequestDraft.cannotRead(
              mode.orElseThrow().toString(), OptionValues.expected("append or truncate"));
      job.refuse(
          Mistake.of(
              ScriptCode.BAD_VALUE,
              "--open-mode",
              job.text("--open-mode"),
              mode.get().originAt(0),
              message));
    }

    Optional<GivenOption> output = job.given("--output");
    String usual = job.settings().has(Timing.ARRAY) ? "slurm-%A_%a.out" : "slurm-%j.out";
    OutputFile stdout =
        new OutputFile(path(start, output.map(GivenOption::text).orElse(usual)), append);
    job.set(Launch.STDOUT, stdout, output.map(GivenOption::origin).orElse(job.byDefault()));
    for (GivenOption given : job.all("--error")) {
      OutputFile stderr = new OutputFile(path(start, given.text()), append);
      if (!stderr.equals(stdout)) {
        job.set(Launch.STDERR, stderr, given);
      }
    }
    job.given("--input")
        .ifPresent(given -> job.set(Launch.STDIN, path(start, given.text()), given));
    Stream.of("--output", "--error", "--input")
        .flatMap(name -> job.given(name).stream())
        .filter(given -> !given.text().contains("\\"))
        .forEach(given -> checkNewerGaps(job, given));
  }

  private static void checkNewerGaps(RequestDraft job, GivenOption given) {
    for (MatchResult gap : GAP.matcher(given.text()).results().toList()) {
      switch (gap.group(2)) {
        case "b", "r" -> SbatchReleases.isNewer(job, given.origin(), gap.group());
        case "S" -> SbatchReleases.needsSlurm(job, given, "a SLUID, for %S");
        default -> {}
      }
    }
  }

  /** A backslash anywhere turns the patterns off. */
  private static PathTemplate path(PathTemplate start, String pattern) {
    if (pattern.equalsIgnoreCase("none")) {
      return Paths.under(start, "/dev/null");
    }
    return pattern.contains("\\")
        ? Paths.under(start, pattern.replace("\\", ""))
        : Paths.under(start, Paths.split(pattern, GAP, gap -> List.of(meaning(gap))));
  }

  private static Part meaning(Matcher gap) {
    int width = gap.group(1).isEmpty() ? 0 : Math.min(WIDEST, Integer.parseInt(gap.group(1)));
    return switch (gap.group(2)) {
      case "A" -> new Gap(Field.NUMBER, width);
      case "a" -> new Gap(Field.INDEX, width);
      case "b" -> new Gap(Field.INDEX_DIGIT, width);
      case "r" -> new Gap(Field.RESTARTS, width);
      case "j", "J" -> new Gap(Field.OWN_NUMBER, width);
      case "N" -> new Gap(Field.NODE);
      case "u" -> new Gap(Field.USER);
      case "x" -> new Gap(Field.NAME);
      case "n", "t" -> new Literal("0".repeat(Math.max(1, width)));
      case "s" -> new Literal("batch");
      default -> new Literal(gap.group(2).equals("%") ? "%" : gap.group());
    };
  }
}
