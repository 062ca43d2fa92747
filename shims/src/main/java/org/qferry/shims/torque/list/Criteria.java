package org.qferry.shims.torque.list;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** The test of a job that each of {@code qselect}'s options stands for. */
final class Criteria {

  private static final Pattern TEST = Pattern.compile("(?:(\\w*)\\.(eq|ne|ge|gt|le|lt)\\.)?(.+)");

  private static final Map<String, Comparison> OPERATORS =
      Map.of(
          "eq",
          Comparison.EQUAL,
          "ne",
          Comparison.NOT_EQUAL,
          "ge",
          Comparison.AT_LEAST,
          "gt",
          Comparison.GREATER,
          "le",
          Comparison.AT_MOST,
          "lt",
          Comparison.LESS);

  /** {@code walltime.gt.1:00:00}, or {@code .le.5}, or {@code 5}. */
  private record Test(String subject, Comparison comparison, String value) {
    boolean passes(int order) {
      return comparison.holds(order, 0);
    }
  }

  private Criteria() {}

  static Predicate<TorqueJob> of(String option, Options options, Invocation call, Cluster cluster)
      throws SyntaxException, Complaint {
    String value = options.value(option).orElseThrow();
    return switch (option) {
      case "-a" -> beginning(test(value), call.now());
      case "-A" -> shown -> shown.first().request().get(Labels.ACCOUNT).equals(Optional.of(value));
      case "-c" -> {
        Test test = test(value);
        yield shown ->
            test.passes(
                shown
                    .first()
                    .request()
                    .attribute("Checkpoint")
                    .orElse("u")
                    .compareTo(test.value()));
      }
      case "-e" ->
          shown -> !cluster.site().queue(shown.first().queue()).map(Queue::routes).orElse(false);
      case "-h" -> {
        require(value, "n|[uos]+");
        yield shown -> letters(value).equals(letters(shown.holds()));
      }
      case "-l" -> {
        Predicate<TorqueJob> all = shown -> true;
        for (String item : options.items("-l")) {
          all = all.and(resource(test(item)));
        }
        yield all;
      }
      case "-N" -> shown -> shown.name().equals(value);
      case "-p" -> priority(test(value));
      case "-q" -> inQueue(TorqueIds.withoutServer(value), cluster);
      case "-r" -> {
        require(value, "[yn]");
        yield shown ->
            shown.first().request().get(Timing.RERUNNABLE).orElse(true) == value.equals("y");
      }
      case "-s" -> {
        require(value, "[CEHQRSTW]+");
        yield shown -> value.indexOf(shown.state()) >= 0;
      }
      case "-u" -> shown -> Qstat.isOwnedByOneOf(shown.first(), options);
      default -> shown -> true;
    };
  }

  private static Predicate<TorqueJob> beginning(Test test, ZonedDateTime now)
      throws SyntaxException {
    Instant time = TorqueValues.moment(test.value(), now);
    return shown ->
        shown
            .first()
            .request()
            .get(Timing.BEGIN)
            .filter(begin -> test.passes(begin.compareTo(time)))
            .isPresent();
  }

  private static Predicate<TorqueJob> priority(Test test) {
    int priority = Integer.parseInt(test.value());
    return shown ->
        test.passes(
            Integer.compare(shown.first().request().get(Timing.USER_PRIORITY).orElse(0), priority));
  }

  private static Predicate<TorqueJob> inQueue(String queue, Cluster cluster) throws Complaint {
    if (!queue.isEmpty() && cluster.site().queue(queue).isEmpty()) {
      throw new Complaint(ServerError.UNKNOWN_QUEUE, "qselect: Unknown queue destination " + queue);
    }
    return shown -> queue.isEmpty() || shown.first().queue().equals(queue);
  }

  private static Predicate<TorqueJob> resource(Test test) throws SyntaxException {
    require(test.subject(), ".+");
    Optional<Long> bound = amount(test.subject(), test.value());
    return shown ->
        Optional.ofNullable(shown.resources().get(test.subject()))
            .map(
                own ->
                    bound
                        .flatMap(
                            other -> amount(test.subject(), own).map(mine -> mine.compareTo(other)))
                        .orElse(own.compareTo(test.value())))
            .filter(test::passes)
            .isPresent();
  }

  /** Absent for what is compared as text. */
  private static Optional<Long> amount(String resource, String text) {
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
    return new Test(
        Objects.toString(parts.group(1), ""),
        requireNonNull(OPERATORS.get(Objects.toString(parts.group(2), "eq"))),
        parts.group(3));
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
