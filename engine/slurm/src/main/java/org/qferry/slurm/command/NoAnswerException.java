package org.qferry.slurm.command;

import java.io.IOException;

/** Slurm is down, or too busy to answer. Nothing is wrong with what was asked. */
public final class NoAnswerException extends IOException {
  private static final long serialVersionUID = 1L;

  NoAnswerException(String message) {
    super(message);
  }
}
