package org.qferry.scripts.job;

import java.util.Set;
import java.util.function.IntPredicate;

/**
 * How a job script stands among the other files of its pipeline.
 *
 * @param readByOthers the old variables in the programs that it may run, and those that its runner
 *     may set
 * @param innerScripts the stretches of it that are other jobs' scripts
 * @param isRunDirectly some script runs it as a plain program
 */
public record Surroundings(
    Set<String> readByOthers, IntPredicate innerScripts, boolean isRunDirectly) {}
