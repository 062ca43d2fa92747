package org.qferry.model.request.value;

/**
 * A file that is copied to a job's first node before the job, or from it afterwards.
 *
 * @param host that of the end which is not the node; empty for the submit host
 */
public record FileCopy(PathTemplate from, PathTemplate to, String host, boolean append) {
  @Override
  public String toString() {
    return from + (append ? " added to " : " to ") + to + (host.isEmpty() ? "" : " (" + host + ")");
  }
}
