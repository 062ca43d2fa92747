package org.qferry.sites.doctor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.Sites;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;

class DoctorTest {
  private static List<Diagnostic> examine(String... files) {
    return SiteChecks.all(Sites.of(files));
  }

  /** The recorded Torque site, with one more line in one of its files. */
  private static List<Diagnostic> recordedWith(String name, String line) {
    return SiteChecks.all(
        SiteReader.of(
            Sites.recorded("torque").files().all().stream()
                .map(
                    file ->
                        file.path().endsWith(name)
                            ? new SourceFile(file.path(), file.bytes().plus(Bytes.of(line)))
                            : file)
                .toList()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"torque", "openlava"})
  void aSoundSiteIsClean(String name) {
    assertThat(SiteChecks.all(Sites.recorded(name))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "qmgr.conf | set queue amd64 resources_default.arch = amd46 | arch-without-nodes | Did you mean amd64?",
        "qmgr.conf | set queue amd64 resources_default.arch | no-value | Give it a value, or remove it.",
        "maui.cfg | SRCFG[physics] HOSTLST=n03 | unknown-key | Did you mean HOSTLIST?",
        "qmgr.conf | set queue batch route_destinations += batch | route-loop | Take batch out of the destinations of batch.",
        "qmgr.conf | set queue batch route_destinations += lnog | undefined-name | Did you mean long?",
        "qmgr.conf | set queue long resources_min.nodect = 5 | queue-cannot-run | Lower the limit, or add the missing nodes.",
        "qmgr.conf | set queue long resources_default.nodes = 1:bigmen | queue-cannot-run | Did you mean bigmem?",
        "qmgr.conf | set queue long resources_default.mem = 9gb | queue-cannot-run | Lower the default.",
        "qmgr.conf | set queue long resources_max.waltime = 1 | unknown-key | Did you mean walltime?",
        "qmgr.conf | set server defualt_queue = long | unknown-key | Did you mean default_queue?",
        "maui.cfg | CLASSCFG[shrot] MAXJOB=1 | undefined-name | Did you mean short?",
        "maui.cfg | GROUPCFG[chem] PRIORITY=5 | zero-weight | Set GROUPWEIGHT to 1 or more in maui.cfg; it is 0 unless set."
      })
  void oneMistakeIsOneFinding(String file, String line, String code, String remedy) {
    assertThat(recordedWith(file, line))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.code()).isEqualTo(code);
              assertThat(found.remedy()).contains(remedy);
              assertThat(found.place().describe()).contains(file);
            });
  }

  @Test
  void theCoresReportEndsAtTheNodeLine() {
    String conf =
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=node[1-4] %s\nPartitionName=p Nodes=node[1-4]";
    assertThat(examine("slurm.conf", conf.formatted("CPUs=14"))).isEmpty();
    List<Diagnostic> findings = examine("slurm.conf", conf.formatted("State=UNKNOWN"));
    assertThat(Sites.codes(findings)).containsExactly("3:1 cpus-not-declared");
    assertThat(findings.get(0).message())
        .contains(
            "no CPUs= is given for node[1-4]", "Requested node configuration is not available");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "RealMemory=900 | | | 2:1 no-memory-default",
        "RealMemory=900 | DefMemPerCPU=100 | | ",
        "RealMemory=900 | OverSubscribe=EXCLUSIVE | | ",
        " | DefMemPerCPU=100 | | 3:1 memory-not-declared",
        "RealMemory=900 | DefMemPerCPU=100 | FastSchedule=0 | 5:1 retired-key",
        "RealMemory=900 | DefMemPerCPU=100 | AccountingStorageLoc=db | 5:1 retired-key"
      })
  void slurmsMemoryAndOldKeysAreChecked(
      String node, String partition, String line, String finding) {
    String conf =
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nNodeName=n CPUs=2 %s\nPartitionName=p Nodes=n %s\n%s"
            .formatted(
                Objects.toString(node, ""),
                Objects.toString(partition, ""),
                Objects.toString(line, ""));
    assertThat(Sites.codes(examine("slurm.conf", conf)))
        .isEqualTo(Stream.ofNullable(finding).toList());
  }

  @Test
  void aVeryLongChainOfRoutesIsFollowed() {
    int length = 5_000;
    String chain =
        IntStream.range(0, length)
            .mapToObj(
                i ->
                    "c q q%d queue_type=r, route_destinations=q%d\n".formatted(i, (i + 1) % length))
            .collect(joining());
    assertThat(examine("q", chain)).extracting(Diagnostic::code).containsExactly("route-loop");
  }

  @Test
  void filesThatAreNotReadAreNamed(@TempDir Path site) throws IOException {
    Files.writeString(site.resolve("nodes"), "n1 np=1");
    Files.writeString(site.resolve("nodes.bak"), "old np=1");
    Files.writeString(site.resolve("README"), "set queue a enabled = maybe");
    Files.writeString(site.resolve("lsb.queues"), "# none");
    Files.writeString(site.resolve("qmgr.txt"), "\uFEFFcreate queue a", StandardCharsets.UTF_16LE);
    assertThat(SiteDoctor.examine(List.of(site), Optional.empty()))
        .extracting(
            found ->
                SiteFiles.baseName(found.place().describe())
                    + " "
                    + found.severity()
                    + " "
                    + found.code())
        .containsExactly(
            "README note unused-file",
            "lsb.queues warning mixed-site",
            "nodes.bak note unused-file",
            "qmgr.txt error unreadable-file",
            " note partial-site");
  }
}
