package org.qferry.dialects.slurm.script;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
      job.refuse(
          Mistake.of(ScriptCode.NEEDS_SLURM, given.name(), given.text(), given.origin(), message));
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
    job.given("--power").ifPresent(given -> refusedFrom(job, "24.05", given, "--power"));
    job.given("--get-user-env")
        .filter(given -> !given.text().isEmpty() && !(given.origin() instanceof Origin.Variable))
        .ifPresent(given -> refusedFrom(job, "25.05", given, "a value for --get-user-env"));
    if (Stream.of("--exclusive", "--oversubscribe").allMatch(name -> isWritten(job, name))) {
      job.lastOf("--exclusive", "--oversubscribe")
          .ifPresent(given -> refusedFrom(job, "23.02", given, "--exclusive with --oversubscribe"));
    }
    if (job.settings().get(Layout.TASKS_PER_CORE).orElse(0)
        > job.settings().get(Layout.THREADS_PER_CORE).orElse(Integer.MAX_VALUE)) {
      job.given("--ntasks-per-core")
          .ifPresent(
              given -> refusedFrom(job, "23.02", given, "more tasks than threads on a core"));
    }
    job.given("--constraint")
        .filter(given -> hasBareCounts(given.text()))
        .ifPresent(
            given ->
                refusedFrom(job, "23.11", given, "several features with a count but no brackets"));
    if (job.given("--gres")
        .filter(given -> GPUS_IN_GRES.matcher(given.text()).find())
        .isPresent()) {
      job.given("--gpus-per-node")
          .ifPresent(given -> refusedFrom(job, "26.05", given, "--gpus-per-node with --gres=gpu"));
    }
    job.given("--gres").ifPresent(given -> checkGresPrefix(job, given));
    if (job.settings().get(Layout.OVER_NODES).orElse(null) == Layout.Distribution.ARBITRARY) {
      job.given("--nodes")
          .ifPresent(
              given -> refusedFrom(job, "24.05", given, "--nodes with --distribution=arbitrary"));
    }
  }

  private static void checkGresPrefix(RequestDraft job, GivenOption given) {
    if (given.text().matches("(?s)(.*,)?gres:.*")) {
      refusedFrom(job, "23.11", given, "gres: before a resource's name");
    } else if (given.text().matches("(?s)(.*,)?gres/.*")) {
      isNewer(job, given.origin(), "gres/ before a resource's name");
    }
  }

  private static boolean isWritten(RequestDraft job, String name) {
    return job.given(name)
        .filter(given -> !(given.origin() instanceof Origin.Variable))
        .isPresent();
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
      job.report(
          ScriptCode.SLURM_RELEASE
              .warning(
                  span,
                  "later releases of Slurm refuse %s, which could be any of %s"
                      .formatted(
                          typed.group(),
                          String.join(" ", candidates.stream().map(Option::name).toList())))
              .withRemedy("Write " + given.name() + "."));
    }
  }

  private static void refusedFrom(
      RequestDraft job, String release, GivenOption given, String what) {
    job.report(
        ScriptCode.SLURM_RELEASE.warning(
            given.origin(), "from " + release + ", Slurm refuses " + what));
  }
}
