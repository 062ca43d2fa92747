package org.qferry.model;

/** A family of directives, commands and configuration files. */
public enum Dialect {
  /** Torque and Maui, and the PBS Pro forms that scripts carry. */
  PBS,
  /** Openlava, and IBM LSF's later forms. */
  LSF,
  SLURM
}
