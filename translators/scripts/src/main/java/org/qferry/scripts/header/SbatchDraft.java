package org.qferry.scripts.header;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;

/**
 * A {@link SbatchHeader} while it is being written. It remembers which settings were dealt with.
 */
final class SbatchDraft {
  static final String GIVE_SITE = "Give the old site's configuration with --site.";

  /** A job gives the same results without these. */
  private static final Set<Key<JobRequest, ?>> ONLY_FOR_THE_SCHEDULER =
      Set.of(
          Timing.USER_PRIORITY,
          Labels.USER_GROUP,
          Labels.JOB_GROUP,
          Limits.KILL_DELAY,
          Limits.CPU_TIME,
          Limits.PROCESSES);

  final JobRequest request;
  final TranslateOptions choices;

  /** For whatever the request leaves unsaid. */
  final Origin unsaid = new Origin.Default("the old system");

  /** Whether the job runs inside the wrapper, and is no translated script. */
  final boolean wrapped;

  private final JobRequest own;
  private final UnaryOperator<String> written;
  private final Set<Key<JobRequest, ?>> handled = new HashSet<>();
  private final List<SbatchOption> options = new ArrayList<>();
  private final List<SetupStep> setup = new ArrayList<>();
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final List<Diagnostic> obstacles = new ArrayList<>();
  private Optional<SetupStep> move = Optional.empty();

  private SbatchDraft(
      JobRequest request,
      JobRequest own,
      UnaryOperator<String> written,
      boolean wrapped,
      TranslateOptions choices) {
    this.request = request;
    this.own = own;
    this.written = written;
    this.wrapped = wrapped;
    this.choices = choices;
  }

  /**
   * @param request the one that was read, with the site's defaults
   */
  static SbatchDraft ofScript(JobRequest request, Reading reading, TranslateOptions choices) {
    return new SbatchDraft(
        request,
        reading.request(),
        option -> reading.option(option).map(GivenOption::text).orElse(""),
        false,
        choices);
  }

  static SbatchDraft ofWrappedJob(JobRequest request, JobRequest own, TranslateOptions choices) {
    return new SbatchDraft(request, own, option -> "", true, choices);
  }

  /** The caller now answers for the setting. */
  <T> Optional<Sourced<T>> take(Key<JobRequest, T> key) {
    handled.add(key);
    return request.sourced(key);
  }

  /** Whether the job itself asks for it, and not its queue or site. */
  boolean isOwn(Key<JobRequest, ?> key) {
    return own.has(key);
  }

  boolean isTaken(Key<JobRequest, ?> key) {
    return handled.contains(key);
  }

  /** The same, but only if somebody wrote it. */
  <T> Optional<Sourced<T>> takeWritten(Key<JobRequest, T> key) {
    return take(key).filter(setting -> !(setting.origin() instanceof Origin.Default));
  }

  <T> void copy(Key<JobRequest, T> key, String option, Function<T, String> spelling) {
    takeWritten(key)
        .filter(setting -> !spelling.apply(setting.value()).isEmpty())
        .ifPresent(setting -> add(option, spelling.apply(setting.value()), setting.origin()));
  }

  void flag(Key<JobRequest, Boolean> key, String option) {
    take(key).filter(Sourced::value).ifPresent(setting -> add(option, "", setting.origin()));
  }

  void add(String option, Object value, Origin origin) {
    if (!value.equals("") || !has(option)) {
      options.add(new SbatchOption(option, value.toString(), origin));
    }
  }

  boolean has(String option) {
    return options.stream().anyMatch(each -> each.name().equals(option));
  }

  /** An old option's value as it was typed; empty if it was not. */
  String written(String option) {
    return written.apply(option);
  }

  void first(SetupStep step) {
    setup.add(step);
  }

  void moveWith(SetupStep step) {
    move = Optional.of(step);
  }

  void report(Diagnostic finding) {
    diagnostics.add(finding);
  }

  void approximated(Origin place, String how) {
    report(TranslateCode.APPROXIMATED.warning(place, how));
  }

  /** For a finding by which the job could give other results. */
  void obstacle(Diagnostic finding) {
    report(finding);
    obstacles.add(finding);
  }

  void differs(Origin place, String how) {
    obstacle(TranslateCode.APPROXIMATED.warning(place, how));
  }

  void leftOut(Origin place, String what) {
    obstacle(omission(place, what));
  }

  static Diagnostic omission(Origin place, String what) {
    return TranslateCode.NOT_TRANSLATED.warning(
        place, "Slurm has no equal for " + what + ", so it is left out");
  }

  void assumed(Origin place, String assumption) {
    report(TranslateCode.ASSUMED.warning(place, assumption).withRemedy(GIVE_SITE));
  }

  /** Whatever nobody took is reported, so that a new key cannot be lost in silence. */
  SbatchHeader finish() {
    request
        .settings()
        .entries()
        .forEach(
            (key, setting) -> {
              if (!handled.contains(key)) {
                Diagnostic omitted =
                    omission(
                        setting.origin(),
                        "the setting '%s' (%s)"
                            .formatted(key.id().replace('_', ' '), ValueText.of(setting.value())));
                if (ONLY_FOR_THE_SCHEDULER.contains(key)) {
                  report(omitted);
                } else {
                  obstacle(omitted);
                }
              }
            });
    return new SbatchHeader(
        request,
        List.copyOf(options),
        move,
        List.copyOf(setup),
        List.copyOf(diagnostics),
        List.copyOf(obstacles));
  }
}
