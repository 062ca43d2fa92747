package org.qferry.sites.convert;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.qferry.sites.convert.Conversions.convert;
import static org.qferry.sites.convert.Conversions.file;
import static org.qferry.sites.convert.Conversions.lines;
import static org.qferry.sites.convert.Conversions.readBack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.Sites;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.SourceFile;
import org.qferry.sites.doctor.SiteChecks;

class ConversionTest {
  private static final String QUEUE = "c q q queue_type=e, enabled=t, started=t\n";

  @Test
  void nodesThatAreAlikeShareALineThatNamesItsSource() {
    assertThat(file(Conversion.of(Sites.recorded("torque")), "slurm.conf"))
        .contains(
            "# nodes: np, properties; mom/n01.config: $max_physical_memory, arch; mom/n02.config: $max_physical_memory, arch\nNodeName=n[01-02] CPUs=4 RealMemory=4096 Features=dser,ib,xeon24 Weight=1\n");
  }

  @Test
  void memoryIsTrackedOnlyIfEveryWorkingNodesIsKnown() {
    String known = "a\n  np = 4\n  status = physmem=8gb\n";
    assertThat(lines(convert("p", known), "slurm.conf"))
        .contains("SelectTypeParameters=CR_Core_Memory", "DefMemPerCPU=2048");
    assertThat(lines(convert("p", known + "b\n  np = 4\n  state = down\n"), "slurm.conf"))
        .contains(
            "DefMemPerCPU=2048",
            "NodeName=b CPUs=4 Weight=1 State=DRAIN Reason=\"RealMemory is not known\"");
    Conversion partly = convert("p", known + "b\n  np = 4\n");
    assertThat(lines(partly, "slurm.conf"))
        .contains("SelectTypeParameters=CR_Core", "NodeName=b CPUs=4 Weight=1")
        .noneMatch(line -> line.startsWith("DefMem"));
    assertThat(partly.findings())
        .anyMatch(
            found ->
                found.is(SiteCode.MEMORY_NOT_DECLARED)
                    && found.remedy().orElseThrow().contains("pbsnodes -a"));
  }

  @Test
  void aPartialSiteSaysWhatIsMissing() {
    Conversion nodesOnly = convert("nodes", "n10 np=2\nn9 np=2", "server_name", "head.lab");
    assertThat(lines(nodesOnly, "slurm.conf"))
        .contains(
            "SlurmctldHost=head",
            "NodeName=n[9-10] CPUs=2",
            "PartitionName=batch Nodes=ALL Default=YES");
    assertThat(convert("maui.cfg", "SERVERHOST head").findings())
        .extracting(Diagnostic::message)
        .containsExactly(
            "the files name no queues",
            "the files name no node that takes jobs, so Slurm cannot start yet");
  }

  @Test
  void prioritiesThatWouldOverflowAreScaledAlike() {
    List<String> conf =
        lines(
            convert(
                "maui.cfg",
                "CLASSWEIGHT 4000000\nQUEUETIMEWEIGHT 0\nCLASSCFG[a] PRIORITY=-500\nCLASSCFG[b] PRIORITY=500"),
            "slurm.conf");
    assertThat(conf)
        .contains(
            "PriorityWeightPartition=2000000",
            "PartitionName=a Nodes=ALL Default=YES PriorityJobFactor=0",
            "PartitionName=b Nodes=ALL PriorityJobFactor=1000");
  }

  @Test
  void aSettingThatNobodyRulesOnIsUnaccounted() {
    assertThat(Sites.recorded("torque").ledger().tally().get(Fate.UNACCOUNTED)).isPositive();
    assertThat(Conversion.of(Sites.recorded("torque")).tally().get(Fate.UNACCOUNTED)).isZero();
  }

  @Test
  void theReportHasEachSettingWithItsLineAndFate() throws IOException {
    Conversion conversion =
        convert(
            "q",
            QUEUE
                + "s q q resources_max.walltime=60\ns q q resources_max.walltime=90\ns q q resources_max.cput=1\ns s log_events=1");
    List<String> fates = new ArrayList<>();
    new com.fasterxml.jackson.databind.ObjectMapper()
        .readTree(file(conversion, "report.json"))
        .get("settings")
        .forEach(setting -> fates.add(setting.get("line") + " " + setting.get("fate").asText()));
    assertThat(fates)
        .containsExactly(
            "1 carried",
            "1 carried",
            "1 carried",
            "1 carried",
            "2 not_applicable",
            "3 approximated",
            "4 dropped",
            "5 not_applicable");
  }

  @Test
  void whatIsWrittenIsReadBack() {
    SiteReading reading = readBack(Conversion.of(Sites.recorded("torque")));
    Site site = reading.site();
    assertThat(SiteChecks.all(reading)).isEmpty();
    assertThat(site.queue("batch").orElseThrow().list(Queue.ROUTES))
        .containsExactly("short", "long");
    assertThat(site.queue("phys").orElseThrow().list(Queue.USERS)).containsExactly("user3");
    assertThat(
            site.queue("long").orElseThrow().get(Queue.MINIMUM).orElseThrow().get(Bounds.WALLTIME))
        .contains(Duration.ofMinutes(61));
    assertThat(site.node("n03").orElseThrow().get(Node.ARCH)).contains("amd64");
    assertThat(site.list(Policy.QUOTAS))
        .extracting(quota -> quota.scope() + " " + quota.measure() + " " + quota.limit())
        .containsExactly("each user and queue debug UNFINISHED_JOBS 2", "user user2 JOBS 2");
    Reservation physics = site.list(Policy.RESERVATIONS).get(0);
    assertThat(
            List.of(
                physics.period(),
                physics.list(Reservation.NODES),
                physics.list(Reservation.GROUPS)))
        .isEqualTo(List.of(Reservation.Period.ALWAYS, List.of("n04"), List.of("phys")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"torque", "openlava"})
  void convertingTheResultChangesNothing(String name) {
    Conversion first = Conversion.of(Sites.recorded(name));
    Conversion second = Conversion.of(readBack(first));
    first.files().stream()
        .filter(file -> !file.name().matches("report\\..*|install-slurm.sh|slurmdbd.conf"))
        .forEach(
            file ->
                assertThat(file(second, file.name()))
                    .as(file.name())
                    .isEqualTo(file.content().text()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"torque", "openlava"})
  void neitherWhereNorHowTheFilesAreSavedChangesTheResult(String name, @TempDir Path copy)
      throws IOException {
    SiteReading original = Sites.recorded(name);
    for (SourceFile file : original.files().all()) {
      Path path = copy.resolve(original.relative(file.path()));
      Files.createDirectories(path.getParent());
      Files.writeString(path, "\uFEFF" + file.bytes().text().replace("\n", "\r\n"));
    }
    assertThat(Conversion.of(SiteReader.read(copy)).files())
        .isEqualTo(Conversion.of(original).files());
  }

  @Test
  void anOldSlurmSiteIsEditedInPlace() {
    Conversion conversion =
        convert(
            "slurm.conf",
                """
                # ours
                ClusterName=c
                ControlMachine=head
                ControlAddr=10.0.0.1
                FastSchedule=1
                SelectType=select/cons_res
                SelectTypeParameters=CR_Core_Memory
                JobCompPass=secret
                include /etc/slurm/n.conf
                PartitionName=p Nodes=n0[8-10] Shared=NO Colour=red
                """,
            "n.conf", "NodeName=n[08-10] Procs=4 Gres=gpu:1",
            "found",
                Stream.of("08", "09", "10")
                    .map(
                        n ->
                            "NodeName=n"
                                + n
                                + " CPUs=4 Boards=1 SocketsPerBoard=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory="
                                + (n.equals("10") ? 8000 : 4000)
                                + "\n")
                    .collect(joining()));
    assertThat(lines(conversion, "slurm.conf"))
        .containsExactly(
            "ClusterName=c",
            "SlurmctldHost=head(10.0.0.1)",
            "SelectType=select/cons_tres",
            "SelectTypeParameters=CR_Core_Memory",
            "JobCompPass=secret",
            "NodeName=n[08-09] RealMemory=4000 CPUs=4 Gres=gpu:1",
            "NodeName=n10 RealMemory=8000 CPUs=4 Gres=gpu:1",
            "PartitionName=p Nodes=n[08-09] OverSubscribe=NO DefMemPerCPU=1000",
            "PriorityType=priority/basic");
    assertThat(file(conversion, "slurm.conf")).startsWith("# ours\n").contains("#FastSchedule=1\n");
    assertThat(lines(conversion, "gres.conf"))
        .containsExactly("NodeName=n[08-10] Name=gpu File=/dev/nvidia0");
    assertThat(file(conversion, "report.html") + file(conversion, "report.json"))
        .doesNotContain("secret");
  }

  @Test
  void aPartitionHasItsQosOnlyOnceAccountingIsOn() {
    Conversion conversion =
        convert(
            "q",
            "c n n1 np=2\nc q none queue_type=e, max_running=1\nc q b queue_type=e\nc q c queue_type=e, max_running=3");
    assertThat(lines(conversion, "slurm.conf")).noneMatch(line -> line.contains("QOS="));
    assertThat(lines(conversion, "accounting.conf.for_none"))
        .containsExactly("PartitionName=DEFAULT QOS=part_none_");
    List<SourceFile> switchedOn =
        conversion.files().stream()
            .map(
                file ->
                    SourceFile.of(
                        file.name(),
                        file.content().text().replace("\n#Include acc", "\nInclude acc")))
            .toList();
    for (SiteReading reading : List.of(readBack(conversion), SiteReader.of(switchedOn))) {
      assertThat(reading.diagnostics()).isEmpty();
      assertThat(reading.site().list(Policy.QUOTAS))
          .extracting(quota -> quota.scope() + " " + quota.limit())
          .containsExactlyInAnyOrder("queue none 1", "queue c 3");
    }
  }

  @Test
  void namesStayText() {
    String name = "<b>$(x)\"]]=y";
    Conversion conversion =
        convert(
            "q",
            "c q '%s' queue_type=e, enabled=t, started=t, acl_user_enable=t, acl_users='%s', max_running=1\nc n '%s' np=1, properties='%s'"
                .formatted(name, name, name, name),
            "maui.cfg",
            "SRCFG[a;b] PERIOD=INFINITY HOSTLIST=b USERLIST=$(x)\nGROUPCFG[`x`] MAXJOB=1");
    String safe = "_3cb_3e_24_28x_29_22_5d_5d_3dy";
    assertThat(lines(conversion, "slurm.conf"))
        .contains("NodeName=" + safe + " CPUs=1 Features=" + safe)
        .noneMatch(line -> line.contains("$"));
    assertThat(readBack(conversion).site().queue(safe).orElseThrow().list(Queue.USERS))
        .containsExactly(name);
    assertThat(file(conversion, "scontrol.sh")).contains("ReservationName=a_3bb", "'Users=$(x)'");
    assertThat(file(conversion, "sacctmgr.sh")).contains("acct add account _60x_60\n");
    assertThat(file(conversion, "report.html")).contains("&lt;b&gt;$(x)").doesNotContain("<b>$(x)");
  }

  /** Lines are dropped, repeated, cut short, or given another's words. */
  @Property(tries = 250, seed = "7")
  void aDamagedSiteStillConvertsWithEverySettingAccountedFor(@ForAll long seed) {
    Random random = new Random(seed);
    SiteReading original = Sites.recorded(random.nextBoolean() ? "torque" : "openlava");
    SiteReading source = random.nextInt(3) == 0 ? readBack(Conversion.of(original)) : original;
    List<SourceFile> files =
        source.files().all().stream()
            .filter(file -> !file.path().contains("report.") && random.nextInt(8) > 0)
            .map(file -> Sites.damaged(file, random))
            .toList();
    Conversion conversion = Conversion.of(SiteReader.of(files));
    assertThat(conversion.ledger().settings())
        .filteredOn(setting -> conversion.ledger().verdict(setting).fate() == Fate.UNACCOUNTED)
        .isEmpty();
  }
}
