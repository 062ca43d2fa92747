package org.qferry.contract;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;

class BuiltInContractTest extends ClusterContract {
  @Override
  List<ContractCase> cases() throws IOException {
    return ContractCase.all(false);
  }

  @Override
  EmbeddedSite.Outcome run(ContractCase each) throws IOException, InterruptedException {
    try (EmbeddedSite site = new EmbeddedSite(ContractCase.SITE, TestAccounts.USUAL)) {
      site.startOnBuiltInEngine();
      return each.run(site, Map.of("CLUSTER", "builtin"), site.pretence(), List.of());
    }
  }
}
