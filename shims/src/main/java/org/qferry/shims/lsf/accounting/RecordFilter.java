package org.qferry.shims.lsf.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.JobId;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.report.Interval;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfSiteView;

/** Which of the log's jobs {@code bacct} is asked about. */
final class RecordFilter implements Predicate<FinishRecord> {
  private final LsfCall asked;
  private final List<Predicate<FinishRecord>> tests = new ArrayList<>();
  private final StringBuilder description = new StringBuilder();

  RecordFilter(LsfCall asked) throws Complaint {
    this.asked = asked;
    Account caller = asked.call().caller();
    List<String> users =
        names("-u").isEmpty()
            ? List.of(asked.operands().isEmpty() ? caller.user() : "all")
            : names("-u");
    List<Predicate<String>> owners = users.stream().map(asked.view()::users).toList();
    add(
        "submitted by "
            + (users.contains("all") ? "all users" : "users " + String.join(", ", users)),
        job -> owners.stream().anyMatch(test -> test.test(job.user())));
    byName("-P", "accounted on", "projects", job -> List.of(job.asked().project()));
    boolean either = asked.has("-d") == asked.has("-e");
    boolean done = asked.has("-d");
    add(
        either ? "completed normally or exited" : done ? "completed normally" : "exited",
        job -> either || job.succeeded() == done);
    byName("-m", "executed on", "hosts", FinishRecord::slots);
    byName("-q", "submitted to", "queues", job -> List.of(job.queue()));
    byTime("-S", "submitted", job -> Optional.of(job.submitted()));
    byTime("-D", "dispatched", FinishRecord::started);
    byTime("-C", "completed", job -> Optional.of(job.ended()));
    List<Predicate<JobId>> ids = new ArrayList<>();
    for (String id : asked.operands()) {
      ids.add(JobChoice.covering(id.strip()));
    }
    tests.add(job -> ids.isEmpty() || ids.stream().anyMatch(id -> id.test(job.id())));
    if (asked.site().is(Site.HIDE_OTHERS_JOBS)
        && !asked.cluster().isManager(caller)
        && !asked.has("-f")) {
      tests.add(job -> job.uid() == caller.uid());
    }
  }

  private List<String> names(String option) {
    return LsfSiteView.words(asked.options().value(option).orElse(""));
  }

  private void byName(
      String option, String verb, String kind, Function<FinishRecord, List<String>> values) {
    List<String> names = names(option);
    Map<String, List<String>> groups =
        option.equals("-m") ? asked.view().groups(Site.HOST_GROUPS) : Map.of();
    Set<String> wanted =
        names.stream()
            .flatMap(name -> groups.getOrDefault(name, List.of(name)).stream())
            .collect(Collectors.toSet());
    add(
        verb + (names.isEmpty() ? " all " + kind : " " + kind + " " + String.join(", ", names)),
        job -> names.isEmpty() || values.apply(job).stream().anyMatch(wanted::contains));
  }

  private void byTime(String option, String verb, Function<FinishRecord, Optional<Instant>> time)
      throws Complaint {
    Optional<Interval> interval = Interval.of(asked, option);
    Paragraphs text = Paragraphs.of(asked);
    interval.ifPresent(
        within ->
            add(
                verb + " between " + text.at(within.from()) + " and " + text.at(within.to()),
                job -> time.apply(job).filter(within::contains).isPresent()));
  }

  private void add(String words, Predicate<FinishRecord> test) {
    description
        .append("  - ")
        .append(words)
        .append(words.matches("completed normally.*|exited") ? "\n" : ".\n");
    tests.add(test);
  }

  /** A line for each condition. */
  String describe() {
    return description.toString();
  }

  @Override
  public boolean test(FinishRecord job) {
    return tests.stream().allMatch(test -> test.test(job));
  }
}
