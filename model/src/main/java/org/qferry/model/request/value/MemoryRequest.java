package org.qferry.model.request.value;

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
}
