package org.qferry.sites.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.Sites;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.SiteCode;

/** A Slurm site of any release is written so that 22.05 and current Slurm both start on it. */
class UpgradeTest {
  private static final String BASE =
      """
      ClusterName=c
      SlurmctldHost=head
      SelectType=select/cons_tres
      PriorityType=priority/basic
      NodeName=g1 Sockets=3 CoresPerSocket=4 Gres=gpu:1
      NodeName=g2 Sockets=2 CoresPerSocket=2 Gres=gpu:1
      PartitionName=base Nodes=ALL Default=YES
      """;

  private static List<String> lines(Conversion conversion, String name) {
    assertThat(conversion.tally().get(Fate.UNACCOUNTED)).isZero();
    assertThat(conversion.findings()).noneMatch(found -> found.is(SiteCode.UNKNOWN_KEY));
    return conversion.files().stream()
        .filter(file -> file.name().equals(name))
        .flatMap(file -> file.content().text().lines())
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  private static boolean warnsOfALoss(Conversion conversion) {
    return conversion.findings().stream()
        .anyMatch(it -> it.is(SiteCode.SETTING_DROPPED) || it.is(SiteCode.SETTING_APPROXIMATED));
  }

  /** A semicolon stands for a line's end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PartitionName=p Exclusive=NODE OverSubscribe=YES | PartitionName=p OverSubscribe=EXCLUSIVE | false
          PartitionName=p Exclusive=user | PartitionName=p ExclusiveUser=YES | false
          PartitionName=p Exclusive=TOPO | PartitionName=p OverSubscribe=EXCLUSIVE | true
          PartitionName=DEFAULT Exclusive=NODE;PartitionName=p Exclusive=NO | PartitionName=DEFAULT OverSubscribe=EXCLUSIVE ExclusiveUser=NO;PartitionName=p OverSubscribe=NO ExclusiveUser=NO | false
          PartitionName=p QOS=q AllowQos=ALL DenyQos=r | PartitionName=p AllowQos=ALL | true
          AccountingStorageType=accounting_storage/slurmdbd;PartitionName=p QOS=q | AccountingStorageType=accounting_storage/slurmdbd;PartitionName=p QOS=q | false
          PriorityWeightTRES=CPU=1,GRES/gpu=2 | PriorityWeightTRES="CPU=1" | true
          NodeName=r[1-2]-ib SuspendTime=9;SuspendTime=8 | NodeName=r1-ib,r2-ib;SuspendTime=8 | true
          NodeName=r[1-2]n[1-2] | NodeName=r[1-2]n[1-2] | false
          PrologTimeout=30 | PrologEpilogTimeout=30 | false
          PrologTimeout=30;PrologEpilogTimeout=90;Epilog=/e | PrologEpilogTimeout=90;Epilog=/e | true
          PrologTimeout=30;Epilog=/e | Epilog=/e | true
          PreemptParameters=strict_order;SchedulerParameters=interval=9 | SchedulerParameters=bf_interval=9,preempt_strict_order | false
          PreemptParameters=reclaim_licenses,youngest_first | SchedulerParameters=preempt_youngest_first | true
          NamespaceType=namespace/tmpfs | JobContainerType=job_container/tmpfs | false
          NamespaceType=namespace/linux | '' | true
          MaxBatchRequeue=5;TopologyPlugin=topology/flat | '' | false
          MaxBatchRequeue=3;UrlParserType=url_parser/internal | '' | true
          PowerAction=nap Location=slurmctld Program=/nap;SuspendProgram=nap;RebootProgram=nap | SuspendProgram=/nap | true
          DebugFlags=FrontEnd,Gres,TLS | DebugFlags=Gres | true
          TaskPlugin=task/cray_aries,task/cgroup | TaskPlugin=task/cgroup | true
          PluginDir=/usr/lib64/slurm | '' | true
          """)
  void aSettingIsSaidInTermsThatAllKnow(String before, String after, boolean isLoss) {
    String base = BASE + "SelectTypeParameters=CR_Core\n";
    Conversion conversion = Conversion.of(Sites.of("slurm.conf", base + before.replace(';', '\n')));
    assertThat(lines(conversion, "slurm.conf"))
        .isEqualTo((base + after.replace(';', '\n')).lines().toList());
    assertThat(warnsOfALoss(conversion)).isEqualTo(isLoss);
  }

  @Test
  void severalChangesToOneValueAllHold() {
    String conf = BASE + "SelectTypeParameters=CR_CPU_Memory,CR_ONE_TASK_PER_CORE,LL_SHARED_GRES";
    assertThat(lines(Conversion.of(Sites.of("slurm.conf", conf)), "slurm.conf"))
        .contains("SelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NodeName=g1 Cores=4-7      | NodeName=g1 Cores=4-7  | false
          NodeName=g1 CPUs=0-11      | NodeName=g1 Cores=0-11 | false
          NodeName=g1 CPUs=5,6       | NodeName=g1 Cores=4-7  | true
          NodeName=g1 Cores=0-7      | NodeName=g1            | true
          NodeName=g1 CPUs=0-3,12-15 | NodeName=g1            | true
          NodeName=g2 Cores=4-5      | NodeName=g2            | true
          Cores=0-3                  | Cores=0-3              | false
          Cores=0                    | ''                     | true
          """)
  void aDevicesCoresAreOneSocketOrAll(String before, String after, boolean isLoss) {
    String device = " Name=gpu File=/dev/nvidia0";
    Conversion conversion =
        Conversion.of(Sites.of("slurm.conf", BASE, "gres.conf", before + device));
    assertThat(lines(conversion, "gres.conf")).containsExactly((after + device).strip());
    assertThat(warnsOfALoss(conversion)).isEqualTo(isLoss);
  }
}
