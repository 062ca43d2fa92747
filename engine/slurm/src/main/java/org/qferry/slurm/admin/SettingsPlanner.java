package org.qferry.slurm.admin;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Bytes;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.sites.convert.slurm.policy.NoWalltimeQos;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.site.ClusterSite;

/**
 * Plans a change of the old site's settings. It converts the site as it was and as it is to be, and
 * makes the difference between the two in the running Slurm, so what else has changed there stays.
 */
public final class SettingsPlanner {
  private static final Pattern IS_LIST =
      Pattern.compile(
          "Nodes|Features|AllowGroups|AllocNodes|PrivateData|SchedulerParameters|GresTypes|RequeueExit");

  /** What convert works out from the site as a whole, and an admin tunes from then on. */
  private static final Pattern TUNING =
      Pattern.compile("DefMemPerCPU|JobSubmitPlugins|Weight|State|Reason");

  /** These hold no path and name no plugin. */
  private static final Pattern OF_THE_CLUSTER =
      Pattern.compile(
          "MinJobAge|KillWait|OverTimeLimit|PrivateData|MailDomain|MaxJobCount|MaxArraySize|FirstJobId|RequeueExit|SchedulerParameters|PriorityWeight.*");

  /**
   * The parts of the table that {@link LimitPlanner} sets, or that depend on more than the table.
   */
  private static final Pattern NOT_COPIED =
      Pattern.compile("counters.*|accounts|plain_qos|(memory|disk)_unknown|queues/.*/max_queued.*");

  /** The lines of sacctmgr.sh that no planner carries out. */
  private static final Pattern OF_THE_SCRIPT =
      Pattern.compile(".*(Fairshare|Preempt|MaxWall|MaxTRES)=.*|(share_rest|limit_licence) .*");

  private final ClusterSite site;
  private final SlurmPolicy live;
  private final ChangePlan plan;
  private final Converted before;
  private final Converted after;
  private final Converted without;

  /**
   * @param without the site with neither the old values nor the new. What the new ones bring is
   *     written even if Slurm has it, since scontrol's changes do not last.
   */
  public SettingsPlanner(
      ClusterSite site, ChangePlan plan, Converted before, Converted after, Converted without) {
    this.site = site;
    this.live = site.live().policy();
    this.plan = plan;
    this.before = before;
    this.after = after;
    this.without = without;
  }

  public void plan(Slurm slurm, ConfFolder folder) throws IOException, RefusedException {
    nodes();
    partitions();
    table(folder);
    cluster();
    otherFiles(folder);
    new UserPlanner(site, plan, slurm).plan(before, after);
    new LimitPlanner(site, plan, before, after).plan();
  }

  private void nodes() throws RefusedException {
    Map<String, Node> inSlurm = new HashMap<>();
    site.live().nodes().orElseThrow().forEach(node -> inSlurm.put(node.name(), node));
    before.nodes().keySet().stream()
        .filter(name -> !after.nodes().containsKey(name) && inSlurm.containsKey(name))
        .forEach(plan.removedNodes::add);
    for (Map.Entry<String, Map<String, String>> node : after.nodes().entrySet()) {
      String name = node.getKey();
      Map<String, String> old = before.nodes().get(name);
      Node now = inSlurm.get(name);
      if (old == null && now == null) {
        add(name, node.getValue());
      } else if (old != null && now != null) {
        for (String key : changedKeys(old, node.getValue(), old)) {
          String held =
              key.equals("Features")
                  ? String.join(",", now.list(Node.FEATURES))
                  : old.getOrDefault(key, "");
          if (!TUNING.matcher(key).matches()) {
            plan.node(name).put(key, rebased(key, held, old, node.getValue()));
          }
        }
      }
    }
  }

  private void add(String name, Map<String, String> keys) throws RefusedException {
    Map<String, String> own = plan.node(name);
    own.putAll(keys);
    own.keySet().removeAll(Set.of("State", "Reason"));
    if (!keys.containsKey("RealMemory")
        && live.setting("SelectTypeParameters").contains("MEMORY")) {
      own.put("RealMemory", "MEGABYTES");
      throw ChangePlan.refusal(
          "Slurm counts memory, and that of "
              + name
              + " is not known. slurmd -C on the node prints it. Then:"
              + plan.steps(site.config().file(), PlanExecution.RESTART));
    }
  }

  private void partitions() {
    Map<String, Map<String, String>> old = before.policy().partitions();
    old.keySet().stream()
        .filter(name -> !after.policy().partitions().containsKey(name))
        .forEach(plan.removedPartitions::add);
    after
        .policy()
        .partitions()
        .forEach(
            (name, keys) -> {
              boolean exists = live.partitions().containsKey(name);
              if (!exists && old.containsKey(name)) {
                return;
              }
              Map<String, String> was = old.getOrDefault(name, Map.of());
              for (String key :
                  changedKeys(
                      was, keys, without.policy().partitions().getOrDefault(name, Map.of()))) {
                if (!key.equals("State") || !exists) {
                  plan.partition(name)
                      .put(
                          key,
                          exists
                              ? rebased(key, live.setting(name, key), was, keys)
                              : keys.getOrDefault(key, ""));
                }
              }
            });
    // A queue with no priority is in tier 0 to convert, and in tier 1 to Slurm.
    if (live.partitions().keySet().stream()
        .noneMatch(
            name ->
                plan.partitions
                    .getOrDefault(name, Map.of())
                    .getOrDefault("PriorityTier", live.setting(name, "PriorityTier"))
                    .equals("0"))) {
      plan.partitions.values().forEach(keys -> keys.remove("PriorityTier", "0"));
    }
  }

  private void table(ConfFolder folder) {
    Function<Converted, SiteTable> tableOf =
        version -> version.policy().table().orElse(SiteTable.EMPTY);
    SiteTable old = tableOf.apply(before);
    SiteTable wanted = tableOf.apply(after);
    SiteTable held = live.table().orElse(SiteTable.EMPTY);
    Set<List<String>> paths = new LinkedHashSet<>(old.entries().keySet());
    paths.addAll(wanted.entries().keySet());
    for (List<String> path : paths) {
      Optional<LuaValue> value = wanted.get(path);
      boolean isOfRemoved =
          path.get(0).equals("queues")
              && path.size() > 1
              && plan.removedPartitions.contains(path.get(1));
      if (!value.equals(old.get(path))
          && !isOfRemoved
          && (!path.contains(NoWalltimeQos.TABLE_KEY)
              || folder.readIfThere(SiteTable.FILE).contains(NoWalltimeQos.TABLE_KEY))
          && !NOT_COPIED.matcher(String.join("/", path)).matches()) {
        plan.table.put(path, value.map(it -> rebased(it, old.get(path), held.get(path))));
      }
    }
    if (live.table().isPresent()) {
      plan.removedPartitions.forEach(
          name -> plan.table.put(List.of("queues", name), Optional.empty()));
    }
  }

  private static LuaValue rebased(
      LuaValue wanted, Optional<LuaValue> old, Optional<LuaValue> held) {
    return wanted.isList() && old.isPresent() && held.isPresent() && !held.equals(old)
        ? new LuaValue(
            true, rebased(held.get().literals(), old.get().literals(), wanted.literals()))
        : wanted;
  }

  private void cluster() throws RefusedException {
    Map<String, String> old = withoutTuning(before);
    Map<String, String> wanted = withoutTuning(after);
    for (String key : changedKeys(old, wanted, old)) {
      String value = rebased(key, live.setting(key), old, wanted);
      if (OF_THE_CLUSTER.matcher(key).matches()) {
        plan.cluster.put(key, value);
      } else if (!value.equalsIgnoreCase(live.setting(key))) {
        ChangePlan byHand = new ChangePlan();
        byHand.cluster.put(key, value);
        throw ChangePlan.refusal(
            "this needs a change that qferry leaves to you:"
                + byHand.steps(site.config().file(), PlanExecution.RESTART));
      }
    }
  }

  private static Map<String, String> withoutTuning(Converted version) {
    Map<String, String> keys = new HashMap<>(version.policy().cluster());
    keys.keySet().removeIf(key -> TUNING.matcher(key).matches() || key.equals("Licenses"));
    keys.computeIfPresent("SchedulerParameters", (key, all) -> all.replaceAll("bf_[^,]*,?", ""));
    return keys;
  }

  /** Programs, cron's lines, standing reservations and shares are installed by the admin. */
  private void otherFiles(ConfFolder folder) throws RefusedException {
    for (String name :
        new TreeSet<>(
            Stream.concat(before.files().keySet().stream(), after.files().keySet().stream())
                .toList())) {
      if (name.matches(
          "slurm\\.conf|job_submit\\.lua|accounting\\.conf.*|install-slurm\\.sh|slurmdbd\\.conf")) {
        continue;
      }
      Set<String> old = statements(name, before.files().getOrDefault(name, ""));
      Set<String> wanted = statements(name, after.files().getOrDefault(name, ""));
      Set<String> installed = statements(name, folder.readIfThere(name));
      List<String> steps =
          Stream.concat(
                  old.stream()
                      .filter(line -> !wanted.contains(line) && installed.contains(line))
                      .map(line -> "remove: " + line),
                  wanted.stream()
                      .filter(line -> !old.contains(line) && !installed.contains(line))
                      .map(line -> "add: " + line))
              .toList();
      if (!steps.isEmpty()) {
        throw ChangePlan.refusal(
            "this changes "
                + site.config().file().resolveSibling(name)
                + ", which qferry leaves to you. Run qferry convert again and install it, or edit it, and repeat this command:"
                + steps.stream()
                    .limit(10)
                    .map(step -> "\n  " + Bytes.ofRaw(step).text())
                    .collect(joining()));
      }
    }
  }

  private static Set<String> statements(String file, String raw) {
    return raw.lines()
        .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip())
        .filter(
            line ->
                !line.isEmpty()
                    && (!file.equals("sacctmgr.sh") || OF_THE_SCRIPT.matcher(line).matches()))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static List<String> changedKeys(
      Map<String, String> old, Map<String, String> wanted, Map<String, String> without) {
    return Stream.concat(old.keySet().stream(), wanted.keySet().stream())
        .distinct()
        .filter(
            key ->
                !Objects.equals(wanted.get(key), old.get(key))
                    || !Objects.equals(wanted.get(key), without.get(key)))
        .toList();
  }

  /** The new value. A list that Slurm has more or less in keeps that. */
  private String rebased(
      String key, String held, Map<String, String> old, Map<String, String> wanted) {
    String value = wanted.getOrDefault(key, "");
    if (!IS_LIST.matcher(key).matches()) {
      return value;
    }
    List<String> now = ConfValues.items(key, held, site.live().nodeNames());
    List<String> was = ConfValues.items(key, old.getOrDefault(key, ""), before.nodes().keySet());
    boolean meansAll =
        key.startsWith("Allo") && (now.isEmpty() || was.isEmpty() || value.isEmpty());
    if (meansAll || Set.copyOf(now).equals(Set.copyOf(was))) {
      return value;
    }
    // A queue that had all nodes had those too that only Slurm knows.
    boolean hadAll = key.equals("Nodes") && "ALL".equals(old.get(key)) && !value.equals("ALL");
    List<String> items =
        rebased(
            now,
            hadAll ? Stream.concat(was.stream(), now.stream()).toList() : was,
            ConfValues.items(key, value, after.nodes().keySet()));
    return key.endsWith("Nodes") ? HostLists.compress(items) : String.join(",", items);
  }

  private static List<String> rebased(List<String> held, List<String> old, List<String> wanted) {
    Set<String> was = Set.copyOf(old);
    Set<String> stays = Set.copyOf(wanted);
    return Stream.concat(
            held.stream().filter(item -> stays.contains(item) || !was.contains(item)),
            wanted.stream().filter(item -> !was.contains(item)))
        .distinct()
        .toList();
  }
}
