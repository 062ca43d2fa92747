package org.qferry.model.request.value;

/** Where one of a job's streams goes, and whether an older file there is kept. */
public record OutputFile(PathTemplate path, boolean append) {
  public boolean isDiscarded() {
    return path.toString().equals("/dev/null");
  }
}
