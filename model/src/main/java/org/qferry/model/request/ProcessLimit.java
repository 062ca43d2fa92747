package org.qferry.model.request;

import java.util.List;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Key;

/**
 * The limits on a size that the kernel keeps for each process, and that mean nothing to a
 * scheduler. The job wrapper and a translated script both set them from this table.
 *
 * @param letter its option of {@code ulimit}
 * @param cshName its name for csh's {@code limit}
 */
public record ProcessLimit(Key<JobRequest, Memory> key, char letter, String cshName) {
  public static final List<ProcessLimit> PLAIN =
      List.of(
          new ProcessLimit(Limits.STACK_SIZE, 's', "stacksize"),
          new ProcessLimit(Limits.DATA_SIZE, 'd', "datasize"),
          new ProcessLimit(Limits.CORE_FILE_SIZE, 'c', "coredumpsize"),
          new ProcessLimit(Limits.FILE_SIZE, 'f', "filesize"));
}
