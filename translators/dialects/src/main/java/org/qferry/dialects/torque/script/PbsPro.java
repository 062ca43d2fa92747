package org.qferry.dialects.torque.script;

import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;

/** Tells the jobs that get PBS Pro's variables and scratch directory. */
public final class PbsPro {
  private PbsPro() {}

  public static boolean runs(JobRequest request) {
    return Stream.of("select", "ncpus", "jobfs")
        .anyMatch(name -> request.attribute("Resource_List." + name).isPresent());
  }
}
