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
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.site.AccountingFiles;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.Dialect;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.GresFile;

/** Writes sacctmgr.sh, and the accounting.conf that puts its limits into force. */
public final class AccountsScript {
  /** The QOS of the partitions that have no limits, if others have some. */
  public static final String QOS_WITHOUT_LIMITS = "part_none";

  private final Output out;
  private final Site site;
  private final Associations associations;
  private final AccountLimits limits;
  private final List<String> lines = new ArrayList<>();

  public AccountsScript(Output out, List<Queue> queues, PriorityWeights priorities) {
    this.out = out;
    this.site = out.site();
    this.associations = new Associations(out, queues, priorities);
    this.limits = associations.limits();
  }

  public Optional<String> qosOf(Queue queue) {
    return limits.qosOf(queue.name());
  }

  /**
   * The site's default project, if jobs must not be charged to it. Slurm counts a job under one
   * account only, so they would escape the limits and shares of their owner's group.
   */
  public Optional<Sourced<String>> unchargedAccount() {
    return defaultProject()
        .filter(project -> associations.needEnforcing())
        .map(project -> project.map(SlurmNames::account));
  }

  private Optional<Sourced<String>> defaultProject() {
    return site.list(Site.JOB_DEFAULTS).stream()
        .flatMap(defaults -> defaults.sourced(Labels.ACCOUNT).stream())
        .findFirst();
  }

  /** A limit on the default project must still reach the jobs that are not charged to it. */
  private void keepDefaultProject(Sourced<String> project) {
    String account = SlurmNames.account(project.value());
    boolean isLimited =
        site.list(Policy.QUOTAS).stream()
            .flatMap(quota -> quota.scope().name(Scope.Dimension.ACCOUNT).stream())
            .anyMatch(name -> name.equals(project.value()) || name.equals(Scope.EACH));
    if (isLimited) {
      command("groups_under", account);
    }
    out.approximated(
        project.origin(),
        "a job of this project, or of none, is charged to its owner's group, so that the limits of both hold; sacct shows the group's account");
  }

  public void write() {
    command("add_cluster", SlurmNames.cluster(site));
    create();
    defaultProject()
        .filter(project -> associations.needEnforcing())
        .ifPresent(this::keepDefaultProject);
    associations.targets().forEach(this::shareTheRest);
    limits.all().forEach(this::modify);
    if (site.isWrittenFor(Dialect.LSF) && site.has(Policy.QUOTAS)) {
      lines.add("# A job that is larger than a limit by itself is refused, as it was before.");
      command("acct", "modify", "qos", "normal", "set", "Flags=DenyOnLimit");
      command("every", "qos", "Flags=DenyOnLimit");
    }
    out.add(
        NewFile.program(
            "sacctmgr.sh",
            "accounts, shares, QOS and limits",
            Templates.text("sacctmgr.sh") + String.join("\n", lines) + "\n"));
    out.add(NewFile.text(AccountingFiles.MAIN, "switches accounting on", accountingConf()));
    out.step(
        "Start slurmdbd. On every host, run: "
            + AccountingFiles.SWITCH_ON
            + ". Then run sacctmgr.sh as root on the head node, and restart slurmctld and slurmd."
            + (associations.needEnforcing()
                ? " Until then, limits on users, groups and queues as a whole are not in force, nor are shares."
                : " This is optional: it gives you sacct."));
  }

  private void create() {
    Set<String> users = new TreeSet<>();
    Set<String> qualities = new TreeSet<>(associations.qualities());
    Set<String> accounts = new TreeSet<>(associations.members().keySet());
    Map<Holder.Kind, Set<String>> byKind =
        Map.of(Holder.Kind.USER, users, Holder.Kind.ACCOUNT, accounts, Holder.Kind.QOS, qualities);
    limits.all().keySet().stream()
        .filter(holder -> !holder.isEvery())
        .forEach(holder -> requireNonNull(byKind.get(holder.kind())).add(holder.name()));
    accounts.addAll(namedAccounts());
    accounts.remove("root");
    if (limits.limitsPartitions()) {
      qualities.add(QOS_WITHOUT_LIMITS);
    }
    qualities.forEach(qos -> command("acct", "add", "qos", qos));
    accounts.forEach(account -> command("acct", "add", "account", account));
    // The site's own groups come first, so that their members' jobs count towards them.
    site.get(Site.USER_GROUPS)
        .orElse(Map.of())
        .forEach(
            (group, names) -> {
              if (accounts.contains(SlurmNames.account(group))) {
                join(SlurmNames.account(group), names);
              }
            });
    command(Stream.concat(Stream.of("enrol"), users.stream()).toArray(String[]::new));
    associations.members().forEach(this::join);
    associations
        .defaultAccounts()
        .forEach(
            (user, account) ->
                lines.add(
                    out.traced(
                        "acct modify user " + user + " set DefaultAccount=" + account.value(),
                        "#",
                        List.of(account.origin()))));
    namedAccounts().forEach(account -> command("open_to_all", account));
    limits
        .all()
        .keySet()
        .forEach(
            holder ->
                holder
                    .partition()
                    .ifPresent(partition -> command("in_partition", holder.name(), partition)));
  }

  private void join(String account, Collection<String> users) {
    String names = users.stream().filter(SlurmNames::isPlain).collect(joining(","));
    if (!names.isEmpty()) {
      command("acct", "add", "user", names, "Account=" + account);
    }
  }

  /** Those that jobs name with -A or -P, which the old system let anyone do. */
  private Set<String> namedAccounts() {
    Stream<Scope> scopes =
        Stream.concat(
            site.list(Policy.QUOTAS).stream().map(Quota::scope),
            site.list(Policy.SHARES).stream().map(Share::scope));
    Stream<String> parties =
        site.list(Policy.PARTIES).stream()
            .filter(party -> party.kind() == Scope.Dimension.ACCOUNT)
            .map(Party::name);
    Stream<String> limited =
        Stream.concat(
                scopes.flatMap(scope -> scope.name(Scope.Dimension.ACCOUNT).stream()), parties)
            .filter(
                name ->
                    !name.equals(Scope.EACH)
                        && limits.all().containsKey(Holder.of(Scope.Dimension.ACCOUNT, name)));
    Stream<String> ofReservations =
        site.list(Policy.RESERVATIONS).stream()
            .flatMap(reservation -> reservation.list(Reservation.ACCOUNTS).stream());
    return Stream.of(limited, ofReservations, defaultProject().map(Sourced::value).stream())
        .flatMap(names -> names)
        .map(SlurmNames::account)
        .filter(name -> !associations.members().containsKey(name))
        .collect(Collectors.toCollection(TreeSet::new));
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
    // sacctmgr checks a default QOS against the list as it stood, and sets a level apart from
    // limits.
    boolean apart = values.byKey().containsKey("QOS+") || values.byKey().containsKey("AdminLevel");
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
    if (site.nodes().stream().anyMatch(node -> node.cpus() > 0 && !GresFile.gpus(node).isEmpty())) {
      conf.set("AccountingStorageTRES", "gres/gpu");
    }
    if (associations.needEnforcing()) {
      conf.comment(
          "With this, a user whom sacctmgr.sh has not enrolled is refused, and so is an --account");
      conf.comment("that it has not made.");
      conf.set("AccountingStorageEnforce", "associations,limits,qos");
    }
    return conf.text();
  }
}
