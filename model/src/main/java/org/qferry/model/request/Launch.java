package org.qferry.model.request;

import java.time.Duration;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.FileCopy;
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

  /** The arguments as they were written, if the job's shell would make something else of them. */
  public static final Key<JobRequest, String> ARGUMENT_LINE = new Key<>("argument_line");

  /** A shell line that runs in place of the script that was submitted. */
  public static final Key<JobRequest, String> COMMAND = new Key<>("command");

  /** Variables that were set, or taken away, after the job had been submitted. */
  public static final Key<JobRequest, Export> ALTERED_VARIABLES = new Key<>("altered_variables");

  /** Is made when the job starts. Readers put the relative paths of its output there. */
  public static final Key<JobRequest, PathTemplate> OUTPUT_DIRECTORY =
      new Key<>("output_directory");

  public static final Key<JobRequest, List<FileCopy>> STAGE_IN = new Key<>("stage_in");
  public static final Key<JobRequest, List<FileCopy>> STAGE_OUT = new Key<>("stage_out");

  /** The owner's own programs, which get the arguments of Torque's hooks. */
  public static final Key<JobRequest, PathTemplate> PROLOGUE = new Key<>("prologue");

  public static final Key<JobRequest, PathTemplate> EPILOGUE = new Key<>("epilogue");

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

  /** How long a job waits after something that must come before its script has failed. */
  public static Duration retryDelay(JobRequest job) {
    // Torque's wait for a file that cannot be staged in.
    return job.has(STAGE_IN) && !job.has(BEFORE_COMMAND)
        ? Duration.ofMinutes(30)
        : Duration.ofSeconds(10);
  }

  private Launch() {}
}
