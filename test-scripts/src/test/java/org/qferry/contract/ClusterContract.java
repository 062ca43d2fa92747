package org.qferry.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.qferry.embedded.EmbeddedSite;

/**
 * What every back end must do, checked through the old commands. Each case has a site of its own.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class ClusterContract {
  abstract List<ContractCase> cases() throws IOException;

  abstract EmbeddedSite.Outcome run(ContractCase each) throws IOException, InterruptedException;

  @TestFactory
  Stream<DynamicTest> contract() throws IOException {
    assertThat(cases()).isNotEmpty();
    return cases().stream().map(each -> dynamicTest(each.name(), () -> check(each)));
  }

  private void check(ContractCase each) throws IOException, InterruptedException {
    EmbeddedSite.Outcome outcome = run(each);
    assertThat(outcome.status()).as("%s:%n%s", each, outcome.output().text()).isZero();
  }
}
