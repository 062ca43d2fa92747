package org.qferry.local.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.scheduler.queue.Rig;

/** What a restarted server owes a supervisor, if the last one died before passing a change on. */
class OrdersTest {
  private final Rig rig = new Rig(Rig.plainSite(1));
  private final List<String> given = new ArrayList<>();
  private JobId id;

  @BeforeEach
  void aRunningJob() throws RefusedException {
    id = rig.submit("sbatch -t 1");
    assertThat(catchUp()).containsExactly("deadline " + Rig.START.plusSeconds(60).toEpochMilli());
  }

  private List<String> catchUp() {
    List<String> owed = Orders.toCatchUp(rig.job(id), given);
    given.addAll(owed);
    assertThat(Orders.toCatchUp(rig.job(id), given)).isEmpty();
    return owed;
  }

  @Test
  void aSuspensionAndItsEnd() throws RefusedException {
    rig.change(id, new Change.Suspend());
    assertThat(catchUp()).containsExactly(Orders.signal(rig.job(id), Signal.STOP, false));
    rig.change(id, new Change.Resume());
    assertThat(catchUp()).containsExactly("signal 18");
  }

  @Test
  void aCancel() throws RefusedException {
    rig.change(id, new Change.Cancel());
    assertThat(catchUp()).containsExactly("cancel");
  }

  @Test
  void nothingForAUsersOwnStop() {
    given.add(Orders.signal(rig.job(id), Signal.STOP, false));
    assertThat(catchUp()).isEmpty();
  }
}
