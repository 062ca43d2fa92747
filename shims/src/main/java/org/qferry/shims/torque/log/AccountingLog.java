package org.qferry.shims.torque.log;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.JobObserver;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.TorqueJob;

/** Torque's accounting log: a file for each day, and a line for each step of a job. */
public final class AccountingLog implements JobObserver {
  static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);

  private final Path home;
  private final ZoneId zone = ZoneId.systemDefault();

  /** A running job is reported again whenever it changes; each start is logged once. */
  private final Map<JobId, Integer> startsLogged = new HashMap<>();

  public AccountingLog(Path home) {
    this.home = home;
  }

  static Path file(Path home, LocalDate day) {
    return home.resolve("server_priv/accounting")
        .resolve(day.format(DateTimeFormatter.BASIC_ISO_DATE));
  }

  @Override
  public void observe(Job job, Moment moment, Site site) throws IOException {
    if (!job.request().isWrittenFor(Dialect.PBS) && !site.isWrittenFor(Dialect.PBS)) {
      return;
    }
    LocalDateTime time = LocalDateTime.ofInstant(moment.at(), zone);
    String server = site.get(Site.SERVER_NAME).orElseThrow();
    StringBuilder lines = new StringBuilder();
    String stamp = STAMP.format(time);
    record(
        job,
        moment,
        server,
        (type, text) ->
            lines.append(stamp + ';' + type + ';' + job.id() + '.' + server + ';' + text + '\n'));
    if (!lines.isEmpty()) {
      Path file = file(home, time.toLocalDate());
      if (!Files.exists(file)) {
        Files.createDirectories(
            file.getParent(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-x---")));
      }
      Files.writeString(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  private void record(Job job, Moment moment, String server, BiConsumer<Character, String> log) {
    Moment.Action action = moment.action().orElse(null);
    if (action != null) {
      switch (action.kind()) {
        case SUBMIT ->
            Stream.of(job.submission().firstQueue(), job.queue())
                .distinct()
                .forEach(queue -> log.accept('Q', "queue=" + queue));
        case MOVE -> log.accept('Q', "queue=" + job.queue());
        case CANCEL, PURGE -> log.accept('D', "requestor=" + action.user() + "@" + server);
        case REQUEUE -> log.accept('R', "");
        default -> {}
      }
    }
    Optional<Run> run = job.run();
    if (job.isRunning() && run.isPresent()) {
      boolean isFresh = Duration.between(run.get().started(), moment.at()).toSeconds() == 0;
      if (isFresh && !Objects.equals(startsLogged.put(job.id(), job.starts()), job.starts())) {
        log.accept('S', started(job, run.get()));
      }
    } else if (job.isFinished()) {
      startsLogged.remove(job.id());
      Ending ending = job.ending().orElseThrow();
      if (run.isPresent() && moment.action().isEmpty()) {
        log.accept('E', started(job, run.get()) + ended(job, run.get(), ending));
      } else if (ending.cause() == Ending.Cause.UNMEETABLE_DEPENDENCY) {
        log.accept('A', "");
      }
    }
  }

  private static String started(Job job, Run run) {
    long submitted = job.submission().submitted().getEpochSecond();
    Attributes fields =
        new Attributes()
            .put("user", job.owner().user())
            .put("group", TorqueJob.group(job))
            .put("account", job.request().get(Labels.ACCOUNT))
            .put("jobname", TorqueJob.name(job))
            .put("queue", run.queue())
            .put("ctime", submitted)
            .put("qtime", submitted)
            .put("etime", TorqueJob.eligible(job).getEpochSecond())
            .put("start_count", job.starts())
            .put("start", run.started().getEpochSecond())
            .put("owner", TorqueJob.owner(job))
            .put("exec_host", TorqueJob.execHost(run));
    TorqueJob.resources(job, true)
        .forEach((name, value) -> fields.put("Resource_List." + name, value));
    // A blank or a semicolon in a user's text would start a field of its own.
    return fields.map().entrySet().stream()
        .map(field -> field.toString().replaceAll("[\\s;]", "_") + " ")
        .collect(joining());
  }

  private static String ended(Job job, Run run, Ending ending) {
    return "total_execution_slots=%d unique_node_count=%d end=%d %s"
        .formatted(
            run.allocation().cpus(),
            run.allocation().nodes().size(),
            ending.at().getEpochSecond(),
            outcome(job, ending));
  }

  static String outcome(Job job, Ending ending) {
    long peak = ending.usage().peakResident().kilobytes();
    return "Exit_status=%d resources_used.cput=%d resources_used.vmem=%dkb resources_used.walltime=%s resources_used.mem=%dkb resources_used.energy_used=0"
        .formatted(
            TorqueJob.exitStatus(ending).orElse(TorqueJob.DELETED),
            ending.usage().cpuTime().toSeconds(),
            peak,
            Text.hours(JobFacts.elapsed(job, ending.at())),
            peak);
  }
}
