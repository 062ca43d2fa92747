package org.qferry.scheduler.replay;

import java.util.OptionalLong;
import org.qferry.model.request.JobRequest;
import org.qferry.model.user.Submitter;

/**
 * A job that comes to the scheduler.
 *
 * @param at in epoch seconds
 * @param seconds how long it needs; absent for one that is withdrawn before it can start
 * @param limitedTo the time limit, in seconds, under which it is known to have taken that long; 0
 *     for none
 */
public record Arrival(
    long at, JobRequest request, Submitter submitter, OptionalLong seconds, long limitedTo) {}
