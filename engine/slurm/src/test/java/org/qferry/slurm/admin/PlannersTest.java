package org.qferry.slurm.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.SourceFile;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.policy.AccountingDatabase;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.Counter;
import org.qferry.slurm.policy.LiveSlurm;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.policy.SlurmUser;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;

/**
 * What the planners and the listings make of limits in Slurm's database, which no recording has.
 */
class PlannersTest {
  private static final String TORQUE =
      """
      create node n1 np = 8
      create queue a queue_type = Execution, enabled = True, started = True, max_user_run = 3
      create queue b queue_type = Execution, enabled = True, started = True
      set server max_user_run = 5
      set server default_queue = a
      """;
  private static final Config CONFIG =
      new Config(
          Map.of(
              "ClusterName", "c",
              "AccountingStorageType", "accounting_storage/slurmdbd",
              "AccountingStorageEnforce", "associations,limits"));

  @TempDir Path root;

  /** A name or {@code account/user}, and then fields. */
  private static AccountingDatabase.Row row(String text) {
    Map<String, String> fields = new HashMap<>(SlurmFields.pairs(text, " "));
    String[] names = text.split(" ", -1)[0].split("/", -1);
    fields.putAll(
        names.length == 1
            ? Map.of("Name", names[0])
            : Map.of("Cluster", "c", "Account", names[0], "User", names[1]));
    return new AccountingDatabase.Row(fields);
  }

  /** The converted site, with these QOS and associations. */
  private static ClusterSite running(Converted base, String... rows) {
    Map<String, Map<String, String>> partitions = new LinkedHashMap<>();
    List<AccountingDatabase.Row> all = Stream.of(rows).map(PlannersTest::row).toList();
    base.policy()
        .partitions()
        .forEach(
            (name, keys) -> {
              partitions.put(name, new HashMap<>(keys));
              boolean hasOwn = all.stream().anyMatch(row -> row.get("Name").equals("part_" + name));
              partitions.get(name).put("QOS", hasOwn ? "part_" + name : "part_none");
            });
    Map<String, SlurmUser> users = new TreeMap<>();
    all.stream()
        .filter(row -> !row.get("User").isEmpty())
        .forEach(
            row -> users.put(row.get("User"), new SlurmUser(row.get("Account"), SlurmUser.NONE)));
    return new ClusterSite(
        base,
        CONFIG,
        new LiveSlurm(
            new SlurmPolicy(base.policy().cluster(), partitions, base.policy().table()),
            true,
            Optional.of(base.inSlurm().nodes()),
            Optional.of(users),
            new AccountingDatabase(
                all.stream().filter(row -> !row.get("Name").isEmpty()).toList(),
                all.stream().filter(row -> row.get("Name").isEmpty()).toList()),
            List.of()));
  }

  private static ClusterSite torque(String... rows) throws IOException {
    return running(Converted.of(SiteReader.of(List.of(SourceFile.of("qmgr.txt", TORQUE)))), rows);
  }

  private String steps(ClusterSite site, String command) throws IOException, RefusedException {
    ChangePlan plan = new ChangePlan();
    try (ConfFolder folder = new ConfFolder(root, CONFIG)) {
      new QmgrPlanner(site, plan, List.of(command))
          .plan(new Slurm(null, ""), folder, Optional.empty(), List.of());
    }
    return steps(plan);
  }

  private static String steps(ChangePlan plan) {
    return plan.steps(Path.of("slurm.conf"), "reconfigure")
        .replace("sacctmgr --immediate ", "")
        .replace("\n  ", "\n")
        .strip();
  }

  @Test
  void theLimitForEachUserIsWhatMostOfThemHave() throws IOException {
    ClusterSite site =
        torque("part_a MaxJobsPerUser=9", "g/ann GrpJobs=6", "g/bob GrpJobs=6", "g/cy GrpJobs=1");
    ServerSettings shown = new ServerSettings(site.site());
    assertThat(shown.ofServer()).containsEntry("max_user_run", "6");
    assertThat(shown.of(site.site().queue("a").orElseThrow())).containsEntry("max_user_run", "9");
    assertThat(Counter.limitsOf(site.site()))
        .containsEntry(new Counter(Scope.of(Scope.Dimension.USER, "cy"), Quota.Measure.JOBS), 1L);
    assertThat(site.inForce().missing()).isEmpty();
  }

  @Test
  void aLimitThatSlurmLacksIsNamedAndNotShown() throws IOException {
    ClusterSite site = torque("g/ann");
    assertThat(new ServerSettings(site.site()).ofServer()).doesNotContainKey("max_user_run");
    assertThat(site.site().list(Policy.QUOTAS)).isEmpty();
    assertThat(site.inForce().missing())
        .map(Counter::toString)
        .containsExactlyInAnyOrder("jobs of each user", "jobs of each user and queue a");
  }

  @Test
  void aLimitOnEachUserSparesThoseWithTheirOwn() throws IOException, RefusedException {
    assertThat(
            steps(
                torque("g/ann GrpJobs=5", "g/bob GrpJobs=5", "g/cy GrpJobs=1"),
                "set server max_user_run = 7"))
        .isEqualTo(
            """
            modify user where name=ann account=g cluster=c set GrpJobs=7
            modify user where name=bob account=g cluster=c set GrpJobs=7
            in sacctmgr.sh: every user GrpJobs=7""");
    AccountingDatabase.Column nodes =
        new AccountingDatabase.Column("GrpTRES", "node=", Quota.Measure.NODES, Optional.empty());
    assertThat(
            new NewcomersLimit("user", nodes, Optional.of(3L))
                .into("every user GrpJobs=2 GrpTRES=cpu=2,node=2  # ours\n"))
        .isEqualTo("every user GrpJobs=2 GrpTRES=cpu=2,node=3  # ours\n");
  }

  @Test
  void aQueuesFirstLimitGetsItAQos() throws IOException, RefusedException {
    assertThat(steps(torque("part_none", "g/ann GrpJobs=5"), "set queue b max_user_run = 2"))
        .isEqualTo(
            """
            add qos part_b
            modify qos where name=part_b set MaxJobsPerUser=2
            in slurm.conf: on the line PartitionName=b, set QOS=part_b
            reconfigure""");
  }

  @Test
  void aLimitThatWouldLiftAnotherIsALicenceOrIsRefused() throws IOException, RefusedException {
    assertThat(steps(torque("g/ann GrpJobs=5"), "set queue b max_running = 2"))
        .contains("set Licenses=limit_queue_b_jobs:2")
        .doesNotContain("qos");
    assertThatThrownBy(() -> steps(torque("g/ann MaxJobs=5"), "set queue b max_user_run = 2"))
        .hasMessageContaining("would lift")
        .hasMessageContaining("set MaxJobsPerUser=2");
  }

  @Test
  void aManagerIsOneWhomSlurmHasAsOne() throws IOException, RefusedException {
    assertThat(steps(torque("g/ann"), "set server managers = ann@head"))
        .isEqualTo("modify user where name=ann set AdminLevel=Administrator");
    assertThatThrownBy(() -> steps(torque("g/ann"), "set server operators = eve@head"))
        .hasMessageContaining("no user eve");
  }

  private static Converted openlava(String members) throws IOException {
    return Converted.of(
        SiteReader.of(
            List.of(
                SourceFile.of("lsb.hosts", "Begin Host\nHOST_NAME MXJ\nn1 8\nEnd Host\n"),
                SourceFile.of("lsb.queues", "Begin Queue\nQUEUE_NAME = a\nEnd Queue\n"),
                SourceFile.of(
                    "lsb.users",
                    """
                    Begin UserGroup
                    GROUP_NAME GROUP_MEMBER
                    Team (%s)
                    End UserGroup
                    Begin User
                    USER_NAME MAX_JOBS
                    Team 6
                    End User
                    """
                        .formatted(members)))));
  }

  @Test
  void aGroupThatIsAnAccountHasItsUsers() throws IOException, RefusedException {
    Converted base = openlava("ann dan");
    ClusterSite site =
        running(base, "team/ GrpTRES=cpu=9", "team/ann", "team/cy", "g/dan", "g/bob GrpTRES=cpu=2");
    assertThat(site.site().get(Site.USER_GROUPS)).contains(Map.of("Team", List.of("ann", "cy")));
    assertThat(Counter.limitsOf(site.site()))
        .containsEntry(
            new Counter(Scope.of(Scope.Dimension.GROUP, "Team"), Quota.Measure.CPUS), 9L);
    ChangePlan plan = new ChangePlan();
    new UserPlanner(site, plan, new Slurm(null, "")).plan(base, openlava("ann dan bob"));
    assertThat(steps(plan))
        .isEqualTo(
            """
            add user name=bob account=team cluster=c
            modify user where name=bob account=team cluster=c set GrpTRES=cpu=2
            modify user where name=bob set DefaultAccount=team""");
  }
}
