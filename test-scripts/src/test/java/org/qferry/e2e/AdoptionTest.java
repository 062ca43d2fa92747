package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdoptionTest {
  /** The developer's own servers are not to be counted. */
  private static final String APART = "export XDG_STATE_HOME=$PWD/state\n";

  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void callsAndScriptsAreCountedAndRatedAsTranslateRatesThem() throws IOException {
    site.write("exact.pbs", "#!/bin/bash\n#PBS -l walltime=600\ntrue\n");
    site.write("near.lsf", "#!/bin/bash\n#BSUB -n 1\n#BSUB -c 5\ntrue\n");
    site.sh(
        """
        qsub -h exact.pbs; qsub -h ./exact.pbs; bsub -H <near.lsf; echo true | qsub -h
        qstat; squeue; qferry stop; qstat
        """);
    assertThat(site.run("qferry translate exact.pbs").status()).isZero();
    assertThat(site.run("qferry translate near.lsf").status()).isEqualTo(1);
    site.sh("rm exact.pbs near.lsf");
    String table =
        APART
            + "qferry adoption --csv | sed \"1d; s|$PWD/||\" | cut -d, -f3-6 | tr -d '\"'"
            + " | awk -F, '{ n[$1 \",\" $2 \",\" $4] += $3 } END { for (k in n) print k, n[k] }' | sort";
    String counted = site.sh(table);
    assertThat(counted.lines())
        .containsExactly(
            "bsub,near.lsf,approximate 1",
            "qstat,, 2",
            "qsub,(standard input),exact 1",
            "qsub,exact.pbs,exact 2");
    site.sh("qferry stop");
    assertThat(site.sh(table)).as("with no server").isEqualTo(counted);
    assertThat(site.run("qferry status").status()).isEqualTo(3);
    site.sh("scancel --me");
  }

  @Test
  void otherLoginNodesAreAddedOnceAndUsersTextStaysText() throws IOException {
    site.sh(
        """
        week() { date -d "-$((7 * $1 + 3)) days" +%F; }
        printf '# qferry adoption 1\\tlogin2:/x\\n' | tee two.tsv | sed s/login2/login3/ >three.tsv
        printf '%s\\tann\\tqsub\\t%s\\t%s\\t%s\\t%s\\n' "$(week 3)" '' 5 '' '' \\
            "$(week 3)" '=1+1,<b>' 5 refused '@SUM(A1);-2' | tee -a two.tsv >>three.tsv
        printf '%s\\tbob\\tbjobs\\t\\t7\\t\\t\\r\\n' "$(week 30)" >>two.tsv
        """);
    String adoption = APART + "qferry adoption two.tsv three.tsv two.tsv -o out --notices";
    assertThat(site.sh(adoption + " --weeks 40"))
        .contains("Nobody has used an old command since the week of")
        .containsPattern("\nann +\\S+ +10 +10 +qsub\nbob +\\S+ +7 +0 +bjobs\n")
        .containsPattern("\n[-0-9]{10} +0 +0 +0 +0\n");
    assertThat(site.read("out/adoption.csv"))
        .contains(",\"'=1+1,<b>\",10,refused,\"'@SUM(A1);'-2\"");
    assertThat(site.read("out/report.html")).contains("=1+1,&lt;b&gt;").doesNotContain("<b>");
    assertThat(site.read("out/notices/ann.txt"))
        .contains("refused", "sbatch")
        .doesNotContain("bjobs");
    assertThat(site.read("out/notices/bob.txt")).contains("squeue").doesNotContain("=1+1");
    assertThat(site.sh("stat -c %a out/*.* out/notices/* | uniq")).isEqualTo("600");
    assertThat(site.sh(adoption + " >/dev/null; ls out/notices")).isEqualTo("ann.txt");

    TestSite.Result damaged = site.run("echo nonsense >>two.tsv\n" + adoption);
    assertThat(damaged.status()).isEqualTo(2);
    assertThat(damaged.err()).contains("two.tsv:5: ");
  }
}
