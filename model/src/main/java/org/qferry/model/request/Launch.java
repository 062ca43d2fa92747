package org.qferry.model.request;

import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.source.Key;

/**
 * The world that a job starts in, and where its output goes. Readers fill in their dialect's
 * defaults, so whoever launches or translates a job need not know them.
 */
public final class Launch {
  public static final Key<JobRequest, PathTemplate> START_DIRECTORY = new Key<>("start_directory");

  /** What the job is told it was submitted from, if not the truth. */
  public static final Key<JobRequest, PathTemplate> WORK_DIRECTORY = new Key<>("work_directory");

  /** If absent, the output is mailed. */
  public static final Key<JobRequest, OutputFile> STDOUT = new Key<>("stdout");

  /** If absent, it goes with stdout. */
  public static final Key<JobRequest, OutputFile> STDERR = new Key<>("stderr");

  public static final Key<JobRequest, PathTemplate> STDIN = new Key<>("stdin");

  /** The shell that runs the script, in place of the owner's own. */
  public static final Key<JobRequest, String> SHELL = new Key<>("shell");

  /** Start from the environment that this shell gives at login. */
  public static final Key<JobRequest, String> LOGIN_SHELL = new Key<>("login_shell");

  public static final Key<JobRequest, Export> EXPORT = new Key<>("export");
  public static final Key<JobRequest, List<Bytes>> ARGUMENTS = new Key<>("arguments");
  public static final Key<JobRequest, Umask> UMASK = new Key<>("umask");

  /** Shell lines, to run before and after the script. */
  public static final Key<JobRequest, String> BEFORE_COMMAND = new Key<>("before_command");

  public static final Key<JobRequest, String> AFTER_COMMAND = new Key<>("after_command");
  public static final Key<JobRequest, Interaction> INTERACTIVE = new Key<>("interactive");
  public static final Key<JobRequest, Boolean> FORWARD_X11 = new Key<>("forward_x11");

  /** The submitting command waits for the job's end. */
  public static final Key<JobRequest, Boolean> WAIT = new Key<>("wait");

  /** How a job is tied to its submitter's streams. */
  public enum Interaction {
    PIPES,
    TERMINAL
  }

  private Launch() {}
}
