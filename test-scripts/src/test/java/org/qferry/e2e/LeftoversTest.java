package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is over is cleared away, and stays away. */
class LeftoversTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void oldJobsAndOldUndeliveredOutputArePruned() throws IOException {
    site.startWith(2, 1000, "MinJobAge=2");
    site.sh("for n in 1 2; do echo 'echo precious' | qsub -j oe -o no/such/place; done");
    site.awaitOutput("ls \"$QFERRY_HOME/undelivered\" | xargs", "1.1.stdout 2.1.stdout");
    site.awaitOutput("squeue -h -t all; ls \"$QFERRY_HOME/spool\"", "");

    site.sh(
        """
        qferry stop
        cd "$QFERRY_HOME/undelivered"
        touch -d '31 days ago' 1.1.stdout an-admins-note
        touch -d '29 days ago' 2.1.stdout""");

    assertThat(site.sh("squeue -h -t all; sbatch --parsable -H --wrap true")).isEqualTo("3");
    site.awaitOutput("ls \"$QFERRY_HOME/undelivered\" | xargs", "2.1.stdout an-admins-note");
  }

  @Test
  void restartsLeaveNoSupervisorsBehindAndBringNoPurgedJobBack() throws IOException {
    site.startWith(2, 1000);
    site.sh(
        "sbatch --wrap './gate a'; sbatch -H --wrap true; sbatch -H -d afterany:2 --wrap true; qdel -p 2");
    site.await("test -e up.a");
    String count =
        "for p in /proc/[0-9]*; do [ $p/cwd -ef \"$QFERRY_HOME/spool/1.1\" ] && echo; done | wc -l";

    assertThat(site.sh("qferry stop; squeue -h -t all -S i -o %i | xargs")).isEqualTo("1 3");
    site.awaitOutput(count, "2");
    site.sh("qferry stop");
    site.awaitOutput(count, "1");
  }

  /** A supervisor whose server was killed may reach a spool just as the next server removes it. */
  @Test
  void aLateSupervisorDoesNotRunAJobAgain() throws IOException {
    site.write("spool/wrapper", "echo $1 >>../ran\n");
    String supervise =
        "'" + TestSite.PACKAGE.resolve("libexec/qferry-supervisor") + "' \"$PWD/spool\"";
    site.sh(
        "cd spool; touch lock notes environment; echo \"user $(id -u) $(id -g) $(id -un)\" >orders; [ $EUID = 0 ] || : >orders");

    site.sh(supervise + "; rm spool/{orders,status,started}; " + supervise);

    assertThat(site.read("ran")).isEqualTo("start\nfinish\n");
  }
}
