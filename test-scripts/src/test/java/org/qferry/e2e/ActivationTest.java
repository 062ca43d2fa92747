package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ActivationTest {
  private static final String OLD_SYSTEM =
      """
      mkdir -p root/{etc/profile.d,usr/bin,usr/local/bin,opt/torque/bin}
      ln -s usr/bin root/bin
      echo torque >root/opt/torque/bin/qsub
      ln -s /opt/torque/bin/qsub root/usr/local/bin/qsub
      echo 'by an admin' >root/etc/profile.d/qferry.sh
      """;
  private static final String FILES = "find root ! -type d -printf '%p %l %s\\n' | sort";

  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void whatWasInTheWayComesBackHoweverOftenItIsRun() {
    String before = site.sh(OLD_SYSTEM + FILES);
    site.sh("qferry activate --root root --link /opt/torque/bin --link /bin");
    site.sh("qferry activate --root root --link /opt/torque/bin torque");
    assertThat(site.sh("cat root/opt/torque/bin/qsub.before-qferry")).isEqualTo("torque");
    assertThat(site.sh("root/opt/torque/bin/qsub --version 2>&1; ls root/usr/bin"))
        .contains("6.1.3", "qstat")
        .doesNotContain("bsub");
    assertThat(site.sh("env -i sh -c '. root/etc/profile.d/qferry.sh; command -v qsub'"))
        .endsWith("/commands/torque/qsub");
    site.sh("qferry deactivate --root root");
    assertThat(site.sh(FILES)).isEqualTo(before);
  }

  @Test
  void aFileThatWasInstalledSinceIsNeverLost() {
    site.sh(OLD_SYSTEM + "qferry activate --root root --link /opt/torque/bin torque");
    site.sh("cd root/opt/torque/bin; rm qsub; echo upgraded >qsub");
    assertThat(site.run("qferry activate --root root --link /opt/torque/bin torque").err())
        .contains("qsub.before-qferry are there");
    assertThat(site.run("qferry deactivate --root root").err()).contains("has been replaced");
    assertThat(site.sh("cat root/opt/torque/bin/*")).isEqualTo("upgraded\ntorque");
  }
}
