package org.qferry.scheduler.admission;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.queue.Rig;

class JobCountLimitsTest {
  @Test
  void aUsersJobsAreBoundedAtASiteWithNoLimitOfItsOwn() throws RefusedException {
    Site site = Rig.plainSite(1, "PartitionName=other Nodes=ALL");
    int inEachQueue = JobCountLimits.MOST_JOBS_OF_A_USER / 2 - 1;
    Admission.Census census =
        new Admission.Census() {
          @Override
          public int unfinished() {
            return 2 * inEachQueue;
          }

          @Override
          public int unfinished(String queue, Optional<String> user) {
            return user.orElse("ann").equals("ann") ? inEachQueue : 0;
          }
        };
    Rig rig = new Rig(site);
    Admission admission =
        new Admission(
            new SiteIndex(
                new Site(
                    site.dialect(),
                    site.settings().without(Site.MAX_QUEUED),
                    site.nodes(),
                    site.queues())));

    admission.admit(rig.request("sbatch -a 1-2"), Optional.of(rig.submitter()), census);
    assertThatThrownBy(
            () ->
                admission.admit(rig.request("sbatch -a 1-3"), Optional.of(rig.submitter()), census))
        .hasMessage("ann may have at most 500000 unfinished jobs");
    admission.admit(rig.request("sbatch -a 1-3"), Optional.of(rig.as("bob").submitter()), census);
  }
}
