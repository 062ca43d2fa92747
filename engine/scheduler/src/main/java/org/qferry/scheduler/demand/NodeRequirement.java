package org.qferry.scheduler.demand;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.qferry.model.job.Refusal;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.capacity.Machine;

/**
 * Something that a node must be, whatever is running on it.
 *
 * @param wanted what the job asks for, as in {@code 4 CPUs on a node}
 * @param found what a node has instead, as in {@code 1 CPU}
 * @param from where the job's wish came from
 */
public record NodeRequirement(
    Refusal.CannotFit.Need need,
    String wanted,
    List<Origin> from,
    Predicate<Machine> metBy,
    Function<Machine, String> found) {}
