package org.qferry.shims.lsf.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.JobId;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.report.Interval;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.LsfSiteView;

/** Which of the log's jobs {@code bacct} is asked about. */
final class RecordFilter implements Predicate<FinishRecord> {
  private final ShimCall call;
  private final List<Predicate<FinishRecord>> tests = new ArrayList<>();
  private final StringBuilder description = new StringBuilder();

  RecordFilter(ShimCall call) throws Complaint {
    this.call = call;
    Account caller = call.caller();
    List<String> users =
        names("-u").isEmpty()
            ? List.of(call.operands().isEmpty() ? caller.user() : "all")
            : names("-u");
    List<Predicate<String>> owners = users.stream().map(LsfSiteView.of(call)::users).toList();
    add(
        "submitted by "
            + (users.contains("all") ? "all users" : "users " + String.join(", ", users)),
        job -> owners.stream().anyMatch(test -> test.test(job.user())));
    byName("-P", "accounted on", "projects", job -> List.of(job.asked().project()));
    boolean either = call.has("-d") == call.has("-e");
    boolean done = call.has("-d");
    add(
        either ? "completed normally or exited" : done ? "completed normally" : "exited",
        job -> either || job.succeeded() == done);
    byName("-m", "executed on", "hosts", FinishRecord::slots);
    byName("-q", "submitted to", "queues", job -> List.of(job.queue()));
    byTime("-S", "submitted", job -> Optional.of(job.submitted()));
    byTime("-D", "dispatched", FinishRecord::started);
    byTime("-C", "completed", job -> Optional.of(job.ended()));
    List<Predicate<JobId>> ids = new ArrayList<>();
    for (String id : call.operands()) {
      ids.add(JobSelection.covering(id.strip()));
    }
    tests.add(job -> ids.isEmpty() || ids.stream().anyMatch(id -> id.test(job.id())));
    if (call.site().is(Site.HIDE_OTHERS_JOBS)
        && !call.cluster().isManager(caller)
        && !call.has("-f")) {
      tests.add(job -> job.uid() == caller.uid());
    }
  }

  private List<String> names(String option) {
    return LsfSiteView.words(call.value(option).orElse(""));
  }

  private void byName(
      String option, String verb, String kind, Function<FinishRecord, List<String>> values) {
    List<String> names = names(option);
    Set<String> wanted = new HashSet<>();
    for (String name : names) {
      wanted.addAll(
          option.equals("-m")
              ? LsfSiteView.of(call).members(Site.HOST_GROUPS, name)
              : List.of(name));
    }
    add(
        verb + (names.isEmpty() ? " all " + kind : " " + kind + " " + String.join(", ", names)),
        job -> names.isEmpty() || values.apply(job).stream().anyMatch(wanted::contains));
  }

  private void byTime(String option, String verb, Function<FinishRecord, Optional<Instant>> time)
      throws Complaint {
    Optional<Interval> interval = Interval.of(call, option);
    LongFormat text = LongFormat.of(call);
    if (interval.isPresent()) {
      String between = text.at(interval.get().from()) + " and " + text.at(interval.get().to());
      add(verb + " between " + between, Interval.filter(call, option, time));
    }
  }

  private void add(String words, Predicate<FinishRecord> test) {
    boolean hasStop = !words.matches("completed normally.*|exited");
    description.append("  - " + words + (hasStop ? ".\n" : "\n"));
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
