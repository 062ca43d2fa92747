package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueueAccessTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void bqueuesListsAQueueForAUserOnlyIfQsubWouldTakeTheirJob() {
    site.sh(
        """
        qmgr -c "set queue batch acl_user_enable = true, acl_users = somebody"
        qmgr -c "set queue batch acl_group_enable = true, acl_groups = $(id -gn)"
        """);
    assertThat(site.run("qsub -h gate").err()).contains("ACL rejected");
    assertThat(site.run("bqueues -u \"$(id -un)\"").err()).contains("User cannot use the queue");

    site.sh("qmgr -c 'set queue batch acl_logic_or = true' && qsub -h gate");
    assertThat(site.sh("bqueues -u \"$(id -un)\"")).contains("batch");
  }
}
