package org.qferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How the server comes, goes and is found. */
class ServerTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void twentyCommandsOnAColdMachineStartOneServer() {
    String ids =
        site.sh("for n in {1..20}; do sbatch --parsable -H --wrap true & done | sort -n | xargs");

    assertThat(ids)
        .isEqualTo(IntStream.rangeClosed(1, 20).mapToObj(Integer::toString).collect(joining(" ")));
    assertThat(site.sh("cat \"$QFERRY_HOME/server.log\""))
        .matches("[^\n]* serving [^\n]* as process " + site.serverPid());
  }

  @Test
  void aRebuiltQferryReplacesTheOldServerAndKeepsItsJobs() {
    site.sh("sbatch --wrap './gate a'");
    site.await("test -e up.a");
    long old = site.serverPid();
    site.sh(
        "cp -a '"
            + TestSite.PACKAGE
            + "' 'new build' && printf 0123456789abcdef >'new build/lib/build-id'");

    assertThat(site.sh("'new build/commands/slurm/squeue' -h -o %T")).isEqualTo("RUNNING");

    String pid = site.sh("'new build/bin/qferry' status | sed -n 's/^pid: //p'");
    assertThat(Long.parseLong(pid)).isNotEqualTo(old);
    assertThat(site.sh("tr '\\0' ' ' </proc/" + pid + "/cmdline"))
        .contains("new build/lib/qferry.jar");
  }

  @Test
  void aJobFromBeforeAnUpgradeDoesNotBringTheOldServerBack() {
    site.sh("sbatch --wrap './gate a; squeue -h -o %T >seen.part; mv seen.part seen'");
    site.await("test -e up.a");
    site.sh("cp -a '" + TestSite.PACKAGE + "' new && printf 0123456789abcdef >new/lib/build-id");
    String upgraded = site.sh("new/bin/qferry status | grep ^pid:");

    site.sh("touch go.a");
    site.await("test -e seen");

    assertThat(site.sh("cat seen")).isEqualTo("RUNNING");
    assertThat(site.sh("new/bin/qferry status | grep ^pid:")).isEqualTo(upgraded);
  }

  @Test
  void statusAndStopNeverStartOne() {
    assertThat(site.run("qferry status"))
        .isEqualTo(new TestSite.Result(3, "no server is running in " + site.home() + "\n", ""));
    assertThat(site.run("qferry stop").status()).isZero();
    assertThat(site.home()).doesNotExist();

    assertThat(site.sh("qferry start")).contains("mode: personal").contains("site: this machine");
    site.sh("qferry stop");
    assertThat(site.run("qferry status").status()).isEqualTo(3);
  }

  @Test
  void serveStaysInTheForegroundUntilItIsTerminated() throws Exception {
    Process server = site.builder("exec qferry serve").start();
    site.await("qferry status");

    assertThat(site.serverPid()).isEqualTo(server.pid());
    assertThat(site.run("qferry serve").err())
        .isEqualTo("qferry: a server is already running in " + site.home() + "\n");
    server.destroy();
    server.waitFor();
    assertThat(site.run("qferry status").status()).isEqualTo(3);
  }

  @Test
  void aPersonalServerLeavesWhenIdleButNotWhileItHasJobs() {
    site.sh(
        "QFERRY_IDLE_SECONDS=1 sbatch --wrap 'sleep 3'; QFERRY_IDLE_SECONDS=1 sbatch -d afterok:1 --wrap 'touch second'");

    // Only a server that was still there can have started the second job.
    site.await("test -e second && ! test -e \"$QFERRY_HOME/socket\"");
    assertThat(site.sh("squeue -h -t all -o %T | xargs")).isEqualTo("COMPLETED COMPLETED");
  }

  @Test
  void theHomeMayHaveALongPathWithBlanksAndMarks() {
    String home =
        "export QFERRY_HOME=\"$PWD/it's a ?#% home/"
            + "x".repeat(150)
            + "\"; trap 'qferry stop' EXIT; ";

    assertThat(site.sh(home + "qferry run \"$EXAMPLES/hello.pbs\"; srun echo attached"))
        .startsWith("Hello from Torque")
        .endsWith("attached");
  }

  @Test
  void envPutsTheChosenDialectsFirstOnPath() {
    String find =
        "q=$(command -v qferry); PATH=/usr/bin:/bin; eval \"$($q env %s)\"; for c in qsub bsub sbatch; do command -v $c || true; done | grep -o 'commands/.*' | xargs";

    assertThat(site.sh(find.formatted(""))).isEqualTo("commands/torque/qsub commands/lsf/bsub");
    assertThat(site.sh(find.formatted("slurm"))).isEqualTo("commands/slurm/sbatch");
    assertThat(site.run("qferry env sge").status()).isEqualTo(2);
  }

  @Test
  void stdinIsReadOnlyWhenItIsTheScript() throws IOException {
    site.write("j", "true\n");

    site.sh(
        "printf 'a\\nb\\nc\\n' | while read -r name; do qsub -h -N \"$name\" j; bsub -H -J \"$name\" true; done");

    assertThat(site.sh("squeue -h -S i -o %j | xargs")).isEqualTo("a a b b c c");
  }

  @Test
  void aStalledOrGarbledCallerHoldsUpNobody() throws IOException {
    site.sh("qferry start");
    UnixDomainSocketAddress socket = UnixDomainSocketAddress.of(site.home().resolve("socket"));
    try (SocketChannel stalled = SocketChannel.open(socket);
        SocketChannel garbled = SocketChannel.open(socket)) {
      stalled.write(ByteBuffer.wrap(new byte[] {'C', 0, 0, 1, 0}));
      garbled.write(ByteBuffer.wrap(new byte[] {'C', 0, 0, 0, 2, 'x', 0}));

      assertThat(garbled.read(ByteBuffer.allocate(1))).isEqualTo(-1);
      assertThat(site.sh("sbatch --parsable -H --wrap true")).isEqualTo("1");
    }
  }

  @Test
  void aSiteThatCannotBeRunIsRefusedAndTheOldOneStays() throws IOException {
    site.startWith(2, 100);
    site.write("broken/slurm.conf", "NodeName=n[1- CPUs=2\n");

    TestSite.Result start = site.run("qferry start --site broken");

    assertThat(start.status()).isEqualTo(2);
    assertThat(start.err()).contains("broken/slurm.conf:1:").doesNotContain("Exception");
    assertThat(site.sh("qferry stop; sinfo -h -o %N")).isEqualTo("n1");
  }

  @Test
  void aDamagedDatabaseIsRefusedAndLeftAsItIs() {
    site.sh("mkdir \"$QFERRY_HOME\"; seq 1000 | tee \"$QFERRY_HOME/jobs.db\" >before");

    TestSite.Result qstat = site.run("qstat");

    assertThat(qstat.status()).isEqualTo(75);
    assertThat(qstat.err()).contains("jobs.db").contains("left untouched").doesNotContain("\tat ");
    site.sh("cmp before \"$QFERRY_HOME/jobs.db\"");
  }
}
