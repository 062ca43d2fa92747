package org.qferry.model.request.value;

import java.util.Optional;
import org.qferry.model.quantity.Memory;

/** An amount of memory, and what it is counted for. */
public sealed interface MemoryRequest {
  /** For all nodes together, shared out by their CPUs. */
  record PerJob(Memory amount) implements MemoryRequest {}

  record PerNode(Memory amount) implements MemoryRequest {}

  record PerCpu(Memory amount) implements MemoryRequest {}

  record PerGpu(Memory amount) implements MemoryRequest {}

  /** All that each node has. */
  record WholeNode() implements MemoryRequest {}

  /** Nothing for a whole node. */
  default Optional<Memory> size() {
    if (this instanceof PerJob job) {
      return Optional.of(job.amount());
    } else if (this instanceof PerNode node) {
      return Optional.of(node.amount());
    } else if (this instanceof PerCpu cpu) {
      return Optional.of(cpu.amount());
    }
    return this instanceof PerGpu gpu ? Optional.of(gpu.amount()) : Optional.empty();
  }

  /** What it is counted for: job, node, cpu or gpu. */
  default String basis() {
    if (this instanceof PerJob) {
      return "job";
    }
    return this instanceof PerCpu ? "cpu" : this instanceof PerGpu ? "gpu" : "node";
  }
}
