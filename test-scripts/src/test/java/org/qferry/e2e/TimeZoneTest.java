package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The caller's TZ holds in the server's commands and in those that need no server. */
class TimeZoneTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void timesAreReadAndShownInTheCallersZone() throws IOException {
    site.write("job", "#PBS -a 209907011200\ntrue\n");
    site.sh("TZ=JST-9 qsub job");

    assertThat(site.sh("TZ=UTC+3 qstat -f 1"))
        .contains("Execution_Time = Wed Jul  1 00:00:00 2099");
    assertThat(site.sh("TZ=GMT+3 qferry inspect --json job")).contains("2099-07-01T15:00:00Z");
    for (String command : new String[] {"qstat -f 1", "qferry inspect job"}) {
      assertThat(site.run("TZ=FAR-23 " + command).err())
          .contains("TZ is 'FAR-23'")
          .doesNotContain("internal");
    }
  }
}
