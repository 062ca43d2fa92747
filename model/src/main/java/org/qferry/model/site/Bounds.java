package org.qferry.model.site;

import java.time.Duration;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Key;

/** The measures of a job on which a queue can set a minimum or a maximum. */
public final class Bounds {
  public static final Key<Bounds, Duration> WALLTIME = new Key<>("walltime");
  public static final Key<Bounds, Duration> CPU_TIME = new Key<>("cpu_time");
  public static final Key<Bounds, Duration> CPU_TIME_PER_PROCESS =
      new Key<>("cpu_time_per_process");
  public static final Key<Bounds, Integer> NODES = new Key<>("nodes");
  public static final Key<Bounds, Integer> CPUS = new Key<>("cpus");
  public static final Key<Bounds, Integer> GPUS = new Key<>("gpus");

  /** For the whole job. */
  public static final Key<Bounds, Memory> MEMORY = new Key<>("memory");

  public static final Key<Bounds, Memory> MEMORY_PER_NODE = new Key<>("memory_per_node");
  public static final Key<Bounds, Memory> MEMORY_PER_CPU = new Key<>("memory_per_cpu");
  public static final Key<Bounds, Memory> MEMORY_PER_PROCESS = new Key<>("memory_per_process");
  public static final Key<Bounds, Memory> RESIDENT_SIZE = new Key<>("resident_size");
  public static final Key<Bounds, Memory> VIRTUAL_MEMORY = new Key<>("virtual_memory");
  public static final Key<Bounds, Memory> VIRTUAL_MEMORY_PER_PROCESS =
      new Key<>("virtual_memory_per_process");
  public static final Key<Bounds, Memory> FILE_SIZE = new Key<>("file_size");

  private Bounds() {}
}
