package org.qferry.dialects.slurm.site;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.SourceFile;

/** Reads limits, shares and parties back from the sacctmgr.sh that convert writes. */
final class SacctmgrScript {
  private static final Pattern ACCOUNTING =
      Pattern.compile("(acct|sacctmgr|every|open_to_all|share_rest|enrol)(\\s|$)");
  private static final Pattern LIMIT =
      Pattern.compile(
          "(?i)(Grp|Max)(Jobs|SubmitJobs|JobsAccrue|TRES|TRESRunMins)(PerUser|PU|PerAccount|PA|PerJob)?");
  private static final Pattern ENFORCED =
      Pattern.compile(
          "(?i)\\s*AccountingStorageEnforce\\s*=[^#]*(associations|limits|qos|safe|all).*");

  private static final Map<String, Quota.Measure> MEASURES =
      Map.of(
          "JOBS", Quota.Measure.JOBS,
          "SUBMITJOBS", Quota.Measure.UNFINISHED_JOBS,
          "JOBSACCRUE", Quota.Measure.ELIGIBLE_JOBS,
          "TRESCPU", Quota.Measure.CPUS,
          "TRESNODE", Quota.Measure.NODES,
          "TRESMEM", Quota.Measure.MEGABYTES,
          "TRESRUNMINSCPU", Quota.Measure.CPU_SECONDS);

  private final SiteDraft draft;
  private final Ledger ledger;
  private final Set<String> projects = new HashSet<>();
  private final Map<String, List<String>> partitionsByQos = new HashMap<>();

  private final Map<String, List<String>> members = new TreeMap<>();

  /** Every login has been given the account of its group, unless it had one. */
  private boolean enrolled;

  private SacctmgrScript(Map<String, String> qosByPartition, SiteDraft draft) {
    this.draft = draft;
    this.ledger = draft.ledger();
    qosByPartition.forEach(
        (partition, qos) ->
            partitionsByQos.computeIfAbsent(qos, unused -> new ArrayList<>()).add(partition));
  }

  /**
   * @param all the site's files, of which one may have Slurm refuse the accounts that the script
   *     does not make
   */
  static void read(
      List<SourceFile> files,
      List<SourceFile> all,
      Map<String, String> qosByPartition,
      SiteDraft draft) {
    if (files.isEmpty()) {
      return;
    }
    SacctmgrScript reader = new SacctmgrScript(qosByPartition, draft);
    files.forEach(
        file -> ScriptCommand.forEach(file, ACCOUNTING, draft.ledger(), reader::accounting));
    draft.site().offer(Policy.ASSOCIATIONS, true, SlurmSite.DEFAULT);
    if (draft.site().has(Policy.CHARGED_ACCOUNTS)) {
      return; // job_submit.lua takes any account
    }
    all.stream()
        .filter(file -> file.path().endsWith(".conf"))
        .flatMap(file -> Line.of(file, Line.Comments.WHOLE_LINES).stream())
        .filter(line -> ENFORCED.matcher(line.raw()).matches())
        .findFirst()
        .ifPresent(line -> draft.site().set(Policy.ACCOUNT_MEMBERS, reader.members, line.span()));
  }

  private void accounting(ScriptCommand command) {
    List<String> texts = command.texts();
    if (texts.get(0).equals("open_to_all")) {
      projects.addAll(texts.subList(1, texts.size()));
      projects.forEach(account -> members.put(account, new ArrayList<>(List.of(Scope.EACH))));
      return;
    }
    enrolled |= texts.get(0).equals("enrol");
    if (texts.get(0).equals("share_rest")
        && texts.size() > 2
        && texts.get(2).matches("[0-9]{1,9}")) {
      scopes(texts.get(1), Scope.EACH)
          .forEach(
              scope ->
                  draft
                      .site()
                      .add(
                          Policy.SHARES_OF_THE_REST,
                          List.of(
                              new Share(
                                  scope,
                                  Integer.parseInt(texts.get(2)),
                                  Share.Kind.PARTS,
                                  SlurmSite.DEFAULT)),
                          SlurmSite.DEFAULT));
    }
    boolean every = texts.get(0).equals("every");
    if (texts.size() < (every ? 2 : 4) || !(every || texts.get(1).matches("add|create|modify"))) {
      return;
    }
    String entity = texts.get(every ? 1 : 2);
    List<String> names = every ? List.of(Scope.EACH) : SettingValues.names(texts.get(3));
    if (texts.contains(SlurmNames.NO_WALLTIME_QOS)
        || texts.contains("QOS+=" + SlurmNames.NO_WALLTIME_QOS)) {
      return; // it binds no job, and is no party of the old site
    }
    List<Written> settings = command.settings("sacctmgr", String.join(",", names), ledger);
    Optional<String> partition =
        settings.stream()
            .filter(s -> s.name().equalsIgnoreCase("Partition"))
            .map(Written::value)
            .findAny();
    if (!every && entity.equalsIgnoreCase("user") && !texts.get(1).equals("modify")) {
      settings.stream()
          .filter(s -> s.name().matches("(?i)Accounts?"))
          .forEach(accounts -> join(names, accounts));
    }
    for (String name : names) {
      for (Scope scope : scopes(entity, name)) {
        Scope within = partition.map(only -> scope.and(Scope.Dimension.QUEUE, only)).orElse(scope);
        settings.forEach(setting -> Rules.attempt(this::set, within, setting, ledger));
      }
    }
  }

  /** A user's first account is their default. */
  private void join(List<String> users, Written accounts) {
    for (String account : SettingValues.names(accounts.value().toLowerCase(Locale.ROOT))) {
      members.computeIfAbsent(account, unused -> new ArrayList<>()).addAll(users);
      if (!enrolled) {
        users.forEach(
            user ->
                draft
                    .policy()
                    .party(Scope.Dimension.USER, user, accounts.place())
                    .offer(
                        draft.site().has(Policy.CHARGED_ACCOUNTS)
                            ? Party.OWN_ACCOUNT
                            : Party.DEFAULT_ACCOUNT,
                        account,
                        accounts.place()));
      }
    }
  }

  /** An account stands for a Unix group, unless all may use it. */
  private List<Scope> scopes(String entity, String name) {
    return switch (entity.toLowerCase(Locale.ROOT)) {
      case "user" -> List.of(Scope.of(Scope.Dimension.USER, name));
      case "account" ->
          List.of(
              name.equals("root")
                  ? new Scope(Map.of())
                  : Scope.of(
                      projects.contains(name) ? Scope.Dimension.ACCOUNT : Scope.Dimension.GROUP,
                      name));
      case "qos" ->
          partitionsByQos.containsKey(name)
              ? partitionsByQos.get(name).stream()
                  .map(partition -> Scope.of(Scope.Dimension.QUEUE, partition))
                  .toList()
              : List.of(Scope.of(Scope.Dimension.QOS, name));
      default -> List.of();
    };
  }

  private void set(Scope scope, Written setting) throws BadValue, SyntaxException {
    Matcher limit = LIMIT.matcher(setting.name());
    if (limit.matches()) {
      limit(scope, limit, setting);
    } else if (setting.name().matches("(?i)MaxWall(Duration(PerJob)?)?")
        && !setting.value().equals("-1")) {
      SlurmValues.time(setting.value())
          .ifPresent(
              most ->
                  draft
                      .policy()
                      .limitEachJob(
                          new Quota(
                              scope,
                              Quota.Measure.WALLTIME_SECONDS,
                              most.toSeconds(),
                              setting.place())));
    } else if (setting.name().equalsIgnoreCase("Preempt") && scope.isBy(Scope.Dimension.QOS)) {
      SettingValues.names(setting.value())
          .forEach(
              qos ->
                  draft
                      .policy()
                      .add(
                          new Preemption(
                              scope, Scope.of(Scope.Dimension.QOS, qos), setting.place())));
    } else if (setting.name().matches("(?i)Flags\\+?")
        && SettingValues.upper(setting.value()).contains("DENYONLIMIT")) {
      draft.site().offer(Placing.OVER_QUOTA_REFUSED, true, setting.place());
    } else if (setting.name().equalsIgnoreCase("Fairshare")
        && setting.value().matches("[0-9]+")
        && !scope.names().isEmpty()) {
      draft
          .policy()
          .add(
              new Share(
                  scope, SettingValues.count(setting.value()), Share.Kind.PARTS, setting.place()));
    } else if (setting.name().equalsIgnoreCase("AdminLevel")
        && !setting.value().equalsIgnoreCase("None")) {
      draft
          .site()
          .add(
              setting.value().equalsIgnoreCase("Operator") ? Site.OPERATORS : Site.MANAGERS,
              scope.name(Scope.Dimension.USER).stream().toList(),
              setting.place());
    } else if (scope.names().size() == 1
        && setting.name().matches("(?i)Priority|DefaultQOS|QOS\\+?|DefaultAccount")) {
      Map.Entry<Scope.Dimension, String> who = scope.names().entrySet().iterator().next();
      SettingsDraft<Party> party =
          draft.policy().party(who.getKey(), who.getValue(), setting.place());
      switch (SettingValues.upper(setting.name())) {
        case "PRIORITY" ->
            party.set(Party.PRIORITY, SettingValues.whole(setting.value()), setting.place());
        case "DEFAULTQOS" -> party.set(Party.DEFAULT_QOS, setting.value(), setting.place());
        case "DEFAULTACCOUNT" -> party.set(Party.DEFAULT_ACCOUNT, setting.value(), setting.place());
        default ->
            party.add(Party.ALLOWED_QOS, SettingValues.names(setting.value()), setting.place());
      }
    }
  }

  private void limit(Scope holder, Matcher key, Written setting) throws BadValue, SyntaxException {
    boolean perAccount = key.group(3) != null && key.group(3).matches("(?i)PerAccount|PA");
    boolean each = key.group(1).equalsIgnoreCase("Max");
    boolean perJob =
        each
            && key.group(2).equalsIgnoreCase("TRES")
            && (key.group(3) == null || key.group(3).equalsIgnoreCase("PerJob"));
    Scope.Dimension party = perAccount ? Scope.Dimension.GROUP : Scope.Dimension.USER;
    Scope scope =
        each && !perJob && holder.name(party).isEmpty() ? holder.and(party, Scope.EACH) : holder;
    for (String item : SettingValues.names(setting.value())) {
      String[] fields = item.split("=", 2);
      String amount = fields[fields.length - 1];
      Quota.Measure measure =
          MEASURES.get(SettingValues.upper(key.group(2) + (fields.length == 2 ? fields[0] : "")));
      if (measure != null && amount.equals("-1") && !perJob) {
        draft.policy().quotas().add(new Quota(scope, measure, Quota.NONE, setting.place()));
      } else if (measure != null && !amount.equals("-1")) {
        long most =
            measure == Quota.Measure.MEGABYTES
                ? SlurmValues.size(amount).megabytes()
                : SettingValues.whole(amount);
        Quota quota =
            new Quota(
                scope,
                measure,
                measure == Quota.Measure.CPU_SECONDS ? most * 60 : most,
                setting.place());
        if (perJob) {
          draft.policy().limitEachJob(quota);
        } else {
          draft.policy().quotas().add(quota);
        }
      }
    }
  }
}
