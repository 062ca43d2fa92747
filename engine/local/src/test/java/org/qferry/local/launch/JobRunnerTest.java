package org.qferry.local.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.RefusedException;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Rig;

/** A server can die between storing a job's start and making its spool. */
class JobRunnerTest {
  @TempDir Path home;
  private final Rig rig = new Rig(Rig.plainSite(1));

  private Ending takenUpAfter(Duration outage, JobId id) throws IOException {
    LaunchSetup setup =
        new LaunchSetup(
            home, home.resolve("no-supervisor"), dialect -> "", Map.of(), false, Optional.empty());
    CompletableFuture<Ending> end = new CompletableFuture<>();
    try (JobRunner runner =
        new JobRunner(
            setup,
            number -> {
              throw new IOException("the script was asked for");
            },
            Clock.fixed(Rig.START.plus(outage), ZoneOffset.UTC))) {
      runner.takeUp(rig.job(id), rig.scheduler().site(), end::complete);
      return end.join();
    }
  }

  @Test
  void anOutageDoesNotUseUpTheTimeOfAJobThatNeverRan() throws IOException, RefusedException {
    JobId id = rig.submit("sbatch -t 10");
    assertThat(takenUpAfter(Duration.ofSeconds(1), id).notes())
        .singleElement()
        .asString()
        .contains("the script was asked for");

    rig.apply(new Event.Ended(id, takenUpAfter(Duration.ofHours(1), id)));
    rig.pass(Duration.ofHours(2));

    assertThat(rig.job(id).run().orElseThrow().started()).isEqualTo(rig.now());
  }

  @Test
  void aJobThatWasCancelledMeanwhileIsNeverStarted() throws IOException, RefusedException {
    JobId id = rig.submit("sbatch");
    rig.change(id, new Change.Cancel());
    assertThat(takenUpAfter(Duration.ZERO, id).cause()).isEqualTo(Ending.Cause.CANCELLED);
  }
}
