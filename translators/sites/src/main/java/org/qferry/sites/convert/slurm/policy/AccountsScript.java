package org.qferry.sites.convert.slurm.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.site.AccountingFiles;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.GresFile;

/** Writes sacctmgr.sh, and the accounting.conf that puts its limits into force. */
public final class AccountsScript {
  /** The QOS of the partitions that have no limits, if others have some. */
  public static final String QOS_WITHOUT_LIMITS = "part_none";

  private static final List<String> PARTS =
      List.of("start", "lines", "database", "people", "values", "changes");

  private final Output out;
  private final Site site;
  private final Associations associations;
  private final AccountLimits limits;
  private final AccountTree tree;
  private final LicenceCounters counters;
  private final NoWalltimeQos noWalltime;
  private final List<String> lines = new ArrayList<>();

  public AccountsScript(Output out, List<Queue> queues, PriorityWeights priorities) {
    this.out = out;
    this.site = out.site();
    this.tree = new AccountTree(site, priorities);
    this.counters = new LicenceCounters(out);
    this.associations = new Associations(out, queues, priorities, tree, counters);
    this.limits = associations.limits();
    this.noWalltime = new NoWalltimeQos(site, limits, tree);
  }

  public Optional<String> qosOf(Queue queue) {
    return limits.qosOf(queue.name());
  }

  public NoWalltimeQos noWalltime() {
    return noWalltime;
  }

  public AccountTree tree() {
    return tree;
  }

  public LicenceCounters counters() {
    return counters;
  }

  /** Whether Slurm refuses the users, accounts and QOS that its database does not have. */
  public boolean areEnforced() {
    return associations.needEnforcing();
  }

  public void write() {
    command("add_cluster", SlurmNames.cluster(site));
    create();

    associations.targets().forEach(this::shareTheRest);
    limits.all().forEach(this::modify);
    site.origin(Policy.COUNTED_PER_USER)
        .ifPresent(
            from -> out.carried(from, "sacctmgr.sh: each user's GrpTRES, once accounting is on"));
    licenceLimits().forEach((licence, most) -> command("limit_licence", licence, most.toString()));
    if (site.is(Placing.OVER_QUOTA_REFUSED) && site.has(Policy.QUOTAS)) {
      lines.add("# A job that is larger than a limit by itself is refused, as it was before.");
      command("acct", "modify", "qos", "normal", "set", "Flags=DenyOnLimit");
      command("every", "qos", "Flags=DenyOnLimit");
    }
    if (noWalltime.isOffered()) {
      lines.add(
          "# For jobs with no walltime, which the old queues did not end: see job_submit.lua.");
      command("acct", "add", "qos", SlurmNames.NO_WALLTIME_QOS, NoWalltimeQos.FLAGS);
      command("acct", "modify", "account", "root", "set", "QOS+=" + SlurmNames.NO_WALLTIME_QOS);
    }
    out.add(
        NewFile.program(
            "sacctmgr.sh",
            "accounts, shares, QOS and limits",
            Templates.script("sacctmgr", PARTS) + String.join("\n", lines) + "\n"));
    out.add(NewFile.text(AccountingFiles.MAIN, "switches accounting on", accountingConf()));
  }

  /** For each user, by Slurm's name for the resource. */
  private Map<String, Long> licenceLimits() {
    Map<String, Long> byName = new TreeMap<>();
    site.get(Policy.COUNTED_PER_USER)
        .orElse(Map.of())
        .forEach((name, most) -> byName.put("license/" + SlurmNames.licence(name), most));
    return byName;
  }

  private void create() {
    Set<String> users = new TreeSet<>();
    Set<String> qualities = associations.qualities();
    String ofJobs = String.join(",", qualities);
    Set<String> accounts = new TreeSet<>(tree.projectAccounts());
    tree.members().keySet().forEach(group -> accounts.add(SlurmNames.account(group)));
    Map<Holder.Kind, Set<String>> byKind =
        Map.of(Holder.Kind.USER, users, Holder.Kind.ACCOUNT, accounts, Holder.Kind.QOS, qualities);
    limits.all().keySet().stream()
        .filter(holder -> !holder.isEvery())
        .forEach(holder -> requireNonNull(byKind.get(holder.kind())).add(holder.name()));
    // Slurm refuses a reservation for a user whom it does not know, and a directory may not list
    // them.
    site.list(Policy.RESERVATIONS).stream()
        .flatMap(reservation -> reservation.list(Reservation.USERS).stream())
        .filter(user -> SlurmNames.isPlain(user) && !user.equals("root"))
        .forEach(users::add);
    accounts.remove("root");
    qualities.remove("normal");
    if (limits.limitsPartitions()) {
      qualities.add(QOS_WITHOUT_LIMITS);
    }
    qualities.forEach(qos -> command("acct", "add", "qos", qos));
    accounts.forEach(account -> command("acct", "add", "account", account));
    // The site's own groups come first, so that they are their members' accounts.
    tree.members().forEach((group, names) -> join(SlurmNames.account(group), names));
    command(Stream.concat(Stream.of("enrol"), users.stream()).toArray(String[]::new));
    tree.projectAccounts().forEach(account -> command("open_to_all", account));
    if (!tree.qualities().isEmpty()) {
      lines.add("# Who may use which QOS depends on the partition too, so job_submit.lua decides.");
      command("acct", "modify", "account", "root", "set", "QOS+=" + ofJobs);
    }
  }

  private void join(String account, Collection<String> users) {
    String names = users.stream().filter(SlurmNames::isPlain).collect(joining(","));
    if (!names.isEmpty()) {
      command("acct", "add", "user", names, "Account=" + account);
    }
  }

  private void shareTheRest(Holder.Kind kind, Map<String, Long> named) {
    if (!named.containsKey(Scope.EACH)) {
      long rest =
          Math.max(
              0,
              Associations.SHARES_IN_ALL
                  - named.values().stream().mapToLong(Long::longValue).sum());
      Stream<String> start =
          Stream.of("share_rest", kind.name().toLowerCase(Locale.ROOT), Long.toString(rest));
      command(Stream.concat(start, named.keySet().stream()).toArray(String[]::new));
    }
  }

  private void modify(Holder holder, AccountLimits.Values values) {
    // sacctmgr sets a level apart from limits.
    boolean apart = values.byKey().containsKey("AdminLevel");
    List<String> pairs =
        values.byKey().entrySet().stream()
            .map(key -> key.getKey() + "=" + String.join(",", key.getValue()))
            .toList();
    for (List<String> some : apart ? pairs.stream().map(List::of).toList() : List.of(pairs)) {
      String line =
          Stream.concat(holder.command().stream(), some.stream())
              .map(PlainCommands::quote)
              .collect(joining(" "));
      lines.add(out.traced(line, "#", values.origins()));
    }
  }

  private void command(String... words) {
    lines.add(Stream.of(words).map(PlainCommands::quote).collect(joining(" ")));
  }

  private String accountingConf() {
    Conf conf = new Conf(out, AccountingFiles.MAIN);
    conf.comment("Included by slurm.conf once slurmdbd is up. Written by qferry convert.");
    conf.set("AccountingStorageType", "accounting_storage/slurmdbd");
    conf.set("AccountingStorageHost", SlurmNames.controller(site));
    conf.set("JobAcctGatherType", "jobacct_gather/cgroup");
    Set<String> counted = new TreeSet<>(licenceLimits().keySet());
    if (site.nodes().stream().anyMatch(node -> node.cpus() > 0 && !GresFile.gpus(node).isEmpty())) {
      counted.add("gres/gpu");
    }
    if (!counted.isEmpty()) {
      conf.set("AccountingStorageTRES", String.join(",", counted));
    }
    if (associations.needEnforcing()) {
      conf.comment("With this, a user is refused until qferry sync-users has enrolled them.");
      conf.set("AccountingStorageEnforce", "associations,limits,qos");
      conf.comment("job_submit.lua keeps a job's project as its WCKey.");
      conf.set("TrackWCKey", "yes");
      new Preemptions(out).writeForQos(conf);
    }
    return conf.text();
  }
}
