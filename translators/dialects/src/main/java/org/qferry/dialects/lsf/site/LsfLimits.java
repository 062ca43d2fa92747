package org.qferry.dialects.lsf.site;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Cell;
import org.qferry.model.Bytes;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Origin;

/** The limits of lsb.users and lsb.resources, and lists of shares. */
final class LsfLimits {
  private static final Map<String, Scope.Dimension> FILTERS =
      Map.of(
          "USERS", Scope.Dimension.USER,
          "PER_USER", Scope.Dimension.USER,
          "QUEUES", Scope.Dimension.QUEUE,
          "PER_QUEUE", Scope.Dimension.QUEUE,
          "PROJECTS", Scope.Dimension.ACCOUNT,
          "PER_PROJECT", Scope.Dimension.ACCOUNT,
          "HOSTS", Scope.Dimension.HOST,
          "PER_HOST", Scope.Dimension.HOST);

  private static final Map<String, Quota.Measure> MEASURES =
      Map.of(
          "SLOTS", Quota.Measure.CPUS, "JOBS", Quota.Measure.JOBS, "MEM", Quota.Measure.MEGABYTES);

  private static final int MOST_SCOPES = 100_000;

  private final SiteDraft draft;
  private final Ledger ledger;
  private final Groups groups;

  LsfLimits(SiteDraft draft, Groups groups) {
    this.draft = draft;
    this.ledger = draft.ledger();
    this.groups = groups;
  }

  void readUsers(ConfigSection table) {
    Rules<List<Scope>> columns =
        new Rules<List<Scope>>("a user in lsb.users")
            .on("MAX_JOBS", (scopes, s) -> limit(scopes, Quota.Measure.CPUS, s))
            .on("MAX_PEND_JOBS", (scopes, s) -> limit(scopes, Quota.Measure.UNFINISHED_JOBS, s))
            .dropped(
                "JL/P",
                "Slurm gives a CPU to one job at a time",
                "If jobs are to share CPUs, set OverSubscribe on the partition.");
    for (ConfigSection.Row row : table.rows("USER_NAME", ledger)) {
      ledger.ruleIfUnused(row.key().place(), Verdict.notApplicable("it sets no limit"));
      row.entries().stream()
          .findFirst()
          .ifPresent(first -> ledger.follows(row.key().place(), first.setting().place()));
      Written name = row.key();
      Rules.attempt(
          name,
          ledger,
          () -> {
            List<Scope> scopes =
                users(
                    name.value().replaceFirst("@$", ""), name.value().endsWith("@"), name.place());
            row.entries().forEach(entry -> columns.apply(scopes, entry.setting(), ledger));
          });
    }
  }

  /** A group is limited as a whole, unless each member is meant. */
  private List<Scope> users(String name, boolean eachMember, Origin place) throws SyntaxException {
    if (name.equals("default") || name.equals("all")) {
      return List.of(Scope.of(Scope.Dimension.USER, Scope.EACH));
    } else if (groups.has(name) && eachMember) {
      Groups.Members members = groups.resolve(List.of(name), place);
      return (members.everyone() ? List.of(Scope.EACH) : members.names())
          .stream().map(user -> Scope.of(Scope.Dimension.USER, user)).toList();
    } else if (groups.has(name) || name.endsWith("/")) {
      return List.of(Scope.of(Scope.Dimension.GROUP, name.replaceFirst("/$", "")));
    }
    return List.of(Scope.of(Scope.Dimension.USER, name));
  }

  private void limit(List<Scope> scopes, Quota.Measure measure, Written setting) throws BadValue {
    int most = SettingValues.count(setting.value());
    scopes.forEach(
        scope -> draft.policy().tighten(new Quota(scope, measure, most, setting.place())));
    ledger.ruleIfUnused(
        setting.place(), Verdict.notApplicable("it applies to nobody, or a lower limit does"));
  }

  void readLimit(ConfigSection section) {
    if (section.isKeyForm()) {
      readLimit(section.keys("NAME", ledger));
    } else {
      for (ConfigSection.Row row : section.rows("NAME", ledger)) {
        readLimit(
            Stream.concat(
                    Stream.of(row.key()), row.entries().stream().map(ConfigSection.Entry::setting))
                .toList());
      }
    }
  }

  private void readLimit(List<Written> settings) {
    List<Written> filters =
        settings.stream().filter(s -> FILTERS.containsKey(SettingValues.upper(s.name()))).toList();
    for (Written setting : settings) {
      Quota.Measure measure = MEASURES.get(SettingValues.upper(setting.name()));
      if (measure != null && !setting.value().endsWith("%")) {
        Rules.attempt(setting, ledger, () -> limit(scopes(filters, setting), measure, setting));
        filters.forEach(filter -> ledger.follows(filter.place(), setting.place()));
      } else if (setting.name().equalsIgnoreCase("NAME") || setting.value().matches("-|\\(\\)")) {
        ledger.rule(setting.place(), Verdict.notApplicable("Slurm's limits have no names"));
      } else {
        ledger.ruleIfUnused(
            setting.place(),
            Verdict.dropped(
                "only limits on slots, jobs and megabytes are converted",
                "See the TRES limits in sacctmgr(1)."));
      }
    }
  }

  private List<Scope> scopes(List<Written> filters, Written limit)
      throws BadValue, SyntaxException {
    List<Scope> scopes = List.of(new Scope(Map.of()));
    for (Written filter : filters) {
      List<Scope> choices = choices(filter, limit);
      if ((long) scopes.size() * choices.size() > MOST_SCOPES) {
        throw new BadValue("a limit can cover at most " + MOST_SCOPES + " combinations of names");
      }
      scopes = scopes.stream().flatMap(scope -> choices.stream().map(scope::and)).toList();
    }
    return scopes;
  }

  private List<Scope> choices(Written filter, Written limit) throws SyntaxException {
    Scope.Dimension dimension = requireNonNull(FILTERS.get(SettingValues.upper(filter.name())));
    boolean each = SettingValues.upper(filter.name()).startsWith("PER_");
    List<String> words = SettingValues.listed(filter.value());
    List<String> names =
        words.stream().filter(word -> !word.startsWith("~") && !word.equals("-")).toList();
    if (words.stream().anyMatch(word -> word.startsWith("~"))) {
      ledger.rule(limit.place(), Verdict.approximated("the names after ~ are limited too"));
    } else if (!each && names.size() > 1) {
      ledger.rule(
          limit.place(),
          Verdict.approximated(
              "each of "
                  + String.join(", ", names)
                  + " gets the whole limit, where they shared it"));
    }
    if (names.isEmpty() || names.contains("all")) {
      return List.of(
          each && !names.isEmpty() ? Scope.of(dimension, Scope.EACH) : new Scope(Map.of()));
    }
    List<Scope> choices = new ArrayList<>();
    for (String name : names) {
      choices.addAll(
          dimension == Scope.Dimension.USER
              ? users(name, each, filter.place())
              : List.of(Scope.of(dimension, name)));
    }
    return choices;
  }

  /** {@code USER_SHARES[[ann,3] [chem@,2] [default,1]]}, within a queue or a group. */
  static void shares(Scope within, Written setting, Groups groups, SiteDraft draft)
      throws BadValue, SyntaxException {
    List<Cell> shares =
        Cell.parseRow(Bytes.of(setting.value()).raw()).stream()
            .flatMap(cell -> cell.inner().stream())
            .toList();
    if (shares.isEmpty()) {
      throw new BadValue("expected shares such as USER_SHARES[[ann,3] [default,1]]");
    }
    LsfLimits names = new LsfLimits(draft, groups);
    for (Cell share : shares) {
      List<String> fields = SettingValues.names(share.text().replaceAll("[\\[\\]]", " "));
      if (fields.size() != 2) {
        throw new BadValue("expected [name,shares], not " + share.text());
      }
      String name = fields.get(0).equals("others") ? "default" : fields.get(0);
      for (Scope holder :
          names.users(name.replaceFirst("@$", ""), name.endsWith("@"), setting.place())) {
        draft
            .policy()
            .add(
                new Share(
                    within.and(holder),
                    SettingValues.count(fields.get(1)),
                    Share.Kind.PARTS,
                    setting.place()));
      }
    }
  }
}
