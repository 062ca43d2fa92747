package org.qferry.grammars.hostlist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.grammars.SyntaxException;

class HostListsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n[37,78-79],gpu[08-10] | n37 n78 n79 gpu08 gpu09 gpu10",
        "r[1-2]n[1-2]           | r1n1 r1n2 r2n1 r2n2",
        "compute-0-[9-10] head  | compute-0-9 compute-0-10 head",
        "n[1-2].example.org     | n1.example.org n2.example.org"
      })
  void expands(String list, String names) throws SyntaxException {
    assertThat(HostLists.expand(list)).containsExactly(names.split(" "));
  }

  @Test
  void compressesAsSlurmDoes() {
    assertThat(HostLists.compress(List.of("n37", "n78", "n79", "head", "g09", "g10")))
        .isEqualTo("n[37,78-79],head,g[09-10]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "n[1-        | it ends too soon; expected a number",
        "n[a]        | unexpected 'a'; expected a number",
        "n[5-1]      | the range 5-1 runs backwards",
        "n[1-9999]r[1-9999] | the list is too long: at most 1000000 hosts can be named",
        "n[1-99999999999999999999] | the number is too large"
      })
  void namesTheMistake(String list, String message) {
    assertThatThrownBy(() -> HostLists.expand(list)).hasMessage(message);
  }

  @Property(seed = "1", tries = 300)
  void whatIsCompressedExpandsToTheSameNames(@ForAll("names") List<String> names)
      throws SyntaxException {
    assertThat(HostLists.expand(HostLists.compress(names))).isEqualTo(names);
  }

  @Provide
  Arbitrary<List<String>> names() {
    Arbitrary<String> numbers =
        Arbitraries.of("", "0", "1", "2", "3", "08", "09", "9", "10", "11", "010", "011");
    return Arbitraries.of("n", "gpu-", "r1n")
        .flatMap(stem -> numbers.map(number -> stem + number))
        .list()
        .ofMaxSize(12);
  }
}
