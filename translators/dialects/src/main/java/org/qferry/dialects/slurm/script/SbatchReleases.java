package org.qferry.dialects.slurm.script;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.model.request.Layout;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** Where the releases of Slurm from 22.05 to 26.05 differ in what sbatch takes. */
final class SbatchReleases {
  private static final Pattern LONG_NAME = Pattern.compile("--[a-z-]+");
  private static final Pattern GPUS_IN_GRES = Pattern.compile("(^|,)(gres[:/])?gpu");

  private SbatchReleases() {}

  /** For what 22.05 does not take. */
  static void isNewer(RequestDraft job, Origin place, String what) {
    job.report(ScriptCode.SLURM_RELEASE.note(place, what + " needs a later Slurm than 22.05"));
  }

  /** For what changes a job's result, and qferry's own commands cannot do. The script is sound. */
  static void needsSlurm(RequestDraft job, GivenOption given, String what) {
    String message = given + ": only Slurm's own sbatch can give a job " + what;
    if (job.context().submitting()) {
      job.refuse(Mistake.of(ScriptCode.NEEDS_SLURM, given, message));
    } else {
      job.report(ScriptCode.NEEDS_SLURM.note(given.origin(), message));
    }
  }

  static void check(RequestDraft job) {
    for (GivenOption given : job.options()) {
      if (SbatchOptions.TABLE.isLater(given.name())) {
        isNewer(job, given.origin(), given.name());
      }
      checkAbbreviation(job, given);
    }
    refusedFrom("24.05", job, job.given("--power"), "--power");
    if (job.isWritten("--get-user-env") && !job.text("--get-user-env").isEmpty()) {
      refusedFrom("25.05", job, job.given("--get-user-env"), "a value for --get-user-env");
    }
    if (job.isWritten("--exclusive") && job.isWritten("--oversubscribe")) {
      Optional<GivenOption> later = job.lastOf("--exclusive", "--oversubscribe");
      refusedFrom("23.02", job, later, "--exclusive with --oversubscribe");
    }
    if (job.settings().get(Layout.TASKS_PER_CORE).orElse(0)
        > job.settings().get(Layout.THREADS_PER_CORE).orElse(Integer.MAX_VALUE)) {
      refusedFrom(
          "23.02", job, job.given("--ntasks-per-core"), "more tasks than threads on a core");
    }
    if (hasBareCounts(job.text("--constraint"))) {
      refusedFrom(
          "23.11", job, job.given("--constraint"), "several features with a count but no brackets");
    }
    if (GPUS_IN_GRES.matcher(job.text("--gres")).find()) {
      refusedFrom("26.05", job, job.given("--gpus-per-node"), "--gpus-per-node with --gres=gpu");
    }
    job.given("--gres").ifPresent(given -> checkGresPrefix(job, given));
    if (job.settings().get(Layout.OVER_NODES).orElse(null) == Layout.Distribution.ARBITRARY) {
      refusedFrom("24.05", job, job.given("--nodes"), "--nodes with --distribution=arbitrary");
    }
  }

  private static void checkGresPrefix(RequestDraft job, GivenOption given) {
    if (given.text().matches("(?s)(.*,)?gres:.*")) {
      refusedFrom("23.11", job, Optional.of(given), "gres: before a resource's name");
    } else if (given.text().matches("(?s)(.*,)?gres/.*")) {
      isNewer(job, given.origin(), "gres/ before a resource's name");
    }
  }

  private static boolean hasBareCounts(String constraint) {
    String outside = constraint.replaceAll("\\[[^]]*]", "_").replaceAll("\\([^()]*\\)", "_");
    return outside.contains("*") && outside.matches("(?s).*[&,|].*");
  }

  /** A new option makes ambiguous what was enough of an old one's name. */
  private static void checkAbbreviation(RequestDraft job, GivenOption given) {
    if (!(given.origin() instanceof Span span)) {
      return;
    }
    String line = span.lineText();
    Matcher typed =
        LONG_NAME.matcher(line).region(Math.min(span.column() - 1, line.length()), line.length());
    List<Option> candidates =
        typed.lookingAt() ? SbatchOptions.TABLE.startingWith(typed.group()) : List.of();
    if (candidates.size() > 1) {
      String names = String.join(" ", candidates.stream().map(Option::name).toList());
      String message =
          "later releases of Slurm refuse " + typed.group() + ", which could be any of " + names;
      job.warn(ScriptCode.SLURM_RELEASE, span, message, "Write " + given.name() + ".");
    }
  }

  private static void refusedFrom(
      String release, RequestDraft job, Optional<GivenOption> option, String what) {
    String message = "from " + release + ", Slurm refuses " + what;
    option.ifPresent(given -> job.warn(ScriptCode.SLURM_RELEASE, given.origin(), message));
  }
}
