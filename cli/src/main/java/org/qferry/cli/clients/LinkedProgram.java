package org.qferry.cli.clients;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfDynamicSection;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSymbolTableSection;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;

/** A program or shared library, by what it asks of the dynamic loader. */
record LinkedProgram(
    Origin place, List<String> libraries, Set<String> imports, boolean hasFixedSearchPath) {
  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int DT_RPATH = 15;

  /** What libtorque carries out. */
  private static final Pattern SUPPORTED =
      Pattern.compile(
          "pbs_(connect(_ext)?|disconnect|default|fbserver|get_server_list|query_max_connections|geterrmsg|strerror|errno|server|submit|alterjob(_async)?"
              + "|(del|hold|rls|sig|select)job|sigjobasync|selstat|stat(job|node|que|server|free))");

  /**
   * Torque's own commands, and programs that were built with its private headers, use C++ names.
   */
  private static final Pattern OF_TORQUE =
      Pattern.compile("(_Z\\d+)?(pbs_\\w+|openrm|avail$|totpool|usepool)");

  /** Absent for any other file. One that is too damaged to be run links nothing. */
  static Optional<LinkedProgram> read(Path file) throws IOException {
    try (InputStream start = Files.newInputStream(file)) {
      if (!Arrays.equals(start.readNBytes(MAGIC.length), MAGIC)) {
        return Optional.empty();
      }
    }
    try (FileChannel channel = FileChannel.open(file)) {
      ElfFile elf =
          ElfFile.from(
              channel.map(
                  FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), Integer.MAX_VALUE)));
      ElfDynamicSection dynamic = elf.getDynamicSection();
      List<String> libraries = dynamic == null ? List.of() : dynamic.getNeededLibraries();
      ElfSymbolTableSection table =
          libraries.stream().anyMatch(name -> name.startsWith("libtorque."))
              ? elf.getDynamicSymbolTableSection()
              : null;
      Set<String> imports = new TreeSet<>();
      if (table != null) {
        Stream.of(table.symbols)
            .filter(symbol -> symbol.st_shndx == 0 && symbol.st_name != 0)
            .forEach(symbol -> imports.add(symbol.getName()));
      }
      boolean isFixed =
          dynamic != null && dynamic.entries.stream().anyMatch(entry -> entry.d_tag == DT_RPATH);
      return Optional.of(
          new LinkedProgram(new Origin.WholeFile(file.toString()), libraries, imports, isFixed));
    } catch (RuntimeException damaged) {
      return Optional.of(
          new LinkedProgram(new Origin.WholeFile(file.toString()), List.of(), Set.of(), false));
    }
  }

  List<Diagnostic> findings() {
    List<Diagnostic> findings = new ArrayList<>();
    for (String library : libraries) {
      switch (library.replaceFirst("\\.so.*", "")) {
        case "libtorque" -> findings.addAll(ofTorque(library));
        case "libdrmaa" ->
            findings.add(standIn(library, "torque or lsf, whichever options it passes"));
        case "libbat", "liblsf", "liblsbatch", "libpbs" ->
            findings.add(
                ClientCode.NO_SUCH_LIBRARY
                    .warning(place, "it links " + library + ", which will not reach Slurm")
                    .withRemedy("Have it call the commands, or DRMAA; or build it for Slurm."));
        default -> {}
      }
    }
    return findings;
  }

  private List<Diagnostic> ofTorque(String library) {
    if (imports.stream().anyMatch(name -> name.matches("(_Z\\d+)?tm_(init|spawn|adopt).*"))) {
      return List.of(
          ClientCode.USES_TASK_MANAGER
              .warning(
                  place,
                  "it calls tm_ functions of " + library + ", which Slurm's nodes cannot answer")
              .withRemedy(
                  "Build it for Slurm. Until then, run Open MPI with OMPI_MCA_plm=^tm OMPI_MCA_ras=^tm, and others through srun."));
    }
    List<String> lacking =
        imports.stream()
            .filter(
                name -> OF_TORQUE.matcher(name).lookingAt() && !SUPPORTED.matcher(name).matches())
            .toList();
    return Stream.concat(
            Stream.of(standIn(library, "torque")),
            Stream.of(
                    ClientCode.NO_SUCH_LIBRARY
                        .warning(
                            place,
                            "qferry's libtorque does not carry out " + String.join(", ", lacking))
                        .withRemedy("If it needs them, have it call the commands instead."))
                .filter(finding -> !lacking.isEmpty()))
        .toList();
  }

  private Diagnostic standIn(String library, String family) {
    return ClientCode.LINKS_OLD_LIBRARY
        .warning(
            place,
            "it links "
                + library
                + (hasFixedSearchPath ? ", and its RPATH outranks LD_LIBRARY_PATH" : ""))
        .withRemedy(
            "Start it with the variables of qferry env "
                + family
                + "."
                + (hasFixedSearchPath
                    ? " Also name qferry's " + library + " in LD_PRELOAD, or remove the old one."
                    : ""));
  }
}
