package org.qferry.scripts.job;

import java.util.Set;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Unknowns;

/**
 * What one job's translation must know of the whole pipeline.
 *
 * @param keepsOldIds some job ids have PBS's form, with a server's name or an array's brackets
 * @param filesWithOldIds those that take such an id straight from a call
 * @param copiesJobId a script passes {@code $PBS_JOBID} on
 */
public record PipelineFacts(
    TranslateOptions choices,
    Unknowns unknowns,
    TracedValues values,
    KnownDirectories directories,
    boolean keepsOldIds,
    Set<Script> filesWithOldIds,
    boolean copiesJobId,
    boolean hasPbsArrays,
    boolean hasLsfArrays) {}
