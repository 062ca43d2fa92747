package org.qferry.dialects.lsf.site;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Cell;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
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

  private static final Pattern NO_FILTER =
      Pattern.compile(
          "(?i)NAME|SLOTS|SLOTS_PER_PROCESSOR|JOBS|MEM|SWP|TMP|RESOURCE|LICENSE|FWD_TASKS|INELIGIBLE|ELIGIBLE_PEND_JOBS");

  private static final int MOST_SCOPES = 100_000;

  private final SiteDraft draft;
  private final Ledger ledger;
  private final Groups groups;

  LsfLimits(SiteDraft draft, Groups groups) {
    this.draft = draft;
    this.ledger = draft.ledger();
    this.groups = groups;
  }

  /**
   * The jobs that a name stands for.
   *
   * @param exempt it is taken out of "each"
   * @param mayBeGroup it is a Unix group if no user has the name
   */
  private record Subject(Scope scope, boolean exempt, boolean mayBeGroup) {
    Subject(Scope scope) {
      this(scope, false, false);
    }

    Subject and(Subject other) {
      return new Subject(
          scope.and(other.scope), exempt || other.exempt, mayBeGroup || other.mayBeGroup);
    }
  }

  void readUsers(ConfigSection table) {
    Rules<List<Subject>> columns =
        new Rules<List<Subject>>("a user in lsb.users")
            .on(
                "MAX_JOBS",
                (whom, s) -> limit(whom, Quota.Measure.CPUS, SettingValues.count(s.value()), s))
            .on(
                "MAX_PEND_JOBS",
                (whom, s) ->
                    limit(whom, Quota.Measure.WAITING_JOBS, SettingValues.count(s.value()), s))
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
            List<Subject> whom =
                users(
                    name.value().replaceFirst("@$", ""), name.value().endsWith("@"), name.place());
            if (name.value().endsWith("@") && whom.stream().anyMatch(Subject::mayBeGroup)) {
              throw new BadValue("list the group's members in a UserGroup of that name");
            }
            row.entries().forEach(entry -> columns.apply(whom, entry.setting(), ledger));
            if (row.entries().stream()
                .noneMatch(entry -> entry.setting().name().equalsIgnoreCase("MAX_JOBS"))) {
              // "default" is only for the users who have no line.
              whom.forEach(
                  it ->
                      draft
                          .policy()
                          .quotas()
                          .tighten(
                              new Quota(it.scope(), Quota.Measure.CPUS, Quota.NONE, name.place())));
            }
          });
    }
  }

  /** A group is limited as a whole, unless each member is meant. */
  private List<Subject> users(String name, boolean eachMember, Origin place)
      throws SyntaxException {
    if (name.equals("default") || name.equals("all")) {
      return List.of(new Subject(Scope.of(Scope.Dimension.USER, Scope.EACH)));
    } else if (groups.has(name) && eachMember) {
      Groups.Members members = groups.resolve(List.of(name), place);
      return (members.everyone() ? List.of(Scope.EACH) : members.names())
          .stream().map(user -> new Subject(Scope.of(Scope.Dimension.USER, user))).toList();
    } else if (groups.has(name) && groups.resolve(List.of(name), place).everyone()) {
      return List.of(new Subject(new Scope(Map.of())));
    } else if (groups.has(name) || name.endsWith("/")) {
      return List.of(new Subject(Scope.of(Scope.Dimension.GROUP, name.replaceFirst("/$", ""))));
    }
    return List.of(
        new Subject(Scope.of(Scope.Dimension.USER, name), false, !groups.hasMember(name)));
  }

  private void limit(List<Subject> whom, Quota.Measure measure, long most, Written setting) {
    for (Subject subject : whom) {
      Quota quota =
          new Quota(
              subject.scope(), measure, subject.exempt() ? Quota.NONE : most, setting.place());
      draft.policy().quotas().tighten(quota);
      if (subject.mayBeGroup() && !measure.refuses()) {
        Map<Scope.Dimension, String> names = new HashMap<>(subject.scope().names());
        names.put(Scope.Dimension.GROUP, requireNonNull(names.remove(Scope.Dimension.USER)));
        draft.policy().imply(quota.on(new Scope(names)));
      }
    }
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

  /** Each holds beside all the others. */
  private void readLimit(List<Written> settings) {
    draft.policy().quotas().startSet();
    List<Written> filters =
        settings.stream().filter(s -> FILTERS.containsKey(SettingValues.upper(s.name()))).toList();
    // Without a filter that cannot be told, the limit would hit jobs that it never did.
    Optional<Written> unknownFilter =
        settings.stream()
            .filter(
                s -> !filters.contains(s) && !isBlank(s) && !NO_FILTER.matcher(s.name()).matches())
            .findFirst();
    for (Written setting : settings) {
      Quota.Measure measure = MEASURES.get(SettingValues.upper(setting.name()));
      if (setting.name().equalsIgnoreCase("NAME") || isBlank(setting)) {
        ledger.rule(setting.place(), Verdict.notApplicable("Slurm's limits have no names"));
      } else if (unknownFilter.isPresent()) {
        ledger.rule(
            setting.place(),
            Verdict.dropped(
                "the whole limit is left out, since Slurm cannot pick jobs by "
                    + unknownFilter.get().name(),
                "Give those jobs a queue or a project, limit that, and convert again."));
      } else if (setting.name().equalsIgnoreCase("RESOURCE")
          && filters.size() == 1
          && isEachUser(filters.get(0))) {
        Rules.attempt(setting, ledger, () -> limitResources(setting));
        ledger.follows(filters.get(0).place(), setting.place());
      } else if (measure != null && !setting.value().endsWith("%")) {
        Rules.attempt(
            setting,
            ledger,
            () -> limit(subjects(filters, setting), measure, amount(measure, setting), setting));
        filters.forEach(filter -> ledger.follows(filter.place(), setting.place()));
      } else {
        ledger.ruleIfUnused(
            setting.place(),
            Verdict.dropped(
                "only limits on slots, jobs and megabytes are converted",
                "See the TRES limits in sacctmgr(1)."));
      }
    }
  }

  private static boolean isEachUser(Written filter) {
    return filter.name().equalsIgnoreCase("PER_USER")
        && SettingValues.listed(filter.value()).equals(List.of("all"));
  }

  /** {@code [simlic,1] [synlic,2]} */
  private void limitResources(Written setting) throws BadValue {
    List<String> fields = SettingValues.listed(setting.value().replaceAll("[\\[\\]]", " "));
    if (fields.isEmpty() || fields.size() % 2 != 0) {
      throw new BadValue("expected [resource,amount]");
    }
    for (int at = 0; at < fields.size(); at += 2) {
      String name = fields.get(at);
      long most = SettingValues.count(fields.get(at + 1));
      if (draft.site().get(Site.COUNTED).orElse(Map.of()).containsKey(name)) {
        long before =
            draft.site().get(Policy.COUNTED_PER_USER).orElse(Map.of()).getOrDefault(name, most);
        draft.site().put(Policy.COUNTED_PER_USER, name, Math.min(before, most), setting.place());
      } else {
        ledger.rule(
            setting.place(),
            Verdict.dropped(
                "the files give no amount of " + name + " for the whole cluster",
                "Add it to the ResourceMap, and convert again."));
      }
    }
  }

  private static boolean isBlank(Written setting) {
    return setting.value().matches("-|\\(\\)");
  }

  /** Memory is in megabytes, unless the site has a unit for its limits. */
  private long amount(Quota.Measure measure, Written setting) throws BadValue, SyntaxException {
    Memory unit = draft.site().get(Site.BARE_SIZE_UNIT).orElse(Memory.ofMegabytes(1));
    return measure == Quota.Measure.MEGABYTES
        ? LsfValues.size(setting.value(), unit).megabytes()
        : SettingValues.count(setting.value());
  }

  private List<Subject> subjects(List<Written> filters, Written limit)
      throws BadValue, SyntaxException {
    List<Subject> subjects = List.of(new Subject(new Scope(Map.of())));
    for (Written filter : filters) {
      List<Subject> choices = choices(filter, limit);
      if ((long) subjects.size() * choices.size() > MOST_SCOPES) {
        throw new BadValue("a limit can cover at most " + MOST_SCOPES + " combinations of names");
      }
      subjects = subjects.stream().flatMap(subject -> choices.stream().map(subject::and)).toList();
    }
    return subjects;
  }

  private List<Subject> choices(Written filter, Written limit) throws SyntaxException {
    Scope.Dimension dimension = requireNonNull(FILTERS.get(SettingValues.upper(filter.name())));
    boolean each = SettingValues.upper(filter.name()).startsWith("PER_");
    List<String> words = SettingValues.listed(filter.value());
    List<String> names =
        words.stream().filter(word -> !word.startsWith("~") && !word.equals("-")).toList();
    List<String> excluded =
        words.stream().filter(word -> word.startsWith("~")).map(word -> word.substring(1)).toList();
    if (!each && !excluded.isEmpty()) {
      ledger.rule(limit.place(), Verdict.approximated("the names after ~ are limited too"));
    } else if (!each && names.size() > 1) {
      ledger.rule(
          limit.place(),
          Verdict.approximated(
              "each of "
                  + String.join(", ", names)
                  + " gets the whole limit, where they shared it"));
    }
    if (names.isEmpty() || (!each && names.contains("all"))) {
      return List.of(new Subject(new Scope(Map.of())));
    }
    List<Subject> choices = named(dimension, names, each, filter);
    if (!each) {
      return choices;
    }
    Set<Scope> exempt =
        named(dimension, excluded, true, filter).stream()
            .map(Subject::scope)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    return Stream.concat(
            choices.stream()
                .map(Subject::scope)
                .filter(scope -> !exempt.contains(scope))
                .map(Subject::new),
            exempt.stream().map(scope -> new Subject(scope, true, false)))
        .toList();
  }

  private List<Subject> named(
      Scope.Dimension dimension, List<String> names, boolean each, Written filter)
      throws SyntaxException {
    List<Subject> subjects = new ArrayList<>();
    for (String name : names) {
      subjects.addAll(
          dimension == Scope.Dimension.USER
              ? users(name, each, filter.place())
              : List.of(new Subject(Scope.of(dimension, name.equals("all") ? Scope.EACH : name))));
    }
    return subjects;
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
      for (Subject holder :
          names.users(name.replaceFirst("@$", ""), name.endsWith("@"), setting.place())) {
        draft
            .policy()
            .add(
                new Share(
                    within.and(holder.scope()),
                    SettingValues.count(fields.get(1)),
                    Share.Kind.PARTS,
                    setting.place()));
      }
    }
  }
}
