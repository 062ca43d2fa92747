package org.qferry.model.request;

import java.time.Duration;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.WarningSignal;
import org.qferry.model.source.Key;

/** How much a job may use. */
public final class Limits {
  /** From start to end. Absent means no limit. */
  public static final Key<JobRequest, Duration> WALLTIME = new Key<>("walltime");

  /** The least walltime that the job would accept, to start sooner. */
  public static final Key<JobRequest, Duration> LEAST_WALLTIME = new Key<>("least_walltime");

  public static final Key<JobRequest, Duration> CPU_TIME = new Key<>("cpu_time");
  public static final Key<JobRequest, Duration> CPU_TIME_PER_PROCESS =
      new Key<>("cpu_time_per_process");
  public static final Key<JobRequest, Memory> VIRTUAL_MEMORY = new Key<>("virtual_memory");
  public static final Key<JobRequest, Memory> VIRTUAL_MEMORY_PER_PROCESS =
      new Key<>("virtual_memory_per_process");

  /** For each process. A limit only: nothing is reserved for it. */
  public static final Key<JobRequest, Memory> RESIDENT_SIZE = new Key<>("resident_size");

  public static final Key<JobRequest, Memory> DATA_SIZE = new Key<>("data_size");
  public static final Key<JobRequest, Memory> STACK_SIZE = new Key<>("stack_size");
  public static final Key<JobRequest, Memory> CORE_FILE_SIZE = new Key<>("core_file_size");
  public static final Key<JobRequest, Memory> FILE_SIZE = new Key<>("file_size");
  public static final Key<JobRequest, Integer> PROCESSES = new Key<>("processes");

  public static final Key<JobRequest, WarningSignal> WARNING_SIGNAL = new Key<>("warning_signal");

  /** From SIGTERM to SIGKILL, unless the queue or the site sets that. */
  public static final Key<JobRequest, Duration> KILL_DELAY = new Key<>("kill_delay");

  private Limits() {}
}
