package org.qferry.shims.torque.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/** Torque's accounting log: a file for each day, and a line for each step of a job. */
public final class AccountingLog implements JobLog {
  static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);

  private static final String FOLDER = "server_priv/accounting";

  private final Path home;
  private final ZoneId zone = ZoneId.systemDefault();

  /** A running job is reported again whenever it changes; each start is logged once. */
  private final Map<JobId, Integer> startsLogged = new HashMap<>();

  public AccountingLog(Path home) {
    this.home = home;
  }

  private static Path file(Path home, LocalDate day) {
    return home.resolve(FOLDER).resolve(day.format(DateTimeFormatter.BASIC_ISO_DATE));
  }

  @Override
  public Path file(Instant now) {
    return file(home, LocalDate.ofInstant(now, zone));
  }

  /** As under Torque, users cannot read it. */
  @Override
  public Path makeFolder(boolean isPrivate) throws IOException {
    Path folder = home.resolve(FOLDER);
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-x---")));
  }

  @Override
  public void observe(Job job, Moment moment, Site site) throws IOException {
    if (!job.request().isWrittenFor(Dialect.PBS) && !site.isWrittenFor(Dialect.PBS)) {
      return;
    }
    boolean isStart =
        job.isRunning()
            && Duration.between(job.run().orElseThrow().started(), moment.at()).toSeconds() == 0
            && !Objects.equals(startsLogged.put(job.id(), job.starts()), job.starts());
    if (job.isFinished()) {
      startsLogged.remove(job.id());
    }
    String lines = lines(job, moment, site, isStart, AccountingFields.asAsked(job));
    if (!lines.isEmpty()) {
      makeFolder(true);
      Files.writeString(
          file(moment.at()), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  @Override
  public String lines(Job job, Moment moment, Site site) {
    return lines(job, moment, site, job.isRunning(), AccountingFields.asGiven(job));
  }

  private String lines(
      Job job, Moment moment, Site site, boolean isStart, AccountingFields fields) {
    String server = site.get(Site.SERVER_NAME).orElseThrow();
    String stamp = STAMP.format(moment.at().atZone(zone));
    StringBuilder lines = new StringBuilder();
    BiConsumer<Character, String> log =
        (type, text) ->
            lines.append(stamp + ';' + type + ';' + job.id() + '.' + server + ';' + text + '\n');
    Moment.Action action = moment.action().orElse(null);
    if (action != null) {
      switch (action.kind()) {
        case SUBMIT ->
            Stream.of(job.submission().firstQueue(), job.queue())
                .distinct()
                .forEach(queue -> log.accept('Q', "queue=" + AccountingFields.word(queue)));
        case MOVE -> log.accept('Q', "queue=" + AccountingFields.word(job.queue()));
        case CANCEL, PURGE ->
            log.accept('D', "requestor=" + AccountingFields.word(action.user()) + "@" + server);
        case REQUEUE -> log.accept('R', "");
        default -> {}
      }
    }
    if (isStart) {
      log.accept('S', fields.ofStart());
    } else if (job.isFinished() && job.run().isPresent() && action == null) {
      log.accept('E', fields.ofStart() + fields.ofEnd());
    } else if (job.ending()
        .filter(end -> end.cause() == Ending.Cause.UNMEETABLE_DEPENDENCY)
        .isPresent()) {
      log.accept('A', "");
    }
    return lines.toString();
  }

  /** The lines that have been written today and on so many days before, the earliest first. */
  public static void read(Path home, Instant now, long daysBefore, Consumer<String> reader)
      throws IOException {
    LocalDate today = LocalDate.ofInstant(now, ZoneId.systemDefault());
    for (long back = daysBefore; back >= 0; back--) {
      for (Path root : List.of(home.resolve(CARRIED), home)) {
        Path file = file(root, today.minusDays(back));
        if (Files.exists(file)) {
          try (BufferedReader lines =
              new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            lines.lines().forEach(reader);
          }
        }
      }
    }
  }
}
