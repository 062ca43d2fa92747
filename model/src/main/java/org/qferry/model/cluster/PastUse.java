package org.qferry.model.cluster;

import java.time.Instant;
import org.qferry.model.site.policy.Scope;

/**
 * Processor-seconds that an old scheduler had booked for fair share.
 *
 * @param party of one dimension, or of none for the whole site
 */
public record PastUse(Instant at, Scope party, double amount) {}
