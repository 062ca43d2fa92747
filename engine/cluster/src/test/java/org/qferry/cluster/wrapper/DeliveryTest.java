package org.qferry.cluster.wrapper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit of 1 KB on the size of files stands for a disk that is full. */
class DeliveryTest {
  private static final String OUTPUT = "x".repeat(3000);

  @TempDir Path folder;

  private String onAFullDisk(String commands) throws Exception {
    Files.writeString(folder.resolve(".qferry.7.stdout"), OUTPUT);
    Process bash =
        new ProcessBuilder(
                "bash",
                "-c",
                JobWrapper.delivery()
                    + "\nqf_spool=$PWD; qf_mark_place() { :; }; trap '' XFSZ; ulimit -f 1\n"
                    + commands)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void whatAnEarlierStartLeftIsKeptToo() throws Exception {
    Path small = Files.writeString(folder.resolve("kept"), "first start");
    Path large = Files.writeString(folder.resolve("qferry.7.stdout"), "second start");

    String notes = onAFullDisk("qf_keep stdout $PWD/.qferry.7.stdout 3000 $PWD/gone/out $PWD/kept");

    assertThat(small).hasContent("first start");
    assertThat(large).hasContent("second start");
    assertThat(folder.resolve("qferry.7.stdout.2")).hasContent(OUTPUT);
    assertThat(notes).contains("/qferry.7.stdout.2");
  }

  /** The output comes through a named pipe, whose writer looks at the destination first. */
  @Test
  void aReportDoesNotShowBeforeItsOutput() throws Exception {
    String said =
        onAFullDisk(
            """
            mkfifo spooled
            { echo "so far: $(cat out)" >&2 && echo output; } >spooled &
            report() { echo report; }
            trailer() { echo trailer; }
            qf_mark_place() { echo "at $3"; }
            qf_put stdout $PWD/spooled 7 $PWD/out '' report trailer
            """);

    assertThat(said).isEqualTo("so far: \nat 7\n");
    assertThat(folder.resolve("out")).hasContent("report\noutput\ntrailer\n");
  }

  @Test
  void aPrivateDestinationStaysPrivate() throws Exception {
    Path out = Files.createFile(folder.resolve("out"));
    Files.setPosixFilePermissions(out, PosixFilePermissions.fromString("rw-------"));

    onAFullDisk("umask 022; qf_put stdout $PWD/.qferry.7.stdout 3000 $PWD/out ''");

    assertThat(out).hasContent(OUTPUT);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
        .isEqualTo("rw-------");
  }

  @Test
  void aDestinationIsNotPartedFromItsOtherName() throws Exception {
    Path out = Files.createFile(folder.resolve("out"));
    Path other = Files.createLink(folder.resolve("other"), out);

    String notes = onAFullDisk("qf_put stdout $PWD/.qferry.7.stdout 3000 $PWD/out ''");

    assertThat(notes).startsWith("cannot write the job's stdout");
    assertThat(Files.isSameFile(out, other)).isTrue();
    assertThat(folder.resolve(".qferry.7.stdout")).hasContent(OUTPUT);
  }
}
