package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each limit of docs/guarantees.md is refused in words, by a server with a small heap that lives
 * on.
 */
class LimitsTest {
  private static final String SMALL_HEAP = "export QFERRY_JAVA_OPTIONS=-Xmx128m; ";

  @RegisterExtension final TestSite site = new TestSite();

  /** With a terminal, where the old commands add qferry's own words to theirs. */
  private void assertRefused(String command, String words) throws IOException {
    site.write("attempt", command);
    TestSite.Result result = site.run(SMALL_HEAP + "script -qec 'bash attempt' /dev/null");
    assertThat(result.status()).as(command).isNotZero();
    assertThat(result.out())
        .as(command)
        .contains(words)
        .doesNotContain("internal error", "Exception", "OutOfMemory");
  }

  @Test
  void ofJobs() throws IOException {
    site.write("job", "#!/bin/sh\ntrue\n");
    site.sh(SMALL_HEAP + "qmgr -c 'set queue batch started = false'");
    long server = site.serverPid();

    site.sh(
        "{ cat job; head -c $((16 << 20)) /dev/zero | tr '\\0' '#'; } >over; head -c $((16 << 20)) over >largest");
    assertThat(site.sh("sbatch --parsable largest")).isEqualTo("1");
    for (String command :
        List.of(
            "qsub over",
            "bsub <over",
            "sbatch over",
            "yes | qsub",
            "sbatch /dev/zero",
            "qferry run over")) {
      assertRefused(command, "a script may be at most 16 MB");
    }

    for (String command :
        List.of(
            "qsub -t 0-250000 job", "bsub -J 'a[1-999999999]' true", "sbatch -a 0-999999999 job")) {
      assertRefused(command, "the site allows");
    }
    assertRefused("qsub -t 1-250000 job", "the server's memory");

    String deep = "(".repeat(20_000) + "%s" + ")".repeat(20_000);
    assertRefused("bsub -w '" + deep.formatted("done(1)") + "' true", "nested too deeply");
    assertRefused("bsub -R 'select[" + deep.formatted("mem>1") + "]' true", "nested too deeply");
    assertRefused("sbatch -C '" + deep.formatted("ib") + "' job", "nested too deeply");

    assertRefused("sbatch -w 'n[1-999999999]' job", "1000000");
    assertRefused("sbatch -x 'a[1-9999]b[1-9999]c[1-9999]' job", "1000000");
    assertRefused("bacct -f <(head -c 100M /dev/zero)", "the server's memory");

    assertThat(site.sh("sbatch --parsable job")).isEqualTo("2");
    assertThat(site.serverPid()).isEqualTo(server);
  }

  @Test
  void ofTheHeapItself() throws IOException {
    site.write("job", "#!/bin/sh\ntrue\n");
    String tiny = "export QFERRY_JAVA_OPTIONS=-Xmx40m; ";
    site.sh(tiny + "qmgr -c 'set queue batch started = false'");

    TestSite.Result last = site.run("for n in {1..500}; do qsub -t 1-4000 job || exit; done");

    assertThat(last.err()).contains("the server's memory").contains("the job was not taken");
    long arrays = last.out().lines().count();
    assertThat(arrays).isPositive();
    // What was accepted can be read back, listed and cancelled within the same heap.
    assertThat(site.sh(tiny + "qferry stop; qferry start; qdel all"))
        .contains(arrays * 4000 + " waiting");
  }

  @Test
  void aSmallHeapIsEnoughForASmallRehearsal() {
    assertThat(site.sh(SMALL_HEAP + "qferry rehearse \"$EXAMPLES/accounting.log\" -o report"))
        .contains("Read 230 lines: 230 jobs");
  }

  @Test
  void ofSites() throws IOException {
    for (int depth = 0; depth < 20; depth++) {
      site.write(
          "deep/" + (depth == 0 ? "slurm" : depth) + ".conf",
          "NodeName=n" + depth + "\nInclude " + (depth + 1) + ".conf\n");
    }
    site.write("wide/slurm.conf", "NodeName=n[1-999999999]\n");

    assertRefused("qferry start --site deep", "16");
    assertRefused("qferry doctor wide", "1000000");
  }
}
