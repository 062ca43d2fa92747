package org.qferry.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

/** What is refused before Slurm is asked. test-scripts/verify has the tests that need one. */
class VerifyTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --site @/empty                 | found no configuration
          --site @/queues                | names no node
          --site @/site --trial @/empty  | has no slurm.conf
          --site @/site --logs @/missing | missing
          --site @/site -o @/mine        | report.html exists
          """)
  void badInputIsNamed(String arguments, String cause) throws IOException {
    for (String name : List.of("empty", "queues", "site", "mine")) {
      Files.createDirectory(directory.resolve(name));
    }
    Files.writeString(directory.resolve("queues/qmgr.txt"), "create queue batch\n");
    Files.writeString(directory.resolve("site/nodes"), "n1 np=4\n");
    Files.writeString(directory.resolve("mine/report.html"), "my own\n");
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    // No command of Slurm's can be found, so none is run by mistake.
    Environment variables = Environment.of(Map.of("QFERRY_SLURM_BIN", directory + "/empty"));

    int status =
        Qferry.run(
            new Console(InputStream.nullInputStream(), said, said, variables, false),
            ("verify " + arguments.replace("@", directory.toString())).split(" "));

    assertThat(said.toString(UTF_8)).contains(cause);
    assertThat(status).isEqualTo(2);
    assertThat(directory.resolve("mine/report.html")).hasContent("my own");
  }
}
