package org.qferry.shims.lsf.submit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.request.JobRequest;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;

/**
 * The copies that {@code -is} and {@code -Zs} take at submission. They are in the owner's home,
 * which every node sees, and stay while a job that has them can still be run again.
 */
record SpooledFiles(ShimCall call, BsubErrors errors) {
  private static final String ATTRIBUTE = "spooled_files";
  private static final int LONGEST_ANSWER = 1 << 20;

  /** Returns the copy's path, in a folder of its own. */
  Bytes copy(Bytes path, boolean isProgram) throws IOException, Complaint {
    removeUnused();
    Invocation.Output copied =
        run(
            """
            umask 077
            file=$2
            if [[ $3 && $file != */* ]]; then
                file=$(type -P -- "$file") || { echo No such file or directory; exit 1; }
            fi
            { mkdir -p -- "$1" && folder=$(mktemp -d "$1/XXXXXXXXXX"); } 2>&1 || exit
            cp -L -- "$file" "$folder" 2>&1 || { rm -rf -- "$folder"; exit 1; }
            printf %s "$folder/${file##*/}"
            """,
            path, Bytes.of(isProgram ? "yes" : ""));
    if (copied.status() != 0) {
      throw errors.of(path.text() + ": cannot be spooled: " + copied.stdout().text().strip());
    }
    return copied.stdout();
  }

  static JobRequest noted(JobRequest request, Bytes copy) {
    return request.withAttribute(
        ATTRIBUTE, request.attribute(ATTRIBUTE).orElse("") + copy.text() + "\n");
  }

  /** The queue is asked only about copies that have not been looked at for a day. */
  private void removeUnused() throws IOException {
    List<String> old =
        run("find \"$1\" -mindepth 1 -maxdepth 1 -mtime +0 -exec touch {} + -print 2>/dev/null | head -n 1000")
            .stdout()
            .text()
            .lines()
            .toList();
    if (!old.isEmpty()) {
      String used =
          call.cluster().jobs().stream()
              .filter(call::owns)
              .flatMap(job -> job.request().attribute(ATTRIBUTE).stream())
              .distinct()
              .collect(joining());
      run(
          "shift; rm -rf -- \"$@\"",
          old.stream()
              .filter(folder -> !used.contains(folder + "/"))
              .map(Bytes::of)
              .toArray(Bytes[]::new));
    }
  }

  /** Each server judges only its own copies. */
  private Invocation.Output run(String script, Bytes... more) throws IOException {
    List<Bytes> words =
        Submitting.bash(new ShellScript().code("PATH=$PATH:/usr/bin:/bin").code(script), "bsub");
    words.add(
        Bytes.of(
            call.caller().home()
                + "/.qferry/spooled/"
                + call.submitter().host()
                + "-"
                + Integer.toHexString(call.cluster().home().toString().hashCode())));
    words.addAll(List.of(more));
    return call.invocation().readProgram(words, call.environment(), LONGEST_ANSWER);
  }
}
