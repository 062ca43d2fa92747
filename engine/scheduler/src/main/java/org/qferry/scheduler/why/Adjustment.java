package org.qferry.scheduler.why;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.demand.Amounts;

/**
 * One thing that a user could change in a request, as a number to turn down from {@code now} to as
 * little as {@code least}. Something that can only be dropped is 1, and turns down to 0.
 *
 * @param loss how much of what it asked for the job gives up at a setting, from 0 to 1
 */
record Adjustment(
    long now,
    long least,
    BiFunction<JobRequest, Long, JobRequest> turn,
    LongFunction<String> words,
    Function<Long, Double> loss,
    List<Origin> from) {
  static final Origin ADVICE = new Origin.Default("the change being tried");

  /** A change of constraints loses the job nothing. */
  static final double CONSTRAINTS = 0;

  static final double OTHER_QUEUE = 0.1;

  /** Dropping a wish loses it something unknown. */
  static final double WISH = 0.6;

  static String megabytes(long amount) {
    return Amounts.of(Memory.ofMegabytes(amount));
  }

  static Adjustment toggle(
      String words, double loss, UnaryOperator<JobRequest> change, List<Origin> from) {
    return new Adjustment(1, 0, (job, to) -> change.apply(job), to -> words, to -> loss, from);
  }

  static Adjustment amount(
      long now,
      LongFunction<String> print,
      String what,
      BiFunction<JobRequest, Long, JobRequest> turn,
      List<Origin> from) {
    return new Adjustment(
        now,
        1,
        turn,
        to ->
            "ask for "
                + print.apply(to)
                + what
                + " instead of "
                + print.apply(now).replaceFirst(" [a-zA-Z]{3,}$", ""),
        to -> 1 - (double) to / now,
        from);
  }

  JobRequest at(JobRequest job, long setting) {
    return setting == now ? job : turn.apply(job, setting);
  }
}
