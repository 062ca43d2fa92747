package org.qferry.migration.verify.run;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.cluster.wrapper.BatchScript;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Umask;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.submit.SbatchSubmission;

/** Sends jobs that look around a node, from a folder in their owner's home. */
final class Visitor {
  /** Not 0, so that an epilogue shows whether it is told the job's own. */
  static final int EXIT_STATUS = 77;

  private static final String LOOKING = ShellScript.resource(Visitor.class, "look.sh");

  private final OldSystem old;
  private final ClusterSite site;
  private final TinyJobs jobs;
  private final NodeCommands commands;
  private final JobFolder folder;

  Visitor(OldSystem old, ClusterSite site, TinyJobs jobs, NodeCommands commands, JobFolder folder) {
    this.old = old;
    this.site = site;
    this.jobs = jobs;
    this.commands = commands;
    this.folder = folder;
  }

  /**
   * @param earlier the scratch directory of a job that has ended on the same node, or nothing
   * @param submit the command that the job is to submit another with, or none
   */
  Visit send(PinnedJob job, String earlier, List<String> submit)
      throws IOException, NotTriedException {
    Bytes script =
        new ShellScript()
            .code("#!/bin/bash")
            .set("name", jobs.name())
            .set("home", job.user().home())
            .set("folder", folder.path())
            .set("scratch", old.site().node(job.node()).flatMap(node -> node.get(Node.SCRATCH)))
            .set("earlier", earlier)
            .set("commands", commands.path())
            .setArray("submit", submit.stream().map(Bytes::of))
            .set("status", Integer.toString(old.site().has(Site.EPILOG) ? EXIT_STATUS : 0))
            .code(LOOKING)
            .toBytes();
    List<String> options = List.of("--chdir=" + folder.path());
    long number = jobs.submit(job, options, job.byOldCommand() ? wrapped(job, script) : script);
    JobStatus end = jobs.awaitEnd(number);
    return new Visit(
        job,
        number,
        end,
        SlurmFields.pairs(folder.read(number + ".facts").orElse(""), "\n"),
        folder.read(number + ".hooks").orElse("").lines().toList());
  }

  /** The batch script that the back end makes of it, with the folder in place of the records'. */
  private Bytes wrapped(PinnedJob job, Bytes script) throws IOException {
    Admission.Admitted admitted = job.old().admitted();
    Submission submission =
        new Submission(
            0,
            admitted.request(),
            new Submitter(job.user(), jobs.name(), Bytes.of(folder.path()), new Umask(077)),
            old.now(),
            admitted.firstQueue(),
            admitted.queues(),
            List.of());
    Tag tag = Tag.fresh(old.dialect());
    return SbatchSubmission.script(
            site,
            tag,
            new Entry.Terms(submission, Map.of(), Optional.empty(), Optional.empty()),
            new Payload(script, Environment.EMPTY, false))
        .write(
            new BatchScript.Setting(
                folder.path(),
                tag.name(),
                folder.path(),
                commands.settings(),
                commands.path(),
                jobs.slurmFolder(),
                List.of(),
                site.config().killWait()));
  }
}
