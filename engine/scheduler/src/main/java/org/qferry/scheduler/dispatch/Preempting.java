package org.qferry.scheduler.dispatch;

import java.util.List;
import java.util.Optional;
import org.qferry.model.job.Job;

/**
 * Running jobs that are to give way.
 *
 * @param start of the job that they give way to, if they are only suspended; otherwise it follows
 *     when they have gone
 */
public record Preempting(List<Job> preemptees, Optional<Start> start) {}
