package org.qferry.migration.carry;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.qferry.cluster.Caller;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.job.Payload;
import org.qferry.model.text.Ranges;
import org.qferry.model.user.Account;

/**
 * Gives the owner of a job that cannot move its script, and a program that sends it again. They are
 * written with the owner's rights.
 */
record Resubmission(Caller caller, Dialect dialect) {
  /** The jobs that these name are gone, or would be other jobs by then. */
  private static final Pattern DEPENDENCY = Pattern.compile("(?s)-w .*|-W depend=.*");

  static String folder(SavedJob job, Account owner) {
    return owner.home() + "/qferry-carry/" + job.number();
  }

  /**
   * @param elements those to send again
   */
  void write(SavedJob job, Payload payload, List<SavedJob.Element> elements, Account owner)
      throws IOException {
    String folder = folder(job, owner);
    // A script may hold any bytes, and the files that qferry writes for a user only text.
    boolean isText = !payload.script().raw().contains("\0");
    caller.replace(
        owner,
        folder + (isText ? "/script" : "/script.base64"),
        isText
            ? payload.script()
            : Bytes.of(Base64.getMimeEncoder().encode(payload.script().toArray())));
    List<Integer> indexes =
        elements.stream().flatMapToInt(each -> each.id().index().stream()).boxed().toList();
    List<Bytes> words = new ArrayList<>();
    for (GivenOption option : elements.get(0).request().options()) {
      if (!DEPENDENCY.matcher(option.toString()).matches()) {
        words.add(Bytes.of(option.name()));
        option
            .value()
            .map(value -> withIndexes(option.name(), value, indexes))
            .ifPresent(words::add);
      }
    }
    String command = Profiles.of(dialect).names().submitCommand();
    ShellScript script =
        new ShellScript()
            .code("#!/bin/bash")
            .code(
                "# Sends job "
                    + job.number()
                    + " of the old cluster again, with its options and variables, and without its dependency.")
            .set("folder", folder)
            .setArray("options", words.stream())
            .setArray("variables", payload.environment().entries().stream())
            .code(
                isText
                    ? "set -e"
                    : "set -e; base64 -di \"$folder/script.base64\" >\"$folder/script\"")
            .code("cd " + ShellScript.quote(Submissions.directory(job, owner)))
            .code("umask " + job.umask())
            .code(
                "exec env -- \"${variables[@]}\" \"$(command -v "
                    + command
                    + ")\" \"${options[@]}\" "
                    + (command.equals("qsub") ? "-C '#NONE' -V " : "")
                    + "<\"$folder/script\"");
    caller.replace(owner, folder + "/submit.sh", script.toBytes());
  }

  private static Bytes withIndexes(String name, Bytes value, List<Integer> indexes) {
    return indexes.isEmpty() || !name.matches("-[tJ]")
        ? value
        : Bytes.ofRaw(
            value
                .raw()
                .replaceFirst(
                    name.equals("-t") ? "^[^%]*" : "(?<=\\[)[^\\]]*", Ranges.of(indexes)));
  }
}
