package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClientDoctorTest {
  @RegisterExtension final TestSite site = new TestSite();

  private String doctor(String path) {
    TestSite.Result result = site.run("qferry doctor " + path);
    return result.out() + result.err();
  }

  @Test
  void programsAreKnownByWhatTheyLink() {
    site.sh(
        """
        mkdir bin
        build() { echo "int $2(void); int main(void) { return $2(); }" | cc -w -x c -o "bin/$1" - -L '%s/lib/torque' "${@:3}"; }
        build portal pbs_statjob -ltorque
        build mover pbs_movejob -ltorque
        build mpirun tm_init -ltorque
        build galaxy drmaa_exit -ldrmaa -Wl,--disable-new-dtags,-rpath,/opt/torque/lib
        build other rand
        head -c 300 bin/portal >bin/damaged
        """
            .formatted(TestSite.PACKAGE));
    assertThat(doctor("bin"))
        .contains(
            "bin/portal: warning: it links libtorque.so.2 [links-old-library]",
            "bin/mover: warning: qferry's libtorque does not carry out pbs_movejob",
            "bin/mpirun: warning: it calls tm_ functions",
            "bin/galaxy: warning: it links libdrmaa.so.1, and its RPATH outranks")
        .doesNotContain("bin/other", "bin/damaged", "Exception");
  }

  @Test
  void fullPathsAndClusterFilesAreFound() {
    site.sh(
        """
        mkdir tools; cd tools
        printf '#!/bin/sh\\n# /opt/torque/bin/qdel\\n/opt/torque/bin/qsub job.pbs\\n$HOME/bin/qstat\\n' >nightly.sh
        printf 'from pythonlsf import lsf\\n' >tool.py
        printf 'v2:\\n  job:\\n    adapter: "torque"\\n    bin: "%%s"\\n' /opt/torque/bin >old.yml
        printf 'v2:\\n  job:\\n    adapter: "torque"\\n    bin: "%%s"\\n' '%s/commands/torque' >new.yml
        """
            .formatted(TestSite.PACKAGE));
    assertThat(doctor("tools"))
        .contains(
            "nightly.sh:3:1: warning: /opt/torque/bin/qsub is not qferry's qsub",
            "qferry activate --link /opt/torque/bin",
            "tool.py:1:6: warning: pythonlsf links",
            "old.yml:3:15: warning: Open OnDemand's torque adapter")
        .doesNotContain("qdel", "qstat", "new.yml");
  }
}
