package org.qferry.shims.maui.statistics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * A job that has run and ended, with the figures that Maui keeps statistics of. Times are in
 * seconds.
 *
 * @param credentials by Maui's names for them; it may have no account
 * @param cpuTime absent if it was not measured
 * @param isSuccessful it was not removed, whatever its exit status
 */
public record JobUse(
    String id,
    Map<Scope.Dimension, String> credentials,
    int processors,
    long limit,
    long queued,
    long started,
    long ended,
    OptionalDouble cpuTime,
    boolean isSuccessful) {
  private static final Pattern END = Pattern.compile("[^;]*;E;([^.;]*)[^;]*;(.*)");
  private static final Pattern HOURS = Pattern.compile("(\\d{1,9}):(\\d\\d):(\\d\\d)");
  private static final List<String> NUMBERS =
      List.of("total_execution_slots", "etime", "start", "end", "Exit_status");

  static Map<Scope.Dimension, String> credentials(Job job) {
    MauiJob shown = new MauiJob(job, false);
    return credentials(
        shown.user(), shown.group(), shown.account().orElse(""), job.queue(), shown.qos());
  }

  private static Map<Scope.Dimension, String> credentials(
      String user, String group, String account, String queue, String qos) {
    return Map.of(
        Scope.Dimension.USER,
        user,
        Scope.Dimension.GROUP,
        group,
        Scope.Dimension.ACCOUNT,
        account,
        Scope.Dimension.QUEUE,
        queue,
        Scope.Dimension.QOS,
        qos);
  }

  static JobUse of(Job job) {
    Ending ending = job.ending().orElseThrow();
    MauiJob shown = new MauiJob(job, false);
    return new JobUse(
        job.id().toString(),
        credentials(job),
        shown.processors(),
        shown.walltime().toSeconds(),
        TorqueJob.eligible(job).getEpochSecond(),
        shown.started().orElseThrow().getEpochSecond(),
        ending.at().getEpochSecond(),
        ending.usage().isMeasured()
            ? OptionalDouble.of(ending.usage().cpuTime().toMillis() / 1000.0)
            : OptionalDouble.empty(),
        ending.cause() == Ending.Cause.BY_ITSELF);
  }

  /** Absent unless the line of the accounting log is a whole record of an end. */
  static Optional<JobUse> inLog(String line) {
    Matcher record = END.matcher(line);
    Map<String, String> fields = new HashMap<>();
    if (record.matches()) {
      Stream.of(record.group(2).split(" "))
          .map(word -> word.split("=", 2))
          .filter(pair -> pair.length == 2)
          .forEach(pair -> fields.putIfAbsent(pair[0], pair[1]));
    }
    UnaryOperator<String> text = key -> fields.getOrDefault(key, "");
    if (!NUMBERS.stream().allMatch(key -> text.apply(key).matches("-?\\d{1,18}"))) {
      return Optional.empty();
    }
    ToLongFunction<String> number = key -> Long.parseLong(text.apply(key));
    Matcher limit = HOURS.matcher(text.apply("Resource_List.walltime"));
    long status = number.applyAsLong("Exit_status");
    return Optional.of(
        new JobUse(
            record.group(1),
            credentials(
                text.apply("user"),
                text.apply("group"),
                text.apply("account"),
                text.apply("queue"),
                fields.getOrDefault("Resource_List.qos", "DEFAULT")),
            (int) number.applyAsLong("total_execution_slots"),
            limit.matches()
                ? Long.parseLong(limit.group(1)) * 3600
                    + Long.parseLong(limit.group(2)) * 60
                    + Long.parseLong(limit.group(3))
                : MauiText.LONGEST.toSeconds(),
            number.applyAsLong("etime"),
            number.applyAsLong("start"),
            number.applyAsLong("end"),
            text.apply("resources_used.cput").matches("\\d{1,18}")
                ? OptionalDouble.of((double) number.applyAsLong("resources_used.cput"))
                : OptionalDouble.empty(),
            status >= 0 && status < 256));
  }

  String name(Scope.Dimension kind) {
    return credentials.getOrDefault(kind, "");
  }

  double waited() {
    return (double) Math.max(0, started - queued);
  }

  /** In processor-seconds, as is {@link #requested}. */
  double dedicated() {
    return (double) processors * (double) (ended - started);
  }

  double requested() {
    return (double) processors * (double) limit;
  }

  double accuracy() {
    return Math.min(1, (double) (ended - started) / (double) Math.max(1, limit));
  }

  double expansion() {
    return waited() / (double) Math.max(1, limit) + accuracy();
  }

  /** The percentage of their processors' time that these used. Absent if none was measured. */
  static OptionalDouble efficiency(List<JobUse> jobs) {
    List<JobUse> measured = jobs.stream().filter(job -> job.cpuTime.isPresent()).toList();
    double held = sum(measured, JobUse::dedicated);
    return held == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(100 * sum(measured, job -> job.cpuTime.getAsDouble()) / held);
  }

  static double sum(List<JobUse> jobs, ToDoubleFunction<JobUse> figure) {
    return jobs.stream().mapToDouble(figure).sum();
  }

  static double average(List<JobUse> jobs, ToDoubleFunction<JobUse> figure) {
    return jobs.stream().mapToDouble(figure).average().orElse(0);
  }

  static double most(List<JobUse> jobs, ToDoubleFunction<JobUse> figure) {
    return jobs.stream().mapToDouble(figure).max().orElse(0);
  }
}
