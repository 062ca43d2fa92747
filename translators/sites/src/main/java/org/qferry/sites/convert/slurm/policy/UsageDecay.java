package org.qferry.sites.convert.slurm.policy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;

/** How fast past use is forgotten. Slurm has one half-life where Maui had windows. */
record UsageDecay(Output out, Site site) {

  /**
   * @param counts whether any share has weight
   */
  void write(Conf conf, boolean counts) {
    List<Origin> origins =
        Stream.<Key<Site, ?>>of(
                Policy.USAGE_WINDOW,
                Policy.USAGE_WINDOWS_KEPT,
                Policy.USAGE_DECAY,
                Policy.USAGE_HALF_LIFE)
            .flatMap(key -> site.origin(key).stream())
            .toList();
    if (!counts) {
      Stream.concat(origins.stream(), site.origin(Policy.USAGE).stream())
          .forEach(from -> out.notApplicable(from, "no share has any weight"));
      return;
    }
    Duration halfLife =
        site.get(Policy.USAGE_HALF_LIFE).or(this::halfLifeOfWindows).orElse(Duration.ofMinutes(90));
    String printed = SlurmValues.printTime(Duration.ofMinutes(Math.max(5, halfLife.toMinutes())));
    conf.set("PriorityDecayHalfLife", printed, origins.toArray(Origin[]::new));
    if (site.has(Policy.USAGE_WINDOW)) {
      origins.forEach(
          from ->
              out.approximated(
                  from,
                  "past use fades evenly, with a half-life of "
                      + printed
                      + ", not window by window"));
    }
    site.sourced(Policy.USAGE)
        .ifPresent(
            usage ->
                out.ledger()
                    .rule(
                        usage.origin(),
                        usage.value() == Policy.Usage.CPU_TIME_HELD
                                && !site.is(Policy.RELATIVE_SHARES)
                            ? Verdict.SLURM_DEFAULT
                            : Verdict.approximated("use is the time for which CPUs are held")
                                .withRemedy("To charge for memory too, set TRESBillingWeights.")));
  }

  /** Use is half forgotten when decay has halved it, or when half its windows are gone. */
  private Optional<Duration> halfLifeOfWindows() {
    double decay = site.get(Policy.USAGE_DECAY).orElse(1.0);
    double kept = site.get(Policy.USAGE_WINDOWS_KEPT).orElse(1);
    double windows =
        decay > 0 && decay < 1 ? Math.min(kept, Math.log(0.5) / Math.log(decay)) : kept / 2;
    return site.get(Policy.USAGE_WINDOW)
        .map(window -> Duration.ofSeconds(Math.round(window.toSeconds() * windows)));
  }
}
