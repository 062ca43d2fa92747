package org.qferry.model.request.value;

import java.time.Instant;

/**
 * A job's number on the system that it was carried from, and when it was submitted there.
 *
 * @param inLineSince the same time, unless it had changed places: then that of the job whose place
 *     it has
 */
public record OldIdentity(long number, Instant submitted, Instant inLineSince) {
  public OldIdentity(long number, Instant submitted) {
    this(number, submitted, submitted);
  }
}
