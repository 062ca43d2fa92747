package org.qferry.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Sourced;

class TorqueSiteTest {
  private static final String QUEUE = "create queue q queue_type=e, enabled=true, started=true\n";

  private static Site read(String... files) {
    SiteReading reading = Sites.of(files);
    assertThat(reading.diagnostics()).isEmpty();
    return reading.site();
  }

  @Test
  void theRecordedSiteIsRead() {
    Site site = Sites.recorded("torque").site();
    assertThat(site.nodes())
        .extracting(node -> node.get(Node.ARCH).orElseThrow())
        .containsExactly("xeon24", "xeon24", "amd64", "amd64");
    assertThat(site.queue("batch").orElseThrow().list(Queue.ROUTES))
        .containsExactly("short", "long");
    assertThat(site.queue("short").orElseThrow().get(Queue.PRIORITY))
        .as("maui.cfg wins over qmgr")
        .contains(1000);
    assertThat(
            site.queue("short")
                .orElseThrow()
                .list(Queue.JOB_DEFAULTS)
                .get(0)
                .attribute("Resource_List.walltime"))
        .contains("00:10:00");
    assertThat(site.list(Policy.RESERVATIONS).get(0).list(Reservation.NODES))
        .containsExactly("n04");
  }

  @Test
  void laterCommandsChangeEarlierOnes() {
    Site site =
        read(
            "commands",
            QUEUE
                + """
                s q q acl_user_enable=t, acl_users=ann@head, max_running=5, resources_max.walltime=60
                Qmgr: s q q acl_users += bob
                qmgr -c "s q q acl_users -= ann@head"
                s q q max_running -= 2
                u q q resources_max
                c q gone
                d q gone
                """);
    assertThat(site.queues())
        .singleElement()
        .satisfies(queue -> assertThat(queue.list(Queue.USERS)).containsExactly("bob"));
    assertThat(site.queues().get(0).has(Queue.MAXIMUM)).isFalse();
    assertThat(site.list(Policy.QUOTAS)).extracting(Quota::limit).containsExactly(3L);
  }

  @Test
  void aQueueIsShutUntilItIsEnabled() {
    assertThat(read("q.txt", "create queue q").queues().get(0).is(Queue.CLOSED)).isTrue();
    assertThat(read("q.txt", QUEUE).queues().get(0).is(Queue.CLOSED)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"True", "t", "yes", "1", "on", "ON"})
  void everySpellingOfTrueEnablesAnAccessList(String on) {
    String lists =
        "s q q acl_users=ann, acl_groups=chem, acl_user_enable=%1$s, acl_group_enable=%1$s"
            .formatted(on);
    Queue queue = read("q.txt", QUEUE + lists).queues().get(0);
    assertThat(queue.list(Queue.USERS)).containsExactly("ann");
    assertThat(queue.list(Queue.GROUPS)).containsExactly("chem");
  }

  @Test
  void theSpoolsXmlIsRead() {
    Site site =
        read(
            "server_priv/serverdb",
                "<server_db>\n<nextjobid>990</nextjobid>\n<attributes><default_queue>b</default_queue></attributes></server_db>\0\0",
            "server_priv/queues/b",
                "<queue><name>b</name><attributes>\n<resources_max>\n<walltime>7200</walltime></resources_max></attributes></queue>");
    Sourced<Duration> limit =
        site.queues()
            .get(0)
            .get(Queue.MAXIMUM)
            .orElseThrow()
            .sourced(Bounds.WALLTIME)
            .orElseThrow();
    assertThat(limit.value()).isEqualTo(Duration.ofHours(2));
    assertThat(limit.origin().describe()).isEqualTo("server_priv/queues/b:3:1");
    assertThat(site.get(Site.FIRST_JOB_NUMBER)).contains(990L);
  }

  @Test
  void xmlCannotPullInAnotherFile() {
    SiteReading reading =
        Sites.of(
            "serverdb",
            "<!DOCTYPE a [<!ENTITY x SYSTEM 'other'>]><server_db><a>&x;</a></server_db>");
    assertThat(Sites.codes(reading.diagnostics())).containsExactly("1:1 site-syntax");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g1\n     state = offline\n     np = 4\n     properties = a,\n\tb\n     gpus = 1\n     status = jobs=1(mem=5kb,x=1),physmem=2048kb,arch=arm\n",
        "<Data><Node><name>g1</name><state>down,offline</state><np>4</np><properties>a,b</properties><gpus>1</gpus><status>physmem=2048kb,arch=arm</status></Node></Data>"
      })
  void pbsnodesIsKnownByItsContent(String dump) {
    Node node = read("saved", dump).nodes().get(0);
    assertThat(
            List.of(
                node.cpus(),
                node.state(),
                node.list(Node.FEATURES),
                node.list(Node.GPUS).size(),
                node.get(Node.MEMORY),
                node.get(Node.ARCH)))
        .isEqualTo(
            List.of(
                4,
                Node.State.DRAINED,
                List.of("a", "b"),
                1,
                Optional.of(Memory.ofMegabytes(2)),
                Optional.of("arm")));
  }

  @Test
  void aMomsFileIsItsNodesAndOneCalledConfigIsTheOthers() {
    Site site =
        read(
            "nodes",
            "n[1-3].lab:ts np=2",
            "mom_priv/config",
            "arch old\nmatlab 4",
            "n2/mom_priv/config",
            "arch new",
            "mom/config.n3",
            "arch newer");
    assertThat(site.nodes())
        .extracting(node -> node.get(Node.ARCH).orElseThrow())
        .containsExactly("old", "new", "newer");
    assertThat(site.nodes().get(0).get(Node.COUNTED)).contains(Map.of("matlab", 4L));
  }

  @Test
  void reportsFillInHardwareButAddNoNodes() {
    Site site =
        read(
            "nodes", "n1.lab np=2\nn2",
            "hardware",
                "n1: NodeName=n1 CPUs=8 Boards=1 SocketsPerBoard=2 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=900\nn1: UpTime=1-00:00:00",
            "hosts", "HOST MEMBERSHIP CPUS RACK RANK\nhead: Frontend 8 0 0\nn2: VM Compute 16 0 1");
    assertThat(site.nodes()).extracting(Node::cpus).containsExactly(2, 16);
    assertThat(site.nodes().get(0).get(Node.MEMORY)).contains(Memory.ofMegabytes(900));
  }

  @Test
  void neednodesAndHostListsConfineAQueue() {
    String nodes = "a np=1 ib\nb np=1 ib\nc np=1";
    assertThat(
            read("nodes", nodes, "q", QUEUE + "s q q resources_default.neednodes=ib")
                .queues()
                .get(0)
                .list(Queue.NODES))
        .containsExactly("a", "b");
    assertThat(
            read("nodes", nodes, "q", QUEUE + "s q q resources_default.neednodes=ib, acl_hosts=b+c")
                .queues()
                .get(0)
                .list(Queue.NODES))
        .containsExactly("b");
  }

  @Test
  void mauisOldSpellingsAndIncludesAreRead() {
    Site site =
        read(
            "maui.cfg",
                "#INCLUDE /opt/maui/more\nSRNAME[0] fast\nSRDAYS[0] MON TUE\nSRSTARTTIME[0] 8:30\nFAIRSHAREWEIGHT 7\n",
            "more",
                "Group:chem FSTARGET=25+\nCLASSCFG[a] MAXJOB=2,4 MAXPROC[USER:ann]=8 MAXNODEPERUSER=3");
    Reservation fast = site.list(Policy.RESERVATIONS).get(0);
    assertThat(fast.name()).isEqualTo("fast");
    assertThat(fast.get(Reservation.START))
        .as("two fields are hours and minutes")
        .contains(Duration.ofMinutes(510));
    assertThat(fast.list(Reservation.DAYS)).containsExactly(DayOfWeek.MONDAY, DayOfWeek.TUESDAY);
    assertThat(site.get(Policy.WEIGHTS).orElseThrow().get(Weights.FAIRSHARE)).contains(7L);
    assertThat(site.list(Policy.SHARES)).extracting(Share::kind).containsExactly(Share.Kind.FLOOR);
    assertThat(site.list(Policy.QUOTAS))
        .extracting(
            quota ->
                quota.scope()
                    + " "
                    + quota.measure()
                    + " "
                    + quota.softLimit().orElse(0)
                    + "/"
                    + quota.limit())
        .containsExactly(
            "queue a JOBS 2/4", "user ann and queue a CPUS 0/8", "each user and queue a NODES 0/3");
  }

  @Test
  void aHostListMatchesAnyPartOfANameAsInMaui() {
    SiteReading reading =
        Sites.of("nodes", "n1 np=1\nn10 np=1\nn2 np=1", "maui.cfg", "SRCFG[r] HOSTLIST=n1");
    assertThat(reading.site().list(Policy.RESERVATIONS).get(0).list(Reservation.NODES))
        .containsExactly("n1", "n10");
    assertThat(Sites.codes(reading.diagnostics())).containsExactly("1:10 host-pattern");
  }

  @Test
  void aPatternThatWouldRunForEverIsRefused() {
    SiteReading reading =
        Sites.of("nodes", "a".repeat(60) + " np=1", "maui.cfg", "SRCFG[r] HOSTLIST=(.*a){25}b");
    assertThat(Sites.codes(reading.diagnostics())).containsExactly("1:10 bad-setting");
  }
}
