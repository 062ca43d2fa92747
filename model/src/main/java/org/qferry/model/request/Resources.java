package org.qferry.model.request;

import java.util.List;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.source.Key;

/** What a job holds while it runs. */
public final class Resources {
  /** {@code nodes=1:ppn=2:bigmem+4:ppn=8} is two chunks. See {@link JobRequest#chunks()}. */
  public static final Key<JobRequest, List<Chunk>> CHUNKS = new Key<>("chunks");

  /** For every chunk that has no {@link Chunk#MEMORY}. */
  public static final Key<JobRequest, MemoryRequest> MEMORY = new Key<>("memory");

  /** Reserved for each task, where that comes to more than {@link #MEMORY}; also a limit on it. */
  public static final Key<JobRequest, Memory> MEMORY_PER_PROCESS = new Key<>("memory_per_process");

  /** Beside any {@link Chunk#GPUS}. */
  public static final Key<JobRequest, List<GpuRequest>> GPUS = new Key<>("gpus");

  public static final Key<JobRequest, Integer> CPUS_PER_GPU = new Key<>("cpus_per_gpu");

  /** Licences and site-made consumables. */
  public static final Key<JobRequest, List<CountedResource>> COUNTED = new Key<>("counted");

  /** Local scratch space that each node must have. */
  public static final Key<JobRequest, Memory> TEMPORARY_DISK = new Key<>("temporary_disk");

  public static final Key<JobRequest, Sharing> SHARING = new Key<>("sharing");

  /** Who else may use a job's nodes or cores. */
  public enum Sharing {
    /** No other job on its nodes. */
    EXCLUSIVE,
    /** Only its owner's jobs on its nodes. */
    SAME_USER,
    /** Other jobs even on its cores, if the queue allows. */
    OVERSUBSCRIBE
  }

  private Resources() {}
}
