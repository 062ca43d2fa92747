package org.qferry.dialects.slurm.site;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;

/** The weights of Slurm's multifactor priority. */
final class SlurmPriorities {
  /**
   * @param unscaledBy the PriorityFlags value under which the factor counts as it is
   */
  private record Term(String key, Key<Weights, Long> factor, String unscaledBy) {}

  private static final List<Term> TERMS =
      List.of(
          new Term("PRIORITYWEIGHTAGE", Weights.WAIT, ""),
          new Term("PRIORITYWEIGHTFAIRSHARE", Weights.USER_SHARE, ""),
          new Term("PRIORITYWEIGHTJOBSIZE", Weights.SIZE, ""),
          new Term("PRIORITYWEIGHTASSOC", Weights.USER, "NO_NORMAL_ASSOC"),
          new Term("PRIORITYWEIGHTPARTITION", Weights.QUEUE, "NO_NORMAL_PART"),
          new Term("PRIORITYWEIGHTQOS", Weights.QOS, "NO_NORMAL_QOS"));

  private static final Map<String, Key<Weights, Long>> RESOURCES =
      Map.of("CPU", Weights.CPUS, "NODE", Weights.NODES, "MEM", Weights.MEMORY);

  private final SettingsDraft<Site> site;
  private final List<String> flags;

  private SlurmPriorities(SettingsDraft<Site> site, List<String> flags) {
    this.site = site;
    this.flags = flags;
  }

  /**
   * @param settings by their names in upper case
   */
  static void read(Map<String, Written> settings, SiteDraft draft) {
    Written type = settings.get("PRIORITYTYPE");
    if (type == null || !type.value().equalsIgnoreCase("priority/multifactor")) {
      return;
    }
    SlurmPriorities reader =
        new SlurmPriorities(
            draft.site(),
            Optional.ofNullable(settings.get("PRIORITYFLAGS"))
                .map(SlurmParameters::flags)
                .orElse(List.of()));
    Rules<SettingsDraft<Site>> rules =
        new Rules<SettingsDraft<Site>>("slurm.conf")
            .on("PriorityMaxAge", time(Policy.FULL_WAIT))
            .on("PriorityDecayHalfLife", time(Policy.USAGE_HALF_LIFE))
            .on(
                "PriorityFavorSmall",
                (site, s) ->
                    site.setSwitch(Policy.FAVOUR_SMALL, SettingValues.truth(s.value()), s.place()))
            .on("PriorityWeightTRES", (site, s) -> reader.resources(s));
    TERMS.forEach(
        term ->
            rules.on(
                term.key(), (site, s) -> reader.weigh(term, SettingValues.whole(s.value()), s)));
    settings.values().stream()
        .filter(setting -> rules.knows(setting.name()))
        .forEach(setting -> rules.apply(draft.site(), setting, draft.ledger()));
    reader.defaultFor(Weights.WAIT, Policy.FULL_WAIT);
    reader.defaultFor(Weights.USER_SHARE, Policy.USAGE_HALF_LIFE);
    if (draft
        .site()
        .get(Policy.WEIGHTS)
        .filter(weights -> weights.has(Weights.USER_SHARE))
        .isPresent()) {
      draft.site().offer(Policy.USAGE, Policy.Usage.CPU_TIME_HELD, SlurmSite.DEFAULT);
      draft.site().offer(Policy.ASSOCIATIONS, true, SlurmSite.DEFAULT);
    }
  }

  private void defaultFor(Key<Weights, Long> factor, Key<Site, Duration> key) {
    if (site.get(Policy.WEIGHTS).filter(weights -> weights.has(factor)).isPresent()) {
      site.offer(key, Duration.ofDays(7), SlurmSite.DEFAULT);
    }
  }

  private void weigh(Term term, long weight, Written setting) {
    if (weight != 0) {
      site.set(Policy.WEIGHTS, term.factor(), weight, setting.place());
      boolean unscaled =
          !term.unscaledBy().isEmpty()
              && (flags.contains(term.unscaledBy()) || flags.contains("NO_NORMAL_ALL"));
      if (!unscaled) {
        site.add(Policy.SCALED, List.of(term.factor()), setting.place());
      }
    }
  }

  private void resources(Written setting) throws BadValue {
    for (String weight : SlurmParameters.flags(setting)) {
      String[] fields = weight.split("=", 2);
      Key<Weights, Long> factor = RESOURCES.get(fields[0]);
      if (factor != null && fields.length == 2 && fields[1].matches("[0-9]+")) {
        weigh(new Term("", factor, "NO_NORMAL_TRES"), SettingValues.whole(fields[1]), setting);
      }
    }
  }

  private static Rules.Action<SettingsDraft<Site>> time(Key<Site, Duration> key) {
    return (site, setting) ->
        SlurmValues.time(setting.value()).ifPresent(time -> site.set(key, time, setting.place()));
  }
}
