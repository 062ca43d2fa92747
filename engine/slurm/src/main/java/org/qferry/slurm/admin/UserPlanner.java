package org.qferry.slurm.admin;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Bytes;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.policy.AccountingDatabase;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.SlurmUser;
import org.qferry.slurm.site.ClusterSite;

/** Plans changes to who manages the site, and to who is in the groups that are accounts. */
record UserPlanner(ClusterSite site, ChangePlan plan, Slurm slurm) {
  void plan(Converted before, Converted after) throws IOException, RefusedException {
    if (site.live().users().isEmpty()) {
      return;
    }
    Map<String, String> oldLevels = levels(before.old());
    Map<String, String> levels = levels(after.old());
    for (String user : changed(oldLevels, levels)) {
      String level = levels.getOrDefault(user, SlurmUser.NONE);
      if (levels.containsKey(user) || site.live().user(user).isPresent()) {
        set(user, "AdminLevel=", known(user).level(), level);
      }
    }
    Map<String, String> accounts = after.accounts();
    Set<String> made = new HashSet<>();
    for (String user : changed(before.accounts(), accounts)) {
      if (accounts.containsKey(user) || site.live().user(user).isPresent()) {
        move(user, accounts.containsKey(user) ? accounts.get(user) : unixGroup(user), made);
      }
    }
  }

  private static List<String> changed(Map<String, String> old, Map<String, String> wanted) {
    return Stream.concat(old.keySet().stream(), wanted.keySet().stream())
        .distinct()
        .filter(user -> !user.equals("root") && !Objects.equals(old.get(user), wanted.get(user)))
        .toList();
  }

  private static Map<String, String> levels(Site old) {
    Map<String, String> levels = new TreeMap<>();
    old.list(Site.OPERATORS).forEach(user -> levels.put(user, SlurmUser.OPERATOR));
    old.list(Site.MANAGERS).forEach(user -> levels.put(user, SlurmUser.ADMINISTRATOR));
    return levels;
  }

  private SlurmUser known(String user) throws RefusedException {
    return site.live()
        .user(user)
        .orElseThrow(
            () ->
                ChangePlan.refusal(
                    "Slurm's database has no user "
                        + user
                        + ". Run qferry sync-users, and repeat this command"));
  }

  private void set(String user, String key, String held, String wanted) {
    Function<String, List<String>> setting =
        value ->
            LimitPlanner.sacctmgr(
                "modify", List.of("user", "where", "name=" + user, "set", key + value));
    if (!held.equals(wanted)) {
      plan.ofDatabase.add(new ChangePlan.Order(setting.apply(wanted), setting.apply(held)));
    }
  }

  /** Their old association stays, for the jobs that they have. The new one gets its limits. */
  private void move(String user, String account, Set<String> made) throws RefusedException {
    String held = known(user).account();
    AccountingDatabase database = site.live().database();
    if (!held.equals(account) && database.association(account, user).isEmpty()) {
      String cluster = site.config().clusterName();
      if (database.association(account, "").isEmpty() && made.add(account)) {
        add(List.of("account", "name=" + account, "cluster=" + cluster));
      }
      add(List.of("user", "name=" + user, "account=" + account, "cluster=" + cluster));
      AccountingDatabase.Row added =
          new AccountingDatabase.Row(Map.of("User", user, "Account", account, "Cluster", cluster));
      database
          .association(held, user)
          .ifPresent(
              old ->
                  plan.ofDatabase.addAll(
                      LimitPlanner.copy(old, added, AccountingDatabase.OF_ASSOCIATION)));
    }
    set(user, "DefaultAccount=", held, account);
  }

  private void add(List<String> what) {
    plan.ofDatabase.add(
        new ChangePlan.Order(
            LimitPlanner.sacctmgr("add", what), LimitPlanner.sacctmgr("delete", what)));
  }

  /** The account of a user who is in none of the site's own groups. */
  private String unixGroup(String user) throws IOException, RefusedException {
    Caller caller = slurm.asker();
    Caller.Result group =
        caller.runAs(
            caller.account(),
            Stream.of("id", "-gn", "--", user).map(Bytes::of).toList(),
            Duration.ofMinutes(1));
    return group.status() == 0 ? SlurmNames.account(group.stdout().strip()) : known(user).account();
  }
}
