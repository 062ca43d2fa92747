package org.qferry.slurm.carry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.site.Config;

class PastUsePointsTest {
  private static final Instant NOW = Instant.parse("2026-03-02T00:00:00Z");
  private static final Origin TEST = new Origin.Default("a test");
  private static final Site PLAIN =
      new Site(Optional.empty(), Settings.none(), List.of(), List.of());
  private static final Site THREE_DAYS_HALVED =
      PLAIN
          .with(Policy.USAGE_WINDOW, Duration.ofDays(1), TEST)
          .with(Policy.USAGE_WINDOWS_KEPT, 3, TEST)
          .with(Policy.USAGE_DECAY, 0.5, TEST);
  private static final Map<String, String> FAIR_SHARE =
      Map.of(
          "AccountingStorageType", "accounting_storage/slurmdbd",
          "PriorityType", "priority/multifactor",
          "PriorityWeightFairShare", "1000",
          "PriorityDecayHalfLife", "8-00:00:00");

  /** The user's own entry, and the same in the total. */
  private static Stream<PastUse> used(String user, int daysAgo, double amount) {
    Instant at = NOW.minus(Duration.ofDays(daysAgo));
    return Stream.of(Scope.of(Scope.Dimension.USER, user), new Scope(Map.of()))
        .map(party -> new PastUse(at, party, amount));
  }

  private static Map<List<String>, LuaValue> entries(
      Site site, Map<String, String> config, Stream<PastUse> use) {
    return PastUsePoints.of(use.toList(), site, new Config(config), NOW);
  }

  private static List<String> entry(Map<List<String>, LuaValue> entries, String name) {
    return entries.get(List.of("past_use", name)).literals();
  }

  @Test
  void eachLosesTheirPartOfTheWeightAsTheOldWindowsCountIt() {
    Map<List<String>, LuaValue> entries =
        entries(
            THREE_DAYS_HALVED,
            FAIR_SHARE,
            Stream.of(used("ann", 0, 30), used("bob", 1, 20), used("cy", 3, 500))
                .flatMap(some -> some));
    assertThat(entry(entries, "points")).containsExactly("\"user ann 750\"", "\"user bob 250\"");
    // Of 30 + 10, tomorrow 15 + 5 are left, and then 7.5.
    assertThat(entry(entries, "percent")).containsExactly("100", "50", "19");
    assertThat(entry(entries, "step")).containsExactly("86400");
  }

  @Test
  void whereTheSiteSaysNothingUseFadesBySlurmsHalfLife() {
    Map<List<String>, LuaValue> entries = entries(PLAIN, FAIR_SHARE, used("ann", 0, 1));
    assertThat(entry(entries, "step")).containsExactly("86400");
    assertThat(entry(entries, "percent").get(8)).isEqualTo("50");
  }

  @Test
  void nothingIsEnteredWhereUseCountsForNothing() {
    Map<String, String> basic = new HashMap<>(FAIR_SHARE);
    basic.put("PriorityType", "priority/basic");
    assertThat(entries(THREE_DAYS_HALVED, basic, used("ann", 0, 1))).isEmpty();
    assertThat(entries(THREE_DAYS_HALVED, FAIR_SHARE, used("ann", 3, 1))).isEmpty();
  }
}
