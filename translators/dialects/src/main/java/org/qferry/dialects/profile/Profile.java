package org.qferry.dialects.profile;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.Dialect;

/**
 * All that differs between dialects, for the code that serves them all.
 *
 * @param reader of job scripts and of the submit command's arguments
 * @param killSequence by the site's wait between signals, if it sets one
 */
public record Profile(
    Dialect dialect,
    Names names,
    Supplier<JobReader> reader,
    SiteFilesReader siteReader,
    Function<Optional<Duration>, KillSequence> killSequence,
    Set<Trait> traits) {

  /**
   * What the dialect calls things.
   *
   * @param scripts as in "a PBS job"
   * @param sites as in "a Torque/Maui site"
   * @param tasksOption asks for the count of tasks that is joined to it
   * @param variables matches the names of those that a job is given
   * @param nodeListing a command whose output describes the nodes
   * @param queueListing where the queues are to be found
   */
  public record Names(
      String scripts,
      String sites,
      String submitCommand,
      String tasksOption,
      Pattern variables,
      String nodeListing,
      String queueListing) {}

  /** Reads a site's files into a draft. */
  public interface SiteFilesReader {
    /**
     * @param commands what admins have typed since the files were read, if the dialect takes any
     */
    void read(SiteFiles files, List<String> commands, SiteDraft draft);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
