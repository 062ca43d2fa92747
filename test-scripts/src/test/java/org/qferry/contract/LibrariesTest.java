package org.qferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;
import org.qferry.model.Bytes;

/** The C tests of {@code test-scripts/libraries}, against the package's own libraries. */
class LibrariesTest {
  @ParameterizedTest
  @CsvSource({"torque, torque", "torque, drmaa", "lsf, drmaa"})
  void everyFunctionWorksAndPrintsNothing(String family, String library)
      throws IOException, InterruptedException {
    try (EmbeddedSite site = new EmbeddedSite(ContractCase.SITE, TestAccounts.USUAL)) {
      site.startOnBuiltInEngine();
      EmbeddedSite.Outcome outcome =
          site.run(
              "user1",
              Map.of(),
              List.of(
                  "bash",
                  "-ec",
                  "cc -pthread -I \"$1/include\" -o test \"$0/$3.c\" -L \"$1/lib/$2\" \"-l$3\" -ldl; LD_LIBRARY_PATH=$1/lib/$2 ./test",
                  EmbeddedSite.CHECKOUT.resolve("test-scripts/libraries").toString(),
                  EmbeddedSite.PACKAGE.root().toString(),
                  family,
                  library));
      assertThat(outcome).isEqualTo(new EmbeddedSite.Outcome(0, Bytes.of("")));
    }
  }
}
