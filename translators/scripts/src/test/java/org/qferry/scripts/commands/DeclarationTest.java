package org.qferry.scripts.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.dialects.lsf.script.BsubOptions;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.torque.script.QsubOptions;
import org.qferry.model.Bytes;

class DeclarationTest {
  private static CommandLine parse(String line) {
    List<String> words = List.of(line.split(" "));
    return Stream.of(TorqueCommands.ALL, MauiCommands.ALL, LsfCommands.ALL, SlurmCommands.ALL)
        .flatMap(List::stream)
        .filter(command -> command.name().equals(words.get(0)))
        .findFirst()
        .orElseThrow()
        .table()
        .parse(words.stream().skip(1).map(Bytes::of).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          qstat 1 -n1uann 2         => -n -1 -u ann => 1 2
          bjobs -lUF -noheader -uall => -l -UF -noheader -u all => ''
          squeue --noh -j5 -- -l    => --noheader --jobs=5 => -l
          srun -vl --out=o -K1 a -l => --verbose --label --output=o --kill-on-bad-exit=1 => a -l
          srun -W 5 a               => --wait=5 => a
          qalter -q -h u -N x 1     => -q -h u -N x => 1
          bmod -Wn -rn -J -Wn 1     => -Wn -rn -J -Wn => 1
          """)
  void oneGetoptReadsEveryCommand(String line, String options, String operands) {
    CommandLine parsed = parse(line);
    assertThat(parsed.mistakes()).isEmpty();
    assertThat(parsed.options().stream().map(Object::toString).collect(joining(" ")))
        .isEqualTo(options);
    assertThat(parsed.operands().stream().map(Bytes::text).collect(joining(" ")))
        .isEqualTo(operands);
  }

  @ParameterizedTest
  @CsvSource({
    "squeue -M x, NOT_ACTED_ON, -M",
    "squeue --json=1, NOT_ACTED_ON, --json",
    "squeue -u, MISSING_VALUE, -u",
    "sbatch -HJ, MISSING_VALUE, -J",
    "squeue --long=1, UNEXPECTED_VALUE, --long=1",
    "qalter -I 1, NOT_ACTED_ON, -I",
    "bmod -H 1, NOT_ACTED_ON, -H"
  })
  void aMisusedOptionIsNamedAsItWasTyped(String line, ScriptCode kind, String typed) {
    assertThat(parse(line).mistakes().get(0))
        .extracting(Mistake::kind, Mistake::value)
        .containsExactly(kind, typed);
  }

  @Test
  void qalterAndBmodKnowEveryOptionOfTheirSubmitCommands() {
    Map.of("qalter ", QsubOptions.TABLE, "bmod ", BsubOptions.TABLE)
        .forEach(
            (command, table) -> {
              for (KnownOption option : table.options()) {
                assertThat(parse(command + option.name() + " 1").mistakes())
                    .as(command + option.name())
                    .allMatch(mistake -> mistake.kind() == ScriptCode.NOT_ACTED_ON);
              }
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          a --jobs={ids} --none={-x} b => a --jobs=1,2 b
          a {ids...} {-x...}           => a 1 2
          a Id={ids*} b                => a Id=1 b/a Id=2 b
          a --s={-x:X;-t:T;-N:N}       => a --s=T,N
          a {-x|-N} {-N=x:no}          => a 'b; c'
          a b {-x*}                    => # a b needs to be told what to act on, by its id or name
          """)
  void anEquivalentIsFilledInAndQuoted(String template, String lines) {
    Map<String, List<String>> values =
        Map.of("ids", List.of("1", "2"), "-t", List.of(""), "-N", List.of("b; c"));
    assertThat(
            new SlurmEquivalent("", template).lines(name -> values.getOrDefault(name, List.of())))
        .containsExactly(lines.split("/"));
  }
}
