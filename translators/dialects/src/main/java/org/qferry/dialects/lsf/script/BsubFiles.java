package org.qferry.dialects.lsf.script;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.FileCopy;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Field;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Literal;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.model.source.Span;

/** Where an LSF job starts, and where its streams go. */
final class BsubFiles {
  private static final Pattern GAP = Pattern.compile("%[JI]");

  private static final Pattern DIRECTORY_GAP = Pattern.compile("%(JG|E?[JI]|[PUGH])");
  private static final Pattern COPY =
      Pattern.compile("\\s*([^<>\\s]+)\\s*(<<|><|<>|<|>)\\s*([^<>\\s]*)\\s*");

  private BsubFiles() {}

  static void resolve(RequestDraft job) {
    Optional<GivenOption> cwd = job.given("-cwd");
    PathTemplate start = cwd.map(given -> directory(job, given)).orElse(Paths.SUBMIT_DIRECTORY);
    job.set(Launch.START_DIRECTORY, start, cwd.map(GivenOption::origin).orElse(job.byDefault()));
    cwd.ifPresent(given -> job.set(Launch.WORK_DIRECTORY, start, given));
    Optional<GivenOption> outdir = job.given("-outdir");
    PathTemplate output = outdir.map(given -> directory(job, given)).orElse(start);
    outdir.ifPresent(given -> job.set(Launch.OUTPUT_DIRECTORY, output, given));
    job.lastOf("-o", "-oo")
        .ifPresent(given -> job.set(Launch.STDOUT, file(job, output, given, ".out"), given));
    job.lastOf("-e", "-eo")
        .ifPresent(given -> job.set(Launch.STDERR, file(job, output, given, ".err"), given));
    Optional<PathTemplate> stdout = job.settings().get(Launch.STDOUT).map(OutputFile::path);
    if (stdout.equals(job.settings().get(Launch.STDERR).map(OutputFile::path))) {
      job.unset(Launch.STDERR);
    }
    job.lastOf("-i", "-is")
        .ifPresent(given -> job.set(Launch.STDIN, path(job, start, given), given));
    for (GivenOption copy : job.all("-f")) {
      job.attempt(copy, ScriptCode.BAD_VALUE, (draft, given) -> copy(job, start, given));
    }
    if (!job.all("-f").isEmpty()) {
      job.attribute("-f", job.all("-f").stream().map(GivenOption::text).collect(joining("\n")));
    }
  }

  /** {@code here > there} copies before the job, {@code <} after it, and {@code ><} both ways. */
  private static void copy(RequestDraft job, PathTemplate start, GivenOption given)
      throws SyntaxException {
    Matcher parts =
        OptionValues.match(
            COPY, given.text(), "local_file, then > or < or << or ><, and perhaps remote_file");
    String operator = parts.group(2);
    PathTemplate local = Paths.under(Paths.SUBMIT_DIRECTORY, parts(parts.group(1)));
    PathTemplate onNode = Paths.under(start, parts(parts.group(parts.group(3).isEmpty() ? 1 : 3)));
    if (operator.contains(">")) {
      job.add(Launch.STAGE_IN, new FileCopy(local, onNode, "", false), given.origin());
    }
    if (operator.contains("<")) {
      job.add(
          Launch.STAGE_OUT, new FileCopy(onNode, local, "", operator.equals("<<")), given.origin());
    }
  }

  private static PathTemplate directory(RequestDraft job, GivenOption given) {
    warnOfShellSyntax(job, given);
    return Paths.under(
        Paths.SUBMIT_DIRECTORY,
        Paths.split(given.text(), DIRECTORY_GAP, gap -> List.of(meaning(job, gap.group(1)))));
  }

  private static Part meaning(RequestDraft job, String letters) {
    return switch (letters) {
      case "J", "EJ" -> new Gap(Field.NUMBER);
      case "I", "EI" -> new Gap(Field.INDEX);
      case "U" -> new Gap(Field.USER);
      case "H" -> new Gap(Field.NODE);
      case "P" -> new Literal(job.settings().get(Labels.ACCOUNT).orElse("default"));
      case "G" -> new Literal(job.text("-G"));
      default -> new Literal(job.text("-g").replaceFirst("^/+", ""));
    };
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
    warnOfShellSyntax(job, given);
    return Paths.under(start, parts(given.text()));
  }

  private static void warnOfShellSyntax(RequestDraft job, GivenOption given) {
    if (given.origin() instanceof Span
        && (given.text().contains("$") || given.text().startsWith("~"))) {
      job.warn(
          ScriptCode.SUSPICIOUS_VALUE,
          given.originAt(0),
          "LSF expands no variable and no ~ in a directive, so %s is taken as it stands"
              .formatted(given.text()),
          "Write the path out, or give it on the command line.");
    }
  }

  private static List<Part> parts(String text) {
    return Paths.split(
        text, GAP, gap -> List.of(new Gap(gap.group().equals("%J") ? Field.NUMBER : Field.INDEX)));
  }
}
