package org.qferry.shims.torque.list;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Comparison;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** {@code qselect}. Each option stands for a test of a job. */
public record Qselect(ShimCall call) {

  private static final Pattern TEST = Pattern.compile("(?:(\\w*)\\.(eq|ne|ge|gt|le|lt)\\.)?(.+)");

  /** {@code walltime.gt.1:00:00}, or {@code .le.5}, or {@code 5}. */
  private record Test(String subject, Comparison comparison, String value) {
    boolean passes(int order) {
      return comparison.holds(order, 0);
    }

    /** A job that lacks the value fails. */
    <T extends Comparable<T>> Predicate<TorqueJob> of(
        T bound, Function<JobRequest, Optional<T>> own) {
      return shown ->
          own.apply(shown.first().request())
              .filter(mine -> passes(mine.compareTo(bound)))
              .isPresent();
    }
  }

  public int run() throws Complaint {
    Predicate<TorqueJob> wanted = shown -> call.maySee(shown.first());
    for (String option : call.options().names()) {
      try {
        wanted = wanted.and(filter(option, call.value(option).orElseThrow()));
      } catch (SyntaxException | NumberFormatException unfit) {
        throw call.misuse("qselect: illegal " + option + " value");
      }
    }
    // An array's elements are listed singly: clients poll for the ids that they made of them.
    Qstat.inQueueOrder(call.cluster().jobs()).stream()
        .map(job -> new TorqueJob(job, call.cluster()))
        .filter(wanted)
        .forEach(shown -> call.println(shown.id()));
    return 0;
  }

  private Predicate<TorqueJob> filter(String option, String value)
      throws SyntaxException, Complaint {
    require(
        value,
        switch (option) {
          case "-h" -> "n|[uos]+";
          case "-r" -> "[yn]";
          case "-s" -> "[CEHQRSTW]+";
          default -> "(?s).*";
        });
    return switch (option) {
      case "-a" ->
          test(value)
              .of(
                  TorqueValues.moment(test(value).value(), call.now()),
                  job -> job.get(Timing.BEGIN));
      case "-A" -> shown -> shown.first().request().get(Labels.ACCOUNT).equals(Optional.of(value));
      case "-c" ->
          test(value)
              .of(
                  test(value).value(),
                  job -> job.attribute("Checkpoint").or(() -> Optional.of("u")));
      case "-e" -> shown -> !shown.isInRoutingQueue();
      case "-h" -> shown -> letters(value).equals(letters(shown.holds()));
      case "-l" -> {
        Predicate<TorqueJob> all = shown -> true;
        for (String item : call.items("-l")) {
          all = all.and(resource(test(item)));
        }
        yield all;
      }
      case "-N" -> shown -> shown.name().equals(value);
      case "-p" ->
          test(value)
              .of(
                  Integer.valueOf(test(value).value()),
                  job -> job.get(Timing.USER_PRIORITY).or(() -> Optional.of(0)));
      case "-q" -> {
        Predicate<Job> inQueue = new Qstat(call).inQueue(TorqueIds.withoutServer(value));
        yield shown -> inQueue.test(shown.first());
      }
      case "-r" -> shown -> JobFacts.isRerunnable(shown.first()) == value.equals("y");
      case "-s" -> shown -> value.indexOf(shown.state()) >= 0;
      case "-u" -> shown -> new Qstat(call).isOfUsersAsked(shown.first());
      default -> shown -> true;
    };
  }

  private static Predicate<TorqueJob> resource(Test test) throws SyntaxException {
    require(test.subject(), ".+");
    return shown -> {
      String own = shown.resources().get(test.subject());
      return own != null && test.passes(compare(test.subject(), own, test.value()));
    };
  }

  /** Two values of a resource or an attribute, as numbers if both are. */
  public static int compare(String resource, String one, String other) {
    Optional<Long> first = amount(resource, one);
    Optional<Long> second = amount(resource, other);
    return first.isPresent() && second.isPresent()
        ? first.get().compareTo(second.get())
        : one.compareTo(other);
  }

  /** Absent for what is compared as text. */
  private static Optional<Long> amount(String resource, String text) {
    if (text.matches("-[0-9]{1,18}")) {
      return Optional.of(Long.parseLong(text));
    }
    try {
      return Optional.of(
          resource.matches("walltime|p?cput")
              ? TorqueValues.time(text).toSeconds()
              : TorqueValues.size(text).bytes());
    } catch (SyntaxException isText) {
      return Optional.empty();
    }
  }

  private static Test test(String text) throws SyntaxException {
    Matcher parts = TEST.matcher(text);
    if (!parts.matches()) {
      throw new SyntaxException("expected a value", 0, 0);
    }
    Comparison comparison =
        switch (Objects.toString(parts.group(2), "eq")) {
          case "ne" -> Comparison.NOT_EQUAL;
          case "ge" -> Comparison.AT_LEAST;
          case "gt" -> Comparison.GREATER;
          case "le" -> Comparison.AT_MOST;
          case "lt" -> Comparison.LESS;
          default -> Comparison.EQUAL;
        };
    return new Test(Objects.toString(parts.group(1), ""), comparison, parts.group(3));
  }

  private static void require(String text, String pattern) throws SyntaxException {
    if (!text.matches(pattern)) {
      throw new SyntaxException("expected " + pattern, 0, text.length());
    }
  }

  private static Set<Integer> letters(String text) {
    return text.chars().boxed().collect(Collectors.toSet());
  }
}
