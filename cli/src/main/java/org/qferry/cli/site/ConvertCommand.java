package org.qferry.cli.site;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.text.English;
import org.qferry.output.Inputs;
import org.qferry.output.Places;
import org.qferry.output.Product;
import org.qferry.sites.convert.Conversion;
import org.qferry.sites.convert.folder.ConvertedFolder;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Release;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = {
      "Write a site's configuration as Slurm's, with a report on every setting.",
      "In a folder that it wrote before, it keeps your edits, or names the conflict.",
      "Exits 0 if all is carried over, 1 if something is approximated or dropped, and 2 with errors or conflicts."
    })
public final class ConvertCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "SITE_DIR",
      description = "The files of Torque and Maui, Openlava, LSF or an old Slurm.")
  private Path site = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "Where to write; made if missing.")
  private Path directory = Path.of("");

  @Option(
      names = {"-f", "--force"},
      description =
          "Drop your edits, and replace files that convert did not write; never an input.")
  private boolean force;

  @Option(
      names = "--slurm",
      paramLabel = "VERSION",
      description = "Use what Slurm has from this release on, such as 25.11. Default: 22.05.")
  private String release = "22.05";

  private final Console console;

  public ConvertCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (Files.isDirectory(site) && isOutput(site)) {
      return refuse(directory + " is the site itself; write to another directory");
    }
    Release oldest;
    try {
      oldest = Release.parse(release);
    } catch (IllegalArgumentException mistake) {
      return refuse("--slurm " + release + ": " + mistake.getMessage());
    }
    console.progress("Reading " + site);
    ConvertedFolder folder = new ConvertedFolder(directory, force);
    SiteReading reading = SiteReader.readExcept(site, file -> isEarlierResult(file, folder));
    console.progress(
        "Converting "
            + English.counted(reading.site().nodes().size(), "node")
            + " and "
            + English.counted(reading.site().queues().size(), "queue"));
    Conversion conversion = Conversion.of(reading, oldest);
    console.progress("");
    if (conversion.files().isEmpty()) {
      console.report(conversion.findings());
      return 2;
    }
    folder.write(conversion.files(), new Inputs().addSite(reading.files(), List.of(directory)));
    List<Diagnostic> findings = new ArrayList<>(conversion.findings());
    findings.addAll(folder.findings());
    console.report(findings);
    summarise(conversion, folder.merged());
    return Diagnostic.exitStatus(findings);
  }

  private boolean isOutput(Path other) throws IOException {
    return Places.ofDirectory(other).equals(Places.ofDirectory(directory));
  }

  /** The output directory may lie within the site's. */
  private boolean isEarlierResult(Path file, ConvertedFolder folder) {
    try {
      return (folder.holds(file.getFileName().toString()) || Product.CONVERSION.isOriginOf(file))
          && isOutput(file.resolveSibling("."));
    } catch (IOException unreadable) {
      return false;
    }
  }

  private void summarise(Conversion conversion, List<String> merged) {
    PrintWriter out = console.out();
    out.println(
        "Wrote "
            + conversion.files().stream().map(NewFile::name).collect(joining(", "))
            + " in "
            + directory
            + ".");
    if (!merged.isEmpty()) {
      out.println("Kept your edits in " + String.join(", ", merged) + ".");
    }
    out.println(
        conversion.tally().entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .map(count -> count.getValue() + " " + count.getKey().words())
            .collect(joining(", ", "Settings: ", ".")));
    out.println("Open " + directory.resolve("report.html") + " for what to decide and to do next.");
  }

  private int refuse(String why) {
    console.err().println("qferry: " + why);
    return 2;
  }
}
