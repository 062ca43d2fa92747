package org.qferry.model.request.value;

/** What a count is multiplied by. */
public enum Per {
  JOB,
  NODE,
  SOCKET,
  TASK
}
