package org.qferry.scheduler.why;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.why.Explanation.Remedy;
import org.qferry.model.why.Explanation.Statement;

/** Searches for the smallest changes to a request that pass a test. */
final class Remedies {
  private static final int MOST_SHOWN = 3;

  private final JobRequest asked;
  private final Predicate<JobRequest> works;

  private record Setting(Adjustment adjustment, long value) {
    Statement statement() {
      return new Statement(adjustment.words().apply(value), adjustment.from());
    }

    double loss() {
      return adjustment.loss().apply(value);
    }
  }

  private Remedies(JobRequest asked, Predicate<JobRequest> works) {
    this.asked = asked;
    this.works = works;
  }

  /**
   * Single changes if there are any, and otherwise one set of them from which none can be left out.
   */
  static List<Remedy> find(JobRequest asked, Origins origins, Predicate<JobRequest> works) {
    if (works.test(asked)) {
      return List.of();
    }
    Remedies search = new Remedies(asked, works);
    List<Adjustment> adjustments = Adjustments.of(origins);
    List<Remedy> single =
        Stream.concat(adjustments.stream(), Adjustments.queues(origins).stream())
            .flatMap(adjustment -> search.highest(adjustment, asked).stream())
            .sorted(Comparator.comparingDouble(Setting::loss))
            .limit(MOST_SHOWN)
            .map(setting -> new Remedy(List.of(setting.statement())))
            .toList();
    return single.isEmpty() ? search.combination(adjustments).stream().toList() : single;
  }

  /** The highest setting that works. Less is taken to be easier, down to a queue's minimum. */
  private Optional<Setting> highest(Adjustment adjustment, JobRequest job) {
    long bad = adjustment.now();
    long good = bad;
    do {
      if (good == adjustment.least()) {
        return Optional.empty();
      }
      bad = good;
      good = Math.max(adjustment.least(), good / 2);
    } while (!works.test(adjustment.at(job, good)));
    while (bad - good > 1) {
      long middle = good + (bad - good) / 2;
      if (works.test(adjustment.at(job, middle))) {
        good = middle;
      } else {
        bad = middle;
      }
    }
    return Optional.of(new Setting(adjustment, good));
  }

  /**
   * Turns everything down, and then each adjustment back up as far as it goes, the dearest first.
   */
  private Optional<Remedy> combination(List<Adjustment> adjustments) {
    List<Setting> settings =
        new ArrayList<>(
            adjustments.stream()
                .map(adjustment -> new Setting(adjustment, adjustment.least()))
                .toList());
    if (!works.test(with(settings))) {
      return Optional.empty();
    }
    for (Setting setting :
        settings.stream().sorted(Comparator.comparingDouble(Setting::loss).reversed()).toList()) {
      int at = settings.indexOf(setting);
      settings.remove(at);
      JobRequest others = with(settings);
      if (!works.test(others)) {
        Setting raised = highest(setting.adjustment(), others).orElse(setting);
        settings.add(at, raised);
        // Adjustments on one value give another result in another order.
        settings.set(at, works.test(with(settings)) ? raised : setting);
      }
    }
    return Optional.of(new Remedy(settings.stream().map(Setting::statement).toList()));
  }

  private JobRequest with(List<Setting> settings) {
    JobRequest job = asked;
    for (Setting setting : settings) {
      job = setting.adjustment().at(job, setting.value());
    }
    return job;
  }
}
