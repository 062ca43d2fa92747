package org.qferry.slurm.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.SiteReader;
import org.qferry.model.Dialect;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

class FirstHostTest {
  private static final String NODES =
      """
      create node bare np = 4
      create node plain1 np = 4, properties = ib
      create node plain2 np = 4, properties = ib
      create node big np = 4, properties = ib, properties += bigmem
      create node unlike np = 4, properties = gpu
      """;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          big plain1    =>       => {--batch=bigmem, --constraint=bigmem|ib}
          big plain1    => xeon  => {--batch=bigmem, --constraint=xeon&(bigmem|ib)}
          big plain1    => a|b   => {--constraint=a|b}
          big bare      =>       => {--batch=ib, --constraint=ib*1, --exclude=plain[1-2],unlike, --nodelist=bare}
          plain2 plain1 =>       => {}
          big bare      => xeon  => {--constraint=xeon}
          bare big      =>       => {}
          plain1 unlike =>       => {}
          big           =>       => {}
          """)
  void theFirstHostIsToldByAFeature(String hosts, String constraint, String expected)
      throws IOException {
    Origin origin = new Origin.Default("a test");
    List<Chunk> chunks =
        Stream.of(hosts.split(" "))
            .map(host -> Chunk.ONE_TASK.with(Chunk.HOST, host, origin))
            .toList();
    Map<String, String> options =
        new TreeMap<>(constraint == null ? Map.of() : Map.of("--constraint", constraint));

    FirstHost.choose(
        JobRequest.of(Dialect.PBS, Resources.CHUNKS, chunks, origin),
        SiteReader.of(List.of(SourceFile.of("qmgr.txt", NODES))).site(),
        options);

    assertThat(options).hasToString(expected);
  }
}
