package org.qferry.cli.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.server.SiteLoader;

class SiteCommandsTest {
  @TempDir private Path work;

  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int qferry(Object... arguments) {
    err.reset();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            err,
            Environment.EMPTY,
            false);
    return Qferry.run(console, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
  }

  private Path site(String nodes) throws IOException {
    Path site = Files.createDirectories(work.resolve("site"));
    Files.writeString(site.resolve("nodes"), nodes);
    return site;
  }

  @Test
  void whatIsNoSiteGivesNoOutput() {
    assertThat(qferry("convert", work, "-o", work.resolve("out"))).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("[no-site-files]");
    assertThat(qferry("convert", work.resolve("gone"), "-o", work.resolve("out"))).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("No such file or directory");
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void theSiteItselfIsNeverWrittenTo() throws IOException {
    Path site = site("n1 np=2");
    assertThat(qferry("convert", site, "-o", site, "--force")).isEqualTo(2);
    assertThat(site.resolve("slurm.conf")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"n1 np=2, 0", "n1, 1", "n1 np=many, 2"})
  void doctorsStatusIsThatOfItsWorstFinding(String nodes, int status) throws IOException {
    assertThat(qferry("doctor", site(nodes))).isEqualTo(status);
  }

  @Test
  void aSiteWithNoQueuesIsServedWithOne() throws IOException {
    Site site = new SiteLoader(Optional.of(site("n1 np=2"))).read(List.of());
    assertThat(site.queues())
        .extracting(Queue::name)
        .isEqualTo(site.list(Site.DEFAULT_QUEUES))
        .containsExactly("batch");
  }
}
