package org.qferry.migration.verify.run;

/** What has become of a job, a moment after the last one was submitted. */
enum JobFate {
  RUNS("runs"),
  WAITS("waits"),
  REQUEUED("is requeued"),
  SUSPENDED("is suspended"),
  CANCELLED("is cancelled");

  private final String words;

  JobFate(String words) {
    this.words = words;
  }

  String words() {
    return words;
  }
}
