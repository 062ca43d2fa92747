package org.qferry.migration.rehearse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.Reading;
import org.qferry.migration.history.LoggedRequests;
import org.qferry.model.Dialect;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.replay.Replay;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.slurm.submit.AdmittedJobWriter;

/** What Slurm gets for a job that is submitted by an old command, on the Slurm back end. */
final class SlurmRequests {
  private static final int REQUESTS_REMEMBERED = 20_000;

  private final Site old;
  private final Admission admission;
  private final LoggedRequests readers;
  private final Map<List<String>, Reading> readings = new HashMap<>();

  SlurmRequests(Site old) {
    this.old = old;
    admission = new Admission(new SiteIndex(Replay.asReplayed(old)));
    readers = new LoggedRequests(old);
  }

  LoggedRequests.Read of(JobRequest request, Submitter submitter) {
    SbatchHeader header;
    try {
      header =
          AdmittedJobWriter.write(
              admitted(request, submitter), submitter.account(), () -> old, Instant.EPOCH);
    } catch (RefusedException unknownName) {
      return of(request.without(Hosts.SELECTION), submitter)
          .doubting("its selection of hosts is left out: " + unknownName.refusal().describe());
    }
    if (readings.size() > REQUESTS_REMEMBERED) {
      readings.clear();
    }
    Reading reading =
        readings.computeIfAbsent(
            header.options().stream().map(SbatchOption::asArgument).toList(),
            options -> readers.read(Dialect.SLURM, options));
    return new LoggedRequests.Read(
        reading.request(),
        Stream.concat(
                LoggedRequests.doubts(header.diagnostics()).stream(),
                reading.mistakes().stream()
                    .map(
                        mistake ->
                            "sbatch would not take the request: " + mistake.diagnostic().message()))
            .toList());
  }

  /**
   * The log shows that the old site once took the job. If its files would not, the old policy's
   * replay says so, and Slurm is still asked.
   */
  private Admission.Admitted admitted(JobRequest request, Submitter submitter) {
    try {
      return admission.admit(request, Optional.of(submitter), Admission.Census.EMPTY);
    } catch (RefusedException refused) {
      List<String> queues = request.list(Labels.QUEUES);
      return new Admission.Admitted(request, queues.isEmpty() ? "" : queues.get(0), queues);
    }
  }
}
