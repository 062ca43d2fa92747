package org.qferry.scripts.job;

import java.util.function.Predicate;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Unknowns;

/**
 * What one job's translation must know of the whole pipeline.
 *
 * @param isDirectory whether a path is one in the tree, or one that the pipeline makes
 * @param keepsOldIds rewritten calls print PBS's form of an id, which something needs
 * @param copiesJobId a script passes {@code $PBS_JOBID} on
 */
public record PipelineFacts(
    TranslateOptions choices,
    Unknowns unknowns,
    TracedValues values,
    Predicate<String> isDirectory,
    boolean keepsOldIds,
    boolean copiesJobId,
    boolean hasArrays) {
  /** For a script that is submitted from where it lies. */
  public PipelineFacts nearTo(Predicate<String> isDirectoryThere) {
    return new PipelineFacts(
        choices,
        unknowns,
        values,
        isDirectory.or(isDirectoryThere),
        keepsOldIds,
        copiesJobId,
        hasArrays);
  }
}
