package org.qferry.dialects.torque.maui;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;

/** USERCFG, GROUPCFG, ACCOUNTCFG, QOSCFG and CLASSCFG. */
final class Credentials {
  static final Map<String, Scope.Dimension> SECTIONS =
      Map.of(
          "USERCFG", Scope.Dimension.USER,
          "GROUPCFG", Scope.Dimension.GROUP,
          "ACCOUNTCFG", Scope.Dimension.ACCOUNT,
          "QOSCFG", Scope.Dimension.QOS,
          "CLASSCFG", Scope.Dimension.QUEUE);

  private static final Map<String, Quota.Measure> MEASURES =
      Map.of(
          "MAXJOB", Quota.Measure.JOBS,
          "MAXPROC", Quota.Measure.CPUS,
          "MAXNODE", Quota.Measure.NODES,
          "MAXMEM", Quota.Measure.MEGABYTES,
          "MAXPS", Quota.Measure.CPU_SECONDS,
          "MAXWC", Quota.Measure.WALLTIME_SECONDS,
          "MAXPE", Quota.Measure.CPU_EQUIVALENTS,
          "MAXIJOB", Quota.Measure.ELIGIBLE_JOBS,
          "MAXJOBQUEUED", Quota.Measure.ELIGIBLE_JOBS);

  /** {@code MAXPROC[USER:ann]}, {@code MAXPROC[USER]}, and the older {@code MAXPROCPERUSER}. */
  private static final Pattern LIMIT_WITHIN =
      Pattern.compile(
          "(?i)(MAX[A-Z]+?)(?:PER(USER)|\\[(USER|GROUP|ACCOUNT|QOS|CLASS)(?::(.+))?\\])");

  private record Subject(Scope.Dimension kind, String name) {
    Scope scope() {
      return Scope.of(kind, name);
    }
  }

  private final SiteDraft draft;
  private final List<Written> settings = new ArrayList<>();
  private final Map<String, Written> firstOfMissingClass = new HashMap<>();
  private final JobFlags flags;
  private final Rules<Subject> common;
  private final Rules<SettingsDraft<Queue>> ofClasses;

  Credentials(SiteDraft draft) {
    this.draft = draft;
    this.flags = new JobFlags(draft);
    this.common =
        new Rules<Subject>("a credential in maui.cfg")
            .on(
                String.join(" ", new TreeSet<>(MEASURES.keySet())),
                (it, s) -> limit(it.scope(), s.name(), s, draft))
            .on(
                "MAXJOBS MAXPROCS MAXNODES",
                (it, s) -> limit(it.scope(), s.name().replaceFirst(".$", ""), s, draft))
            .on("PRIORITY", party(Party.PRIORITY, MauiValues::whole))
            .on("FSTARGET", this::share)
            .on("QDEF", party(Party.DEFAULT_QOS, text -> text))
            .on("QLIST", this::qualities)
            .on("ADEF", party(Party.DEFAULT_ACCOUNT, text -> text))
            .on("ALIST", this::accounts)
            .on("QFLAGS FLAGS JOBFLAGS", (it, s) -> flags.read(it.scope(), s))
            .dropped(
                "MAXIPROC MAXINODE MAXIPS MAXIPE MAXIWC MAXIMEM",
                "Slurm limits only the number of jobs that gain priority",
                "Set MaxJobsAccrue with sacctmgr.")
            .dropped(
                "OMAX*",
                "it is not converted",
                "Set the limit on the QOS, which overrides a user's own.")
            .dropped(
                "PLIST PDEF",
                "Maui's partitions are not converted",
                "Give those nodes a Slurm partition with an access list.")
            .dropped(
                "QTTARGET XFTARGET QTWEIGHT XFWEIGHT FSWEIGHT",
                "Slurm's weights are the same for all jobs",
                "Give these jobs a QOS with a higher Priority.")
            .dropped(
                "OVERRUN WCOVERRUN NOEMAIL EMAILADDRESS MAXGRES*",
                "it is not converted",
                "See sacctmgr(1) for the nearest setting.");
    this.ofClasses = ClassConfig.rules(draft);
  }

  void add(Written setting) {
    settings.add(setting);
  }

  /** Runs once all nodes are described. Without Torque's files, the classes are the queues. */
  void finish() {
    // They are known, too, when the last of them has been deleted.
    boolean queuesKnown =
        !draft.queues().isEmpty()
            || draft.ledger().settings().stream()
                .anyMatch(setting -> setting.section().equals("queue"));
    for (Written setting : settings) {
      Scope.Dimension kind = requireNonNull(SECTIONS.get(setting.section()));
      Subject subject =
          new Subject(kind, setting.subject().equals("DEFAULT") ? Scope.EACH : setting.subject());
      if (kind == Scope.Dimension.QUEUE && !subject.name().equals(Scope.EACH)) {
        if (queuesKnown && draft.findQueue(subject.name()).isEmpty()) {
          rejectClass(setting);
          continue;
        }
        if (draft.findQueue(subject.name()).isEmpty()) {
          draft.queue(subject.name(), setting.place());
        }
      }
      apply(subject, setting);
    }
    flags.finish();
  }

  private void apply(Subject subject, Written setting) {
    Ledger ledger = draft.ledger();
    Matcher within = LIMIT_WITHIN.matcher(setting.name());
    if (subject.kind() == Scope.Dimension.QUEUE && ofClasses.knows(setting.name())) {
      Collection<SettingsDraft<Queue>> queues =
          subject.name().equals(Scope.EACH)
              ? unnamedQueues(setting.name())
              : draft.findQueue(subject.name()).stream().toList();
      queues.forEach(queue -> ofClasses.apply(queue, setting, ledger));
      ledger.ruleIfUnused(
          setting.place(), Verdict.notApplicable("it is overridden for every queue"));
    } else if (within.matches() && MEASURES.containsKey(SettingValues.upper(within.group(1)))) {
      String inner =
          SettingValues.upper(within.group(2) != null ? within.group(2) : within.group(3));
      Scope scope =
          subject
              .scope()
              .and(
                  requireNonNull(SECTIONS.get(inner + "CFG")),
                  within.group(4) == null ? Scope.EACH : within.group(4));
      Rules.attempt(setting, ledger, () -> limit(scope, within.group(1), setting, draft));
    } else {
      common.apply(subject, setting, ledger);
    }
  }

  private List<SettingsDraft<Queue>> unnamedQueues(String key) {
    Set<String> named =
        settings.stream()
            .filter(s -> s.section().equals("CLASSCFG") && s.name().equalsIgnoreCase(key))
            .map(Written::subject)
            .collect(Collectors.toSet());
    return draft.queues().stream().filter(queue -> !named.contains(queue.name())).toList();
  }

  /** Said once for a queue, however many keys it is given. */
  private void rejectClass(Written setting) {
    Written first = firstOfMissingClass.putIfAbsent(setting.subject(), setting);
    if (first != null) {
      draft.ledger().follows(setting.place(), first.place());
      return;
    }
    List<String> known = draft.queues().stream().map(SettingsDraft::name).toList();
    draft
        .ledger()
        .reject(
            SiteCode.UNDEFINED_NAME
                .warning(setting.place(), "the site has no queue " + setting.subject())
                .withRemedy(
                    Spelling.suggest(
                        setting.subject(), known, "Create the queue, or remove this line.")));
  }

  /** {@code 2,4} is a soft and a hard limit. Zero leaves the limit to DEFAULT; -1 is none. */
  static void limit(Scope scope, String key, Written setting, SiteDraft draft) throws BadValue {
    Quota.Measure measure = requireNonNull(MEASURES.get(SettingValues.upper(key)));
    List<Long> amounts = new ArrayList<>();
    for (String amount : SettingValues.names(setting.value())) {
      amounts.add(
          amount.contains(":") ? MauiValues.time(amount).toSeconds() : MauiValues.whole(amount));
    }
    if (amounts.isEmpty() || amounts.size() > 2) {
      throw new BadValue("expected a limit, or a soft and a hard one");
    }
    long hard = amounts.get(amounts.size() - 1);
    OptionalLong soft =
        amounts.get(0) < hard ? OptionalLong.of(amounts.get(0)) : OptionalLong.empty();
    if (hard <= 0) {
      draft.site().asSlurmDoes(setting.place());
    }
    if (hard != 0) {
      draft
          .policy()
          .quotas()
          .add(
              new Quota(
                  scope,
                  measure,
                  hard < 0 ? Quota.NONE : hard,
                  soft.stream().filter(it -> it > 0).findAny(),
                  setting.place()));
    }
  }

  /**
   * With {@code &} the list narrows those of a job's other parties; with {@code ^} it ousts them.
   */
  private void qualities(Subject subject, Written setting) {
    String text = setting.value();
    SettingsDraft<Party> party =
        draft.policy().party(subject.kind(), subject.name(), setting.place());
    party.add(Party.ALLOWED_QOS, MauiValues.list(text.replaceAll("[&^]", "")), setting.place());
    if (text.matches(".*[&^].*")) {
      party.set(
          Party.QOS_LIST,
          text.contains("&") ? Party.QosList.NARROWS : Party.QosList.ONLY,
          setting.place());
    }
  }

  private void accounts(Subject unused, Written setting) {
    draft
        .ledger()
        .rule(
            setting.place(),
            setting.place().path().endsWith("moab.cfg")
                ? Verdict.dropped(
                    "anyone may name any account", "Refuse the others in job_submit.lua.")
                : Verdict.notApplicable("Maui reads it, but lets anyone name any account"));
  }

  private void share(Subject subject, Written setting) throws BadValue {
    String text = setting.value();
    Share.Kind kind =
        text.endsWith("+")
            ? Share.Kind.FLOOR
            : text.matches(".*[-^]") ? Share.Kind.CEILING : Share.Kind.TARGET;
    double amount =
        SettingValues.decimal(
            kind == Share.Kind.TARGET ? text : text.substring(0, text.length() - 1));
    draft.policy().add(new Share(subject.scope(), amount, kind, setting.place()));
  }

  private <T> Rules.Action<Subject> party(Key<Party, T> key, Rules.Reader<T> reader) {
    return (it, setting) -> {
      T value = reader.read(setting.value());
      draft.policy().party(it.kind(), it.name(), setting.place()).set(key, value, setting.place());
    };
  }
}
