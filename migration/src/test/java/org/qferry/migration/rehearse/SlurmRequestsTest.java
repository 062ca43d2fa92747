package org.qferry.migration.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.qferry.dialects.SiteReader;
import org.qferry.migration.history.LoggedJob;
import org.qferry.migration.history.LoggedRequests;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

class SlurmRequestsTest {
  private static final Submitter SUBMITTER =
      new Submitter(
          new Account("user1", 1, "chem", 1, List.of("chem"), "/", "/bin/sh"),
          "head",
          Bytes.EMPTY,
          new Umask(0));

  private static final Site TORQUE =
      site(
          "nodes",
          "n01 np=4 old\nn02 np=8 new\n",
          "server.qmgr",
          """
          create queue batch
          set queue batch queue_type = Execution
          set queue batch resources_default.pmem = 100mb
          set queue batch resources_default.walltime = 00:10:30
          set queue batch enabled = True
          set queue batch started = True
          set server default_queue = batch
          """);

  private static final Site OPENLAVA =
      site(
          "lsb.queues",
          "Begin Queue\nQUEUE_NAME = normal\nPRIORITY = 9\nPREEMPTION = PREEMPTIVE[idle]\nEnd Queue\nBegin Queue\nQUEUE_NAME = idle\nPRIORITY = 1\nEnd Queue\n",
          "lshosts",
          """
          HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES
          n01 linux Intel 1.0 4 8000M 0M Yes ()
          n02 linux Intel 1.0 8 8000M 0M Yes ()
          """);

  private static Site site(String name, String text, String otherName, String otherText) {
    return SiteReader.of(List.of(SourceFile.of(name, text), SourceFile.of(otherName, otherText)))
        .site();
  }

  private static LoggedRequests.Read sent(Site site, String queue, String... options) {
    LoggedJob.Ask ask = new LoggedJob.Ask(site.dialect().orElseThrow(), queue, List.of(options));
    return new SlurmRequests(site).of(new LoggedRequests(site).of(ask, 1).request(), SUBMITTER);
  }

  @Test
  void aJobTakesItsOldQueuesDefaultsAlong() {
    JobRequest request = sent(TORQUE, "", "-lnodes=1:ppn=2").request();

    assertThat(request.get(Labels.QUEUES)).contains(List.of("batch"));
    assertThat(request.get(Limits.WALLTIME)).contains(Duration.ofMinutes(11));
    assertThat(request.get(Resources.MEMORY))
        .contains(new MemoryRequest.PerCpu(Memory.ofMegabytes(100)));
    assertThat(request.fewestCpus()).isEqualTo(2);
  }

  @Test
  void hostsThatFailASelectionAreExcluded() {
    LoggedRequests.Read read = sent(OPENLAVA, "normal", "-R", "select[ncpus>4]");

    assertThat(read.request().get(Hosts.EXCLUDED)).contains(List.of("n01"));
    assertThat(read.doubts()).singleElement().asString().contains("chosen now");
  }

  @Test
  void aJobThatOpenlavaWouldRequeueIsNotLeftToBeKilled() {
    assertThat(sent(OPENLAVA, "idle").request().get(Timing.RERUNNABLE)).contains(true);
    assertThat(sent(OPENLAVA, "normal").request().get(Timing.RERUNNABLE)).contains(false);
  }

  @Test
  void whatTheWrapperHonoursIsNoLoss() {
    assertThat(sent(TORQUE, "batch", "-lcput=60").doubts()).isEmpty();
  }

  @Test
  void aJobThatTheOldFilesWouldRefuseIsStillSent() {
    assertThat(sent(TORQUE, "gone", "-lnodes=1:ppn=2").request().get(Labels.QUEUES))
        .contains(List.of("gone"));
  }
}
