package org.qferry.shims.lsf.accounting;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.qferry.dialects.lsf.accounting.AcctWriter;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.JobObserver;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;

/**
 * Appends a line to lsb.acct when a job ends: any job at an Openlava site, and one sent by bsub at
 * any other. The file is opened each time, so it can be rotated by moving it.
 */
public record AcctLog(Path home) implements JobObserver {
  Path file() {
    return directory().resolve("lsb.acct");
  }

  private Path directory() {
    return home.resolve("logdir");
  }

  @Override
  public void observe(Job job, Moment moment, Site site) throws IOException {
    boolean belongs = job.request().isWrittenFor(Dialect.LSF) || site.isWrittenFor(Dialect.LSF);
    // A change that is asked of a job after its end, such as a purge, is no second end.
    boolean justEnded =
        job.ending()
            .filter(ending -> moment.action().isEmpty() || !ending.at().isBefore(moment.at()))
            .isPresent();
    if (belongs && justEnded) {
      if (!Files.isDirectory(directory())) {
        Files.createDirectory(
            directory(),
            PosixFilePermissions.asFileAttribute(
                PosixFilePermissions.fromString(
                    site.is(Site.HIDE_OTHERS_JOBS) ? "rwx------" : "rwxr-xr-x")));
      }
      Files.writeString(
          file(),
          AcctWriter.line(FinishRecord.of(job)),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
  }
}
