package org.qferry.sites.convert.slurm;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Policy;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.Machines;

/**
 * What a cluster needs beside its policy: slurmdbd.conf, cgroup.conf, and the script that sets it
 * up.
 */
final class InstallFiles {
  static final String DIRECTORY = "/etc/slurm/";

  private final Output out;
  private final Machines machines;

  InstallFiles(Output out, Machines machines) {
    this.out = out;
    this.machines = machines;
  }

  /** Comes last, since the script lists the other files. */
  void write() {
    out.add(NewFile.text("cgroup.conf", "keeps jobs to what they are given", cgroups()));
    String files =
        out.files().stream()
            .map(NewFile::name)
            .filter(name -> !name.equals(QueueWindows.FILE))
            .map(PlainCommands::quote)
            .collect(joining(" "));
    out.add(NewFile.text("slurmdbd.conf", "the accounting daemon's settings", database()));
    out.add(
        NewFile.program(
            "install-slurm.sh",
            "installs all of these, and starts Slurm",
            Templates.text("install-slurm.sh") + "install_as \"${1:-}\" " + files + "\n"));
    out.step(
        "Install Slurm and munge on every host, with one munge key. Install slurmdbd and MariaDB on the head node.");
    out.step("Copy this directory to the head node. There, as root, run: ./install-slurm.sh head");
    out.step(
        "Copy it to each other host. There, as root, run: ./install-slurm.sh node (on a login node: ./install-slurm.sh login)");
  }

  private String cgroups() {
    Conf conf = new Conf(out, "cgroup.conf");
    conf.comment("Written by qferry convert.");
    conf.comment("A job that starts more threads than it asked for slows only itself.");
    conf.set("ConstrainCores", "yes");
    Optional<Origin> enforced = out.site().origin(Policy.MEMORY_IS_ENFORCED);
    if (enforced.isPresent() && machines.tracksMemory()) {
      conf.set("ConstrainRAMSpace", "yes", enforced.get());
      conf.set("ConstrainSwapSpace", "yes");
      out.ledger()
          .rule(
              enforced.get(),
              Verdict.approximated(
                      "the kernel ends a process that goes over, and a job that asks for no memory is held to the default")
                  .withRemedy("See that DefMemPerCPU is enough for such jobs."));
    } else {
      conf.comment("With this, a job that uses more memory than it was given loses a process.");
      conf.line("#ConstrainRAMSpace=yes");
      enforced.ifPresent(
          from ->
              out.dropped(
                  from, Machines.MEMORY_UNKNOWN, "Add the nodes' memory, and convert again."));
    }
    conf.comment("With this, a job sees only the GPUs that it asked for.");
    conf.line("#ConstrainDevices=yes");
    return conf.text();
  }

  private String database() {
    Conf conf = new Conf(out, "slurmdbd.conf");
    conf.comment("For the head node only. " + FileKind.INSTALLED);
    conf.set("DbdHost", SlurmNames.controller(out.site()));
    conf.set("SlurmUser", "slurm");
    conf.set("StorageType", "accounting_storage/mysql");
    conf.comment("MariaDB knows slurmdbd by its Unix account, so there is no StoragePass.");
    conf.set("StorageHost", "localhost");
    conf.set("StorageUser", "slurm");
    conf.set("StorageLoc", "slurm_acct_db");
    conf.comment("job_submit.lua keeps a job's project as its WCKey.");
    conf.set("TrackWCKey", "yes");
    return conf.text();
  }
}
