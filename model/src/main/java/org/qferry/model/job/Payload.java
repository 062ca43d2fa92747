package org.qferry.model.job;

import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/**
 * The bulky and private part of a job, needed only to start it. Nobody but the job gets to see it.
 *
 * @param environment the variables that the job is to get from its submitter
 * @param followed the submitter is reading the output as it is written
 */
public record Payload(Bytes script, Environment environment, boolean followed) {}
