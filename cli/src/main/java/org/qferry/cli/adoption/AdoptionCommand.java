package org.qferry.cli.adoption;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.cluster.usage.Usage;
import org.qferry.migration.adoption.Adoption;
import org.qferry.migration.adoption.AdoptionPage;
import org.qferry.migration.adoption.AdoptionText;
import org.qferry.model.Bytes;
import org.qferry.output.Batch;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "adoption",
    sortOptions = false,
    description = {
      "Show who still uses the old commands and scripts, by week. Users see only their own.",
      "It sends nothing. Exits 0, or 1 if some counts could not be read, or 2 with errors."
    })
public final class AdoptionCommand implements Callable<Integer> {
  private static final int MOST_WEEKS = 520;
  private static final String NOTICES = "notices";

  @Parameters(paramLabel = "FILE", description = "What --records printed on other login nodes.")
  private List<Path> files = List.of();

  @Option(names = "--weeks", paramLabel = "N", description = "The last N weeks. Default: 26.")
  private @Nullable Integer weeks;

  @Option(names = "--user", paramLabel = "NAME", description = "Only this user; may be repeated.")
  private Set<String> users = Set.of();

  @Option(names = "--personal", description = "As root: also count users' personal servers.")
  private boolean personal;

  @Option(names = "--csv", description = "Print a table for a spreadsheet.")
  private boolean csv;

  @Option(names = "--records", description = "Print all counts, for adoption on another host.")
  private boolean records;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Also write report.html and adoption.csv here.")
  private @Nullable Path output;

  @Option(names = "--notices", description = "With -o: write notices/USER.txt for each user.")
  private boolean notices;

  @Option(
      names = {"-f", "--force"},
      description = "Replace files that adoption did not write, or that were edited.")
  private boolean force;

  @Spec private @Nullable CommandSpec spec;
  private final Console console;

  public AdoptionCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    int count = weeks != null ? weeks : records ? MOST_WEEKS : 26;
    require(count >= 1 && count <= MOST_WEEKS, "--weeks takes 1 to " + MOST_WEEKS + ".");
    require(!(csv && records), "Give only one of --csv and --records.");
    require(!notices || output != null, "--notices needs -o DIR.");
    LocalDate thisWeek = Usage.weekOf(LocalDate.now(ZoneId.systemDefault()));
    // In a server's time zone, the next week may have begun.
    Predicate<Usage> wanted =
        usage ->
            usage.key().week().isAfter(thisWeek.minusWeeks(count))
                && !usage.key().week().isAfter(thisWeek.plusWeeks(1))
                && (users.isEmpty() || users.contains(usage.key().user()));

    UsageSources sources = new UsageSources(console.environment(), wanted);
    Inputs inputs = new Inputs();
    for (Path file : files) {
      inputs.add(file);
      sources.records().read(file, wanted);
    }
    sources.addServer();
    sources.addOwnServers();
    if (personal) {
      sources.addPersonalServers(users);
    }
    List<Usage> usages = sources.records().total();
    Adoption adoption =
        new Adoption(
            usages,
            usages.stream().map(it -> it.key().week()).reduce(thisWeek, AdoptionCommand::later),
            sources.records().servers());
    if (output != null) {
      write(adoption, output, new Outputs(inputs, force));
    }
    console
        .out()
        .append(
            records
                ? sources.records().text()
                : csv ? AdoptionText.csv(adoption) : AdoptionText.report(adoption))
        .flush();
    if (output != null && !csv && !records) {
      console.out().println("\nOpen " + output.resolve("report.html") + " for the plots.");
    }
    sources.gaps().forEach(gap -> console.err().println("qferry: warning: " + gap));
    return sources.gaps().isEmpty() ? 0 : 1;
  }

  private static LocalDate later(LocalDate one, LocalDate other) {
    return one.isAfter(other) ? one : other;
  }

  private void write(Adoption adoption, Path directory, Outputs outputs) throws IOException {
    Map<Path, String> texts = new LinkedHashMap<>();
    texts.put(directory.resolve("report.html"), new AdoptionPage(adoption).html());
    texts.put(directory.resolve("adoption.csv"), AdoptionText.csv(adoption));
    Path folder = directory.resolve(NOTICES);
    if (notices) {
      adoption
          .byUser()
          .forEach(
              (user, own) ->
                  texts.put(
                      folder.resolve(user.replace("/", "%2F") + ".txt"),
                      AdoptionText.notice(user, own)));
    }
    try (Batch batch = new Batch(outputs, Product.ADOPTION)) {
      for (Map.Entry<Path, String> text : texts.entrySet()) {
        // They name users' files.
        batch
            .add(text.getKey())
            .withMode(PosixFilePermissions.fromString("rw-------"))
            .write(Bytes.of(text.getValue()));
      }
      batch.commit();
    }
    if (notices && Files.isDirectory(folder)) {
      // Whoever has moved on since an earlier run is not to be sent that run's notice again.
      try (Stream<Path> entries = Files.list(folder)) {
        for (Path file : entries.toList()) {
          if (!texts.containsKey(file) && Product.ADOPTION.isUnedited(file)) {
            Files.delete(file);
          }
        }
      }
    }
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(requireNonNull(spec).commandLine(), otherwise);
    }
  }
}
