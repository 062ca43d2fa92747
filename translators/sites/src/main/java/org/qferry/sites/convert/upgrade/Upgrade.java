package org.qferry.sites.convert.upgrade;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.site.RetiredSettings;
import org.qferry.dialects.slurm.site.SlurmSettings;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.model.Bytes;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.nodes.GresFile;

/**
 * Edits a Slurm site's files rather than write new ones from the model: slurm.conf has hundreds of
 * keys that the model has no need of, and its comments are the admin's.
 */
public final class Upgrade {
  private static final Set<FileKind> COPIED =
      EnumSet.of(
          FileKind.SLURM_COMPANION,
          FileKind.JOB_SUBMIT,
          FileKind.ACCOUNTS_SCRIPT,
          FileKind.RESERVATIONS_SCRIPT,
          FileKind.TORQUE_HOOK);

  private final Output out;
  private final Site site;
  private final SiteFiles files;
  private final RetiredSettings retirements;
  private final SlurmSettings settings;
  private final Editor editor;

  private Upgrade(Output out) {
    this.out = out;
    this.site = out.site();
    this.files = out.reading().files();
    this.retirements = new RetiredSettings(site);
    this.settings = new SlurmSettings(site);
    this.editor = new Editor(out);
  }

  public static void write(Output out) {
    new Upgrade(out).write();
  }

  private void write() {
    site.list(Site.AS_WRITTEN)
        .forEach(setting -> retirements.of(setting).ifPresent(change -> retire(setting, change)));
    new Repairs(out, editor, settings.usesSlurmdbd()).makeAll();
    String text =
        SlurmSite.mainFiles(files).stream().map(editor::edited).collect(joining()) + additions();
    out.add(
        new NewFile("slurm.conf", "the site's own, brought up to date", Bytes.ofRaw(text), false));
    gres();
    files.all().forEach(this::copyIfNeeded);
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      boolean isReport = setting.section().equals("slurmd -C") || setting.section().equals("rocks");
      out.ledger()
          .ruleIfUnused(
              setting.place(),
              isReport
                  ? Verdict.notApplicable("slurm.conf has its own")
                  : Verdict.carried("as it was"));
    }
    out.step(
        "Copy these files to /etc/slurm on every host. See that SlurmUser is the account under which your packages start slurmctld, and that it owns StateSaveLocation. Then restart slurmctld and slurmd. Slurm's saved state can be upgraded by only a few releases at a time: see its release notes.");
  }

  private void retire(Written setting, RetiredSettings.Change change) {
    editor.replace(setting, change.replacement(), change.why());
    out.ledger().rule(setting.place(), verdict(change));
  }

  private static Verdict verdict(RetiredSettings.Change change) {
    String why = change.why();
    if (change.replacement().isEmpty()) {
      return change
          .loss()
          .map(advice -> Verdict.dropped(why, advice))
          .orElse(Verdict.notApplicable(why));
    }
    return change
        .loss()
        .map(Verdict.approximated(why, Verdict.Outcome.values())::withRemedy)
        .orElse(Verdict.carried("now " + change.replacement().replace("\n", " and ")));
  }

  /** What was a default, and is no longer. */
  private String additions() {
    List<String> lines = new ArrayList<>();
    if (!settings.isSet("ClusterName")) {
      lines.add("ClusterName=cluster");
    }
    if (!site.has(Site.SERVER_NAME)) {
      lines.add("SlurmctldHost=localhost");
      out.missing(
          "the files do not name the head node, so SlurmctldHost is localhost",
          "Put its name into slurm.conf.");
    }
    if (!settings.isSet("SelectType")) {
      lines.add("SelectType=select/linear");
    } else if (!settings.isSet("SelectTypeParameters")
        && !site.get(Placing.UNIT).equals(Optional.of(Placing.Unit.NODE))) {
      lines.add("SelectTypeParameters=CR_Core");
    }
    if (!settings.isSet("PriorityType")) {
      lines.add("PriorityType=priority/basic");
    }
    if (site.nodes().isEmpty()) {
      out.missing(
          "the files name no node, so Slurm cannot start yet",
          "Add the NodeName lines, or the output of slurmd -C on each node.");
    } else if (site.queues().isEmpty()) {
      lines.add("PartitionName=batch Nodes=ALL Default=YES");
      out.missing(
          "the files name no partition, so all nodes are in one",
          "Add the file that has the PartitionName lines.");
    }
    return lines.isEmpty()
        ? ""
        : "\n# qferry: current Slurm needs these, or has other defaults for them.\n"
            + String.join("\n", lines)
            + "\n";
  }

  private void gres() {
    Optional<SourceFile> own = named("gres.conf");
    out.add(
        own.map(
                file ->
                    new NewFile(
                        "gres.conf",
                        "the site's own, brought up to date",
                        Bytes.ofRaw(editor.edited(file)),
                        false))
            .orElseGet(
                () ->
                    GresFile.write(
                        out,
                        site.nodes().stream()
                            .map(
                                node ->
                                    new Node(
                                        node.name(),
                                        node.origin(),
                                        node.settings().without(Node.COUNTED)))
                            .toList())));
  }

  private void copyIfNeeded(SourceFile file) {
    String name = SiteFiles.baseName(file.path());
    boolean isProgram = file.raw().startsWith("#!");
    boolean isOwn = files.kind(file).map(COPIED::contains).orElse(isProgram && files.wasRead(file));
    if (isOwn && named(name).equals(Optional.of(file)) && !editor.isInlined(file)) {
      Bytes content =
          name.equals(SlurmSite.CGROUP) ? Bytes.ofRaw(editor.edited(file)) : file.bytes();
      out.add(new NewFile(name, "the site's own", content, isProgram));
    }
  }

  private Optional<SourceFile> named(String name) {
    return files.find(out.reading().root() + "slurm.conf", name);
  }
}
