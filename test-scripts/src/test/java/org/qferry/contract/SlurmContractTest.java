package org.qferry.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.scripted.ScriptedSlurm;
import org.qferry.sites.convert.Conversion;
import org.qferry.sites.convert.output.NewFile;

/** The Slurm back end, over what each supported release answered. */
@ParameterizedClass(name = "Slurm {0}")
@ValueSource(strings = {"22.05", "24.11", "26.05"})
class SlurmContractTest extends ClusterContract {
  private static final List<NewFile> CONVERTED =
      Conversion.of(SiteReader.read(ContractCase.SITE)).files();

  private final String version;

  SlurmContractTest(String version) {
    this.version = version;
  }

  @Override
  List<ContractCase> cases() throws IOException {
    return ContractCase.all(true);
  }

  @Override
  EmbeddedSite.Outcome run(ContractCase each) throws IOException, InterruptedException {
    ScriptedSlurm slurm = new ScriptedSlurm(version, each.slurmCluster(), each.name());
    try (EmbeddedSite site = new EmbeddedSite(ContractCase.SITE, slurm.accounts())) {
      Path folder = Files.createDirectory(site.slurmFolder());
      for (NewFile file : CONVERTED) {
        Files.write(folder.resolve(file.name()), file.content().toArray());
      }
      slurm.serve(site);
      EmbeddedSite.Outcome outcome =
          each.run(
              site,
              Map.of("CLUSTER", each.slurmCluster(), "RECORDING", "replay"),
              site.pretence(),
              List.of());
      assertThat(slurm.finish())
          .as(
              "%s%nIf the calls are meant to differ, run as root: test-scripts/tools/record-slurm %s %s%n",
              outcome.output().text(), version, each)
          .isEmpty();
      return outcome;
    }
  }
}
