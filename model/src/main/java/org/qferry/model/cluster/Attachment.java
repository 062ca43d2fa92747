package org.qferry.model.cluster;

import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/** How the submitter of an interactive job gives it its streams. */
public sealed interface Attachment {
  /** It hands them to the job's supervisor, which listens in this folder. */
  record Supervisor(String spool) implements Attachment {}

  /** It runs a program on them, which exits with the job's status. */
  record Program(List<Bytes> arguments, Environment environment) implements Attachment {}
}
