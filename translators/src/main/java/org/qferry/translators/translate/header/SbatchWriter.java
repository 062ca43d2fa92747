package org.qferry.translators.translate.header;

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
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.Bytes;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Labels.MailEvent;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.source.Span;
import org.qferry.translators.convert.SlurmNames;
import org.qferry.translators.script.Reading;
import org.qferry.translators.script.ScriptCode;
import org.qferry.translators.script.ValueText;
import org.qferry.translators.script.slurm.SlurmDependencies;
import org.qferry.translators.script.slurm.SlurmValues;
import org.qferry.translators.translate.Choices;
import org.qferry.translators.translate.TranslateCode;

/** Writes a PBS or LSF request as the Slurm job that means the same. */
public final class SbatchWriter {
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("[0-9]{4}(\\.[0-9]{2})?|[0-9]+:[0-9]+");
  private static final Pattern WITH_YEAR =
      Pattern.compile("[0-9]{10,12}(\\.[0-9]{2})?|([0-9]+:){4}[0-9]+");

  private final Sheet sheet;

  private SbatchWriter(Sheet sheet) {
    this.sheet = sheet;
  }

  public static SlurmJob write(Reading reading, Choices choices) {
    Optional<SiteDefaults> atSite =
        choices.site().map(site -> new SiteDefaults(reading.request(), site));
    Sheet sheet =
        new Sheet(atSite.map(SiteDefaults::request).orElse(reading.request()), reading, choices);
    atSite.ifPresent(defaults -> defaults.findings().forEach(sheet::report));
    SbatchWriter writer = new SbatchWriter(sheet);
    writer.resources();
    writer.dependency();
    new FileOptions(sheet).write();
    writer.mail();
    new WorldOptions(sheet).write();
    return sheet.finish();
  }

  /**
   * Only what Slurm must know of a job that runs inside the wrapper.
   *
   * @param own the request without the limits that are only its queue's
   * @param elsewhere what the caller answers for
   */
  public static SlurmJob writeForWrapper(
      JobRequest request, JobRequest own, Set<Key<?, ?>> elsewhere, Choices choices) {
    Sheet sheet =
        new Sheet(
            request,
            new Reading(own, List.of(), List.of(), Bytes.EMPTY, List.of(), List.of()),
            choices);
    SbatchWriter writer = new SbatchWriter(sheet);
    writer.resources();
    writer.mail();
    request.settings().keys().stream().filter(elsewhere::contains).forEach(key -> sheet.take(key));
    return sheet.finish();
  }

  private void resources() {
    labels();
    Size size = new Size(sheet);
    size.write();
    new MemoryOptions(sheet, size).write();
    new HostOptions(sheet, size).write();
    walltime();
    timing();
  }

  private void labels() {
    sheet.copy(Labels.NAME, "--job-name", name -> name);
    sheet.copy(Labels.ACCOUNT, "--account", SbatchWriter::account);
    sheet.copy(Labels.QOS, "--qos", SbatchWriter::account);
    sheet.copy(Labels.RESERVATION, "--reservation", SlurmNames::reservation);
    sheet.copy(Labels.COMMENT, "--comment", text -> text);
    Stream.of(Labels.NAME, Labels.ACCOUNT)
        .flatMap(key -> sheet.takeWritten(key).stream())
        .forEach(label -> warnOfVariable(label.value(), label.origin()));
    sheet
        .take(Labels.QUEUES)
        .ifPresent(
            queues -> {
              List<String> names = queues.value().stream().map(SlurmNames::partition).toList();
              sheet.add("--partition", String.join(",", names), queues.origin());
              for (String queue : queues.value()) {
                warnOfVariable(queue, queues.origin());
                if (sheet.choices.site().filter(site -> site.queue(queue).isEmpty()).isPresent()) {
                  sheet.report(
                      TranslateCode.ASSUMED.warning(
                          queues.origin(),
                          "the site has no queue called "
                              + queue
                              + "; Slurm is assumed to have such a partition"));
                }
              }
            });
    if (sheet.choices.site().isEmpty()) {
      Origin place = sheet.request.origin(Labels.QUEUES).orElse(sheet.unsaid);
      sheet.report(
          TranslateCode.ASSUMED.note(
              place, "Slurm is assumed to have the old site's names and defaults"));
    }
  }

  /** Slurm ignores the case of these, so the user's own is kept. */
  private static String account(String name) {
    return SlurmNames.isPlain(name) ? name : SlurmNames.account(name);
  }

  private void warnOfVariable(String text, Origin place) {
    if (text.contains("$") && place instanceof Span) {
      sheet.report(
          ScriptCode.SUSPICIOUS_VALUE
              .warning(
                  place,
                  "no scheduler expands variables in a directive, so "
                      + text
                      + " is taken as it stands")
              .withRemedy("Give the value on sbatch's command line."));
    }
  }

  private void walltime() {
    sheet
        .take(Limits.WALLTIME)
        .ifPresent(
            limit -> {
              sheet.add("--time", inMinutes(limit.value()), limit.origin());
              if (limit.value().isZero()) {
                sheet.approximated(
                    limit.origin(),
                    "a walltime of 0 is no limit to Slurm, so the job gets one minute");
              }
            });
    sheet.copy(Limits.LEAST_WALLTIME, "--time-min", SbatchWriter::inMinutes);
  }

  /** Rounded up: Slurm counts whole minutes, and reads 0 as no limit. */
  private static String inMinutes(Duration time) {
    return SlurmValues.printTime(Duration.ofMinutes(Math.max(1, time.plusSeconds(59).toMinutes())));
  }

  private void timing() {
    sheet.copy(Timing.ARRAY, "--array", ArrayRanges::print);
    sheet.flag(Timing.HELD, "--hold");
    sheet
        .take(Timing.BEGIN)
        .ifPresent(begin -> moment("--begin", begin, sheet.written("-a") + sheet.written("-b")));
    sheet
        .take(Timing.DEADLINE)
        .ifPresent(
            end -> {
              moment("--deadline", end, sheet.written("-t"));
              sheet.approximated(
                  end.origin(),
                  "Slurm drops a job that cannot end by its deadline, and does not start it only to end it then");
            });
    sheet
        .take(Timing.NICE)
        .ifPresent(
            nice -> {
              if (nice.value() > 0) {
                sheet.add("--nice", nice.value(), nice.origin());
                sheet.approximated(
                    nice.origin(),
                    "Slurm's --nice lowers the job's place in the queue, not its share of a CPU");
              }
            });
    Optional<Sourced<Boolean>> rerunnable = sheet.takeWritten(Timing.RERUNNABLE);
    rerunnable.ifPresent(
        rerun -> sheet.add(rerun.value() ? "--requeue" : "--no-requeue", "", rerun.origin()));
    if (!sheet.request.has(Timing.RERUNNABLE)) {
      sheet.add("--no-requeue", "", sheet.unsaid);
    }
  }

  /** A time of day must stay one: the script will be submitted on other days than this. */
  private void moment(String option, Sourced<Instant> moment, String written) {
    LocalDateTime local = LocalDateTime.ofInstant(moment.value(), sheet.choices.now().getZone());
    boolean daily = TIME_OF_DAY.matcher(written).matches();
    String text =
        (daily ? DateTimeFormatter.ISO_LOCAL_TIME : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .format(local);
    sheet.add(option, text, moment.origin());
    if (!daily && !WITH_YEAR.matcher(written).matches()) {
      sheet.approximated(
          moment.origin(), written + " has no year, so it becomes the next such time, " + text);
    }
  }

  private void dependency() {
    boolean cancel = sheet.take(Timing.CANCEL_IF_UNMEETABLE).map(Sourced::value).orElse(false);
    Optional<Sourced<Dependency>> dependency = sheet.take(Timing.DEPENDENCY);
    if (dependency.isEmpty()) {
      return;
    }
    Origin place = dependency.get().origin();
    Optional<String> text = SlurmDependencies.print(dependency.get().value());
    if (text.isEmpty()) {
      sheet.add("--hold", "", place);
      sheet.report(
          TranslateCode.NOT_TRANSLATED
              .warning(
                  place,
                  "Slurm cannot wait for "
                      + ValueText.of(dependency.get().value())
                      + ", so the job is held, lest it start too soon")
              .withRemedy("Remove --hold, and submit with --dependency=afterok:ID or the like."));
      return;
    }
    sheet.add("--dependency", text.get(), place);
    if (cancel) {
      sheet.add("--kill-on-invalid-dep", "yes", place);
    }
    if (place instanceof Span) {
      sheet.report(
          TranslateCode.OLD_JOB_ID
              .warning(place, "the job ids in this dependency are the old system's")
              .withRemedy("Put in the ids that Slurm gives."));
    }
  }

  private void mail() {
    Optional<Sourced<List<String>>> to = sheet.take(Labels.MAIL_TO);
    // Torque's default, mail on failure, matters to those who say where mail should go.
    sheet
        .take(Labels.MAIL_ON)
        .filter(events -> to.isPresent() || !(events.origin() instanceof Origin.Default))
        .ifPresent(events -> sheet.add("--mail-type", mailTypes(events.value()), events.origin()));
    sheet.copy(Labels.MAIL_TO, "--mail-user", addresses -> String.join(",", addresses));
    to.ifPresent(
        addresses -> warnOfVariable(String.join(",", addresses.value()), addresses.origin()));
  }

  private static String mailTypes(List<MailEvent> events) {
    return events.isEmpty()
        ? "NONE"
        : events.stream()
            .map(event -> event == MailEvent.ABORT ? "FAIL" : event.name())
            .collect(joining(","));
  }
}
