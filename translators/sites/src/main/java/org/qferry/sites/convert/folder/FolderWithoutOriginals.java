package org.qferry.sites.convert.folder;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.output.Batch;

/**
 * A folder of qferry 0.1, which kept no {@link Originals}. Its report.json names the files and many
 * of the values that were written, and was itself written last. That tells most edits, and a copy
 * of every file is kept for the rest.
 */
final class FolderWithoutOriginals {
  /** Where the copies go. The scripts that convert writes look for their predecessors there. */
  private static final String COPIES = ".earlier";

  /** The CRC-32 of the part of each file that was the same for every site. */
  private static final Map<String, Long> CODE =
      Map.of("job_submit.lua", 0x722069c8L, "sacctmgr.sh", 0xe3b8491L, "scontrol.sh", 0xf72d12c5L);

  private static final Pattern SCRIPT = Pattern.compile("(?s)(.*?\\n# The site\\.[^\\n]*\\n)(.*)");
  private static final Pattern LUA =
      Pattern.compile("(?s).*?-- BEGIN SITE TABLE\\n(.*)-- END SITE TABLE\\n(.*)");
  private static final Pattern CARRIED =
      Pattern.compile("\\w+\\.(?:conf|sh): (\\S+=\\S+?)(,? .*)?");

  private final Path directory;
  private final FileTime written;
  private final Set<String> names = new TreeSet<>(Set.of("report.html", "report.json"));
  private final EarlierValues values = new EarlierValues();

  private FolderWithoutOriginals(Path directory, JsonNode report) throws IOException {
    this.directory = directory;
    this.written = Files.getLastModifiedTime(directory.resolve("report.json"));
    report.path("files").forEach(name -> names.add(name.asText()));
    names.removeIf(name -> !name.matches("[^/.][^/]*") || !isThere(name));
    for (JsonNode setting : report.path("settings")) {
      String subject = setting.path("subject").asText();
      values.read(subject, setting.path("name").asText(), setting.path("value").asText());
      Matcher carried = CARRIED.matcher(setting.path("detail").asText());
      if (carried.matches()) {
        values.wrote(
            setting.path("section").asText().equalsIgnoreCase("queue")
                    && carried.group().startsWith("slurm.conf")
                ? "PartitionName=" + SlurmNames.partition(subject)
                : "",
            carried.group(1));
      }
    }
  }

  static Optional<FolderWithoutOriginals> in(Path directory) throws IOException {
    Path file = directory.resolve("report.json");
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      JsonNode report = new ObjectMapper().readTree(file.toFile());
      // Every later report has a verdict.
      return report.path("files").isArray() && report.has("settings") && !report.has("verdict")
          ? Optional.of(new FolderWithoutOriginals(directory, report))
          : Optional.empty();
    } catch (JsonProcessingException anothersFile) {
      return Optional.empty();
    }
  }

  private boolean isThere(String name) {
    return Files.isRegularFile(directory.resolve(name), LinkOption.NOFOLLOW_LINKS);
  }

  Set<String> names() {
    return names;
  }

  boolean mayBeEdited(String name) throws IOException {
    return Files.getLastModifiedTime(directory.resolve(name)).compareTo(written) > 0;
  }

  /** Returns what the admin is to be told of them. */
  Diagnostic keepCopies(Batch batch) throws IOException {
    for (String name : names) {
      Path file = directory.resolve(name);
      batch
          .add(copyOf(name))
          .withMode(Files.getPosixFilePermissions(file))
          .asEdited()
          .write(Bytes.of(Files.readAllBytes(file)));
    }
    return SiteCode.EARLIER_CONVERSION
        .warning(
            new Origin.WholeFile(directory.toString()),
            "an earlier qferry wrote this folder, and kept no record by which to tell all your edits")
        .withRemedy("Its files are now in " + copyOf("") + ". Compare any that you edited.");
  }

  private Path copyOf(String name) {
    return directory.resolve(COPIES).resolve(name);
  }

  EditedFile carryEdits(String name, Bytes present, Bytes fresh) throws IOException {
    SourceFile old =
        new SourceFile(copyOf(name).toString(), Bytes.ofRaw(EditedFile.asConvertWrites(present)));
    EarlierEdits edits = new EarlierEdits(old, fresh, values, mayBeEdited(name));
    Matcher script = SCRIPT.matcher(old.raw());
    Matcher lua = LUA.matcher(old.raw());
    if (Originals.isReport(name) || present.equals(fresh)) {
      return edits.result();
    } else if (name.endsWith(".conf")) {
      edits.carry(0);
    } else if (CODE.containsKey(name) && script.matches()) {
      checkCode(name, script.group(1), old, edits);
      edits.carry(script.start(2));
    } else if (CODE.containsKey(name) && lua.matches()) {
      checkCode(name, lua.group(2), old, edits);
      edits.nameInTable(lua.start(1), lua.end(1));
    } else if (mayBeEdited(name)) {
      edits.notCarried(new Origin.WholeFile(old.path()), "this file seems to have been edited");
    }
    return edits.result();
  }

  private static void checkCode(String name, String code, SourceFile old, EarlierEdits edits) {
    CRC32 sum = new CRC32();
    sum.update(Bytes.ofRaw(code).toArray());
    if (!CODE.containsValue(sum.getValue())) {
      edits.notCarried(new Origin.WholeFile(old.path()), "the code of " + name + " was edited");
    }
  }
}
