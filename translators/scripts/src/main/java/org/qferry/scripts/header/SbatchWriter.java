package org.qferry.scripts.header;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ValueText;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Labels.MailEvent;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;

/** Writes a PBS or LSF request as the Slurm job that means the same. */
public final class SbatchWriter {
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("[0-9]{4}(\\.[0-9]{2})?|[0-9]+:[0-9]+");
  private static final Pattern WITH_YEAR =
      Pattern.compile("[0-9]{10,12}(\\.[0-9]{2})?|([0-9]+:){4}[0-9]+");

  private static final LinePattern TRAPS_USR2 =
      LinePattern.of("(?m)^[^#\n]*\\btrap\\b.*USR2", "USR2");

  private final SbatchDraft header;

  private SbatchWriter(SbatchDraft header) {
    this.header = header;
  }

  public static SbatchHeader write(Reading reading, TranslateOptions choices) {
    return write(
        reading, choices, choices.site().map(site -> new SiteDefaults(reading.request(), site)));
  }

  /**
   * For a job whose size or time is not yet known. The converted site gives it its queue's
   * defaults.
   */
  public static SbatchHeader writeUnrouted(Reading reading, TranslateOptions choices) {
    return write(reading, choices, Optional.empty());
  }

  private static SbatchHeader write(
      Reading reading, TranslateOptions choices, Optional<SiteDefaults> atSite) {
    SbatchDraft header =
        SbatchDraft.ofScript(
            atSite.map(SiteDefaults::request).orElse(reading.request()), reading, choices);
    atSite.ifPresent(defaults -> defaults.findings().forEach(header::report));
    SbatchWriter writer = new SbatchWriter(header);
    writer.labels();
    writer.queues();
    HostOptions hosts = writer.resources();
    hosts
        .unsaid()
        .forEach(
            part ->
                header.leftOut(part.origin(), "selecting hosts by " + ValueText.of(part.value())));
    hosts.write();
    writer.walltime(writer.grace(reading.script().raw()));
    writer.timing();
    writer.warningSignal();
    writer.dependency();
    new FileOptions(header).write();
    writer.mail();
    new EnvironmentOptions(header).write();
    return header.finish();
  }

  /** Slurm has no expression to select hosts by, but it can be told which nodes fail one. */
  public interface FailingNodes {
    List<String> of(Sourced<Selection> selection) throws RefusedException;
  }

  /**
   * Only what Slurm must know of a job that runs inside the wrapper. Its name, comment, partition,
   * hold and dependencies are the caller's affair.
   *
   * @param own the request without the limits that are only its queue's
   * @param elsewhere what else the caller answers for
   */
  public static SbatchHeader writeForWrapper(
      JobRequest request,
      JobRequest own,
      Set<Key<?, ?>> elsewhere,
      FailingNodes failing,
      TranslateOptions choices)
      throws RefusedException {
    SbatchDraft header = SbatchDraft.ofWrappedJob(request, own, choices);
    SbatchWriter writer = new SbatchWriter(header);
    writer.accounting();
    HostOptions hosts = writer.resources();
    if (!hosts.unsaid().isEmpty()) {
      Sourced<Selection> selection = request.sourced(Hosts.SELECTION).orElseThrow();
      hosts.exclude(failing.of(selection), selection.origin());
    }
    hosts.write();
    writer.walltime(Duration.ZERO);
    writer.timing();
    if (!elsewhere.contains(Labels.MAIL_ON)) {
      writer.mail();
    }
    Stream.of(
            Labels.NAME,
            Labels.COMMENT,
            Labels.QUEUES,
            Timing.DEPENDENCY,
            Timing.CANCEL_IF_UNMEETABLE)
        .forEach(key -> header.take(key));
    request.settings().keys().stream().filter(elsewhere::contains).forEach(key -> header.take(key));
    return header.finish();
  }

  /** Writes the size and the memory. The hosts' options are read, and are yet to be written. */
  private HostOptions resources() {
    SizeOptions size = new SizeOptions(header);
    size.write();
    new MemoryOptions(header, size).write();
    return new HostOptions(header, size);
  }

  private void labels() {
    header.copy(Labels.NAME, "--job-name", name -> name);
    warnOfVariable(Labels.NAME);
    accounting();
    header.copy(Labels.COMMENT, "--comment", text -> text);
  }

  private void accounting() {
    header.copy(Labels.ACCOUNT, "--account", SbatchWriter::account);
    header.copy(Labels.QOS, "--qos", SbatchWriter::account);
    header.copy(Labels.RESERVATION, "--reservation", SlurmNames::reservation);
    warnOfVariable(Labels.ACCOUNT);
  }

  private void queues() {
    header
        .take(Labels.QUEUES)
        .ifPresent(
            queues -> {
              List<String> names = queues.value().stream().map(SlurmNames::partition).toList();
              header.add("--partition", String.join(",", names), queues.origin());
              for (String queue : queues.value()) {
                warnOfVariable(queue, queues.origin());
                if (header.choices.site().filter(site -> site.queue(queue).isEmpty()).isPresent()) {
                  header.report(
                      TranslateCode.ASSUMED.warning(
                          queues.origin(),
                          "the site has no queue called "
                              + queue
                              + "; Slurm is assumed to have such a partition"));
                }
              }
            });
    if (header.choices.site().isEmpty()) {
      Origin place = header.request.origin(Labels.QUEUES).orElse(header.unsaid);
      header.report(
          TranslateCode.ASSUMED.note(
              place, "Slurm is assumed to have the old site's names and defaults"));
    }
  }

  /** Slurm ignores the case of these, so the user's own is kept. */
  private static String account(String name) {
    return SlurmNames.isPlain(name) ? name : SlurmNames.account(name);
  }

  private void warnOfVariable(Key<JobRequest, String> label) {
    header.takeWritten(label).ifPresent(text -> warnOfVariable(text.value(), text.origin()));
  }

  private void warnOfVariable(String text, Origin place) {
    if (text.contains("$") && place instanceof Span) {
      header.report(
          ScriptCode.SUSPICIOUS_VALUE
              .warning(
                  place,
                  "no scheduler expands variables in a directive, so "
                      + text
                      + " is taken as it stands")
              .withRemedy("Give the value on sbatch's command line."));
    }
  }

  /** LSF sends USR2 at the run limit, and a script that traps it has some minutes more. */
  private Duration grace(String script) {
    KillSequence.Step first =
        Profiles.of(header.request).killSequence().apply(Optional.empty()).onTimeLimit().get(0);
    if (!first.signal().equals(Signal.USR2)
        || !header.request.has(Limits.WALLTIME)
        || header.request.has(Limits.WARNING_SIGNAL)
        || !TRAPS_USR2.occursIn(script)) {
      return Duration.ZERO;
    }
    Origin limit = header.request.origin(Limits.WALLTIME).orElseThrow();
    header.add("--signal", "B:USR2@" + first.patience().toSeconds(), limit);
    header.approximated(
        limit,
        "the job asks for "
            + first.patience().toMinutes()
            + " more minutes, which it had after USR2; Slurm may send that up to a minute early");
    return first.patience();
  }

  private void walltime(Duration grace) {
    header
        .take(Limits.WALLTIME)
        .ifPresent(
            limit -> {
              header.add("--time", inMinutes(limit.value().plus(grace)), limit.origin());
              if (limit.value().isZero()) {
                header.approximated(
                    limit.origin(),
                    "a walltime of 0 is no limit to Slurm, so the job gets one minute");
              }
            });
    header.copy(Limits.LEAST_WALLTIME, "--time-min", SbatchWriter::inMinutes);
  }

  private void warningSignal() {
    header
        .take(Limits.WARNING_SIGNAL)
        .ifPresent(
            warning -> {
              header.add(
                  "--signal",
                  "B:" + warning.value().signal() + "@" + warning.value().before().toSeconds(),
                  warning.origin());
              header.differs(
                  warning.origin(),
                  "Slurm sends the signal to the script alone, and up to a minute early");
            });
  }

  /** Rounded up: Slurm counts whole minutes, and reads 0 as no limit. */
  private static String inMinutes(Duration time) {
    return SlurmValues.printTime(Duration.ofMinutes(Math.max(1, time.plusSeconds(59).toMinutes())));
  }

  private void timing() {
    header.copy(Timing.ARRAY, "--array", ArrayRanges::print);
    if (header.wrapped) {
      header.take(Timing.HELD);
    } else {
      header.flag(Timing.HELD, "--hold");
    }
    header
        .take(Timing.BEGIN)
        .filter(begin -> !header.wrapped || begin.value().isAfter(header.choices.now().toInstant()))
        .ifPresent(begin -> moment("--begin", begin, header.written("-a") + header.written("-b")));
    header
        .take(Timing.DEADLINE)
        .filter(end -> !header.wrapped)
        .ifPresent(
            end -> {
              moment("--deadline", end, header.written("-t"));
              header.differs(
                  end.origin(),
                  "Slurm drops a job that cannot end by its deadline, and does not start it only to end it then");
            });
    header
        .take(Timing.NICE)
        .ifPresent(
            nice -> {
              if (nice.value() > 0) {
                header.add("--nice", nice.value(), nice.origin());
                header.approximated(
                    nice.origin(),
                    "Slurm's --nice lowers the job's place in the queue, not its share of a CPU");
              }
            });
    requeue();
  }

  private void requeue() {
    Optional<Sourced<Boolean>> rerunnable = header.takeWritten(Timing.RERUNNABLE);
    Optional<Origin> preemption =
        requeuedIfPreempted().filter(any -> !header.request.is(Timing.RERUNNABLE));
    if (preemption.isPresent()) {
      header.add("--requeue", "", preemption.get());
      header.approximated(
          preemption.get(),
          "a job that is preempted runs again; that takes --requeue, so it also does if its node fails");
      return;
    }
    rerunnable.ifPresent(
        rerun -> header.add(rerun.value() ? "--requeue" : "--no-requeue", "", rerun.origin()));
    if (!header.request.has(Timing.RERUNNABLE)) {
      header.add("--no-requeue", "", header.unsaid);
    }
  }

  /** Openlava requeues any job that it preempts, and Slurm kills one that may not be requeued. */
  private Optional<Origin> requeuedIfPreempted() {
    return header.choices.site().stream()
        .filter(
            site ->
                site.get(Policy.PREEMPT_NOT_RERUNNABLE)
                    .equals(Optional.of(Preemption.NotRerunnable.REQUEUED)))
        .filter(
            site ->
                site.get(Policy.PREEMPT_ACTION).orElse(Preemption.Action.REQUEUE)
                    == Preemption.Action.REQUEUE)
        .flatMap(
            site ->
                site.list(Policy.PREEMPTIONS).stream()
                    .filter(
                        rule ->
                            rule.preemptee()
                                .name(Scope.Dimension.QUEUE)
                                .filter(
                                    header
                                            .request
                                            .get(Labels.QUEUES)
                                            .orElse(site.list(Site.DEFAULT_QUEUES))
                                        ::contains)
                                .isPresent()))
        .map(Preemption::origin)
        .filter(any -> !header.request.has(Launch.INTERACTIVE))
        .findFirst();
  }

  /** A time of day must stay one: the script will be submitted on other days than this. */
  private void moment(String option, Sourced<Instant> moment, String written) {
    if (header.wrapped) {
      // As seconds since 1970, which no time zone can change.
      header.add(option, "uts" + moment.value().getEpochSecond(), moment.origin());
      return;
    }
    LocalDateTime local = LocalDateTime.ofInstant(moment.value(), header.choices.now().getZone());
    boolean daily = TIME_OF_DAY.matcher(written).matches();
    String text =
        (daily ? DateTimeFormatter.ISO_LOCAL_TIME : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .format(local);
    header.add(option, text, moment.origin());
    if (!daily && !WITH_YEAR.matcher(written).matches()) {
      header.approximated(
          moment.origin(), written + " has no year, so it becomes the next such time, " + text);
    }
  }

  private void dependency() {
    boolean cancel = header.take(Timing.CANCEL_IF_UNMEETABLE).map(Sourced::value).orElse(false);
    Optional<Sourced<Dependency>> dependency = header.take(Timing.DEPENDENCY);
    if (dependency.isEmpty()) {
      return;
    }
    Origin place = dependency.get().origin();
    Optional<String> text = SlurmDependencies.print(dependency.get().value());
    if (text.isEmpty()) {
      header.add("--hold", "", place);
      header.obstacle(
          TranslateCode.NOT_TRANSLATED
              .warning(
                  place,
                  "Slurm cannot wait for "
                      + ValueText.of(dependency.get().value())
                      + ", so the job is held, lest it start too soon")
              .withRemedy("Remove --hold, and submit with --dependency=afterok:ID or the like."));
      return;
    }
    header.add("--dependency", text.get(), place);
    if (dependency
        .get()
        .value()
        .leaves()
        .anyMatch(
            leaf ->
                leaf instanceof Dependency.Reached reached
                    && reached.milestone() == Dependency.Milestone.RAN)) {
      header.differs(
          place, "Slurm's after: is also met by a job that is cancelled before it starts");
    }
    if (cancel) {
      header.add("--kill-on-invalid-dep", "yes", place);
    }
    if (place instanceof Span) {
      header.obstacle(
          TranslateCode.OLD_JOB_ID
              .warning(place, "the job ids in this dependency are the old system's")
              .withRemedy("Put in the ids that Slurm gives."));
    }
  }

  private void mail() {
    Optional<Sourced<List<String>>> to = header.take(Labels.MAIL_TO);
    // Torque's default, mail on failure, matters to those who say where mail should go.
    header
        .take(Labels.MAIL_ON)
        .filter(events -> to.isPresent() || !(events.origin() instanceof Origin.Default))
        .ifPresent(
            events ->
                header.add(
                    "--mail-type",
                    mailTypes(events.value())
                        + (mailsEachElement(events.value()) ? ",ARRAY_TASKS" : ""),
                    events.origin()));
    header.copy(Labels.MAIL_TO, "--mail-user", addresses -> String.join(",", addresses));
    to.ifPresent(
        addresses -> warnOfVariable(String.join(",", addresses.value()), addresses.origin()));
  }

  /** Slurm would send one mail for a whole array. */
  private boolean mailsEachElement(List<MailEvent> events) {
    return !header.wrapped && header.request.has(Timing.ARRAY) && !events.isEmpty();
  }

  private static String mailTypes(List<MailEvent> events) {
    return events.isEmpty()
        ? "NONE"
        : events.stream()
            .map(event -> event == MailEvent.ABORT ? "FAIL" : event.name())
            .collect(joining(","));
  }
}
