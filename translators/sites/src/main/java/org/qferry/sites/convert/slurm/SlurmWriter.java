package org.qferry.sites.convert.slurm;

import java.util.List;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.slurm.site.AccountingFiles;
import org.qferry.model.site.Queue;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.GresFile;
import org.qferry.sites.convert.slurm.nodes.Machines;
import org.qferry.sites.convert.slurm.nodes.NodeLines;
import org.qferry.sites.convert.slurm.policy.AccountsScript;
import org.qferry.sites.convert.slurm.policy.Preemptions;
import org.qferry.sites.convert.slurm.policy.PriorityWeights;
import org.qferry.sites.convert.slurm.policy.ReservationsScript;
import org.qferry.sites.convert.slurm.queues.JobSubmit;
import org.qferry.sites.convert.slurm.queues.Partitions;

/** Writes the files of a Slurm cluster that does what a Torque or Openlava site did. */
public final class SlurmWriter {
  private SlurmWriter() {}

  public static void write(Output out) {
    Machines machines = new Machines(out.site());
    List<Queue> queues = queues(out, machines);
    PriorityWeights priorities = new PriorityWeights(out);
    AccountsScript accounts = new AccountsScript(out, queues, priorities);
    ReservationsScript reservations = new ReservationsScript(out, machines);
    Partitions partitions = new Partitions(out, machines, queues, priorities);
    JobSubmit jobSubmit = new JobSubmit(out, machines, queues, accounts, priorities, reservations);
    NodeHooks hooks = new NodeHooks(out, machines);

    Conf conf = new Conf(out, "slurm.conf");
    conf.comment(
        "Written by qferry convert. The comments name the old settings that each comes from,");
    conf.comment("and report.html says what became of every one of those.");
    ClusterSettings cluster = new ClusterSettings(out, conf, machines, queues);
    cluster.identity();
    cluster.placement(accounts.counters());
    new Preemptions(out).writeForQueues(conf);
    priorities.write(conf);
    cluster.jobs();
    hooks.write(conf);
    new TaskHooks(out, queues).write(conf, hooks.scratch());
    if (jobSubmit.isNeeded()) {
      conf.comment("Routing, access lists, limits and defaults: see job_submit.lua.");
      conf.set("JobSubmitPlugins", "lua");
    }
    conf.heading("Accounting");
    conf.comment(
        "install-slurm.sh switches it on. By hand, once slurmdbd is up, take the # off each Include:");
    conf.comment("  " + AccountingFiles.SWITCH_ON);
    conf.comment("Then run sacctmgr.sh, and restart slurmctld and slurmd.");
    conf.line("#Include " + AccountingFiles.MAIN);
    new NodeLines(out, machines).write(conf);
    partitions.write(conf, accounts, reservations);

    out.add(NewFile.text("slurm.conf", "nodes, partitions and policy", conf.text()));
    out.add(GresFile.write(out, machines.all()));

    jobSubmit.write();
    reservations.write();
    accounts.write();
    QueueWindows.write(out, queues);
    new InstallFiles(out, machines).write();
    UnsupportedSettings.rule(out);
  }

  private static List<Queue> queues(Output out, Machines machines) {
    if (!out.site().queues().isEmpty()) {
      return out.site().queues();
    }
    out.missing(
        machines.all().isEmpty()
            ? "the files name no queues"
            : "the files name no queues, so all nodes are in one partition",
        "Add " + Profiles.names(out.site()).queueListing() + ".");
    return out.site().withAQueue().queues();
  }
}
