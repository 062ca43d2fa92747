package org.qferry.shims.lsf.accounting;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.qferry.dialects.lsf.accounting.AcctWriter;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/**
 * lsb.acct, with a line for each job that has ended. The built-in engine logs any job at an
 * Openlava site, and one sent by bsub at any other. The file is opened each time, so it can be
 * rotated by moving it.
 */
public record AcctLog(Path home) implements JobLog {
  Path file() {
    return home.resolve("logdir/lsb.acct");
  }

  @Override
  public Path file(Instant now) {
    return file();
  }

  @Override
  public Path makeFolder(boolean isPrivate) throws IOException {
    Path folder = home.resolve("logdir");
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectory(
            folder,
            PosixFilePermissions.asFileAttribute(
                PosixFilePermissions.fromString(isPrivate ? "rwx------" : "rwxr-xr-x")));
  }

  @Override
  public void observe(Job job, Moment moment, Site site) throws IOException {
    boolean belongs = job.request().isWrittenFor(Dialect.LSF) || site.isWrittenFor(Dialect.LSF);
    String line = belongs ? lines(job, moment, site) : "";
    if (!line.isEmpty()) {
      makeFolder(site.is(Site.HIDE_OTHERS_JOBS));
      Files.writeString(file(), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  @Override
  public String lines(Job job, Moment moment, Site site) {
    // A change that is asked of a job after its end, such as a purge, is no second end.
    return job.ending()
        .filter(ending -> moment.action().isEmpty() || !ending.at().isBefore(moment.at()))
        .map(ending -> AcctWriter.line(FinishRecord.of(job)))
        .orElse("");
  }
}
